"""Small inputs that many tests share."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd

CONTRAST = ("group", "case", "control")


def two_groups(seed=0, genes=600, cases=6, controls=6, shift=1.5, set_size=20):
    """Normal noise in consecutive sets, with the first set shifted up in the cases."""
    rng = np.random.default_rng(seed)
    names = [f"G{number:04d}" for number in range(genes)]
    groups = ["control"] * controls + ["case"] * cases
    sheet = pd.DataFrame({"group": groups}, index=[f"S{at:03d}" for at in range(len(groups))])
    values = rng.normal(8, 1, (genes, len(groups)))
    values[:set_size, controls:] += shift
    sets = {
        f"set{at // set_size:02d}": names[at : at + set_size] for at in range(0, genes, set_size)
    }
    return pd.DataFrame(values, index=names, columns=sheet.index), sheet, sets


def called(result):
    return set(result.sets.index[result.sets["fdr"] <= 0.1])


def run_cli(*arguments, cwd=None, env=None):
    """Run the command as a user would."""
    return subprocess.run(
        [sys.executable, "-m", "bayesgsa", *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | (env or {}),
        check=False,
    )
