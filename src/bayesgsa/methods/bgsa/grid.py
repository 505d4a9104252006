"""The grid in log τ², and what is tabulated on it."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import special

from bayesgsa.core.arrays import Floats, Ints
from bayesgsa.methods.bgsa.observations import Observations

# Factors below this are zero, which keeps their products clear of slow subnormal numbers.
_NEGLIGIBLE_LOG = -340.0
_WIDEST_STEP = 0.1
_MARGIN = 9.0
_COARSE_STEP = 0.5
_STENCIL = np.arange(-2, 4)
# A sixth difference of this size is an interpolation error of 0.00025.
_MOST_ROUGHNESS = 0.05


class Interval(NamedTuple):
    """One entry a set."""

    low: Floats
    high: Floats


def variance_grid(
    studies: Sequence[Observations], set_effects: Ints, held_df: float | None
) -> Floats:
    """Even steps in log τ², over the data's scale and the prior's, which is 1.

    Below the grid no likelihood changes. `set_effects` counts each set's βs.
    """
    least = min(1.0, *(study.error_variances.min() for study in studies))
    most = max(1.0, *((study.estimates**2 + study.error_variances).max() for study in studies))
    step = grid_step(set_effects, held_df)
    ends = (np.log(least) - _MARGIN) / step, (np.log(most) + _MARGIN) / step
    return step * np.arange(np.floor(ends[0]), np.ceil(ends[1]) + 1)


def grid_step(set_effects: Ints, held_df: float | None) -> float:
    """Short enough for the sharpest τ² that the largest set and the largest likely ν can give.

    A sum over the grid errs by 2·exp(-2π²·sd²/step²). That adds up over the sets, and would give
    the hyperparameters false modes.
    """
    most_df = held_df or np.sqrt(set_effects.sum() / 2)
    sharpest = np.sqrt(2 / (set_effects.max() + most_df))
    return min(_WIDEST_STEP, sharpest * np.pi * np.sqrt(2 / np.log(20 * len(set_effects))))


def prior_mass(grid: Floats, df: Floats, log_scale: Floats) -> Floats:
    """The mass of Inv-χ²(df, scale) at each point, one row a pair. The first takes all below it."""
    step, shape = grid[1] - grid[0], df[:, None] / 2
    log_rate = np.minimum(np.log(shape) + log_scale[:, None] - grid, 300)
    rate = np.exp(log_rate)
    mass = _exp_in_place(shape * log_rate - rate + (np.log(step) - special.gammaln(shape)))
    mass[:, 0] = special.gammaincc(shape[:, 0], rate[:, 0] * np.exp(-step / 2))
    return mass


def log_prior_median(df: Floats, scale: Floats) -> Floats:
    return np.log(scale * df / 2) - np.log(special.gammaincinv(df / 2, 0.5) + 1e-300)


def _exp_in_place(logs: Floats) -> Floats:
    held = logs > _NEGLIGIBLE_LOG
    np.exp(logs, out=logs, where=held)
    np.copyto(logs, 0, where=~held)
    return logs


def scaled_exp(logs: Floats) -> Floats:
    """Exponentiate each row, scaled to a maximum of 1."""
    return _exp_in_place(logs - logs.max(axis=1, keepdims=True))


def tabulate(curves: Callable[[Ints, Floats], Floats], rows: Ints, grid: Floats) -> Floats:
    """`curves(rows, grid)`, whose axes are rows, quantities and grid points.

    Smooth rows are interpolated from a few points. An outlier's curve has a corner, where noise
    stops explaining it, so rough rows are computed at every point.
    """
    step = (grid[-1] - grid[0]) / max(len(grid) - 1, 1)
    knots, weights, differencing = _interpolation(len(grid), step)
    if len(knots) >= len(grid):
        return curves(rows, grid)
    coarse = curves(rows, grid[0] + knots)
    flat = coarse.reshape(-1, len(knots))
    table = (flat @ weights.astype(flat.dtype)).reshape(len(rows), -1, len(grid))
    differences = (flat @ differencing.astype(flat.dtype)).reshape(len(rows), -1)
    rough = np.abs(differences).max(axis=1) > _MOST_ROUGHNESS
    if rough.any():
        table[rough] = curves(rows[rough], grid)
    return table


@lru_cache(maxsize=4)
def _interpolation(points: int, step: float) -> tuple[Floats, Floats, Floats]:
    """The knots' offsets, their Lagrange weights at the points, and their sixth differences."""
    position = np.arange(points) * step / _COARSE_STEP
    cell = position.astype(int)
    knots = np.arange(_STENCIL[0], cell[-1] + _STENCIL[-1] + 2)
    weights = np.zeros((len(knots), points))
    for knot in _STENCIL:
        others = _STENCIL[knot != _STENCIL, None]
        lagrange = ((position - cell - others) / (knot - others)).prod(axis=0)
        weights[cell + knot - knots[0], np.arange(points)] = lagrange
    return _COARSE_STEP * knots, weights, np.diff(np.eye(len(knots)), len(_STENCIL))


def interval(grid: Floats, density: Floats) -> Interval:
    """The central 95% of τ², for each row of masses."""
    below = np.cumsum(density, axis=1)
    return Interval(*(_quantile(grid, density, below, level) for level in (0.025, 0.975)))


def _quantile(grid: Floats, density: Floats, below: Floats, level: float) -> Floats:
    """By interpolating normal scores, which is exact for a log-normal."""
    step = grid[1] - grid[0]
    cell = np.clip((below < level).sum(axis=1), 1, len(grid) - 2)
    ends = cell[:, None] + np.array([-1, 0])
    below, before, after = (
        np.take_along_axis(table, at, axis=1)
        for table, at in ((below, ends), (density, ends), (density, ends + 1))
    )
    # The midpoint rule's leading error.
    scores = special.ndtri(np.clip(below + (after - before) / 24, 1e-9, 1 - 1e-9))
    share = (special.ndtri(level) - scores[:, 0]) / np.maximum(scores[:, 1] - scores[:, 0], 1e-9)
    return np.exp(grid[cell] + step * (np.clip(share, -0.5, 1.5) - 0.5))
