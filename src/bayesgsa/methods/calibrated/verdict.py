"""One p-value a set: both nulls must fall, and not through one gene alone."""

import numpy as np

from bayesgsa.core.arrays import Floats
from bayesgsa.core.fdr import benjamini_hochberg
from bayesgsa.methods.calibrated.testing import Tests

# Bounded scores cannot say how far beyond the rotations a huge change lies; the set's mean can.
_MEAN_WEIGHT = 0.02


def set_p_values(tests: Tests, mean_p_value: Floats) -> Floats:
    """The gene null's p-value, raised until it makes no call that another test's FDR forbids.

    The sample null, and the test without the leading gene, each get a false discovery rate of
    their own. The larger of the p-values would waste the sample null's: in a small study it
    rejects most sets, but none by much.
    """
    by_genes = tests.harmonic(tests.against_genes)
    rotated = tests.harmonic(tests.against_samples)
    by_samples = 1 / ((1 - _MEAN_WEIGHT) / rotated + _MEAN_WEIGHT / mean_p_value)
    limit = np.maximum(benjamini_hochberg(by_samples), _without_leader_fdr(tests))
    order = np.lexsort((by_genes, np.maximum(benjamini_hochberg(by_genes), limit)))
    rank = np.empty(len(order))
    rank[order] = np.arange(1, len(order) + 1)
    return np.maximum(by_genes, limit * rank / len(rank))


def _without_leader_fdr(tests: Tests) -> Floats:
    """The FDR of each set without its leading gene, among the sets that hold this gene."""
    view, alternative = tests.best
    leaders = tests.leaders[view, alternative, np.arange(len(view))]
    pairs = tests.panels[0].membership.tocoo()
    leads = np.isin(pairs.col, leaders)
    sets, genes = pairs.row[leads], pairs.col[leads]
    within = benjamini_hochberg(tests.harmonic(tests.without_leader)[sets], genes)
    return within[genes == leaders[sets]]
