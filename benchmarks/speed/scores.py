"""The time of `scores` beside GSEApy's GSVA on samples, and beside decoupler's AUCell on cells."""

import numpy as np
import pandas as pd
from scipy import sparse

import bayesgsa
from benchmarks import data
from benchmarks.harness import command_line, in_fresh_process, markdown, peak_gigabytes, timed
from benchmarks.sample_scores import as_cells, aucell, ours

_CELL_DEPTH, _CELLS_AT_ONCE = 2000, 1000


def on_samples():
    import gseapy

    values, rng = data.tables("colorectal_cancer")[0], np.random.default_rng(0)
    values = values.sample(100, replace=True, axis=1, random_state=0).set_axis(range(100), axis=1)
    values = values.rename(columns="s{}".format) + rng.normal(0, 0.3, values.shape)
    sets = data.gene_sets("reactome")
    return {
        "Job": "100 samples, Reactome, against gseapy.gsva",
        "Seconds": timed(lambda: bayesgsa.scores(values, sets)),
        "Peer": timed(lambda: gseapy.gsva(values, sets, min_size=10, max_size=500, outdir=None), 1),
    }


def on_cells(score, count):
    """Cells drawn from a heart's pseudobulk. The peak includes them."""
    rates = data.folder_tables("more_studies/heart_pseudobulk")[0].sum(axis=1)
    rng = np.random.default_rng(0)
    drawn = rng.poisson(rates / rates.sum() * _CELL_DEPTH, (_CELLS_AT_ONCE, len(rates)))
    counts = sparse.vstack([sparse.csr_matrix(drawn, dtype=np.float32)] * (count // len(drawn)))
    cells = as_cells(counts, list(map(str, range(counts.shape[0]))), rates.index)
    score(cells[:200].copy())  # Imports and compiling are not timed.
    return timed(lambda: score(cells), 1), peak_gigabytes()


def main():
    count = command_line(__doc__, cells=100_000).cells
    own, peer = (in_fresh_process(on_cells, score, count) for score in (ours, aucell))
    cells = {"Job": f"{count:,} cells, Hallmark, against mt.aucell", "Seconds": own[0]}
    cells |= {"Peer": peer[0], "Peak, GB": own[1], "Peer's peak": peer[1]}
    table = pd.DataFrame([on_samples(), cells]).set_index("Job")
    print(markdown(table.assign(Ratio=table["Peer"] / table["Seconds"])))


if __name__ == "__main__":
    main()
