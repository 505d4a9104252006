"""Tail probabilities from the first three cumulants, which lie on a first axis."""

import numpy as np
from scipy import special

from bayesgsa.core.arrays import Floats
from bayesgsa.genes.moderation import SMALLEST_P


def power_sums(draws: Floats) -> Floats:
    """The sums of the first three powers over the last axis, which add up across batches."""
    squares = draws * draws
    sums = np.einsum("...i->...", draws), np.einsum("...i->...", squares)
    return np.array([*sums, np.einsum("...i,...i->...", squares, draws)], dtype=float)


def cumulants(moments: Floats) -> Floats:
    """From the means of the first three powers."""
    mean, second, third = moments
    return np.array([mean, second - mean**2, third - 3 * mean * second + 2 * mean**3])


def upper_tail(observed: Floats, null: Floats) -> Floats:
    """Pearson's type III curve. A left skew counts as none, which only lengthens the tail."""
    mean, variance, third = null
    spread = np.sqrt(np.maximum(variance, 1e-9))
    shape = 4 / np.clip(third / spread**3, 0.1, 20) ** 2
    position = np.maximum(shape + (observed - mean) / spread * np.sqrt(shape), 0)
    return np.maximum(special.gammaincc(shape, position), SMALLEST_P)
