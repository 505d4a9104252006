"""Which of the sets that changed explain the change, when they compete for shared genes.

A set is active or not. In an active set a share of the genes changes: all up or all down (the
meta-analysis paper's statuses), or either way, which widens their spread (the single-study paper's
τ²). Other genes follow a mixture fitted to the rest of the study. A gene that one active set
accounts for is no evidence for another. The posterior is approximated by a sum of single effects
(Wang et al. 2020): each effect picks one set or none, given what the others leave.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special

from bayesgsa.core.arrays import Flags, Floats, Ints
from bayesgsa.methods.calibrated import tuning
from bayesgsa.methods.calibrated.gene_effects import SizeMixture
from bayesgsa.methods.calibrated.set_layout import Layout

SURE = 0.8
"""A set with this probability leads a group of its own."""
_MOST_EFFECTS, _MOST_CANDIDATES = 30, 1000
_CLEAREST = 10
"""The genes of this many best sets do not count as ordinary ones."""
_LEAST_NEW_EFFECT = 0.5
_STEPS, _REACH = 16, 30
_GRID = (np.arange(-_STEPS * _REACH, _STEPS * _REACH) + 0.5) / _STEPS
_MIXTURE = SizeMixture(np.array([0.0, 3.0, 15.0, 100.0]))


class Drivers(NamedTuple):
    """Each array is contrasts by sets."""

    probability: Floats
    strength: Floats
    """The set's own shift of its genes' fold changes, against what moves them together anyway."""


def find_drivers(layout: Layout, changes: Floats, p_values: Floats, candidate: Flags) -> Drivers:
    """`changes` is views by contrasts by genes, with the fold changes' view first."""
    found = Drivers(np.zeros(p_values.shape), np.zeros(p_values.shape))
    contrasts = np.flatnonzero(candidate.any(axis=1))
    if not len(contrasts):
        return found
    ranked = np.argsort(np.where(candidate, p_values, 2)[contrasts], axis=1, kind="stable")
    chosen = [
        own[: min(count, _MOST_CANDIDATES)]
        for own, count in zip(ranked, candidate[contrasts].sum(axis=1), strict=True)
    ]
    core = changes[:, contrasts].compress(layout.core, axis=2)
    ordinary = np.array([_outside(layout, sets[:_CLEAREST])[layout.core] for sets in chosen])
    ratios, priors = _log_ratios(core, ordinary), _priors(layout.sizes)
    centres = core[0].clip(-_REACH, _REACH)
    sides = np.array([np.maximum(way * centres, 0).mean(axis=1) for way in (1, -1)]).T
    for at, (contrast, sets) in enumerate(zip(contrasts.tolist(), chosen, strict=True)):
        weights, columns = _compact(layout.weights, sets)
        own = changes[:, contrast].take(layout.genes[columns], axis=1) * layout.signs[columns]
        steps = (own * _STEPS + _STEPS * _REACH).clip(0, len(_GRID) - 1).astype(int)
        evidence = np.hstack(
            [table[view] for table, view in zip(ratios[:, at], steps, strict=True)]
        )
        together = layout.expected_sums[sets] / layout.sizes[sets]
        probability = _single_effects(
            weights, evidence, priors[sets], 1 + tuning.DRIVER_DISCOUNT * together
        )
        moves = np.maximum(own[0].clip(-_REACH, _REACH)[:, None] * [1, -1], 0) - sides[at]
        shifts = _shifts(weights, moves, probability)
        found.probability[contrast, sets] = probability
        found.strength[contrast, sets] = shifts * np.sqrt(layout.sizes[sets] / (1 + together / 2))
    return found


def _outside(layout: Layout, sets: Ints) -> Flags:
    """The genes that none of these sets holds."""
    outside, starts = np.ones(len(layout.classes), bool), layout.membership.indptr
    for one in sets.tolist():
        outside[layout.membership.indices[starts[one] : starts[one + 1]]] = False
    return outside


