"""The gene-wise fit: from normalised values and a design, or from a table of effects."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from bayesgsa.core.arrays import Floats, Ints, Names
from bayesgsa.core.errors import InputError, counted, examples
from bayesgsa.core.identifiers import name_order
from bayesgsa.core.measurements import GeneEffects
from bayesgsa.core.notes import note
from bayesgsa.core.parallel import batches, map_threads
from bayesgsa.design.blocks import collapse, consensus_block_variance
from bayesgsa.design.least_squares import solve
from bayesgsa.design.linear_model import Design
from bayesgsa.genes.fit import Fit, Noise, Samples
from bayesgsa.genes.moderation import MOST_PRIOR_DF, normal_score, variance_prior

# Any fixed subspace of the residuals gives a valid rotation test, so large studies keep this many.
MOST_RESIDUAL_DIRECTIONS = 250
_BATCH_CELLS, _LEAST_BATCH = 60_000, 64
_TYPICAL_CELLS = 2_000_000
_TYPICAL_GENES = 2000


def fit_genes(name: str, genes: Names, values: Floats, design: Design, noise: Noise) -> Fit:
    """Fit every gene on the samples that it has. `values` follows `genes` and the design."""
    if absent := int(np.isnan(values).sum()):
        note(f"{counted(absent, 'missing value')}: each gene uses the samples it has.")

    weights = np.ones(len(design.samples))
    block_variance = np.inf if design.blocking == "fixed" else 0.0
    if design.blocking in ("random", "between"):
        block_variance = consensus_block_variance(typical_genes(values), design)
        correlation = block_variance / (1 + block_variance)
        note(f"Samples of one block have a correlation of {correlation:.2f}.")
    if design.blocking == "between":
        noise = Noise(noise.trend)
        values, design, weights = collapse(values, design, block_variance)
        block_variance = 0.0

    fit = fit_weighted(name, genes, values, design, weights, block_variance, noise)
    if len(fit.genes) < len(genes):
        lost = np.setdiff1d(genes, fit.genes)
        note(f"Left out {counted(len(lost), 'gene')} with too few values to fit: {examples(lost)}.")
    return fit


def typical_genes(values: Floats) -> Floats:
    """An even sample of genes, complete ones where there are enough, to estimate shared terms."""
    complete = np.flatnonzero(~np.isnan(values).any(axis=1))
    rows = complete if len(complete) >= min(100, len(values)) else np.arange(len(values))
    wanted = min(_TYPICAL_GENES, max(200, _TYPICAL_CELLS // values.shape[1]))
    return values[rows[:: -(-len(rows) // wanted)]]


def fit_weighted(
    name: str,
    genes: Names,
    values: Floats,
    design: Design,
    weights: Floats,
    block_variance: float,
    noise: Noise,
) -> Fit:
    """Fit under given sample weights, and leave out the genes that cannot be fitted."""
    directions = _directions(name, design, weights, block_variance)
    count, tested = len(genes), design.tested.shape[1]
    basis = directions[:, tested:].copy()
    effects, unscaled = np.empty((count, tested)), np.empty((count, tested, tested))
    squares, df, means, baseline = np.empty((4, count))
    residuals = np.empty((count, basis.shape[1]))

    def fit_batch(batch: tuple[Ints, bool]) -> None:
        rows, complete = batch
        chosen = values[rows]
        if complete:
            solution = solve(chosen[None], weights[None], design, block_variance)
        else:
            own_weights = weights * ~np.isnan(chosen)
            solution = solve(np.nan_to_num(chosen)[:, None], own_weights, design, block_variance)
        errors = solution.residuals.reshape(len(rows), -1)
        effects[rows], unscaled[rows] = solution.effects.reshape(-1, tested), solution.unscaled
        squares[rows], df[rows] = np.vecdot(errors, errors), solution.df * solution.estimable
        residuals[rows] = errors @ basis
        means[rows] = _observed_mean(chosen)
        baseline[rows] = _observed_mean(chosen[:, design.groups == 0])

    for _ in map_threads(fit_batch, _gene_batches(values, design)):
        pass
    fitted = df > 0
    if not fitted.any() or not (squares[fitted] > 1e-24 * means[fitted] ** 2).any():
        raise InputError(
            f"No gene of {name!r} varies between replicates, so there is no noise to judge a "
            "change by. Check the matrix for copied samples or missing values."
        )
    kept = slice(None) if fitted.all() else fitted
    effects, unscaled, df, residuals = effects[kept], unscaled[kept], df[kept], residuals[kept]
    variance = squares[kept] / df
    variance = np.maximum(variance, 1e-12 * np.median(variance[variance > 0]))
    mean_square = np.maximum(np.vecdot(residuals, residuals) / basis.shape[1], 1e-300)
    residuals *= (np.sqrt(variance) / np.sqrt(mean_square))[:, None]

    prior_variance, prior_df = variance_prior(variance, df, means[kept] if noise.trend else None)
    moderated = (prior_df * prior_variance + df * variance) / (prior_df + df)
    if noise.by_gene is not None:
        noise = replace(noise, by_gene=noise.by_gene[kept])
        unscaled *= _depth_inflation(noise, directions, tested, weights, moderated)[:, None, None]
    explained = np.vecdot(effects, np.linalg.solve(unscaled, effects[..., None])[..., 0])
    total_df = np.minimum(prior_df + df, df.sum())
    z = normal_score(explained / (tested * moderated), tested, total_df)
    return Fit(
        name=name,
        genes=genes[kept],
        effects=effects,
        unscaled=unscaled,
        variance=variance,
        df=df,
        prior_variance=prior_variance,
        prior_df=prior_df,
        baseline=baseline[kept],
        z=np.copysign(z, effects.mean(axis=1)),
        samples=Samples(
            design, values[kept], residuals, directions, weights, block_variance, noise
        ),
    )


def _depth_inflation(
    noise: Noise, directions: Floats, tested: int, weights: Floats, variance: Floats
) -> Floats:
    """A contrast that leans on the shallow libraries has more counting noise than the residuals.

    Each gene's variance is the residuals', with their counting noise swapped for the contrast's.
    """
    assert noise.by_gene is not None
    along = (noise.by_sample * weights) @ directions**2
    in_residuals = along[tested:].mean()
    surplus = max(along[:tested].max() - in_residuals, 0)
    return 1 + noise.by_gene * surplus / np.maximum(variance, noise.by_gene * in_residuals)


def fit_effects(name: str, table: GeneEffects, information: float | None) -> Fit:
    """Dress a table of gene effects as a fit. `information` is n₁n₀/(n₁+n₀), where known."""
    order = name_order(table.genes)
    z = table.z[order]
    unscaled = 1 / (information or 1.0)
    if table.estimate is None or table.standard_error is None:
        estimate, variance = z * np.sqrt(unscaled), np.ones(len(z))
    else:
        estimate, variance = table.estimate[order], table.standard_error[order] ** 2 / unscaled
    return Fit(
        name=name,
        genes=table.genes[order],
        effects=estimate[:, None],
        unscaled=np.full((len(z), 1, 1), unscaled),
        variance=variance,
        df=np.full(len(z), np.inf),
        prior_variance=variance,
        prior_df=MOST_PRIOR_DF,
        baseline=np.full(len(z), np.nan),
        z=z,
        samples=None,
        has_fold_changes=table.estimate is not None and table.standard_error is not None,
        has_sample_size=information is not None,
        score=None if table.score is None else table.score[order],
    )


def _directions(name: str, design: Design, weights: Floats, block_variance: float) -> Floats:
    """The effects' directions, their mean's first; then residual ones, from random genes."""
    samples = len(design.samples)
    shape = (1, min(samples, MOST_RESIDUAL_DIRECTIONS), samples)
    solution = solve(
        np.random.default_rng(0).standard_normal(shape), weights[None], design, block_variance
    )
    if not solution.estimable[0]:
        raise InputError(
            f"In {name!r}, the contrast is confounded with the blocks and covariates, so their "
            "effects cannot be told apart. Take the confounded term out of the design."
        )
    if solution.df[0] < 1:
        raise InputError(
            f"{name!r} has no replicates: its design uses up all {counted(samples, 'sample')} "
            "and leaves none to estimate the noise. Add samples, or simplify the design."
        )
    residual = np.linalg.qr(solution.residuals[0, : solution.df[0]].T)[0]
    mean = solution.to_effects[0].mean(axis=1, keepdims=True)
    mean_first = np.linalg.qr(mean, mode="complete")[0]
    return np.hstack([solution.tested[0].T @ mean_first, residual])


def _gene_batches(values: Floats, design: Design) -> Iterator[tuple[Ints, bool]]:
    """Complete genes share one decomposition of the design; each other gene needs its own."""
    incomplete = np.isnan(values).any(axis=1)
    columns = design.tested.shape[1] + design.nuisance.shape[1]
    for complete, width in ((True, 1), (False, columns)):
        rows = np.flatnonzero(incomplete != complete)
        size = max(_BATCH_CELLS // values.shape[1], _LEAST_BATCH) // width
        for batch in batches(len(rows), size):
            yield rows[batch], complete


def _observed_mean(values: Floats) -> Floats:
    means = values.mean(axis=1)
    gaps = np.isnan(means)
    counts = (~np.isnan(values[gaps])).sum(axis=1)
    means[gaps] = np.nansum(values[gaps], axis=1) / np.where(counts > 0, counts, np.nan)
    return means
