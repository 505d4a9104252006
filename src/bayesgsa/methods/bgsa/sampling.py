"""Run either sampler's chains, and put their draws on the grid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy import sparse, special

from bayesgsa.core.arrays import Floats
from bayesgsa.methods.bgsa.conditionals import DF, EXTRA_SCALE, NULL_SCALE, SHARE
from bayesgsa.methods.bgsa.gibbs import GibbsData, GibbsState, gibbs_sweeps
from bayesgsa.methods.bgsa.grid import log_prior_median
from bayesgsa.methods.bgsa.likelihood import GENE_SCALE_DF
from bayesgsa.methods.bgsa.metropolis import OverlapData, OverlapState, overlap_sweeps
from bayesgsa.methods.bgsa.observations import Observations
from bayesgsa.methods.bgsa.overlap import Terms, own_terms
from bayesgsa.methods.bgsa.posterior import SetPosterior, summarise
from bayesgsa.methods.bgsa.settings import Settings
from bayesgsa.methods.chains import Segment, run_chains

_MIXTURE_NAMES = {
    "nu": DF,
    "phi0_squared": NULL_SCALE,
    "phi1_squared": EXTRA_SCALE,
    "lambda": SHARE,
}
_PLAIN_NAMES = {"nu": DF, "phi_squared": NULL_SCALE}

Sweeps = Callable[[Generator, Floats, Floats, Floats], None]


def sample_published(
    studies: Sequence[Observations],
    membership: sparse.csr_array,
    grid: Floats,
    settings: Settings,
) -> SetPosterior:
    """The posterior that `solve_exactly` computes, by the paper's sampler."""
    sets, genes = membership.shape
    shape = genes, len(studies), max(study.estimates.shape[1] for study in studies)
    estimates, error_variances, df = np.zeros(shape), np.zeros(shape), np.full(shape[:2], np.inf)
    for number, study in enumerate(studies):
        cells = study.genes, number, slice(study.estimates.shape[1])
        estimates[cells], error_variances[cells] = study.estimates, study.error_variances
        df[study.genes, number] = study.df
    mixture = settings.mixture
    data = GibbsData(
        *_lists(membership),
        estimates,
        error_variances,
        df,
        _prior(settings, 1),
        mixture,
        GENE_SCALE_DF if settings.gene_scales else np.inf,
    )

    def start(rng: Generator) -> Sweeps:
        variances, active, hyper = _dispersed(
            rng, sets, _typical_variance(studies), 1, settings.held_df
        )
        noise, scales = np.ones((membership.nnz, len(studies))), np.ones(membership.nnz)
        state = GibbsState(variances, active & mixture, hyper, noise, scales)
        return lambda rng, *draws: gibbs_sweeps(rng, data, state, *draws)

    reading = _Reading(own_terms(membership), grid, mixture, spike=False, shared_genes=False)
    return _sample(start, reading, settings)


def sample_overlapping(
    studies: Sequence[Observations],
    terms: Terms,
    table: Floats,
    grid: Floats,
    spike: bool,
    prior_scale: float,
    settings: Settings,
) -> SetPosterior:
    """`table` has a row for each column of `terms.genes`. φ₀² and φ₁² have mean `prior_scale`."""
    data = OverlapData(
        *_lists(terms.genes),
        *_lists(terms.genes.T.tocsr()),
        table,
        grid,
        _prior(settings, prior_scale),
        spike,
    )

    def start(rng: Generator) -> Sweeps:
        variances, active, hyper = _dispersed(
            rng, terms.genes.shape[0], _typical_variance(studies), prior_scale, settings.held_df
        )
        state = OverlapState(variances * active if spike else variances, active, hyper)
        return lambda rng, *draws: overlap_sweeps(rng, data, state, *draws)

    return _sample(start, _Reading(terms, grid, True, spike, shared_genes=True), settings)


def _lists(matrix: sparse.csr_array) -> tuple[Floats, Floats]:
    """One integer type, so that one compiled kernel serves every size."""
    return matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64)


def _prior(settings: Settings, scale: float) -> Floats:
    df = (1 if settings.held_df is None else np.inf, 1)
    return np.array([df, (1, 1 / scale), (1, 1 / scale), settings.lambda_prior], dtype=float)


