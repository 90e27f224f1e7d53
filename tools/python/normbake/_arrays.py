"""Bakes from array to array."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from normbake import _native
from normbake._errors import BakeWarning, Error
from normbake._keywords import docstring_of, signature_of
from normbake._values import option_values, pair, resources

if TYPE_CHECKING:
    from numpy.typing import NDArray

_log = logging.getLogger("normbake")


def _check_image(name: str, array: NDArray[Any]) -> None:
    if array.dtype.kind not in "buif":
        raise Error(f"{name}: {array.dtype} is no real number; convert it with astype")
    if array.ndim not in (2, 3):
        raise Error(f"{name}: it has the shape {array.shape}; give rows, columns and perhaps channels")


def _as_image(name: str, given: object) -> NDArray[Any]:
    try:
        array = np.asarray(given)
    except (TypeError, ValueError) as error:
        raise Error(f"{name}: it is no array: {error}") from error
    _check_image(name, array)
    return array


def _mask_of(given: object) -> NDArray[Any] | None:
    if not isinstance(given, np.ma.MaskedArray):
        return None
    mask: NDArray[Any] = np.broadcast_to(given.mask, given.shape)
    return mask if mask.ndim == 2 else np.asarray(mask.any(axis=2))


def _check_out(out: object) -> None:
    if not isinstance(out, np.ndarray) or not out.flags.writeable:
        raise Error("'out' cannot be written; give a NumPy array that is not read-only")
    _check_image("'out'", out)
    if any(stride == 0 and length > 1 for stride, length in zip(out.strides, out.shape, strict=True)):
        raise Error("'out' is broadcast, so its pixels share their memory; give an array of its own")


def _apart_from(out: NDArray[Any], array: NDArray[Any] | None) -> NDArray[Any] | None:
    """A bake reads around each pixel, so it cannot work in place."""
    return array.copy() if array is not None and np.may_share_memory(array, out) else array


def _piece(origin: object, shape: object) -> tuple[int, ...] | None:
    if origin is None and shape is None:
        return None
    if origin is None or shape is None:
        raise Error("'origin' and 'shape' place an array together; give both")
    return pair("origin", origin, "a row and a column") + pair("shape", shape, "the rows and the columns")


def _is_image(value: object) -> bool:
    return getattr(value, "ndim", 0) >= 2


def _bake(kernel: str, arrays: tuple[object, ...], options: dict[str, Any]) -> NDArray[Any]:
    """`arrays` has the input, if the kernel takes one."""
    samples = mask = piece = roughness = None
    if arrays:
        samples, mask = _as_image("(the image)", arrays[0]), _mask_of(arrays[0])
        piece = _piece(options.pop("origin", None), options.pop("shape", None))
    if _is_image(options.get("roughness")):
        roughness = _as_image("(the roughness)", options.pop("roughness"))
    out: NDArray[Any] | None = options.pop("out", None)
    if out is not None:
        _check_out(out)
        samples, mask, roughness = (_apart_from(out, array) for array in (samples, mask, roughness))
    threads, memory = resources(options.pop("threads", None), options.pop("memory", None))

    result, scale, warning = _native.bake(
        kernel, samples, mask, roughness, piece, out, option_values(options), threads, memory
    )
    _log.debug("%s: %s", kernel, scale)
    if warning:
        warnings.warn(warning, BakeWarning, stacklevel=3)
    return np.ndarray(result.shape, result.dtype, result) if out is None else out


def function_for(kernel: _native.KernelInfo) -> Callable[..., NDArray[Any]]:
    name = kernel["name"]

    def with_input(array: object, /, **options: Any) -> NDArray[Any]:
        return _bake(name, (array,), options)

    def without_input(**options: Any) -> NDArray[Any]:
        return _bake(name, (), options)

    function: Any = with_input if kernel["has_input"] else without_input
    # By this module and name, pickle finds it again in another process.
    function.__module__ = "normbake"
    function.__name__ = function.__qualname__ = name
    function.__doc__ = docstring_of(kernel)
    function.__signature__ = signature_of(kernel)
    return function  # type: ignore[no-any-return]


def halo(kernel: str = "planar", /, **options: Any) -> int:
    """How many pixels a bake with these options may read around a pixel.

    An array that is baked with `origin` and `shape` equals the whole surface's result, but for so many pixels along
    each cut. Unless `nodata` is given, this includes the window in which fill values such as -9999 are judged.
    """
    if _is_image(options.get("roughness")):
        del options["roughness"]  # it is read pixel for pixel
    return _native.halo(kernel, option_values(options))
