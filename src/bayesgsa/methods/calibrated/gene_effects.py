"""Each gene's posterior: unchanged, up or down, and by how much."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from bayesgsa.core.arrays import Flags, Floats
from bayesgsa.methods.calibrated.panel import Source

# The variances of changed genes' effects, in units of a typical gene's sampling variance.
_SPREADS = np.array([0.0, 1.0, 4.0, 16.0, 64.0, 1024.0])
_FITTED_GENES = 2000
_ROUNDS = 60
# Small effects and none look alike, so "unchanged" gets the benefit of the doubt.
_UNCHANGED_PSEUDOCOUNT = 10
# A change matters when it is this many residual standard deviations, and beyond the noise.
_LEAST_EFFECT, _LEAST_Z = 0.5, 1.96


@dataclass(frozen=True)
class GenePosteriors:
    """Effects are in residual standard deviations."""

    mean: Floats
    sd: Floats
    up: Floats
    down: Floats
    matters: Flags

    def variance_within(self, membership: sparse.csr_array) -> Floats:
        """The expected variance of the effects among each set's genes."""
        sizes = np.diff(membership.indptr)
        second_moment = membership @ (self.mean**2 + self.sd**2) / sizes
        return np.maximum(second_moment - (membership @ self.mean / sizes) ** 2, 0)

    def columns(self) -> dict[str, Floats]:
        margin = special.ndtri(0.975) * self.sd
        return {
            "effect": self.mean,
            "effect_low": self.mean - margin,
            "effect_high": self.mean + margin,
            "probability_up": self.up,
            "probability_down": self.down,
        }


def standardised(source: Source) -> Floats:
    """A study's effects in its genes' residual standard deviations."""
    fit = source.fit
    if fit.samples is None:
        return fit.z / source.weights
    return fit.effect / np.sqrt(fit.moderated_variance)


def gene_posteriors(sources: Sequence[Source], genes: int) -> GenePosteriors:
    """Pool the studies, and shrink by a mixture of normals and a spike fitted to all genes."""
    total, z, information = np.zeros((3, genes))
    for source in sources:
        total[source.positions] += source.weights**2 * standardised(source)
        z[source.positions] += source.weights * source.fit.mean_contrast.z
        information[source.positions] += source.weights**2
    estimate, z = total / information, z / np.sqrt(information)

    spread = _SPREADS[:, None] * (information / np.median(information))
    shrinkage = spread / (1 + spread)
    log_likelihood = (shrinkage * z**2 - np.log1p(spread)) / 2
    likelihood = np.exp(np.maximum(log_likelihood - log_likelihood.max(axis=0), -200))
    # Evenly spaced ranks stand for the genes better than a sample would.
    step = -(-genes // _FITTED_GENES)
    weights = _mixture_weights(likelihood[:, np.argsort(np.abs(z), kind="stable")[::-step]])
    posterior = weights[:, None] * likelihood
    posterior /= posterior.sum(axis=0)

    kept = (posterior * shrinkage).sum(axis=0)
    # The standard deviation that an effect is divided by is an estimate too.
    noise = np.maximum(1, (estimate**2 * information + 1e-9) / (z**2 + 1e-9)) / information
    variance = kept * noise + estimate**2 * ((posterior * shrinkage**2).sum(axis=0) - kept**2)
    up = (posterior[1:] * special.ndtr(z * np.sqrt(shrinkage[1:]))).sum(axis=0)
    down = np.maximum(1 - posterior[0] - up, 0)
    matters = (np.abs(estimate) >= _LEAST_EFFECT) & (np.abs(z) >= _LEAST_Z)
    return GenePosteriors(kept * estimate, np.sqrt(np.maximum(variance, 0)), up, down, matters)


def _mixture_weights(likelihood: Floats) -> Floats:
    prior = np.full(len(likelihood), 0.1)
    prior[0] = _UNCHANGED_PSEUDOCOUNT
    weights = prior / prior.sum()
    for _ in range(_ROUNDS):
        counts = weights * (likelihood @ (1 / (weights @ likelihood))) + prior
        weights = counts / counts.sum()
    return weights
