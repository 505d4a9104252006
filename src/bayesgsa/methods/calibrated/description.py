"""Which way a set moved, and through which genes."""

import numpy as np

from bayesgsa.core.arrays import Floats, Ints, Names
from bayesgsa.methods.calibrated.scores import DOWN, MIXED, UP
from bayesgsa.methods.calibrated.testing import Tests

# A set has a direction when this share of its genes' evidence points one way.
_ONE_WAY_SHARE = 0.8
_DIRECTION_P = 0.01
_LEADING_Z = 1.5
_MOST_LEADING = 50


def member_z(tests: Tests) -> tuple[Ints, Ints, Floats]:
    """The set, the gene and the scaled z of each membership, in the set's more telling view."""
    first = tests.panels[0]
    sets = np.repeat(np.arange(len(first.sizes)), np.diff(first.membership.indptr))
    z = np.array([panel.z / panel.scorer.scale for panel in tests.panels])
    columns = first.membership.indices
    return sets, first.genes[columns], z[tests.best[0][sets], columns]


def directions(tests: Tests, effect: Floats) -> Ints:
    """Up or down where the evidence and the mean effect both say so; otherwise mixed."""
    view, alternative = tests.best
    evidence = np.array(
        [panel.membership @ np.maximum(panel.scores[[UP, DOWN]].T, 0) for panel in tests.panels]
    )
    up, down = evidence[view % 2, np.arange(len(view))].T
    is_up = (alternative == UP) | ((alternative == MIXED) & (up > _ONE_WAY_SHARE * (up + down)))
    is_down = (alternative == DOWN) | (
        (alternative == MIXED) & (down > _ONE_WAY_SHARE * (up + down))
    )
    if tests.panels[-1].joint:
        # Several cases can change a set while their mean does not.
        is_up &= tests.by_alternative[UP] <= _DIRECTION_P
        is_down &= tests.by_alternative[DOWN] <= _DIRECTION_P
    return np.select([is_up & (effect > 0), is_down & (effect < 0)], [UP, DOWN], MIXED)


def leading_genes(tests: Tests, direction: Ints, names: Names) -> Names:
    """The genes that add to the set's score, strongest first, joined by commas."""
    sets, genes, z = member_z(tests)
    toward = np.select([direction[sets] == UP, direction[sets] == DOWN], [z, -z], np.abs(z))
    leading = np.flatnonzero(toward > _LEADING_Z)
    leading = leading[np.lexsort((-toward[leading], sets[leading]))]
    edges = np.searchsorted(sets[leading], np.arange(len(direction) + 1))
    ends = np.minimum(edges[1:], edges[:-1] + _MOST_LEADING)
    listed = names[genes[leading]].tolist()
    joined = [
        ",".join(listed[start:end])
        for start, end in zip(edges.tolist(), ends.tolist(), strict=False)
    ]
    return np.array(joined, dtype=object)
