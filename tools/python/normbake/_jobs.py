"""Runs job files."""

from __future__ import annotations

import json
import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from normbake import _native
from normbake._errors import BakeWarning, Error
from normbake._values import encoded, pair, plain, resources


class Progress(NamedTuple):
    fraction: float
    """Of the work that is not up to date."""
    pixels: int
    bakes_done: int
    bakes: int


def _as_job_text(job: Mapping[str, Any]) -> bytes:
    document = job if "jobs" in job or "defaults" in job else {"jobs": [job]}
    return encoded(json.dumps(plain("job", document), ensure_ascii=False))


def _warn_of(report: dict[str, Any]) -> None:
    of_bakes = [
        f"{(bake['inputs'] or [bake['kernel']])[0]}: {bake['warning']}" for bake in report["bakes"] if bake["warning"]
    ]
    for warning in report["warnings"] + of_bakes:
        warnings.warn(warning, BakeWarning, stacklevel=3)


def _failure_of(report: dict[str, Any]) -> Error:
    most_shown = 10
    messages = [bake["error"] for bake in report["bakes"] if bake["error"]]
    if len(messages) > most_shown:
        messages[most_shown:] = [f"and {len(messages) - most_shown} more, which the error's report has"]
    error = Error("\n".join(messages))
    error.report = report
    return error


def run(
    job: str | os.PathLike[str] | Mapping[str, Any],
    /,
    *,
    progress: Callable[[Progress], object] | None = None,
    raise_on_failure: bool = True,
    force: bool = False,
    dry_run: bool = False,
    prune: bool = False,
    only: str | os.PathLike[str] | Iterable[str | os.PathLike[str]] = (),
    shard: tuple[int, int] = (1, 1),
    threads: int | None = None,
    memory: int | None = None,
) -> dict[str, Any]:
    """Builds what is not up to date in a job file, and returns the report that `normbake run --report` writes.

    job: The file's path. Or a dict of its content or of one job, which keeps no state and so always bakes; its paths
        start at the working folder.
    progress: Is called on this thread, at most twenty times a second, while the bakes go on. If it raises, the run
        is cancelled as by Ctrl-C, and unfinished outputs stay as they were.
    raise_on_failure: If a bake fails, the others go on, and then `normbake.Error` is raised, which has the report.
        With False, the report is returned. A bad job file always raises, before any work.
    force, dry_run, prune, only, threads: As the command's flags.
    shard: (K, N) does share K, from 1, of N.
    memory: In bytes.
    """
    if not isinstance(job, (str, os.PathLike, Mapping)):
        raise Error(f"a job cannot be {type(job).__name__}; give a job file's path, or a dict")
    path, text = (b"", _as_job_text(job)) if isinstance(job, Mapping) else (encoded(job), None)
    threads, memory = resources(threads, memory)

    def tell(fraction: float, pixels: int, bakes_done: int, bakes: int) -> None:
        if progress is not None:
            progress(Progress(fraction, pixels, bakes_done, bakes))

    try:
        report_text = _native.run(
            path,
            text,
            None if progress is None else tell,
            threads=threads,
            memory=memory,
            force=bool(force),
            dry_run=bool(dry_run),
            prune=bool(prune),
            shard=pair("shard", shard, "K and N"),
            only=[encoded(glob) for glob in ([only] if isinstance(only, (str, os.PathLike)) else only)],
        )
    except Error as error:
        if text is not None:  # places in the JSON that a dict became would mean nothing
            error.args = (re.sub(r"(?m)^job:\d+:\d+: ", "", str(error)),)
        raise

    report: dict[str, Any] = json.loads(report_text)
    _warn_of(report)
    if raise_on_failure and not report["succeeded"]:
        raise _failure_of(report)
    return report
