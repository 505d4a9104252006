"""Each gene's posterior: unchanged, up or down, and by how much."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from bayesgsa.core.arrays import Flags, Floats, Ints
from bayesgsa.methods.calibrated.sources import Source, pooled

_FITTED_GENES, _ROUNDS = 2000, 40
_BINS_A_ROOT, _REACH = 16, 36
_STEPS = 32
_GRID = (np.arange(-_STEPS * _REACH, _STEPS * _REACH) + 0.5) / _STEPS
# Small effects and none look alike, so "unchanged" gets the benefit of the doubt.
_UNCHANGED_PSEUDOCOUNT, _CHANGED_PSEUDOCOUNT = 10, 0.1


@dataclass(frozen=True)
class SizeMixture:
    """z ~ Σ wₖ N(0, 1 + vₖ): a spike at zero, and normals of fixed variances (Stephens 2017)."""

    variances: Floats

    @property
    def shrinkage(self) -> Floats:
        return self.variances / (1 + self.variances)

    def densities(self, z: Floats) -> Floats:
        """Components by values, each value's up to a common factor."""
        logs = (self.shrinkage[:, None] * z**2 - np.log1p(self.variances)[:, None]) / 2
        return np.exp(np.maximum(logs - logs.max(axis=0), -200))

    def fit(self, z: Floats, counted: Flags) -> Floats:
        """The weights for each row of z, from the `counted` genes, by EM on a histogram."""
        bins = _BINS_A_ROOT * int(_REACH**0.5)
        steps = np.minimum(np.sqrt(np.abs(z)) * _BINS_A_ROOT, bins - 1).astype(np.intp)
        rows = np.where(counted, steps, bins).reshape(-1, z.shape[-1])
        counts = np.array([np.bincount(row, minlength=bins + 1)[None, :bins] for row in rows])
        tallies = counts / np.maximum(counts.sum(axis=2, keepdims=True) / _FITTED_GENES, 1)
        densities = self.densities(((np.arange(bins) + 0.5) / _BINS_A_ROOT) ** 2)
        prior = np.where(self.variances > 0, _CHANGED_PSEUDOCOUNT, _UNCHANGED_PSEUDOCOUNT)
        weights = np.tile(prior, (len(tallies), 1, 1))
        for _ in range(_ROUNDS):  # A round gives the same for any multiple of the weights.
            weights = weights * (tallies / (weights @ densities) @ densities.T) + prior
        return (weights / weights.sum(axis=2, keepdims=True)).reshape(*z.shape[:-1], -1)


_MIXTURE = SizeMixture(np.array([0.0, 1.0, 4.0, 16.0, 64.0, 1024.0]))
_DENSITIES = _MIXTURE.densities(_GRID)
_RISES = (
    special.ndtr(_GRID * np.sqrt(_MIXTURE.shrinkage)[:, None]) * (_MIXTURE.variances > 0)[:, None]
)


class Posterior(NamedTuple):
    """Contrasts by genes. Effects are in residual standard deviations."""

    mean: Floats
    variance: Floats
    up: Floats
    down: Floats


@dataclass(frozen=True)
class GeneModel:
    """The studies' pooled estimates, and the prior that all of a contrast's genes gave."""

    z: Floats
    estimate: Floats
    information: Floats
    table: Floats
    """Contrasts by (mean shrinkage, its variance, P(up), P(down)) by steps of z."""

    @classmethod
    def fitted(cls, sources: Sequence[Source], genes: int) -> "GeneModel":
        z, estimate, information = pooled(sources, "z", genes), sources[0].effects, np.zeros(genes)
        for source in sources:
            information[source.positions] += source.weights**2
        if len(sources) > 1 or len(sources[0].positions) < genes:
            estimate = np.zeros(z.shape, np.float32)
            for source in sources:
                shares = source.weights**2 / information[source.positions]
                estimate[:, source.positions] += shares * source.effects
        weights = _MIXTURE.fit(z, information > 0)[:, None]
        moments = (weights * _MIXTURE.shrinkage ** np.arange(3)[:, None]) @ _DENSITIES
        kept, second = moments[:, 1] / moments[:, 0], moments[:, 2] / moments[:, 0]
        up = (weights @ (_DENSITIES * _RISES))[:, 0] / moments[:, 0]
        table = np.stack([kept, np.maximum(second - kept**2, 0), up, up[:, ::-1]], axis=1)
        return cls(z, estimate, information.astype(np.float32), table.astype(np.float32))

    def posterior(self, genes: Ints, signs: Floats) -> Posterior:
        z, estimate = (values.take(genes, axis=1) * signs for values in (self.z, self.estimate))
        steps = (z * _STEPS + _STEPS * _REACH).astype(np.intp)
        rows = zip(self.table, steps, strict=True)
        kept, doubt, up, down = np.stack([t.take(s, axis=1, mode="clip") for t, s in rows], axis=1)
        # The standard deviation that an effect is divided by is an estimate too.
        squares = estimate**2
        noise = np.maximum(squares / (z**2 + 1e-6), 1 / np.maximum(self.information[genes], 1e-9))
        return Posterior(kept * estimate, kept * noise + squares * doubt, up, down)

    def columns(self) -> dict[str, Floats]:
        """For the table of genes, of the first contrast."""
        genes = np.arange(self.z.shape[1])
        unknown = np.where(self.information > 0, 0, np.nan)
        mean, variance, up, down = (
            own[0] + unknown for own in self.posterior(genes, np.ones(1, np.float32))
        )
        margin = special.ndtri(0.975) * np.sqrt(variance)
        return {
            "effect": mean,
            "effect_low": mean - margin,
            "effect_high": mean + margin,
            "probability_up": up,
            "probability_down": down,
        }
