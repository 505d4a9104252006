"""Filtering a matrix, and putting it on a log scale with its samples on a common level."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bayesgsa.core.arrays import Flags, Floats
from bayesgsa.core.errors import InputError, counted, examples
from bayesgsa.core.notes import note
from bayesgsa.design.linear_model import Design
from bayesgsa.genes import counts
from bayesgsa.genes.fit import Noise
from bayesgsa.genes.levels import LEAST_FEATURES, is_panel, sample_levels

_MANY_SAMPLES = 10
_LEVEL_GENES, _LEVEL_CELLS = 4000, 2_000_000
_FLOOR_SHARE = 0.01


@dataclass(frozen=True)
class Normalised:
    values: Floats
    kept: Flags
    """The genes that passed the filter, which are the rows of `values`."""
    noise: Noise
    sentence: str
    """What was done, for the methods paragraph."""


@dataclass(frozen=True)
class _Transform:
    """One scale's way to the log scale."""

    apply: Callable[[Floats, Floats], Floats]
    """Takes rows of the values, and each sample's level as a log2."""
    kept: Flags
    clear: Flags
    """The genes that stand clear of the noise at the bottom, so that they show a level."""
    words: str
    rounds: int = 1
    """Of estimating the levels. It takes two where they act before a log that is not exact."""
    without_logs: str = "The values were not logged."
    """In place of `words`, where only the filter and the levels are used."""


def normalise(
    values: Floats, scale: str, design: Design, level: bool, takes_logs: bool
) -> Normalised:
    """Filter and transform values whose columns follow `design.samples`."""
    varies = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
    if not varies.any():
        raise InputError("No gene varies between the samples. Check the matrix.")
    if scale == "counts":
        transform = _of_counts(values, design, level)
    else:
        transform = _of_logs(values) if scale == "log" else _of_linear(values, design)
    if constant := int((transform.kept & ~varies).sum()):
        note(f"Left out {counted(constant, 'gene')} with a constant or no value.")
    kept = transform.kept & varies
    if not kept.any():
        raise InputError("No gene is expressed and varies. If these are logs, use --scale log.")
    levels = np.zeros(values.shape[1])
    if design.kind == "one-sample":
        _require_ratios(transform.apply(values[kept], levels), scale)
    words = transform.words if takes_logs or scale != "linear" else transform.without_logs
    if level and kept.sum() >= LEAST_FEATURES:
        some = values[_level_genes(values, kept, transform.clear)]
        for _ in range(transform.rounds):
            levels += sample_levels(transform.apply(some, levels), design, is_panel(kept.sum()))
        words += " The samples were put on a common level by the genes that change least."
    elif level and scale != "counts":
        words += f" With under {LEAST_FEATURES} features, the samples' levels were left as given."
    if words := words.strip():
        note(words)
    if scale == "linear" and not takes_logs:
        return Normalised(values[kept] / 2**levels, kept, Noise(), words)
    values = values[kept]
    noise = counts.counting_noise(values) if scale == "counts" else Noise(trend=scale == "linear")
    return Normalised(transform.apply(values, levels), kept, noise, words)


