from typing import Any


class Error(Exception):
    """Every failure that normbake reports, with the command's message."""

    __module__ = "normbake"

    report: dict[str, Any] | None = None
    """The report of a run in which bakes have failed."""


class BakeWarning(UserWarning):
    """A likely mistake, of which the command would warn too."""

    __module__ = "normbake"
