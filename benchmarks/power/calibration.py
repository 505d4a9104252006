"""Whether `probability` and the effect intervals mean what they say, on planted sets."""

import pandas as pd

from benchmarks.harness import in_parallel
from benchmarks.power import contenders
from benchmarks.power.planted import GO, MAIN, planted_run

_OVERLAPS = {"GO": GO, "Hallmark": MAIN}
_BINS = [0, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 1]


def _with_truth(setting, study, repeat):
    planted = planted_run(setting, study, repeat)
    arms = planted.arms[0]
    table = contenders.table(contenders.DEFAULT, arms, planted.sets, study)
    effect = [
        planted.shifts[planted.sets[name]].mean() * arms.standard_error for name in table.index
    ]
    return table.assign(
        active=~table.index.isin(planted.false),
        planted=table.index.isin(planted.planted),
        covered=(table["effect_low"] <= effect) & (effect <= table["effect_high"]),
    )


def _reliability(stated, true):
    bins = pd.DataFrame({"stated": stated, "true": true}).groupby(
        pd.cut(stated, _BINS, include_lowest=True), observed=True
    )
    curve = bins.agg(sets=("true", "size"), stated=("stated", "mean"), active=("true", "mean"))
    names = [f"{max(b.left, 0):g} to {b.right:g}" for b in curve.index]
    return curve.set_axis(pd.Index(names, name=stated.name))


def _runs(setting, studies, count):
    tasks = [(setting, study, repeat) for study in studies for repeat in range(count)]
    return pd.concat(in_parallel(_with_truth, tasks, "Calibration"), ignore_index=True)


def measure(studies, repeats):
    """The reliability curve, and the intervals' coverage."""
    sets = _runs(MAIN, studies, 20 * repeats)
    coverage = sets.groupby("planted")["covered"].mean()
    curve = _reliability(sets["probability"], sets["active"])
    return curve, {"planted sets": coverage[True], "other sets": coverage[False]}


def drivers(studies, repeats):
    """How often a set is the planted one, among sets that overlap much and among Hallmark's."""
    runs = {name: _runs(setting, studies, 12 * repeats) for name, setting in _OVERLAPS.items()}
    curves = {k: _reliability(s["driver_probability"], s["planted"]) for k, s in runs.items()}
    return pd.concat([curve.add_prefix(f"{name}: ") for name, curve in curves.items()], axis=1)
