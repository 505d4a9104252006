"""Each contrast's columns, joined in one long table."""

import pandas as pd

from bayesgsa.batching.gathering import Batch
from bayesgsa.core.arrays import Floats
from bayesgsa.core.fdr import bayesian_fdr, benjamini_hochberg, where_known
from bayesgsa.core.findings import Record
from bayesgsa.core.method_record import USUAL_FDR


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
