import numpy as np
import pytest
from scipy import special, stats

from bayesgsa.methods.bgsa.effects import gene_effects
from bayesgsa.methods.bgsa.grid import interval, prior_mass
from bayesgsa.methods.bgsa.likelihood import GENE_SCALE_DF, log_likelihoods, with_gene_scales
from bayesgsa.methods.bgsa.observations import Observations

GRID = np.arange(-12, 16, 0.1)


def one_gene(estimates, error_variances, df):
    estimates, errors = np.atleast_2d(estimates), np.atleast_2d(error_variances)
    loadings = np.full(estimates.shape, 1 / estimates.size)
    return [Observations(np.array([0]), estimates, errors, np.array([float(df)]), loadings)]


@pytest.mark.parametrize("df", [1, 4, 48, 2000])
@pytest.mark.parametrize("estimates", [[0.0], [1.5], [20.0], [0.4, -3.0, 1.0]])
def test_likelihood_equals_a_dense_integral_over_the_noise(df, estimates):
    errors = [0.3, 0.1, 1.0][: len(estimates)]
    noise = np.exp(np.arange(-8, 35, 0.02))[:, None]
    joint = stats.invgamma.logpdf(noise, df / 2, scale=df / 2) + np.log(noise)
    for estimate, error in zip(estimates, errors, strict=True):
        joint = joint + stats.norm.logpdf(estimate, scale=np.sqrt(np.exp(GRID) + error * noise))
    found = log_likelihoods(one_gene(estimates, errors, df), 1, GRID)[0]
    assert np.ptp(found - special.logsumexp(joint, axis=0)) < 0.01


@pytest.mark.parametrize("unit", [1, 1e-20])
def test_known_variances_give_the_normal_likelihood(unit):
    found = log_likelihoods(one_gene([2 * unit], [0.5 * unit**2], np.inf), 1, GRID)[0]
    expected = stats.norm.logpdf(2 * unit, scale=np.sqrt(np.exp(GRID) + 0.5 * unit**2))
    assert np.ptp(found - expected) < 1e-3


def test_gene_scales_make_a_precise_effect_students_t():
    table = with_gene_scales(log_likelihoods(one_gene([2.0], [1e-9], np.inf), 1, GRID), GRID)
    expected = stats.t.logpdf(2.0, GENE_SCALE_DF, scale=np.exp(GRID / 2))
    assert np.ptp((table[0] - expected)[GRID < 9]) < 1e-3


@pytest.mark.parametrize("df", [5.0, 50.0, 400.0])
def test_interval_of_an_inverse_chi_square(df):
    mass = prior_mass(GRID, np.array([df]), np.log([0.37]))
    expected = stats.invgamma.ppf([0.025, 0.975], df / 2, scale=df * 0.37 / 2)
    np.testing.assert_allclose(np.ravel(interval(GRID, mass)), expected, rtol=0.005)


@pytest.mark.parametrize("scaled", [False, True])
@pytest.mark.parametrize(("estimate", "df"), [(0.3, 4), (-1.5, 4), (1.0, 48), (-3.0, 48)])
def test_gene_posterior_equals_students_likelihood_times_its_prior(estimate, df, scaled):
    error, prior_df, prior_scale = 0.2, 8.0, 0.3
    studies = one_gene([estimate], [error], df)
    table = log_likelihoods(studies, 1, GRID)
    curve = with_gene_scales(table, GRID) if scaled else table
    mass = prior_mass(GRID, np.array([prior_df]), np.log([prior_scale]))
    density, first = mass * np.exp(curve - curve.max()), np.array([0])
    found = gene_effects(
        studies,
        GRID,
        density / density.sum(),
        first,
        (first, first),
        table if scaled else None,
        True,
    )

    beta = np.arange(-12, 12, 0.005) + 0.0025
    if scaled:
        prior = stats.t.pdf(beta[:, None], GENE_SCALE_DF, scale=np.exp(GRID / 2)) @ mass[0]
    else:
        prior = stats.t.pdf(beta, prior_df, scale=np.sqrt(prior_scale))
    weights = prior * stats.t.pdf(beta, df, estimate, np.sqrt(error))
    weights /= weights.sum()
    mean = weights @ beta
    sd = np.sqrt(weights @ (beta - mean) ** 2)
    tail = min(weights[beta < 0].sum(), weights[beta > 0].sum())
    for columns in (found.genes, found.members):
        assert columns["effect"][0] == pytest.approx(mean, abs=0.005 * sd)
        assert columns["effect_sd"][0] == pytest.approx(sd, rel=0.005)
        assert columns["tail_probability"][0] == pytest.approx(tail, rel=0.02)
    ends = np.interp([0.025, 0.975], weights.cumsum(), beta + 0.0025)
    found_ends = [found.genes["effect_low"][0], found.genes["effect_high"][0]]
    np.testing.assert_allclose(found_ends, ends, atol=(0.15 if df < 10 else 0.04) * sd)
