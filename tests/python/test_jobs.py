import json
import os
import pickle
import subprocess
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import normbake

BALL = {"kernel": "sphere", "size": 32, "outputs": "ball.png"}
ENDLESS = {"kernel": "sphere", "size": 200_000, "outputs": "endless.png"}


def without_times(report):
    return {**report, "seconds": 0, "bakes": [{**bake, "seconds": 0} for bake in report["bakes"]]}


def test_the_report_is_the_commands():
    Path("job.yaml").write_text(json.dumps({"jobs": [BALL]}))
    assert normbake.run("job.yaml", dry_run=True)["summary"]["would_build"] == 1
    assert normbake.run(Path("job.yaml"))["summary"]["built"] == 1
    assert normbake.run("job.yaml")["summary"]["up_to_date"] == 1
    printed = subprocess.check_output(["normbake", "run", "job.yaml", "--force", "--report", "-"])
    assert without_times(normbake.run("job.yaml", force=True)) == without_times(json.loads(printed))


def test_the_options_of_a_run_arrive():
    for name in "ab":
        Path(f"{name}.r8").write_bytes(bytes(range(64)))
    Path("job.yaml").write_text("jobs: [{kernel: planar, input: '*.r8', outputs: '{stem}.png'}]")
    assert [bake["outputs"] for bake in normbake.run("job.yaml", only="b.*", threads=1)["bakes"]] == [["b.png"]]
    assert len(normbake.run("job.yaml", shard=(1, 2), dry_run=True)["bakes"]) == 1
    Path("b.r8").unlink()
    with pytest.warns(normbake.BakeWarning, match="the last run read b"):
        assert normbake.run("job.yaml", prune=True)["deleted_orphans"] == ["b.png"]


def test_a_dict_may_hold_pythons_values():
    name = Path('é 😀 "a": #b.png')
    job = {"kernel": "sphere", "size": np.array([8, 4]), "radius": np.float32(2), "center": None, "outputs": (name,)}
    report = normbake.run({"defaults": {"depth": 8}, "jobs": [job]})
    assert (report["bakes"][0]["pixels"], name.exists()) == (32, True)


def test_a_job_file_may_have_any_name():
    name = os.fsdecode(b"\xff.yaml")
    Path(name).write_text(json.dumps({"jobs": [BALL]}))
    assert normbake.run(name)["succeeded"]


@pytest.mark.parametrize(
    ("job", "options", "message"),
    [
        ("absent.yaml", {}, "^absent.yaml: "),
        ({**BALL, "sise": 3}, {}, "^unknown key 'sise'"),
        ({**BALL, "size": {1}}, {}, "'size' cannot be set"),
        (BALL, {"shard": (3, 2)}, "K from 1 to N"),
        (BALL, {"memory": "4G"}, "'memory' cannot be '4G'"),
        ("job\0.yaml", {}, "null character"),
        (3, {}, "a job cannot be int"),
    ],
)
def test_a_bad_job_is_an_error(job, options, message):
    with pytest.raises(normbake.Error, match=message):
        normbake.run(job, raise_on_failure=False, **options)


def test_a_failed_bake_raises_after_the_others():
    Path("bad.png").write_text("no image")
    job = {"jobs": [{"kernel": "planar", "input": "bad.png", "outputs": "out.png"}, BALL]}
    with pytest.raises(normbake.Error, match=r"^bad\.png: ") as caught:
        normbake.run(job)
    summary = pickle.loads(pickle.dumps(caught.value)).report["summary"]
    assert (summary["failed"], summary["built"]) == (1, 1)
    assert normbake.run(job, raise_on_failure=False)["summary"] == summary


def test_a_bakes_warning_is_pythons():
    Path("sky.r8").write_bytes(bytes(64))
    with pytest.warns(normbake.BakeWarning, match=r"^sky\.r8: .*'solid'"):
        normbake.run({"kernel": "centroid", "input": "sky.r8", "outputs": "out.png"})


def test_progress_ends_at_one_on_the_callers_thread():
    seen = []
    normbake.run(BALL, progress=lambda progress: seen.append((progress, threading.current_thread())))
    assert seen[-1] == (normbake.Progress(1, 32 * 32, 1, 1), threading.current_thread())


def test_the_bakes_do_not_wait_for_the_callback():
    found_unfinished = []

    def wait_for_the_output(_progress):
        found_unfinished.append(not Path("ball.png").exists())
        deadline = time.monotonic() + 300
        while not Path("ball.png").exists():
            assert time.monotonic() < deadline
            time.sleep(0.01)

    # How large a bake outlasts the first call depends on the machine.
    size = 1000
    while not any(found_unfinished):
        Path("ball.png").unlink(missing_ok=True)
        normbake.run({**BALL, "size": size}, progress=wait_for_the_output, threads=1)
        size *= 2


def test_an_exception_in_the_callback_cancels():
    with pytest.raises(ZeroDivisionError):
        normbake.run(ENDLESS, progress=lambda _progress: 1 / 0)
    assert os.listdir() == []
