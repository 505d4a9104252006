"""The closed forms of the two nulls, against brute force."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from bayesgsa import Study
from bayesgsa.analysis import prepare
from bayesgsa.genes.rotation import views
from bayesgsa.methods.calibrated.correlation import residual_excess
from bayesgsa.methods.calibrated.gene_null import gene_null
from bayesgsa.methods.calibrated.panel import Source, panels
from bayesgsa.methods.calibrated.probability import probability_active, probability_replicates
from bayesgsa.methods.calibrated.sample_null import sample_null
from bayesgsa.methods.calibrated.scores import Scorer, with_mixed
from bayesgsa.methods.calibrated.set_effects import Estimate, pool
from bayesgsa.methods.calibrated.tails import upper_tail
from tests.helpers import CONTRAST, two_groups


def plain_panel(values, sheet, sets):
    aligned = prepare(Study(values, sheet, CONTRAST), sets, None, 1, 500).aligned
    fit = aligned.fits[0]
    source = Source(fit, aligned.positions[0], np.sqrt(fit.information), views(fit))
    return panels([source], aligned.membership, np.zeros(len(fit.genes), int))[0]


@given(st.floats(1, 300), st.floats(0.1, 8))
def test_the_tail_of_a_chi_square_is_exact(df, multiple):
    null = np.array([df, 2 * df, 8 * df])
    expected = max(stats.chi2.sf(df * multiple, df), 1e-300)
    assert upper_tail(np.array(df * multiple), null) == pytest.approx(expected, rel=1e-6)


def test_the_score_is_the_likelihood_ratio_of_the_mixtures():
    z = np.array([-3.0, 0.0, 1.0, 4.0])
    shifts = np.linspace(-20, 20, 40_001)
    prior = stats.norm.pdf(shifts, scale=np.sqrt(3)) * (shifts[1] - shifts[0])
    likelihood = stats.norm.pdf(z[:, None] - shifts)
    changed, up = likelihood @ prior, likelihood @ (prior * (1 + np.sign(shifts)))
    in_set = 0.55 * stats.norm.pdf(z) + 0.4 * up + 0.05 * changed
    elsewhere = 0.95 * stats.norm.pdf(z) + 0.05 * changed
    np.testing.assert_allclose(Scorer(1, 0.05)(z)[:, 0], np.log(in_set / elsewhere), atol=1e-5)


def test_the_gene_null_is_that_of_all_possible_sets():
    values, sheet, _ = two_groups(genes=12, set_size=3)
    panel = plain_panel(values, sheet, {"set": values.index[:4]})
    sums = panel.scores[:, list(itertools.combinations(range(12), 4))].sum(axis=2)
    expected = [sums.mean(axis=1), *stats.moment(sums, [2, 3], axis=1)]
    np.testing.assert_allclose(gene_null(panel)[..., 0], expected)


@pytest.fixture(scope="module")
def correlated():
    """The first set's genes have a correlation of 0.3, and nothing has changed."""
    values, sheet, sets = two_groups(genes=1200, cases=100, controls=100, shift=0, set_size=30)
    factor = stats.zscore(np.random.default_rng(1).normal(size=200))
    values.iloc[:30] = np.sqrt(0.7) * (values.iloc[:30] - 8) + np.sqrt(0.3) * factor
    panel = plain_panel(values, sheet, sets)
    rng = np.random.default_rng(2)
    z = np.sqrt(0.7) * rng.normal(size=(40_000, 30)) + np.sqrt(0.3) * rng.normal(size=(40_000, 1))
    return panel, with_mixed(panel.scorer(z))


def test_rotations_give_the_spread_of_correlated_scores(correlated):
    panel, scores = correlated
    total = sample_null(panel, 20_000, seed=0)
    np.testing.assert_allclose(total[0, :, 0], scores.sum(axis=2).mean(axis=1), rtol=0.1)
    np.testing.assert_allclose(total[1, :, 0], scores.sum(axis=2).var(axis=1), rtol=0.15)


def test_the_excess_is_what_correlation_adds(correlated):
    panel, scores = correlated
    excess = residual_excess(panel)[1]
    added = scores.sum(axis=2).var(axis=1) - scores.var(axis=1).sum(axis=1)
    np.testing.assert_allclose(excess[:, 0], added, rtol=0.2)
    assert (excess[:, 1:] < added[:, None] / 10).all()


def test_probabilities_are_calibrated_under_their_model():
    rng = np.random.default_rng(0)
    active = rng.random(20_000) < 0.2
    probability = probability_active(rng.random(20_000) ** np.where(active, 1 / 0.12, 1))
    for low, high in [(0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1)]:
        inside = (low < probability) & (probability <= high)
        assert active[inside].mean() == pytest.approx(probability[inside].mean(), abs=0.04)


def test_one_study_cannot_replicate_itself():
    p_values = np.array([[1e-9, 1e-9, 1e-9], [np.nan, 0.9, 1e-6]])
    alone, refuted, repeated = probability_replicates(p_values, np.ones(3))
    assert alone == pytest.approx(0, abs=1e-9)
    assert refuted < 0.5 < 0.99 < repeated


def test_pooling_follows_dersimonian_and_laird():
    # With equal variances v, the between-study variance is the effects' variance less v.
    effects = [0.1, 0.5, 1.2]
    pooled = pool([Estimate(np.array([effect]), np.array([0.01]), 10) for effect in effects])
    assert pooled.effect == pytest.approx(np.mean(effects))
    assert pooled.variance == pytest.approx(np.var(effects, ddof=1) / 3)
