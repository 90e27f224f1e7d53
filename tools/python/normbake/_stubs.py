"""Prints the package's __init__.pyi, from the option table: python3 -m normbake._stubs"""

from __future__ import annotations

import json
import textwrap
from typing import Any

from normbake import _native
from normbake._keywords import Keyword, docstring_of, keywords_of

_HEAD = """\
# Made from the option table by `python3 -m normbake._stubs`.
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal

from numpy.typing import ArrayLike, NDArray

from normbake._arrays import halo as halo
from normbake._errors import BakeWarning as BakeWarning
from normbake._errors import Error as Error
from normbake._jobs import Progress as Progress
from normbake._jobs import run as run

__version__: str
"""

_SIMPLE_TYPES = {
    "boolean": ["bool"],
    "integer": ["int"],
    "number": ["float"],
    "string": ["str"],
    "object": ["Mapping[str, float]", "Sequence[float]"],
}
_BEYOND_JOB_FILES = {"roughness": ["PathLike[str]", "ArrayLike"]}


def _types_of(schema: dict[str, Any]) -> list[str]:
    """Python's alternatives for a piece of JSON Schema."""
    if "anyOf" in schema:
        return [name for one in schema["anyOf"] for name in _types_of(one)]
    if "enum" in schema:
        return [f"Literal[{', '.join(map(json.dumps, schema['enum']))}]"]
    if schema["type"] == "array":
        return [f"Sequence[{_union(_types_of(schema['items']))}]"]
    kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    return [name for kind in kinds for name in _SIMPLE_TYPES[kind]]


def _union(types: list[str]) -> str:
    return " | ".join(dict.fromkeys(types))


def _annotation_of(keyword: Keyword, kernel: str, definitions: dict[str, Any]) -> str:
    if keyword.annotation:
        return keyword.annotation
    schema = definitions.get(f"{kernel}_{keyword.name}") or definitions[keyword.name]
    return _union(_types_of(schema) + _BEYOND_JOB_FILES.get(keyword.name, []))


def _stub_of(kernel: _native.KernelInfo, definitions: dict[str, Any]) -> str:
    parameters = ["array: ArrayLike", "/", "*"] if kernel["has_input"] else ["*"]
    for keyword in keywords_of(kernel):
        parameters.append(f"{keyword.name}: {_annotation_of(keyword, kernel['name'], definitions)} | None = None")
    lines = [f"def {kernel['name']}(", *(f"    {parameter}," for parameter in parameters), ") -> NDArray[Any]:"]
    return "\n".join([*lines, textwrap.indent(f'"""{docstring_of(kernel)}\n"""\n', "    ")])


def stubs() -> str:
    definitions = json.loads(_native.job_schema())["definitions"]
    return "\n".join([_HEAD, *(_stub_of(kernel, definitions) for kernel in _native.kernels())])


if __name__ == "__main__":
    print(stubs(), end="")
