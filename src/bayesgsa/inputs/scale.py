"""Recognising the scale of a matrix."""

import numpy as np

from bayesgsa.data.arrays import Flags, Floats
from bayesgsa.data.errors import InputError, choose

SCALES = ("auto", "counts", "linear", "log")
_LARGEST_LOG = 50


def decide_scale(values: Floats, scale: str, notes: list[str]) -> str:
    """Resolve 'auto' to 'counts', 'linear' or 'log', by rules that no order of the data changes."""
    scale = choose(scale, SCALES, "scale")
    if scale != "auto":
        return scale
    scale, reason = _recognise(values)
    notes.append(f"Read the values as {reason}. If that is wrong, set --scale.")
    return scale


def _recognise(values: Floats) -> tuple[str, str]:
    observed = int((~np.isnan(values)).sum())
    if not observed:
        raise InputError("The matrix holds no numbers.")
    lowest, highest = np.nanmin(values), np.nanmax(values)

    def share(flags: Flags) -> float:
        return np.count_nonzero(flags) / observed

    if lowest < 0:
        large = share(values > _LARGEST_LOG)
        if large > 0.01 and large > 2 * share(values < -_LARGEST_LOG):
            return "linear", "raw intensities, some of them negative"
        return "log", "log values or log ratios, to be used as they are"
    if highest > 20 and share(values == np.floor(values)) == 1:
        return "counts", "counts"
    if share(values > _LARGEST_LOG) < 0.001:
        totals = np.nansum(values, axis=0)
        if np.allclose(totals, 1, rtol=0.01) or np.allclose(totals, 100, rtol=0.01):
            return "linear", "proportions on a linear scale"
        return "log", "log values, to be used as they are"
    totals = np.nansum(values, axis=0)
    if np.allclose(totals, 1e6, rtol=0.02):
        return "linear", "abundances per million, such as TPM"
    # Estimated counts are whole for the many genes whose reads map uniquely, and sum to millions.
    whole = share((values == np.floor(values)) & (values > 0))
    if lowest == 0 and (whole > 0.2 or (np.median(totals) > 2e6 and share(values == 0) > 0.01)):
        return "counts", "estimated counts"
    return "linear", "intensities or abundances on a linear scale"
