"""What the correlation between a set's genes adds to the spread of its score.

Two scores have a covariance of about b₁²ρ + b₂²ρ²/2, where ρ is the correlation of the genes'
noise and b₁ and b₂ are the score's mean slope and curvature.
"""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from bayesgsa.core.arrays import Floats, Ints
from bayesgsa.core.parallel import batches, map_threads
from bayesgsa.methods.calibrated.panel import Panel
from bayesgsa.methods.calibrated.scores import with_mixed

_NODES = np.linspace(-6, 6, 121)
_DENSITY = np.exp(-(_NODES**2) / 2) / np.exp(-(_NODES**2) / 2).sum()
# Shared noise has a few factors, so it has this share of the skew of a single one.
_SKEW_OF_SEVERAL_FACTORS = 0.5
_MOST_DIRECTIONS, _LEAST_DIRECTIONS_A_STUDY = 400, 16
_BATCH_CELLS = 500_000


def residual_excess(panel: Panel) -> Floats:
    """Cumulants by alternatives and sets, for correlation beyond that of the background's genes."""
    noise = _noise_vectors(panel)
    members, sizes = panel.membership, panel.sizes
    centred = noise.copy()
    for kind in np.unique(panel.classes):
        centred[panel.classes == kind] -= noise[panel.classes == kind].mean(axis=0)
    sums = members @ centred
    linear = np.vecdot(sums, sums) - members @ np.vecdot(centred, centred)
    typical = noise[panel.core].T @ noise[panel.core] / panel.core.sum()
    quadratic = (
        _squared_correlations(noise, members)
        - members @ np.vecdot(noise, noise) ** 2
        - 2 * (sizes - 1) * (members @ np.vecdot(noise @ typical, noise))
        + sizes * (sizes - 1) * np.sum(typical**2)
    )
    pairs = np.maximum(linear, 0), np.maximum(quadratic, 0)
    return _cumulants(panel, *pairs, panel.scorer.scale, _SKEW_OF_SEVERAL_FACTORS)


def assumed_excess(panel: Panel, correlation: float, spread: float) -> Floats:
    """The same for the studies that have no samples, when all genes' z have this spread."""
    share = np.zeros(len(panel.genes))
    for part in panel.parts:
        if part.view is None:
            share[part.rows] += part.weights**2
    if not share.any():
        return np.zeros(())
    shared = correlation * (panel.membership @ share) / np.maximum(panel.sizes, 1)
    pairs = panel.sizes * (panel.sizes - 1)
    return _cumulants(panel, pairs * shared, pairs * shared**2, spread, 1)


def _cumulants(
    panel: Panel, linear: Floats, quadratic: Floats, spread: float, skew: float
) -> Floats:
    """From the sums of ρ and of ρ² over each set's ordered pairs of genes."""
    scores = with_mixed(panel.scorer(_NODES * spread)) * _DENSITY
    slope = (scores @ _NODES / spread)[:, None]
    curvature = np.abs(scores @ (_NODES**2 - 1) / spread**2)[:, None]
    first, second = slope**2 * linear, curvature * np.sqrt(quadratic) / 2
    third = skew * (6 * first * second + 8 * second**3)
    return np.array([0 * first, first + 2 * second**2, third])


def _noise_vectors(panel: Panel) -> Floats:
    """Rows whose products are the covariances of the genes' pooled z, from the residuals."""
    kept = max(_MOST_DIRECTIONS // len(panel.parts), _LEAST_DIRECTIONS_A_STUDY)
    blocks = [np.zeros((len(panel.genes), 0), np.float32)]
    for part in panel.parts:
        if part.view is not None and len(part.rows):
            noise = part.view.noise(part.vectors, kept)
            blocks.append(np.zeros((len(panel.genes), noise.shape[1]), np.float32))
            blocks[-1][part.rows] = noise * part.weights[:, None]
    return np.hstack(blocks)


def _squared_correlations(noise: Floats, members: sparse.csr_array) -> Floats:
    """Each set's sum of squared products of its genes' rows, a gene with itself included."""
    sizes = np.diff(members.indptr)
    padded = np.vstack([noise, np.zeros((1, noise.shape[1]), np.float32)])
    genes = np.append(members.indices, len(noise))
    sums = np.zeros(len(sizes))

    def work(sets: Ints) -> None:
        places = np.arange(sizes[sets].max())
        inside = places < sizes[sets, None]
        rows = padded.take(genes[np.where(inside, members.indptr[sets, None] + places, -1)], axis=0)
        products = rows @ rows.mT if len(places) < noise.shape[1] else rows.mT @ rows
        sums[sets] = np.einsum("sij,sij->s", products, products)

    for _ in map_threads(work, _like_sized(sizes, noise.shape[1])):
        pass
    return sums


def _like_sized(sizes: Ints, width: int) -> Iterator[Ints]:
    """Batches of sets that waste little when padded to one size."""
    classes = np.ceil(2 * np.log2(np.maximum(sizes, 1)))
    for level in np.unique(classes):
        sets = np.flatnonzero(classes == level)
        for batch in batches(len(sets), int(_BATCH_CELLS / 2 ** (level / 2) / (width + 1))):
            yield sets[batch]
