"""A set's mean effect with its uncertainty, in one study and over several."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from bayesgsa.core.arrays import Floats
from bayesgsa.genes.moderation import SMALLEST_P
from bayesgsa.methods.calibrated.gene_effects import standardised
from bayesgsa.methods.calibrated.panel import Source


@dataclass(frozen=True)
class Estimate:
    """NaN where no gene of the set was measured."""

    effect: Floats
    variance: Floats
    df: Floats | float

    def interval(self) -> dict[str, Floats]:
        """The 95% credible interval under a flat prior."""
        margin = special.stdtrit(self.df, 0.975) * np.sqrt(self.variance)
        return {
            "effect": self.effect,
            "effect_low": self.effect - margin,
            "effect_high": self.effect + margin,
        }


def study_estimate(source: Source, membership: sparse.csr_array, correlation: float) -> Estimate:
    """The noise of the set's mean is read off the mean of its residuals, correlation and all."""
    members = membership[:, source.positions]
    sizes = np.diff(members.indptr).astype(float)
    sizes[sizes == 0] = np.nan
    effects = standardised(source)
    fit = source.fit
    if fit.samples is None:
        independent = members @ source.weights**-2 / sizes**2
        return Estimate(
            members @ effects / sizes, independent * (1 + (sizes - 1) * correlation), 1e6
        )
    residuals = fit.samples.residuals / (np.sqrt(fit.moderated_variance) * source.weights)[:, None]
    sums = members @ residuals.astype(np.float32)
    variance = np.vecdot(sums, sums) / residuals.shape[1]
    # Each effect is divided by an estimated standard deviation.
    variance = variance + members @ (effects**2 / (2 * (fit.df + fit.prior_df)))
    return Estimate(members @ effects / sizes, np.maximum(variance, 1e-12) / sizes**2, fit.df.max())


def pool(estimates: list[Estimate]) -> Estimate:
    """A random-effects mean, so that disagreement widens the interval.

    The variance between studies is DerSimonian and Laird's. Few studies say little of it, so the
    interval is Hartung and Knapp's, on K − 1 degrees of freedom, and never the narrower one.
    """
    effects = np.array([estimate.effect for estimate in estimates])
    measured = np.isfinite(effects)
    effects, studies = np.nan_to_num(effects), measured.sum(axis=0)
    variances = np.where(measured, [estimate.variance for estimate in estimates], np.inf)

    def fit(weights: Floats) -> tuple[Floats, Floats, Floats]:
        total = np.where(studies > 0, weights.sum(axis=0), np.nan)
        centre = (weights * effects).sum(axis=0) / total
        return centre, total, (weights * (effects - centre) ** 2).sum(axis=0)

    weights = 1 / variances
    _, total, scatter = fit(weights)
    reach = np.maximum(total - (weights**2).sum(axis=0) / total, 1e-6)
    between = np.nan_to_num(np.maximum(scatter - (studies - 1), 0) / reach) * (studies > 1)
    centre, total, scatter = fit(1 / (variances + between))
    alone = np.array([estimate.df for estimate in estimates])[measured.argmax(axis=0)]
    widening = np.maximum(scatter / np.maximum(studies - 1, 1), 1)
    return Estimate(centre, widening / total, np.where(studies > 1, studies - 1, alone))


def common_p_value(estimates: list[Estimate]) -> Floats:
    """That the set's mean effect is zero in every study."""
    weights = np.nan_to_num([1 / estimate.variance for estimate in estimates])
    effects = np.nan_to_num([estimate.effect for estimate in estimates])
    t = (weights * effects).sum(axis=0) / np.sqrt(weights.sum(axis=0))
    tail = special.stdtr(sum(estimate.df for estimate in estimates), -np.abs(t))
    return np.maximum(2 * tail, SMALLEST_P)
