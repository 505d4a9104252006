"""Empirical Bayes moderation of gene variances (Smyth 2004), and t or F as a normal score."""

from typing import NamedTuple

import numpy as np
from scipy import special

from bayesgsa.core.arrays import Floats

# Stands in for infinity, which would need its own case in every formula.
MOST_PRIOR_DF = 1e6
SMALLEST_P = 1e-300


class VariancePrior(NamedTuple):
    variance: Floats
    """s₀², for each gene."""
    df: float


def variance_prior(variance: Floats, df: Floats, means: Floats | None) -> VariancePrior:
    """Match the moments of log s² to s² ~ s₀²·F(df, prior df). With `means`, s₀² is a spline."""
    floored = np.maximum(variance, 1e-5 * np.median(variance))
    logs = np.log(floored) - special.digamma(df / 2) + np.log(df / 2)
    basis = np.ones((len(logs), 1)) if means is None or len(logs) < 30 else _spline(means)
    coefficients, _, rank, _ = np.linalg.lstsq(basis, logs, rcond=None)
    centre = basis @ coefficients
    levels, counts = np.unique(df, return_counts=True)
    sampling = counts @ special.polygamma(1, levels / 2) / len(df)
    excess = np.sum((logs - centre) ** 2) / max(len(logs) - rank, 1) - sampling
    prior_df = 2 * _trigamma_inverse(max(excess, 2 / MOST_PRIOR_DF))
    scale = np.exp(centre + special.digamma(prior_df / 2) - np.log(prior_df / 2))
    return VariancePrior(scale, prior_df)


def normal_score(f_statistic: Floats, effects: int, df: Floats | float) -> Floats:
    """The |z| whose two-sided p-value is that of F, or of t² where there is one effect."""
    return -special.ndtri(np.maximum(special.fdtrc(effects, df, f_statistic), SMALLEST_P) / 2)


def _spline(x: Floats) -> Floats:
    """A natural cubic spline with knots at the ends and the thirds, as limma's trend has."""
    x = (x - x.min()) / (np.ptp(x) or 1)
    knots = np.quantile(x, [0, 1 / 3, 2 / 3])
    cubes = np.maximum(x[:, None] - knots, 0) ** 3 / np.maximum(1 - knots, 1e-9)
    return np.column_stack([np.ones(len(x)), x, cubes[:, :2] - cubes[:, 2:]])


def _trigamma_inverse(target: float) -> float:
    root = 0.5 + 1 / target
    for _ in range(50):
        trigamma = special.polygamma(1, root)
        step = trigamma * (1 - trigamma / target) / special.polygamma(2, root)
        root += step
        if abs(step) < 1e-9 * root:
            break
    return float(root)
