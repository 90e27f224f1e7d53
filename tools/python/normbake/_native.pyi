from collections.abc import Callable
from typing import Any, TypeAlias, TypedDict

from numpy.typing import NDArray

OptionValue: TypeAlias = bool | int | float | bytes | list[float]

class OptionInfo(TypedDict):
    name: str
    group: str
    help: str
    accepts: str
    default: str

class KernelInfo(TypedDict):
    name: str
    summary: str
    has_input: bool
    options: list[OptionInfo]

class Result(bytearray):
    shape: list[int]
    dtype: str

def bake(
    kernel: str,
    samples: NDArray[Any] | None,
    mask: NDArray[Any] | None,
    roughness: NDArray[Any] | None,
    piece: tuple[int, ...] | None,
    out: NDArray[Any] | None,
    options: dict[str, OptionValue],
    threads: int,
    memory: int,
    /,
) -> tuple[Result, str, str]: ...
def halo(kernel: str, options: dict[str, OptionValue], /) -> int: ...
def run(
    path: bytes,
    text: bytes | None,
    on_progress: Callable[[float, int, int, int], object] | None,
    /,
    *,
    threads: int,
    memory: int,
    force: bool,
    dry_run: bool,
    prune: bool,
    shard: tuple[int, int],
    only: list[bytes],
) -> bytes: ...
def kernels() -> list[KernelInfo]: ...
def job_schema() -> str: ...
def version() -> str: ...
