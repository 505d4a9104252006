"""How a set's score varies when its genes are drawn from comparable ones."""

import numpy as np

from bayesgsa.core.arrays import Floats, Ints
from bayesgsa.core.gene_sets import incidence
from bayesgsa.methods.calibrated.panel import Panel
from bayesgsa.methods.calibrated.tails import cumulants

_LEAST_STRATUM = 100
_GAIN_BINS = 6
_COVERAGE_BINS = 4


def gene_null(panel: Panel) -> Floats:
    """The cumulants, by alternatives and sets, of drawing within strata without replacement."""
    strata = _strata(panel)
    counts = np.bincount(strata)
    in_stratum = incidence(np.arange(len(strata)), strata, (len(strata), len(counts)))
    powers = np.cumprod([panel.scores] * 3, axis=0)
    own = cumulants(np.array([power @ in_stratum for power in powers]) / counts)
    drawn = (panel.membership @ in_stratum).toarray().astype(float)
    left = 1 - drawn / counts
    spread = drawn * left * counts / np.maximum(counts - 1, 1)
    skew = spread * (2 * left - 1) * counts / np.maximum(counts - 2, 1)
    return own @ np.array([drawn.T, spread.T, skew.T])


def _strata(panel: Panel) -> Ints:
    """Genes are comparable when the same studies measured them, they are as well studied, and the
    view helps them alike. The collection plays no part, so no set depends on its company."""
    patterns = _study_patterns(panel)
    classed = patterns * (panel.classes.max() + 1) + panel.classes
    # A pattern with a class too rare to draw from stays whole.
    whole = np.isin(patterns, patterns[np.bincount(classed)[classed] < _LEAST_STRATUM // 2])
    strata = np.unique(classed - whole * panel.classes, return_inverse=True)[1]
    if not panel.gain.any():
        return strata
    counts = np.bincount(strata)
    rank = np.empty(len(strata), int)
    rank[np.lexsort((panel.gain, strata))] = np.arange(len(strata))
    rank -= (np.cumsum(counts) - counts)[strata]
    bins = np.clip(counts // _LEAST_STRATUM, 1, _GAIN_BINS)
    return (np.cumsum(bins) - bins)[strata] + rank * bins[strata] // counts[strata]


def _study_patterns(panel: Panel) -> Ints:
    """A common pattern of studies is a stratum; rare ones are pooled by their number of studies."""
    patterns, studies = np.zeros((2, len(panel.genes)), int)
    if len(panel.parts) == 1:
        return patterns
    for part in panel.parts:
        studies[part.rows] += 1
        patterns *= 2
        patterns[part.rows] += 1
        patterns = np.unique(patterns, return_inverse=True)[1]
    rare = np.bincount(patterns)[patterns] < _LEAST_STRATUM // 2
    if rare.any():
        bins = np.clip(rare.sum() // _LEAST_STRATUM, 1, _COVERAGE_BINS)
        edges = np.quantile(studies[rare], np.arange(1, bins) / bins)
        patterns[rare] = -1 - np.searchsorted(edges, studies[rare])
    return np.unique(patterns, return_inverse=True)[1]
