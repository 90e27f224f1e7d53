import re
import subprocess
import sys
from pathlib import Path

from normbake._stubs import stubs
from support import PROJECT, run_script

EXAMPLES = "\n".join(re.findall(r"```python\n(.*?)```", (PROJECT / "docs/python.md").read_text(), re.DOTALL))


def test_the_examples_run():
    assert run_script(EXAMPLES).endswith("100%\n")


def test_the_examples_run_on_a_cluster_of_two_processes():
    output = run_script(f"""
from distributed import Client, get_task_stream
if __name__ == "__main__":
    cluster = dict(n_workers=2, threads_per_worker=1, host="127.0.0.1", scheduler_port=0, dashboard_address=None)
    with Client(**cluster, local_directory=".", timeout=300), get_task_stream() as stream:
        exec({EXAMPLES!r})
    print(any("bake" in str(task["key"]) for task in stream.data))""")
    assert output.endswith("True\n")


def test_the_stubs_are_current():
    committed = (PROJECT / "tools/python/normbake/__init__.pyi").read_text()
    assert committed == stubs(), "write `python3 -m normbake._stubs` to that file"


def test_the_stubs_find_mistakes_and_pass_the_rest(monkeypatch):
    Path("use.py").write_text("""\
import normbake
normbake.planar([[0.0]], amplitude="2%", edge=("wrap", "clamp"), map=["x", "y", 0], depth=16)
normbake.planar([[0.0]], edge="warp")
normbake.sphere(size=3, amplitude=1)
""")
    monkeypatch.setenv("MYPYPATH", str(PROJECT / "tools/python"))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    found = subprocess.run([sys.executable, "-m", "mypy", "use.py"], capture_output=True, text=True, check=False).stdout
    assert re.findall(r"(\w+\.pyi?):(\d+): error", found) == [("use.py", "3"), ("use.py", "4")]
