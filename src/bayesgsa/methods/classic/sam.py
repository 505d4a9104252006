"""SAM-t p-values for single genes (Tusher et al. 2001), and Fisher's combination of them."""

from functools import reduce

import numpy as np
from scipy import special

from bayesgsa.core.arrays import Floats, Ints
from bayesgsa.genes.fit import Fit
from bayesgsa.genes.permutation import Regression, Relabelling, resample
from bayesgsa.methods.classic.metrics import sam_fudge
from bayesgsa.methods.classic.p_values import count_at_least, reach


def sam_t(fit: Fit, permutations: int, seed: int, stream: int) -> tuple[Floats, Floats]:
    """Each gene's d, and the share of all genes' |d| over all labellings that reach it."""
    relabelling = Relabelling(fit)
    regression = Regression(relabelling)
    slopes = regression(relabelling.observed)
    fudge = sam_fudge(slopes)
    d = slopes.t(fudge)[0]
    order = np.argsort(np.abs(d))
    thresholds = reach(np.abs(d[order]))

    def tally(regressors: Floats) -> Ints:
        return count_at_least(np.abs(regression(regressors).t(fudge)), thresholds)

    null = resample(relabelling.draw, tally, permutations, seed, stream)
    p_value = np.empty(len(d))
    p_value[order] = reduce(np.add, null, tally(relabelling.observed))
    return d, p_value / (len(d) * (permutations + 1))


def fisher(p_values: Floats) -> tuple[Floats, Floats]:
    """−2·Σ log p over the studies (rows) that have a value, and its chi-square p-value."""
    statistic = -2 * np.nansum(np.log(p_values), axis=0)
    df = 2 * np.isfinite(p_values).sum(axis=0)
    return statistic, np.maximum(special.chdtrc(df, statistic), 1e-300)
