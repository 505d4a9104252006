"""From p-values to the probability that a set is active, and that it replicates."""

import numpy as np
from scipy import special

from bayesgsa.core.arrays import Floats

# An active set's p-value is Beta(a, 1), with a unknown among these.
_SHAPES = np.array([0.05, 0.08, 0.12, 0.18, 0.25])
_BINS_A_ROOT = 25
_BINS = 10 ** -((np.arange(5 * _BINS_A_ROOT) / _BINS_A_ROOT) ** 2)
_STUDY_SHAPE = 0.25
_SHARES = special.expit(np.linspace(-9, 3, 25))
_STUDY_SHARES = np.linspace(0.05, 0.95, 10)


def probability_active(p_values: Floats) -> Floats:
    """Contrasts by sets, in the mixture p ~ (1 − λ)·Uniform + λ·Beta(a, 1).

    λ ~ Beta(1, 3) and a are integrated out on a grid, and the p-values are binned for that.
    """
    factors = _SHAPES[:, None] * _BINS ** (_SHAPES[:, None] - 1)
    active = (_SHARES[:, None, None] * factors).reshape(-1, len(_BINS))
    shares = np.repeat(_SHARES, len(_SHAPES))
    either = active + (1 - shares)[:, None]
    # The grid is even in logit λ, which adds λ(1 − λ) to the prior's (1 − λ)².
    log_prior = np.log(shares) + 3 * np.log1p(-shares)
    places = np.minimum(np.sqrt(-np.log10(p_values)) * _BINS_A_ROOT, len(_BINS) - 1)
    counts = np.array(
        [np.bincount(row, minlength=len(_BINS)) for row in np.rint(places).astype(int)]
    )
    posterior = special.softmax(counts[:, None] @ np.log(either).T + log_prior, axis=2)
    curves = np.minimum(posterior @ (active / either), 1)[:, 0]
    steps = np.arange(len(_BINS))
    return np.array([np.interp(own, steps, c) for own, c in zip(places, curves, strict=True)])


def probability_replicates(study_p_values: Floats, active: Floats) -> Floats:
    """The probability that a set is active in at least two studies. NaN is an unmeasured set.

    An active set is so in each study with one unknown chance, learnt from the active sets.
    """
    measured = np.isfinite(study_p_values)
    p_values = np.maximum(np.where(measured, study_p_values, 1), 1e-30)
    factors = _STUDY_SHAPE * p_values ** (_STUDY_SHAPE - 1) * measured
    odds = (_STUDY_SHARES / (1 - _STUDY_SHARES))[:, None, None]
    # Both are relative to the set's being active in no study.
    log_any = _log_expm1(np.log1p(odds * factors).sum(axis=1))
    log_one = np.log((odds * factors).sum(axis=1))
    log_likelihood = log_any - _log_expm1(np.log1p(odds * measured).sum(axis=1))
    posterior = special.softmax(log_likelihood @ active)
    return active * np.clip(posterior @ -np.expm1(log_one - log_any), 0, 1)


def _log_expm1(x: Floats) -> Floats:
    return x + np.log(-np.expm1(-x))
