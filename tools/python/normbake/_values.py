"""From Python's values to those of a job file. What an option accepts is for the library to say."""

from __future__ import annotations

import json
import operator
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeGuard

import numpy as np

from normbake._errors import Error

if TYPE_CHECKING:
    from normbake._native import OptionValue

_LARGEST_INT = 2**31 - 1


def encoded(text: str | os.PathLike[str]) -> bytes:
    """As the file system spells it, since any text may be a path."""
    try:
        spelled = os.fsencode(text)
    except (TypeError, UnicodeError) as error:
        raise Error(f"{text!r} is no usable text: {error}") from error
    if b"\0" in spelled:
        raise Error(f"{text!r} has a null character; remove it")
    return spelled


def plain(key: str, value: object) -> Any:
    """The value in JSON's types, without the keys that are None. `key` is for errors."""
    if isinstance(value, np.floating):
        return float(value)
    if isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (bytes, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {str(name): plain(str(name), item) for name, item in value.items() if item is not None}
    if isinstance(value, Sequence):
        return [plain(key, item) for item in value]
    if hasattr(value, "__array__") and np.asarray(value).dtype.kind in "buifU":
        return np.asarray(value).tolist()
    raise Error(f"'{key}' cannot be {type(value).__name__}; give a number, text, a path or a list")


def _as_text(item: Any) -> str:
    return ":".join(map(str, item)) if isinstance(item, list) else str(item)


def _fits_a_number(value: object) -> TypeGuard[float]:
    return isinstance(value, float) or (isinstance(value, int) and abs(value) <= _LARGEST_INT)


def _option_value(key: str, given: object) -> OptionValue:
    value = plain(key, given)
    if _fits_a_number(value):
        return value
    if isinstance(value, str):
        return encoded(value)
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, dict) for item in items):
        return json.dumps(items).encode()
    if all(_fits_a_number(item) for item in items):
        return [float(item) for item in items]
    return encoded(",".join(map(_as_text, items)))


def option_values(options: Mapping[str, object]) -> dict[str, OptionValue]:
    """None leaves an option at its default."""
    return {key: _option_value(key, value) for key, value in options.items() if value is not None}


def _whole_number(value: Any, least: int, most: int) -> int | None:
    try:
        number = operator.index(value)
    except TypeError:
        return None
    return number if least <= number <= most else None


def _count(key: str, value: int | None, most: int, unit: str) -> int:
    """0 for None, which the library takes for its default."""
    number = 0 if value is None else _whole_number(value, 1, most)
    if number is None:
        raise Error(f"'{key}' cannot be {value!r}; it takes {unit}, as a whole number from 1 to {most}")
    return number


def resources(threads: int | None, memory: int | None) -> tuple[int, int]:
    return _count("threads", threads, 1024, "a count"), _count("memory", memory, 10**18, "bytes")


def pair(key: str, value: object, meaning: str) -> tuple[int, int]:
    items = plain(key, value)
    if isinstance(items, list) and len(items) == 2:
        first, second = (_whole_number(item, -_LARGEST_INT, _LARGEST_INT) for item in items)
        if first is not None and second is not None:
            return first, second
    raise Error(f"'{key}' cannot be {value!r}; it takes two whole numbers, {meaning}")
