"""Neither files nor processes outlive the work that they belong to."""

import os
import subprocess
import sys
import time
from itertools import permutations
from pathlib import Path

import pandas as pd
import pytest

import bayesgsa


@pytest.mark.parametrize(("first", "second"), list(permutations(["one", "batch", "compare"], 2)))
def test_one_kind_of_result_leaves_no_file_of_another(screen, first, second):
    study = bayesgsa.Study(screen.values, screen.sheet, ("drug", "drug0", "none"))
    saves = {
        "one": lambda out: bayesgsa.analyze(study, screen.sets).save(out, overwrite=True),
        "batch": lambda out: bayesgsa.batch(
            screen.table[:1], screen.sets, out=out, overwrite=True, **screen.files
        ),
        "compare": lambda out: bayesgsa.compare(study, screen.sets, methods="lme").save(out, True),
    }
    saves[first]("reused")
    for out in ("reused", "fresh"):
        saves[second](out)
    reused, fresh = (
        {p.relative_to(out) for p in Path(out).rglob("*")} for out in ("reused", "fresh")
    )
    assert reused == fresh


@pytest.mark.skipif(os.name != "posix", reason="Elsewhere a worker cannot tell.")
def test_a_killed_batch_leaves_no_worker(screen):
    psutil = pytest.importorskip("psutil")
    pd.concat([screen.table] * 50).assign(id=range(600)).to_csv("contrasts.csv", index=False)
    arguments = ["batch", "contrasts.csv", *screen.flags, "--out", "out", "--threads", "2"]
    with subprocess.Popen([sys.executable, "-m", "bayesgsa", *arguments]) as process:
        while not list(Path("out").rglob("*.json.gz")) and process.poll() is None:
            time.sleep(0.02)
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()

    def running(child):
        try:
            return child.is_running() and child.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 20
    while (left := list(filter(running, children))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for child in left:
        child.kill()
    assert len(children) >= 2
    assert not left
