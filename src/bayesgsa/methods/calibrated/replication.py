"""What each study of a meta-analysis says of a set on its own."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from bayesgsa.core.arrays import Floats, Ints
from bayesgsa.core.findings import study_column
from bayesgsa.methods.calibrated.panel import Source
from bayesgsa.methods.calibrated.probability import probability_replicates
from bayesgsa.methods.calibrated.scores import MIXED, UP
from bayesgsa.methods.calibrated.set_effects import Estimate, pool
from bayesgsa.methods.calibrated.testing import Tests

SUPPORTING_P = 0.05


def replication_columns(
    sources: Sequence[Source],
    membership: sparse.csr_array,
    alone: list[Tests],
    estimates: list[Estimate],
    direction: Ints,
    probability: Floats,
) -> dict[str, np.ndarray]:
    """Judge each study on the direction that the studies found together."""
    effects = np.array([estimate.effect for estimate in estimates])
    measured = np.isfinite(effects)
    same_way = np.where(direction == UP, effects, -effects)
    agrees = np.where(direction == MIXED, _concordance(sources, membership), same_way) > 0
    sets = np.arange(len(direction))
    p_values = np.array([own.by_alternative[direction, sets] for own in alone])
    # A study that moves a mixed set's genes the other way is no support for it.
    p_values[(direction == MIXED) & ~agrees & (measured.sum(axis=0) > 1)] = 1
    p_values[~measured] = np.nan
    columns = {
        "studies_supporting": (p_values <= SUPPORTING_P).sum(axis=0),
        "probability_replicates": probability_replicates(p_values, probability),
        "agreement": np.where(measured.sum(axis=0) > 1, agrees.sum(axis=0), np.nan)
        / measured.sum(axis=0),
    }
    for at, (source, estimate) in enumerate(zip(sources, estimates, strict=True)):
        others = pool(estimates[:at] + estimates[at + 1 :])
        own = {
            "effect": estimate.effect,
            "standard_error": np.sqrt(estimate.variance),
            "p_value": p_values[at],
            "effect_without": others.effect,
            "standard_error_without": np.sqrt(others.variance),
        }
        columns |= {study_column(name, source.fit.name): values for name, values in own.items()}
    return columns


def _concordance(sources: Sequence[Source], membership: sparse.csr_array) -> Floats:
    """Studies by sets: positive where a study moves the set's genes as the other studies do."""
    weighted = np.zeros((membership.shape[1], len(sources)))
    for at, source in enumerate(sources):
        weighted[source.positions, at] = source.weights * source.fit.mean_contrast.z
    return (membership @ (weighted * (weighted.sum(axis=1, keepdims=True) - weighted))).T
