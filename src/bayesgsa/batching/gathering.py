"""The result of a batch: one long table, and how each contrast fared."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from bayesgsa.core.errors import counted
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
        """A dot plot of the sets and contrasts with the most calls at this `batch_fdr`."""
        from bayesgsa.report.figures.maps import dot_plot  # Matplotlib is slow to load.

        return dot_plot(self, fdr, sets, contrasts)

    def save(self, out: str | Path, overwrite: bool = False) -> None:
        """Write both tables, the record, the report and the plot in `out`, whole or not at all."""
        from bayesgsa.report.screen_page import write_batch_page  # Jinja is slow to load.

        with writing_folder(out, overwrite) as staging:
            write_table(self.sets.swaplevel(), staging / "sets.tsv")
            write_table(self.summary, staging / BATCH_SUMMARY)
            record = {"format_version": FORMAT_VERSION, "kind": "batch", **self.run}
            write_json(record, staging / RECORD)
            write_batch_page(self, staging / "report.html")
            self.overview().savefig(staging / "overview.png", dpi=130)

    def __repr__(self) -> str:
        return (
            f"{counted(len(self.summary), 'contrast')}, of which {len(self.failed):,} failed: "
            f"{counted(self.summary['batch_calls'].sum(), 'call')} at batch_fdr <= {USUAL_FDR} "
            f"in {counted(len(self.sets), 'test')}."
        )
