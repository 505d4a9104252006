"""A gene's evidence for the three alternatives: mixed, up and down."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from bayesgsa.core.arrays import Floats

ALTERNATIVES = np.array(["mixed", "up", "down"], dtype=object)
MIXED, UP, DOWN = range(3)

# A changed gene's z has this much variance added, and this share of an active set has changed.
_EFFECT_VARIANCE = 3.0
_SHARE_IN_ACTIVE_SET = 0.45
_SHARES_ELSEWHERE = (0.001, 0.08)
_OUTLYING = 3.0
# The score is flat well before this, and the Bayes factor would overflow after it.
_LARGEST_Z = 12.0


@dataclass(frozen=True)
class Scorer:
    """The log likelihood ratio of a gene's being in an active set against its being elsewhere.

    Genes change outside active sets too, so the ratio is bounded: the more of them do, the less
    a large z counts for.
    """

    scale: float
    """Where many genes changed, z is shrunk to the range in which scores tell genes apart."""
    share_elsewhere: float

    @classmethod
    def fitted(cls, z: Floats) -> "Scorer":
        """Take the share of changed genes to be twice that of the outliers beyond chance."""
        spread = np.median(np.abs(z)) / special.ndtri(0.75)
        surplus = np.mean(np.abs(z) > _OUTLYING * spread) - 2 * special.ndtr(-_OUTLYING)
        return cls(max(1.0, float(z.std())), float(np.clip(2 * surplus, *_SHARES_ELSEWHERE)))

    def __call__(self, z: Floats) -> Floats:
        """The scores for up and for down, on a new last axis."""
        z = np.clip(z / self.scale, -_LARGEST_Z, _LARGEST_Z).astype(float)[..., None] * [1, -1]
        shrinkage = _EFFECT_VARIANCE / (1 + _EFFECT_VARIANCE)
        changed = np.exp(shrinkage * z**2 / 2) * np.sqrt(1 - shrinkage)
        changed_this_way = 2 * changed * special.ndtr(z * np.sqrt(shrinkage))
        extra = (_SHARE_IN_ACTIVE_SET - self.share_elsewhere) * (changed_this_way - 1)
        return np.log1p(extra / (1 + self.share_elsewhere * (changed - 1)))


def with_mixed(directional: Floats) -> Floats:
    """The three alternatives on a first axis. A mixed set's score is the sum of the two others."""
    scores = np.empty((3, *directional.shape[:-1]), directional.dtype)
    scores[UP], scores[DOWN] = directional[..., 0], directional[..., 1]
    np.add(scores[UP], scores[DOWN], out=scores[MIXED])
    return scores
