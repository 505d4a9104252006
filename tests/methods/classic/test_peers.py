"""Agreement with GSEApy, GSA and lme4. recorded/record.py made the expected values."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import bayesgsa
from benchmarks.bgsa import published_p53
from tests.methods.classic import inputs


def recorded(name):
    return pd.read_csv(Path(__file__).parent / "recorded" / f"{name}.tsv", sep="\t", index_col=0)


@pytest.fixture(scope="module")
def p53(shared):
    """The original files, with no option."""
    return published_p53()


@pytest.mark.parametrize(
    ("method", "tolerance"),
    [("gsea", 1e-7), ("maxmean", 1e-7), ("mean-z", 1e-6), ("mean-abs-z", 1e-6), ("lme", 1e-4)],
)
def test_scores_on_p53(p53, method, tolerance):
    found = bayesgsa.analyze(*p53, method=method, permutations=1).sets["score"]
    expected = recorded("p53")[method]
    assert set(found.index) == set(expected.index)
    np.testing.assert_allclose(found[expected.index], expected, rtol=0, atol=tolerance)


def test_gsea_agrees_within_monte_carlo_error(p53):
    expected = recorded("p53")
    found = bayesgsa.analyze(*p53, method="gsea").sets.loc[expected.index]
    assert (found["leading_genes"].str.count(",") + 1).eq(expected["gsea_leading_count"]).all()
    np.testing.assert_allclose(found["nes"], expected["gsea_nes"], rtol=0.07)
    # Two estimates from about 500 permutations each differ with an sd of at most 0.032.
    np.testing.assert_allclose(found["p_value"], expected["gsea_p_value"], atol=0.12)


def test_gsea_has_gseapys_fdr_and_finds_the_p53_sets(p53):
    expected = recorded("p53")["gsea_fdr"]
    found = bayesgsa.analyze(*p53, method="gsea", permutations=5000).sets
    assert set(found.index[found["fdr"] <= 0.05]) == set(expected.index[expected <= 0.05])
    assert {"p53Pathway", "p53hypoxiaPathway", "P53_UP", "hsp27Pathway"} == set(found.index[:4])
    assert (found["fdr"] - expected).abs().mean() < 0.015


def test_maxmean_has_gsas_p_values_and_calls(p53):
    expected = recorded("p53")
    found = bayesgsa.analyze(*p53, method="maxmean").sets.loc[expected.index]
    # Estimates from 5,000 and 10,000 permutations differ with an sd of at most 0.009.
    np.testing.assert_allclose(found["one_sided_p_value"], expected["maxmean_p_value"], atol=0.035)
    ours, theirs = found["fdr"], expected["maxmean_fdr"]
    # Near a threshold of 0.1, a rate rests on about ten permutations and can be off by half.
    assert (ours[theirs <= 0.05] <= 0.1).sum() == (theirs <= 0.05).sum() == 5
    assert (theirs[ours <= 0.1] <= 0.2).all()


def test_likelihood_ratio_with_missing_values():
    values, is_case, sets = inputs.gappy()
    found = bayesgsa.analyze(inputs.flagged_study(values, is_case), sets, method="lme").sets
    expected = recorded("gaps")["score"]
    assert (expected > 1).sum() == 2
    np.testing.assert_allclose(found["score"][expected.index], expected, atol=1e-5)
