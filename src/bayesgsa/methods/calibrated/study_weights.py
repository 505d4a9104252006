"""Less weight for a study that lacks the signal which other studies share."""

from dataclasses import replace

import numpy as np

from bayesgsa.core.arrays import Floats
from bayesgsa.core.notes import caution
from bayesgsa.methods.calibrated import tuning
from bayesgsa.methods.calibrated.sources import Source

_NOTED_WEIGHT = 0.5


def weight_by_agreement(sources: list[Source], genes: int) -> list[Source]:
    """Scale each study by how near it comes, with its best partner, to the best pair's agreement.

    It takes three studies with samples to tell which one is out of line.
    """
    judged = [at for at, source in enumerate(sources) if source.views]
    if len(judged) < 3:
        return sources
    correlation, shared = _correlations([sources[at] for at in judged], genes)
    sizes = np.array([np.median(sources[at].weights) for at in judged])
    reach = np.outer(sizes, sizes)
    chance = np.maximum(tuning.CHANCE_CORRELATION, 2 / np.sqrt(np.maximum(shared, 1)))
    np.fill_diagonal(correlation, -1)
    expected = reach * np.max((correlation - chance) / reach)
    if expected.max() <= 0:
        return sources
    shortfall = np.maximum(expected - correlation - chance, 0) / np.maximum(expected, chance)
    # A pair with few genes in common says nothing of either study.
    informative = (expected > chance / 2) & ~np.eye(len(judged), dtype=bool)
    least = np.where(informative, shortfall, np.inf).min(axis=1)
    factors = np.where(np.isfinite(least), np.maximum(1 - least, tuning.LEAST_TRUST), 1)

    weighted = list(sources)
    for at, factor in zip(judged, factors, strict=True):
        weighted[at] = replace(sources[at], trust=factor)
        if factor < _NOTED_WEIGHT:
            caution(
                f"{sources[at].fit.name} agrees less with the other studies than they do with "
                f"each other, so the adjusted view gives it {factor:.0%} of its weight. Check "
                "that its case and control are the right way round."
            )
    return weighted


def _correlations(sources: list[Source], genes: int) -> tuple[Floats, Floats]:
    """Of the adjusted z over the genes that each pair shares, and the number of those genes."""
    z, measured = np.zeros((2, len(sources), genes))
    for at, source in enumerate(sources):
        own = source.views[1].z
        z[at, source.positions] = own - own.mean()
        measured[at, source.positions] = 1
    squares = np.maximum(z**2 @ measured.T, 1e-12)
    return z @ z.T / np.sqrt(squares * squares.T), measured @ measured.T
