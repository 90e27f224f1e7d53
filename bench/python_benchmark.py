"""Times the Python module beside OpenCV and NumPy, and prints a Markdown table.

usage: python_benchmark.py [--quick]
"""

from __future__ import annotations

import resource
import statistics
import sys
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cv2
import numpy as np

import normbake

if TYPE_CHECKING:
    from numpy.typing import NDArray

AMPLITUDE = 30


def terrain(side: int) -> NDArray[np.float32]:
    """It needs no memory besides its own, which would hide the bake's from the peak."""
    heights = np.random.default_rng(1).random((side, side), dtype=np.float32)
    heights *= 0.01
    heights += np.sin(np.arange(side, dtype=np.float32) / 50) / 2
    return heights


def with_normbake(heights: NDArray[np.float32]) -> NDArray[Any]:
    return normbake.planar(heights, amplitude=AMPLITUDE)


def with_opencv(heights: NDArray[np.float32]) -> Any:
    x = cv2.Sobel(heights, cv2.CV_32F, 1, 0, scale=-AMPLITUDE / 8)
    y = cv2.Sobel(heights, cv2.CV_32F, 0, 1, scale=AMPLITUDE / 8)
    z = cv2.pow(cv2.add(cv2.add(cv2.multiply(x, x), cv2.multiply(y, y)), 1.0), -0.5)
    return cv2.merge([cv2.multiply(x, z), cv2.multiply(y, z), z])


def with_numpy(heights: NDArray[np.float32]) -> Any:
    """Central differences, which are less work than Sobel's."""
    down, right = np.gradient(heights)
    vectors = np.dstack([-AMPLITUDE * right, AMPLITUDE * down, np.ones_like(heights)])
    return vectors / np.linalg.norm(vectors, axis=2, keepdims=True)


def median_seconds(bake: Callable[[NDArray[np.float32]], object], heights: NDArray[np.float32], rounds: int) -> float:
    """Each call makes a new result, and frees it again."""
    times = []
    for _ in range(rounds):
        start = time.perf_counter()
        bake(heights)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def main() -> None:
    side, rounds = (300, 1) if "--quick" in sys.argv else (4096, 15)
    heights, tile = terrain(side), terrain(64)

    before = peak_bytes()
    result_bytes = with_normbake(heights).nbytes
    extra_bytes = max(0, peak_bytes() - before - result_bytes)
    np.testing.assert_allclose(with_normbake(tile)[1:-1, 1:-1], with_opencv(tile)[1:-1, 1:-1], atol=1e-5)

    own, opencv, numpy = (median_seconds(bake, heights, rounds) for bake in (with_normbake, with_opencv, with_numpy))
    call = median_seconds(with_normbake, tile, 200 * rounds)
    beside = f"{opencv / own:.1f}x OpenCV ({opencv:.3f} s), {numpy / own:.1f}x NumPy ({numpy:.3f} s)"
    print("| Python | Figure | Beside |\n| --- | --- | --- |")
    print(f"| {side}² float32 to unit vectors | {own:.4f} s | {beside} |")
    print(f"| Memory beyond the input and the result | {extra_bytes / 1e6:.1f} MB | |")
    print(f"| A 64² array | {call * 1e6:.0f} µs a call | |")


if __name__ == "__main__":
    main()
