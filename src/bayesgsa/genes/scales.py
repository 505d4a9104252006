"""Putting a matrix on a log scale."""

from dataclasses import dataclass

import numpy as np

from bayesgsa.data.arrays import Flags, Floats
from bayesgsa.data.errors import InputError, counted, examples
from bayesgsa.genes import counts
from bayesgsa.genes.design import Design

_MANY_SAMPLES = 10


@dataclass(frozen=True)
class Normalised:
    values: Floats
    kept: Flags
    """The genes that passed the filter, which are the rows of `values`."""
    trend: bool
    """Whether a gene's variance is expected to follow its mean."""


def normalise(
    values: Floats, scale: str, design: Design, level: bool, takes_logs: bool, notes: list[str]
) -> Normalised:
    """Filter and transform values whose columns follow `design.samples`."""
    normalised = _to_log(values, scale if takes_logs else "log", design, notes)
    if design.kind == "one-sample":
        logs = normalised.values
        if scale == "counts" or np.count_nonzero(logs < 0) < 0.01 * np.count_nonzero(logs > 0):
            raise InputError(
                "Without a contrast the values must be ratios, and these look like expression "
                "levels. Name the groups with --samples and --contrast VARIABLE CASE CONTROL."
            )
    return normalised


def _to_log(values: Floats, scale: str, design: Design, notes: list[str]) -> Normalised:
    everything = np.ones(len(values), bool)
    if scale == "log":
        return Normalised(values, everything, trend=False)
    # Half of the smallest group, so that a gene which only one group expresses stays.
    half_group = int(np.bincount(design.groups).min()) // 2
    least_samples = max(2, min(_MANY_SAMPLES, half_group))
    if scale == "counts":
        return _normalise_counts(
            values, design, least_samples, max(_MANY_SAMPLES, half_group), notes
        )
    lowest = np.nanmin(values)
    if lowest > 0:
        notes.append("Took log2 of the values.")
        return Normalised(np.log2(values), everything, trend=True)
    if lowest < 0:
        noise = -2 * float(np.median(values[values < 0]))
        notes.append(
            f"Some values are negative, so took the generalised log2, linear below {noise:.3g}."
        )
        return Normalised(np.arcsinh(values / noise) / np.log(2), everything, trend=True)
    positive = values[values > 0]
    typical = float(np.median(positive)) if len(positive) else 1.0
    # One, for TPM and FPKM; data in far smaller or larger units need an offset of their own size.
    offset = 1.0 if 0.1 <= typical <= 1000 else typical / 100
    kept = (values >= offset / 2).sum(axis=1) >= least_samples
    notes.append(
        f"Took log2(value + {offset:.3g}), and left out {counted((~kept).sum(), 'gene')} that "
        f"reach {offset / 2:.3g} in fewer than {least_samples} samples."
    )
    return Normalised(np.log2(values[kept] + offset), kept, trend=True)


def _normalise_counts(
    values: Floats, design: Design, least_samples: int, least_detected: int, notes: list[str]
) -> Normalised:
    if np.nanmin(values) < 0:
        raise InputError("Counts cannot be negative. Use --scale linear or --scale log.")
    _require_counts(values, design)
    kept = counts.expressed(values, least_samples, least_detected)
    if not kept.any():
        raise InputError(
            f"No gene has {counts.LEAST_COUNT} counts in {least_samples} samples. If the values "
            "are not counts, use --scale linear or --scale log."
        )
    values = values[kept]
    _require_counts(values, design)
    if not kept.all():
        notes.append(
            f"Left out {counted((~kept).sum(), 'gene')} with {counts.LEAST_COUNT} counts in fewer "
            f"than {least_samples} samples, and any count in fewer than {least_detected}."
        )
    notes.append("Took log2 counts per million, with TMM library sizes and a mean-variance trend.")
    libraries = np.nansum(values, axis=0) * counts.tmm_factors(values)
    return Normalised(counts.log_cpm(values, libraries), kept, trend=True)


def _require_counts(values: Floats, design: Design) -> None:
    empty = ~(values > 0).any(axis=0)
    if empty.any():
        raise InputError(
            f"There are no counts in {examples(design.samples[empty])}. Take such samples out "
            "of the sample sheet."
        )
