"""Every constant that shapes the default's answer, with its reason.

They were chosen on the error, planted and real-experiment benchmarks, as coarsely as these allow.
"""

from typing import NamedTuple

# Gene scores.
EFFECT_VARIANCE = 3.0
"""Added to a changed gene's z. A modest one keeps the score sensitive to weak change."""
SHARE_IN_ACTIVE_SET = 0.45
"""Real pathways respond with a third to two thirds of their genes."""
SHARES_ELSEWHERE = (0.001, 0.08)
"""Bounds on the share of changed genes outside active sets. Above them, scores would go flat."""

# Combining the tests.
ALTERNATIVE_WEIGHTS = (0.5, 0.25, 0.25)
"""Mixed, up and down: half for a direction, and half for none."""
MEAN_WEIGHT = 0.02
"""Of the set's mean in the sample null. Bounded scores cannot say how far beyond the rotations a
huge change lies, which a small study needs among thousands of sets."""
LEADER_ALLOWANCE = 0.2
"""What a set keeps of its leading gene when tested without it, in null standard deviations. Any
set's best gene is above the typical one by chance, so keeping nothing would be too strict."""
LEAST_TO_ROTATE = 2
"""With one residual direction, any odd sample lies at the rotations' extreme. Such a study, as of
two pairs, is judged as its table would be."""

# The gene null.
LEAST_STRATUM = 100
"""Fewer genes say too little of the tail of their scores."""
GAIN_BINS = 6
"""Strata of how much the adjustment helps a gene. With none, widespread change gives calls."""
REFERENCE_DF = 12
"""The reference explains 63% of the variance of a set's log inflation, as 12 residuals would."""
REFERENCE_MARGIN = 1.5
"""Multiplies its correlations, which are a mean over studies that differ."""
SKEW_OF_SEVERAL_FACTORS = 0.5
"""Shared noise has a few factors, so it has this share of the skew of a single one."""


class Allowance(NamedTuple):
    """The correlation allowed for, where the reference expects ρ: `times` · ρ + `plus`."""

    times: float
    plus: float


# Studies without samples. They cannot show their own correlation, so the reference stands in.
UNKNOWN_CORRELATION = 0.04
"""For genes that the reference lacks: about the mean of the Hallmark sets."""
SHARED_FLOOR = 0.1
"""An allowance's `plus` is this correlation among some of the pairs, and none among the rest."""
TABLE_CHANGED = Allowance(4.0, 0.1)
"""The sample null's. Replicates of one condition can differ far beyond the typical correlation."""
TABLE_DF = 10
"""The weight of that null's tail, for the studies that exceed even this."""
MOST_CORRELATION = 0.5
"""Caps that allowance, or the most tightly knit sets could never be called."""
TABLE_STANDS_OUT = Allowance(0.7, 0.005)
"""The gene null's, which has only to hold amid real change."""
REPLICATE_SPREAD = 0.25
"""Replicates' log2 fold changes spread by up to this much beyond their standard errors."""
TYPICAL_ERROR = 0.2
"""The standard error of a log2 fold change, for a table that gives only z."""
TYPICAL_ALIGNMENT = 0.25
"""How much of the reference's variance along its directions a typical table shows."""
TYPICAL_WEIGHT = 0.3
"""Of the typical table, against 1 for a table's own estimate of that, which is noisy."""
RANKING = Allowance(1.0, 0.01)
LIST = Allowance(0.5, 0.015)
"""A ranking or a list has one null, with the heavy tail of `SUMMARY_DF` in place of a margin."""
SUMMARY_DF = 12
RANKING_QUANTILE, RANKING_REACH = 0.95, 8.0
"""Scores are scaled to a normal's at this quantile, where t, log fold changes and signed log p
agree best, and are cut at this reach."""

# Describing a set.
BOTH_WAYS = 0.5
"""A set is mixed when its weaker side has this share of the stronger side's surplus change."""
DIRECTION_P = 0.01
"""With several effects, a direction needs this evidence from their mean."""
LEAST_EFFECT, LEAST_Z = 0.5, 1.96
"""A gene's change matters at this many residual standard deviations, if it is beyond the noise."""
LEADING_CHANGE = 1.5
"""About where a gene starts to add to its set's score."""

# The model of drivers.
DRIVER_SHARES = (0.2, 0.4, 0.7)
"""The shares of an active set's genes that may have changed, as equally likely values."""
DRIVER_EFFECTS = (2.0, 1.0, 0.3)
"""The odds of a small, a medium and a large change, for a changed gene."""
DRIVER_DISCOUNT = 0.05
"""Genes that move together anyway are less evidence: n of them count as n / (1 + this · nρ)."""
DRIVER_INFLATION = 0.5
"""The same for the order of the drivers, which should favour the unusual more strongly."""
DRIVER_RIDGE = 3.0
"""Shrinks a driver's shift as this many unchanged genes would."""

# Meta-analysis.
CHANCE_CORRELATION = 0.05
"""Unrelated studies' z reach about this correlation, once hidden factors are out."""
LEAST_TRUST = 0.1
SUPPORTING_P = 0.05
