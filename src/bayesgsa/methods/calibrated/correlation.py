"""What the correlation between a set's genes adds to the spread of its score.

Two scores have a covariance of about b₁²ρ + b₂²ρ²/2, where ρ is the correlation of the genes'
noise, and b₁ and b₂ are the score's mean slope and curvature (the first terms of Mehler's formula).
"""

from typing import NamedTuple

import numpy as np

from bayesgsa.core.arrays import Flags, Floats
from bayesgsa.methods.calibrated import tuning
from bayesgsa.methods.calibrated.panel import Panel, pooled_z
from bayesgsa.methods.calibrated.set_layout import Layout
from bayesgsa.methods.calibrated.tails import cumulants, powers

_NODES = np.linspace(-6, 6, 121)
_DENSITY = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()
_MOST_DIRECTIONS, _LEAST_DIRECTIONS_A_STUDY = 400, 16
_MOST_BACKGROUND = 4000


class PairSums(NamedTuple):
    """Over each set's ordered pairs of genes. Each is by sets, or by contrasts and sets."""

    linear: Floats
    """Of ρ."""
    squared: Floats
    """Of ρ²."""


def excess(panel: Panel, sums: PairSums, spread: Floats, skew: float = 1.0) -> Floats:
    """Cumulants by contrasts, alternatives and sets, when each contrast's z has this spread."""
    scores = _at_nodes(panel, spread) * _DENSITY
    slope = (np.vecdot(scores, _NODES) / spread[:, None])[..., None]
    curvature = np.abs(np.vecdot(scores, _NODES**2 - 1) / spread[:, None] ** 2)[..., None]
    first = slope**2 * sums.linear[..., None, :]
    second = curvature / 2 * np.sqrt(sums.squared)[..., None, :]
    squared = second * second
    third = skew * second * (6 * first + 8 * squared)
    return np.array([np.zeros(third.shape), first + 2 * squared, third])


def independent_null(panel: Panel) -> Floats:
    """The cumulants of the sets' sums, if every z were standard normal and on its own."""
    own = cumulants(np.vecdot(powers(_at_nodes(panel, np.ones(len(panel.z)))), _DENSITY))
    totals = [panel.layout.weights.power(k).sum(axis=1, dtype=float) for k in (1, 2, 3)]
    return own[..., None] * np.array(totals)[:, None, None]


def _at_nodes(panel: Panel, spread: Floats) -> Floats:
    return panel.scorer(_NODES * spread[:, None]).astype(float)


def noise_vectors(panel: Panel) -> Floats:
    """Genes by directions: rows whose products are the covariances of the pooled z."""
    kept = max(_MOST_DIRECTIONS // len(panel.parts), _LEAST_DIRECTIONS_A_STUDY)
    blocks = []
    for part in panel.parts:
        if part.view is not None:
            noise = part.view.noise(kept)
            if len(panel.parts) == 1:
                return noise
            blocks.append(np.zeros((len(panel.layout.classes), noise.shape[1]), np.float32))
            blocks[-1][part.rows] = noise * part.weights[:, None]
    return np.hstack(blocks)


def residual_sums(panel: Panel, noise: Floats) -> Floats:
    """Σρ beyond the background's: the residuals' own, with the reference as a prior.

    With d residual directions, the reference has the weight 12 / (d + 12).
    """
    layout = panel.layout
    kinds = np.equal.outer(np.arange(layout.classes.max() + 1), layout.classes).astype(np.float32)
    means = kinds @ noise / np.maximum(kinds.sum(axis=1, keepdims=True), 1)
    centred = (
        layout.signed_rows(noise) - means[layout.classes[layout.genes]] * layout.signs[:, None]
    )
    directions = sum(part.view.residual_df for part in panel.parts if part.view is not None)
    variance = np.vdot(noise, noise) / len(noise) * tuning.REFERENCE_MARGIN
    own = directions * layout.correlation_sums(centred)
    prior = tuning.REFERENCE_DF * variance * layout.expected_sums
    return np.maximum(own + prior, 0) / (directions + tuning.REFERENCE_DF * layout.known_pairs)


def residual_squares(layout: Layout, noise: Floats, chosen: Flags) -> Floats:
    """Σρ² beyond the background's for the chosen sets, and zero for the others."""
    core = np.flatnonzero(layout.core)
    background = noise[core[:: -(-len(core) // _MOST_BACKGROUND)]]
    squares = np.zeros(len(chosen))
    squares[chosen] = layout.squared_sums(noise, background, np.flatnonzero(chosen))
    return np.maximum(squares, 0)


def table_sums(panel: Panel, allowance: tuning.Allowance, flat: float | None) -> PairSums:
    """For the share of each set's z that tables give. `flat` is the user's own correlation."""
    layout, share = panel.layout, np.zeros(len(panel.layout.classes))
    for part in panel.tables:
        share[part.rows] += part.weights**2
    share = layout.sums(share[layout.genes]) / np.maximum(layout.sizes, 1)
    if flat is not None:
        return PairSums(layout.pairs * flat * share, layout.pairs * (flat * share) ** 2)
    linear, squared = layout.allowed_sums(allowance), layout.allowed_squares(allowance)
    return PairSums(linear * share, squared * share**2)


def noisiness(panel: Panel) -> Floats:
    """By contrast: how far the tables' z lie along the reference's directions; 1 is typical.

    Along a direction with the eigenvalue λ, z has the variance 1 + κλ. The estimate of κ weights
    the directions about equally, and is shrunk a little towards the typical one.
    """
    if (axes := panel.layout.reference_axes) is None:
        return np.ones((len(panel.z), 1))
    genes, directions, sizes = axes
    z = pooled_z(panel.tables, panel.layout).compress(genes, axis=1)
    along = (z[:, None] @ directions)[:, 0] ** 2 / np.maximum(z.var(axis=1, keepdims=True), 1e-12)
    weights = 1 / (sizes + 3)
    alignment = np.vecdot(along - 1, weights) / (sizes @ weights) / tuning.TYPICAL_ALIGNMENT
    return (np.maximum(alignment, 0)[:, None] + tuning.TYPICAL_WEIGHT) / (1 + tuning.TYPICAL_WEIGHT)