def _level_genes(values: Floats, kept: Flags, clear: Flags) -> np.ndarray:
    """An even sample of the genes that are clear and complete, as far as there are enough."""
    enough = max(LEAST_FEATURES, kept.sum() // 10)
    complete = ~np.isnan(values.sum(axis=1))
    choices = (kept & clear & complete, kept & clear, kept & complete, kept)
    rows = np.flatnonzero(next(chosen for chosen in choices if chosen.sum() >= enough))
    wanted = min(_LEVEL_GENES, max(500, _LEVEL_CELLS // values.shape[1]))
    return rows[:: -(-len(rows) // wanted)]


def _require_ratios(logs: Floats, scale: str) -> None:
    if scale == "counts" or np.count_nonzero(logs < 0) < 0.01 * np.count_nonzero(logs > 0):
        raise InputError(
            "Without a contrast the values must be ratios, and these look like expression "
            "levels. Name the groups with --samples and --contrast VARIABLE CASE CONTROL."
        )


def _of_logs(values: Floats) -> _Transform:
    """Logs are shifted. Those of x + 1 have a floor of zeros, which no level moves."""
    everything, floors = np.ones(len(values), bool), np.fmin.reduce(values, axis=0)
    on_floor = values == floors
    tops = np.fmax.reduce(values, axis=0) - floors
    if on_floor.sum(axis=0).min() < max(3, _FLOOR_SHARE * len(values)) or tops.max() > 500:
        return _Transform(lambda rows, levels: rows - levels, everything, everything, "")

    def above_floor(rows: Floats, levels: Floats) -> Floats:
        if not levels.any():
            return rows
        factors = 2 ** (floors - floors.mean() - levels)
        return floors.mean() + np.log2(1 + (2 ** (rows - floors) - 1) * factors)

    return _Transform(above_floor, everything, (values > floors + 2).any(axis=1), "", rounds=2)


def _of_linear(values: Floats, design: Design) -> _Transform:
    everything, lowest = np.ones(len(values), bool), np.nanmin(values)
    if lowest > 0:
        words = "The values were turned into log2."
        return _Transform(
            lambda rows, levels: np.log2(rows) - levels, everything, everything, words
        )
    highest = np.fmax.reduce(values, axis=1)
    if lowest < 0:
        noise = -2 * float(np.median(values[values < 0]))
        return _Transform(
            lambda rows, levels: np.arcsinh(rows / (noise * 2**levels)) / np.log(2),
            everything,
            highest > 4 * noise,
            f"Some values are negative, so a generalised log2 was taken, linear below {noise:.3g}.",
            rounds=2,
        )
    typical = float(np.median(values[values > 0]))
    # One, for TPM and FPKM; data in far smaller or larger units need an offset of their own size.
    offset = 1.0 if 0.1 <= typical <= 1000 else typical / 100
    least = _least_samples(design)
    kept = (values >= offset / 2).sum(axis=1) >= least
    if not kept.all():
        note(f"Left out {counted((~kept).sum(), 'gene')} that are barely expressed.")
    rule = f"Genes that reach {offset / 2:.3g} in at least {least} samples were kept"
    return _Transform(
        lambda rows, levels: np.log2(rows / 2**levels + offset),
        kept,
        highest > 8 * offset,
        f"{rule}, as log2(value + {offset:.3g}).",
        rounds=2,
        without_logs=f"{rule}, and were not logged.",
    )


def _of_counts(values: Floats, design: Design, level: bool) -> _Transform:
    if np.nanmin(values) < 0:
        raise InputError("Counts cannot be negative. Use --scale linear or --scale log.")
    _require_counts(np.nansum(values, axis=0), design)
    least, detected = _least_samples(design), max(_MANY_SAMPLES, _half_group(design))
    kept = counts.expressed(values, least, detected)
    if not kept.any():
        raise InputError(
            f"No gene has {counts.LEAST_COUNT} counts in {least} samples. If the values "
            "are not counts, use --scale linear or --scale log."
        )
    if not kept.all():
        note(f"Left out {counted((~kept).sum(), 'gene')} with too few reads to test.")
    totals = np.nansum(values, axis=0, where=kept[:, None])
    _require_counts(totals, design)
    libraries = totals if level else np.full(len(totals), totals.mean())
    depth = np.nansum(values, axis=1) * (counts.common_depth(libraries) / totals.sum())
    rule = f"{counts.LEAST_COUNT} reads in at least {least} samples"
    rule += f", or any read in {detected}," * (detected <= len(totals))
    return _Transform(
        lambda rows, levels: counts.log_cpm(rows, libraries * 2**levels),
        kept,
        depth >= counts.LEAST_COUNT,
        f"Genes with {rule} were kept, as log2 counts per million.",
        rounds=2,
    )


def _require_counts(totals: Floats, design: Design) -> None:
    if (totals == 0).any():
        raise InputError(
            f"There are no counts in {examples(design.samples[totals == 0])}. Take such samples "
            "out of the sample sheet."
        )


def _half_group(design: Design) -> int:
    if design.kind == "none":  # Any fifth of the samples may be a group.
        return len(design.samples) // 10
    return int(np.bincount(design.groups).min()) // 2


def _least_samples(design: Design) -> int:
    """Half of the smallest group, so that a gene which only one group expresses stays."""
    return max(2, min(_MANY_SAMPLES, _half_group(design)))
