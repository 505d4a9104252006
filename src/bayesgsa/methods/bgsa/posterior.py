"""What every way of solving the model gives for one collection."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from bayesgsa.core.arrays import Floats


@dataclass(frozen=True)
class SetPosterior:
    """`null` and `active` add to 1. Both are kept, so that neither is lost to rounding."""

    null: Floats
    active: Floats
    density: Floats
    """Sets by grid points: the mass of τ²."""
    hyperparameters: dict[str, dict[str, float]]
    gene_density: Floats | None = None
    """Where sets share their genes' effects: the mass of each gene's whole prior variance."""
    error: Floats | None = None
    """The Monte Carlo standard error of `active`."""
    draws: dict[str, Floats] = field(default_factory=dict)
    diagnostics: dict[str, Any] = field(default_factory=dict)


def summarise(
    values: dict[str, Floats], weights: Floats | None = None
) -> dict[str, dict[str, float]]:
    """Each hyperparameter's posterior mean and standard deviation."""
    summary = {}
    for name, points in values.items():
        mean = np.average(points, weights=weights)
        variance = np.average((points - mean) ** 2, weights=weights)
        summary[name] = {"mean": float(mean), "sd": float(np.sqrt(variance))}
    return summary
