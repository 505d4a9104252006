"""The result of a batch: one long table, and how each contrast fared."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from bayesgsa.core.arrays import Floats
from bayesgsa.core.errors import counted
from bayesgsa.core.fdr import bayesian_fdr, benjamini_hochberg, where_known
from bayesgsa.core.findings import Record
from bayesgsa.core.method_record import USUAL_FDR
from bayesgsa.io.folder import BATCH_SUMMARY, RECORD, writing_folder
from bayesgsa.io.saved_result import FORMAT_VERSION, write_json
from bayesgsa.io.saved_table import write_table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, repr=False, eq=False)
class Batch:
    """Many independent analyses."""

    sets: pd.DataFrame
    """Indexed by contrast and set: the method's columns, and `batch_fdr` over all the rows."""
    summary: pd.DataFrame
    """One row a contrast, with its calls, or the `error` that stopped it."""
    run: Record
    """The options, and each contrast's inputs and the decisions made about them."""

    @property
    def failed(self) -> dict[str, str]:
        """Each failed contrast, with the cause and the fix."""
        return self.summary["error"][self.summary["error"] != ""].to_dict()

    def overview(self, fdr: float = USUAL_FDR, sets: int = 30, contrasts: int = 60) -> "Figure":
        """A heat map of the sets and contrasts with the most calls at this `batch_fdr`."""
        from bayesgsa.report.figures.overview import draw_overview  # Matplotlib is slow to load.

        return draw_overview(self.sets, fdr, sets, contrasts)

    def save(self, out: str | Path, overwrite: bool = False) -> None:
        """Write both tables, the record and the heat map in `out`, whole or not at all."""
        with writing_folder(out, overwrite) as staging:
            write_table(self.sets.swaplevel(), staging / "sets.tsv")
            write_table(self.summary, staging / BATCH_SUMMARY)
            record = {"format_version": FORMAT_VERSION, "kind": "batch", **self.run}
            write_json(record, staging / RECORD)
            self.overview().savefig(staging / "overview.png", dpi=130)

    def __repr__(self) -> str:
        return (
            f"{counted(len(self.summary), 'contrast')}, of which {len(self.failed):,} failed: "
            f"{counted(self.summary['batch_calls'].sum(), 'call')} at batch_fdr <= {USUAL_FDR} "
            f"in {counted(len(self.sets), 'test')}."
        )


def gather(tables: dict[str, pd.DataFrame], contrasts: pd.DataFrame, run: Record) -> Batch:
    """Join the finished `tables`. `contrasts` has every contrast's `cell_type` and `error`."""
    finished = {name: tables[name] for name in contrasts.index if name in tables}
    sets = pd.concat(finished, names=["contrast"])
    sets.insert(sets.columns.get_loc("fdr") + 1, "batch_fdr", _batch_fdr(sets))
    counts = pd.DataFrame(
        {
            "sets": 1,
            "calls": sets["fdr"] <= USUAL_FDR,
            "batch_calls": sets["batch_fdr"] <= USUAL_FDR,
        }
    )
    summary = counts.groupby(level="contrast").sum().reindex(contrasts.index, fill_value=0)
    if contrasts["cell_type"].any():
        summary.insert(0, "cell_type", contrasts["cell_type"])
        sets.insert(0, "cell_type", contrasts["cell_type"][sets.index.get_level_values(0)].array)
    return Batch(sets, summary.assign(error=contrasts["error"]), run)


def _batch_fdr(sets: pd.DataFrame) -> Floats:
    """Benjamini–Hochberg over every p-value; for a method without them, the Bayesian FDR."""
    tested = "p_value" in sets
    values = (sets["p_value"] if tested else 1 - sets["probability"]).to_numpy()
    return where_known(benjamini_hochberg if tested else bayesian_fdr, values)
