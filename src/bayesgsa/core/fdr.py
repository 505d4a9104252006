"""False discovery rates, from p-values and from posterior probabilities."""

from collections.abc import Callable

import numpy as np

from bayesgsa.core.arrays import Floats, Ints


def benjamini_hochberg(p_values: Floats, families: Ints | None = None) -> Floats:
    """The smallest FDR at which each p-value is called, among all or within its own family."""
    if families is None:
        families = np.zeros(len(p_values), int)
    order = np.lexsort((p_values, families))
    family = np.unique(families, return_inverse=True)[1][order]
    sizes = np.bincount(family)
    rank = np.arange(1, len(order) + 1) - (np.cumsum(sizes) - sizes)[family]
    # Complex numbers compare by their real parts first, so no minimum crosses a family's edge.
    scaled = family + 1j * (p_values[order] * sizes[family] / rank)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1].imag
    return adjusted


def bayesian_fdr(null_probability: Floats) -> Floats:
    """The mean null probability of each row and all that are at least as sure (Newton 2004)."""
    ordered = np.sort(null_probability)
    running_mean = np.cumsum(ordered) / np.arange(1, len(ordered) + 1)
    return running_mean[np.searchsorted(ordered, null_probability, side="right") - 1]


def where_known(rate: Callable[[Floats], Floats], values: Floats) -> Floats:
    """One of the rates above, among the values that are not NaN."""
    rates, known = np.full(len(values), np.nan), ~np.isnan(values)
    rates[known] = rate(values[known])
    return rates