def _compact(weights: sparse.csr_array, sets: Ints) -> tuple[sparse.csr_array, Ints]:
    """These sets, on only the columns that they use."""
    own = weights[sets]
    columns, places = np.unique(own.indices, return_inverse=True)
    return sparse.csr_array((own.data, places, own.indptr), (len(sets), len(columns))), columns


def _log_ratios(core: Floats, counted: Flags) -> Floats:
    """Views by contrasts by steps by kinds of active set: log[1 − π + π·f₁(u)/f₀(u)]."""
    densities = _MIXTURE.densities(_GRID)
    ordinary = _MIXTURE.fit(core, counted)[..., None, :] @ densities
    changed = np.array(tuning.DRIVER_EFFECTS)[:, None] / sum(tuning.DRIVER_EFFECTS) * densities[1:]
    up = 2 * (changed * special.ndtr(_GRID * np.sqrt(_MIXTURE.shrinkage[1:, None]))).sum(axis=0)
    factors = (np.array([changed.sum(axis=0), up, up[::-1]]) / ordinary).mT.astype(np.float32)
    shares = np.array(tuning.DRIVER_SHARES, np.float32)
    return np.log1p(shares * (factors[..., None] - 1)).reshape(*factors.shape[:-1], -1)


def _priors(sizes: Floats) -> Floats:
    """Each doubling of size is as likely to hold a driver, however many small sets there are."""
    octaves = np.log2(np.maximum(sizes, 1))
    grid = np.arange(0, octaves.max() + 0.5, 0.25)
    counts = np.bincount(np.rint(4 * octaves).astype(int), minlength=len(grid))
    crowding = np.interp(octaves, grid, np.exp(-(np.subtract.outer(grid, grid) ** 2) / 2) @ counts)
    return 1 / crowding / np.sum(1 / crowding)


def _single_effects(
    weights: sparse.csr_array, evidence: Floats, priors: Floats, discounts: Floats
) -> Floats:
    """Add effects while one more is likely, then fit each again given all the others."""
    holds = weights.sign()
    by_gene = holds.T
    choices: list[Floats] = []
    left: list[Floats] = []

    def choose(unexplained: Floats, others: list[Floats]) -> tuple[Floats, Floats]:
        # If any number of active sets is as likely, the odds of one more grow with those there are.
        prior = priors * (1 + np.sum(others))
        sums = holds @ (evidence * unexplained[:, None]) / discounts[:, None]
        top = max(sums.max(), 0)
        # A set with nothing left to explain has a Bayes factor of one, and is no driver.
        odds = prior * np.maximum(np.exp(sums - top).mean(axis=1) - np.exp(-top), 0)
        choice = odds / (odds.sum() + np.exp(-top))
        return choice, np.maximum(1 - by_gene @ choice, 1e-9)

    unexplained = np.ones(len(evidence))
    while len(choices) < min(_MOST_EFFECTS, len(priors)):
        choice, leaves = choose(unexplained, choices)
        choices.append(choice)
        left.append(leaves)
        unexplained = unexplained * leaves
        if choice.sum() < _LEAST_NEW_EFFECT:
            break
    for effect in [*range(len(choices))] * 2 * (len(choices) > 2):
        others = np.minimum(unexplained / left[effect], 1)
        choices[effect], left[effect] = choose(others, choices[:effect] + choices[effect + 1 :])
        unexplained = others * left[effect]
    return 1 - np.prod(1 - np.array(choices), axis=0)


def _shifts(weights: sparse.csr_array, moves: Floats, probability: Floats) -> Floats:
    """One ridge regression of the rises and of the falls on all the sets, in which a set's prior
    variance follows its probability. It gives the larger of the set's two shifts."""
    gram = (weights @ weights.T).toarray() + np.diag(tuning.DRIVER_RIDGE / (probability + 1e-3))
    shifts = np.linalg.solve(gram, weights @ moves)
    return np.linalg.norm(np.maximum(shifts, 0), axis=1) * np.sqrt(probability)
