"""Geweke's joint-distribution test: sweeps that alternate with new data must keep the prior."""

import numpy as np
import pytest
from scipy import sparse

from bayesgsa.methods.bgsa.gibbs import GibbsData, GibbsState, gibbs_sweeps
from bayesgsa.methods.bgsa.metropolis import OverlapData, OverlapState, overlap_sweeps
from bayesgsa.methods.bgsa.overlap import own_terms, paired_terms

PRIOR = np.array([(12.0, 2.0), (4.0, 20.0), (4.0, 3.0), (2.0, 3.0)])
SWEEPS, BATCHES = 20_000, 40


def prior_with(held_df):
    return PRIOR if held_df is None else np.vstack([(np.inf, 1), PRIOR[1:]])


def from_prior(rng, count, terms, mixture=True, spike=False, held_df=None):
    gammas = rng.gamma(PRIOR[:3, 0], 1 / PRIOR[:3, 1], (count, 3))
    hyper = np.column_stack([gammas, rng.beta(*PRIOR[3], count)])
    hyper[:, 0] = held_df or hyper[:, 0]
    df, null_scale, extra, share = hyper.T[..., None]
    active = (rng.random((count, terms)) < share) & mixture
    scale = extra * active + (0 if spike else null_scale)
    return df * scale / rng.chisquare(df, (count, terms)), active, hyper


def statistics(variances, active, hyper):
    logs, scales = np.log(variances + 0.01), np.log(hyper[:, :3])
    tied = [logs[:, 0] * logs[:, 1], logs[:, 0] * active[:, 0], logs[:, 1] * scales[:, 1]]
    return np.column_stack([logs, logs**2, active, scales, scales**2, hyper[:, 3], *tied])


def assert_keeps_the_prior(rng, sweep, state, new_data, **model):
    terms = len(state.variances)
    hypers, (variances, log_odds) = np.empty((SWEEPS, 4)), np.empty((2, SWEEPS, terms))
    active = np.empty((SWEEPS, terms), bool)
    for at in range(SWEEPS):
        row = slice(at, at + 1)
        sweep(rng, new_data(), state, hypers[row], variances[row], log_odds[row])
        active[at] = state.active
    expected = statistics(*from_prior(rng, 200_000, terms, **model))
    means = statistics(variances, active, hypers).reshape(BATCHES, -1, expected.shape[1]).mean(1)
    error = np.sqrt(means.var(axis=0, ddof=1) / BATCHES + expected.var(axis=0) / len(expected))
    # Without the mixture, λ follows states that never change.
    scores = np.abs(means.mean(axis=0) - expected.mean(axis=0)) / (error + 1e-9)
    assert np.delete(scores, [] if model.get("mixture", True) else [-4]).max() < 4


@pytest.mark.parametrize(
    ("mixture", "gene_scale_df", "held_df"),
    [(True, np.inf, None), (True, 3.0, None), (False, np.inf, None), (True, np.inf, 15)],
)
def test_the_papers_sampler(mixture, gene_scale_df, held_df):
    rng = np.random.default_rng(0)
    # Six genes in three sets; a study with two cases, and a table that lacks a gene.
    errors = np.tile([[0.8, 1.5], [1.0, 0.0]], (6, 1, 1))
    errors[0, 1] = 0
    df = np.tile([5.0, np.inf], (6, 1))
    start = (draw[0] for draw in from_prior(rng, 1, 3, mixture, held_df=held_df))
    state = GibbsState(*start, np.ones((6, 2)), np.ones(6))
    starts, members, prior = np.array([0, 2, 4, 6]), np.arange(6), prior_with(held_df)

    def new_data():
        prior_variances = (state.variances.repeat(2) * state.gene_scales)[:, None, None]
        estimates = rng.normal(0, np.sqrt(prior_variances + errors * state.noise[..., None]))
        return GibbsData(starts, members, estimates, errors, df, prior, mixture, gene_scale_df)

    assert_keeps_the_prior(rng, gibbs_sweeps, state, new_data, mixture=mixture, held_df=held_df)


@pytest.mark.parametrize("held_df", [None, 15])
@pytest.mark.parametrize("spike", [True, False])
def test_the_overlap_sampler(spike, held_df):
    rng = np.random.default_rng(0)
    sets = sparse.csr_array([[1.0, 1, 1, 1, 0], [0, 0, 0, 1, 1], [0, 1, 1, 1, 0]])
    genes = (own_terms(sets) if spike else paired_terms(sets[:2], np.array(["r", "s"]))).genes
    holders, dense = genes.T.tocsr(), genes.toarray()
    lists = [np.int64(part) for of in (genes, holders) for part in (of.indptr, of.indices)]
    state = OverlapState(*(draw[0] for draw in from_prior(rng, 1, 3, spike=spike, held_df=held_df)))
    grid = np.arange(-7, 25, 0.1)
    totals = np.exp(grid) + 0.4

    def new_data():
        estimates = rng.normal(0, np.sqrt(state.variances @ dense + spike * state.hyper[1] + 0.4))
        table = -(np.log(totals) + estimates[:, None] ** 2 / totals) / 2
        return OverlapData(*lists, table, grid, prior_with(held_df), spike)

    assert_keeps_the_prior(rng, overlap_sweeps, state, new_data, spike=spike, held_df=held_df)


def test_two_sets_get_the_papers_three_variances():
    terms = paired_terms(sparse.csr_array([[1.0, 1, 1, 0], [0, 1, 1, 1]]), np.array(["r", "s"]))
    own_r, own_s, shared = variances = np.array([1, 10, 100])
    assert list(variances @ terms.genes) == [own_r + shared, shared, shared, own_s + shared]
    assert list(terms.sets @ variances) == [own_r + shared, own_s + shared]


def test_a_set_within_its_partner_has_only_the_shared_variance():
    terms = paired_terms(sparse.csr_array([[1.0, 1, 1], [0, 1, 1]]), np.array(["r", "s"]))
    assert terms.sets.toarray().tolist() == [[1, 1], [0, 1]]
