import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.papers.measures import aucs, mean_roc, power

SCORES = st.lists(st.sampled_from([-np.inf, 0.0, 1.0, 2.0, 3.0]), min_size=1, max_size=12)


def scored(active, null):
    flags = [True] * len(active) + [False] * len(null)
    return {"method": pd.DataFrame({"active": flags, "score": [*active, *null], "replicate": 0})}


@given(SCORES, SCORES)
def test_auc_counts_the_pairs_in_order(active, null):
    pairs = [(a > n) + (a == n) / 2 for a in active for n in null]
    assert aucs(scored(active, null))["method"][0] == pytest.approx(np.mean(pairs))


@given(SCORES, st.floats(0, 1))
def test_power_under_the_null_is_the_level_whatever_the_ties(null, level):
    assert power(null, null, level) == pytest.approx(level)


def test_the_area_under_the_mean_curve_is_the_auc():
    rng = np.random.default_rng(0)
    scores = scored(rng.normal(1, 1, 60), rng.normal(0, 1, 400))
    curve = mean_roc(scores)["method"]
    assert np.trapezoid(curve, curve.index) == pytest.approx(aucs(scores)["method"][0], abs=0.01)
