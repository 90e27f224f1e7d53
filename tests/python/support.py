import subprocess
import sys
from pathlib import Path

import numpy as np

PROJECT = Path(__file__).resolve().parents[2]


def terrain(rows=70, columns=90):
    """Hills with noise, within 0..1."""
    y, x = np.mgrid[:rows, :columns]
    noise = np.random.default_rng(1).random((rows, columns))
    return (0.45 + 0.4 * np.sin(x / 9) * np.cos(y / 13) + 0.05 * noise).astype(np.float32)


def assert_same(actual, expected):
    assert (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(actual, expected)


def run_script(text):
    """Runs it in a new interpreter, which must end well and without a complaint. Returns its output."""
    Path("script.py").write_text(text)
    ended = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True, timeout=600, check=False)
    assert ended.returncode == 0, ended.stderr
    return ended.stdout
