"""What the function of a kernel takes, for its signature, its docstring and its stub."""

from __future__ import annotations

import textwrap
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from normbake._native import KernelInfo, OptionInfo


class Keyword(NamedTuple):
    name: str
    help: str
    annotation: str = ""
    """Empty for an option, whose type follows from its schema."""


_OF_PIECES = [
    Keyword("origin", "The row and column of the array's first pixel in a larger surface.", "Sequence[int]"),
    Keyword("shape", "The rows and columns of that surface. See `halo`.", "Sequence[int]"),
]
_OF_ALL = [
    Keyword("out", "An array of the result's shape and dtype, which is filled and returned.", "NDArray[Any]"),
    Keyword("threads", "How many threads bake. Default: one for each core.", "int"),
    Keyword("memory", "The most bytes to work in, besides the arrays. Default: half of the memory.", "int"),
]

_INPUT = """The array has rows from the top, columns and perhaps up to four channels. It means what a file of
its samples would, and a masked array's mask is nodata.
"""
_RESULT = """Returns float32, with signed unit vectors; or with `depth`, the codes that a file would store.
A map of one value has no axis of channels. Raises `normbake.Error`.
"""


def _keyword_of(option: OptionInfo) -> Keyword:
    # The table's defaults for these two are those of files.
    default = {"depth": "floats", "range": "signed without `depth`, else " + option["default"]}
    return Keyword(
        option["name"],
        f"{option['help']} Takes {option['accepts']}. Default: {default.get(option['name'], option['default'])}.",
    )


def keywords_of(kernel: KernelInfo) -> list[Keyword]:
    """The kernel's own options come first."""
    options = sorted(kernel["options"], key=lambda option: option["group"] != "Kernel")
    return [*map(_keyword_of, options), *(_OF_PIECES if kernel["has_input"] else []), *_OF_ALL]


def signature_of(kernel: KernelInfo) -> Signature:
    array = [Parameter("array", Parameter.POSITIONAL_ONLY)] if kernel["has_input"] else []
    keywords = [Parameter(keyword.name, Parameter.KEYWORD_ONLY, default=None) for keyword in keywords_of(kernel)]
    return Signature(array + keywords)


def docstring_of(kernel: KernelInfo) -> str:
    lines = [kernel["summary"], "", (_INPUT if kernel["has_input"] else "") + _RESULT]
    for keyword in keywords_of(kernel):
        lines += textwrap.wrap(f"{keyword.name}: {keyword.help}", 112, subsequent_indent="    ")
    return "\n".join(lines)