def _typical_variance(studies: Sequence[Observations]) -> float:
    return float(np.median(np.concatenate([study.error_variances[:, 0] for study in studies])))


def _dispersed(
    rng: Generator, count: int, typical: float, prior_scale: float, held_df: float | None
) -> tuple[Floats, Floats, Floats]:
    """Variances, states and hyperparameters, scattered around the data's scale."""
    centres = np.array([2, min(typical, prior_scale), min(4 * typical, prior_scale)])
    hyper = np.append(centres * rng.lognormal(size=3), rng.beta(1, 3))
    hyper[DF] = held_df or hyper[DF]
    return typical * rng.lognormal(size=count), rng.random(count) < hyper[SHARE], hyper


@dataclass(frozen=True)
class _Reading:
    """How a sampler's draws for the terms become statements about the sets."""

    terms: Terms
    grid: Floats
    mixture: bool
    spike: bool
    shared_genes: bool


@dataclass
class _Chain:
    sweeps: Sweeps
    warmup_left: int
    set_counts: Floats
    gene_counts: Floats


def _sample(
    start: Callable[[Generator], Sweeps], reading: _Reading, settings: Settings
) -> SetPosterior:
    sets, points = reading.terms.sets.shape[0], len(reading.grid)
    genes = reading.terms.genes.shape[1] * reading.shared_genes
    chains = []

    def begin(_: int, rng: Generator) -> _Chain:
        counts = np.zeros((sets, points), np.int32), np.zeros((genes, points), np.int32)
        chains.append(_Chain(start(rng), settings.warmup, *counts))
        return chains[-1]

    names = dict(_MIXTURE_NAMES if reading.mixture else _PLAIN_NAMES)
    if settings.held_df is not None:
        del names["nu"]
    found = run_chains(begin, partial(_advance, reading, names), **settings.chain_options)
    draws = found.diagnostics["chains"] * found.diagnostics["draws"]
    return SetPosterior(
        null=found.means["null"],
        active=found.means["active"],
        density=sum(chain.set_counts for chain in chains) / draws,
        hyperparameters=summarise(found.draws),
        gene_density=sum(chain.gene_counts for chain in chains) / draws if genes else None,
        error=found.errors["active"],
        draws=found.draws,
        diagnostics=found.diagnostics,
    )


def _advance(
    reading: _Reading, names: dict[str, int], chain: _Chain, rng: Generator, sweeps: int
) -> Segment:
    terms, hypers = reading.terms, np.empty((sweeps, 4))
    variances, log_odds = np.zeros((2, sweeps, terms.genes.shape[0]))
    chain.sweeps(rng, hypers, variances, log_odds)
    if chain.warmup_left > 0:
        chain.warmup_left -= sweeps
        return Segment({}, {})
    background = hypers[:, NULL_SCALE] * reading.spike
    log_variances = np.log(terms.sets @ variances.T + background)
    _count(chain.set_counts, log_variances, reading.grid)
    if reading.shared_genes:
        totals = np.maximum(terms.genes.T @ variances.T + background, 1e-300)
        _count(chain.gene_counts, np.log(totals), reading.grid)
    if reading.mixture:
        log_null = terms.sets @ special.log_expit(-log_odds.T)
        null, active = np.exp(log_null), -np.expm1(log_null)
    else:
        active = log_variances > log_prior_median(hypers[:, DF], hypers[:, NULL_SCALE])
        null = ~active
    return Segment(
        {name: hypers[:, column] for name, column in names.items()},
        {"null": null.sum(axis=1), "active": active.sum(axis=1)},
    )


def _count(counts: Floats, log_variances: Floats, grid: Floats) -> None:
    """Add each row's draws to its nearest grid points."""
    nearest = np.clip(np.rint((log_variances - grid[0]) / (grid[1] - grid[0])), 0, len(grid) - 1)
    cells = nearest.astype(np.int64) + len(grid) * np.arange(len(counts))[:, None]
    np.add.at(counts.reshape(-1), cells.ravel(), np.int32(1))
