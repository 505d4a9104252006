"""The wheel holds everything that the demo needs."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.helpers import run_cli


@pytest.mark.skipif(not shutil.which("uv"), reason="uv builds the wheel")
def test_the_wheel_runs_the_demo(tmp_path):
    root = Path(__file__).parents[1]
    subprocess.run(["uv", "build", "--quiet", "--wheel", "--out-dir", tmp_path, root], check=True)
    wheel = next(tmp_path.glob("*.whl"))
    assert wheel.stat().st_size < 12e6
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")
    # `python -m` and `-c` look in the working folder first.
    where = [sys.executable, "-c", "import bayesgsa; print(bayesgsa.__file__)"]
    assert str(tmp_path) in subprocess.check_output(where, cwd=tmp_path / "site", text=True)
    done = run_cli("demo", "--out", tmp_path / "demo", cwd=tmp_path / "site")
    assert done.returncode == 0, done.stderr
    assert "<script" in (tmp_path / "demo/interferon/report.html").read_text(encoding="utf-8")
