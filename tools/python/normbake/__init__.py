"""Bakes normal maps and relief maps: from array to array, or by a job file."""

from normbake import _native
from normbake._arrays import function_for, halo
from normbake._errors import BakeWarning, Error
from normbake._jobs import Progress, run

__version__ = _native.version()
__all__ = ["BakeWarning", "Error", "Progress", "halo", "run"]

for _kernel in _native.kernels():
    globals()[_kernel["name"]] = function_for(_kernel)
    __all__ += [_kernel["name"]]
