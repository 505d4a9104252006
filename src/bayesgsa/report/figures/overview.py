"""The heat map of a batch: sets by contrasts."""

import numpy as np
import pandas as pd
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from bayesgsa.report.figures.canvas import GREY, name_rows, new_figure, rows_height, styled, wrapped
from bayesgsa.report.views import COLOURS

_FULL_COLOUR_FDR = 1e-4
_UNDIRECTED = "#2a7f62"


@styled
def draw_overview(sets: pd.DataFrame, fdr: float, most_sets: int, most_contrasts: int) -> Figure:
    """The sets and contrasts with the most calls. The contrasts keep the table's order."""
    rates = sets["batch_fdr"].fillna(1).clip(lower=1e-300)
    weights = pd.DataFrame({"calls": rates <= fdr, "evidence": -np.log10(rates)})

    def leading(level: str, most: int) -> pd.Index:
        totals = weights.groupby(level=level, sort=False).sum()
        return totals.nlargest(most, ["calls", "evidence"]).index

    contrasts = sets.index.unique("contrast")
    rows = leading("set", most_sets)
    columns = contrasts[contrasts.isin(leading("contrast", most_contrasts))]
    cells = pd.MultiIndex.from_product([rows, columns]).swaplevel()
    shown = rates.reindex(cells).to_numpy().reshape(len(rows), -1)
    directions = (
        sets["direction"].reindex(cells) if "direction" in sets else ["changed"] * len(cells)
    )
    colours = [to_rgb(COLOURS.get(direction, _UNDIRECTED)) for direction in directions]
    depth = np.minimum(np.log(shown) / np.log(_FULL_COLOUR_FDR), 1)[..., None]
    image = 1 - depth * (1 - np.reshape(colours, (*shown.shape, 3)))

    labels = [wrapped(name, 60) for name in rows]
    figure = new_figure(6 + 0.22 * len(columns), rows_height(labels) + 1.6)
    axes = figure.add_subplot()
    axes.imshow(np.nan_to_num(image, nan=1), aspect="auto", interpolation="nearest")
    marks = [
        *axes.plot(*np.nonzero(fdr >= shown.T), "ko", ms=4, mec="w", label=f"batch_fdr ≤ {fdr}"),
        *axes.plot(*np.nonzero(np.isnan(shown.T)), "x", color=GREY, ms=4, label="not tested"),
    ]
    axes.set_xticks(range(len(columns)), [wrapped(name, 40) for name in columns], rotation=90)
    name_rows(axes, labels)
    figure.suptitle(
        f"{len(rows)} of {len(sets.index.unique('set')):,} sets in {len(columns)} of "
        f"{len(contrasts):,} contrasts\nColour deepens as batch_fdr falls from 1 to "
        f"{_FULL_COLOUR_FDR:g}"
    )
    kinds = ("up", "down", "mixed") if "direction" in sets else ("changed",)
    legend = [
        *(Patch(color=COLOURS.get(kind, _UNDIRECTED), label=kind) for kind in kinds),
        *marks,
    ]
    figure.legend(handles=legend, loc="outside lower center", ncols=len(legend))
    return figure
