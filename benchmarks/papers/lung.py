"""The meta-analysis paper's lung cancer analysis, on three studies: Figures 4 and 6."""

from functools import cache

import numpy as np
import pandas as pd

import bayesgsa
from bayesgsa import plots
from bayesgsa.comparison import sam_fisher
from bayesgsa.methods.classic.controls import NEGATIVE, POSITIVE
from benchmarks import data

FDR = 0.05
SIGNATURE = "SHEDDEN_LUNG_CANCER_POOR_SURVIVAL_A6"
VARIANTS = {
    "joint": {"joint": {}, "joint, feedback": {"feedback": True}},
    "mape-i": {f"mape-i, {rule}": {"combine": rule} for rule in ("maxP", "minP", "fisher")},
    "calibrated": {"calibrated": {}},
}
# Positive and negative controls that were called.
PRINTED = {
    "joint, feedback": (10, 0),
    "mape-i, maxP": (0, 0),
    "mape-i, minP": (10, 1),
    "mape-i, fisher": (3, 0),
}


def report(run, page):
    found = run.tables("lung", VARIANTS, lambda due: [_variants(m, run.seed) for m in due])
    page.expect(VARIANTS, found)
    if page.missing:
        return
    tables = dict(list(pd.concat(found.values()).groupby("variant", sort=False)))
    summaries = {name: _summary(name, table) for name, table in tables.items()}
    page.table("lung", pd.DataFrame(summaries).T, "Method")

    joint = tables["joint"]
    by_kind = joint.sort_values(["kind", "set"])
    page.figure("lung-controls", plots.control_sets(by_kind))
    pathways, controls = (joint["genes"][joint["kind"] == kind] for kind in ("KEGG", POSITIVE))
    shown = pd.concat([pathways[:2], controls.sort_index()[:2], pathways[-2:]]).str.split(",")
    p_values = sam_fisher(_studies(), seed=run.seed)["p_value"]
    page.figure("lung-genes", plots.fisher_p_values(p_values, shown.to_dict()))


@cache
def _studies():
    return [data.study(name, normalize=False) for name in data.COMBINED["lung"]]


def _variants(method, seed):
    """The controls depend on the seed alone, so every variant gets the same ones."""
    tables = []
    for name, options in VARIANTS[method].items():
        result = bayesgsa.compare(
            _studies(),
            data.gene_sets("kegg"),
            methods=[method],
            positive_genes=data.gene_sets("c2.v7")[SIGNATURE],
            seed=seed,
            **options,
        ).results[method]
        sets, members = result.sets, result.findings.membership.tolil().rows
        tables.append(
            sets.filter(["fdr", "probability"]).assign(
                variant=name,
                kind=sets["collection"].where(
                    sets["collection"].isin([POSITIVE, NEGATIVE]), "KEGG"
                ),
                genes=[",".join(result.genes.index[row]) for row in members],
                converged=result.run["model"].get("diagnostics", {}).get("converged", True),
            )
        )
    return pd.concat(tables)


def _summary(name, table):
    called = (table["fdr"] <= FDR).groupby(table["kind"]).sum()
    printed = [f" [{count}]" for count in PRINTED[name]] if name in PRINTED else ["", ""]
    pathways = table.index[table["kind"] == "KEGG"]
    return {
        "Positive controls": f"{called[POSITIVE]}{printed[0]}",
        "Negative controls": f"{called[NEGATIVE]}{printed[1]}",
        "Positives' median rank": f"{(1 + np.median(np.flatnonzero(table['kind'] == POSITIVE))):g}",
        "KEGG sets": f"{called['KEGG']} of {len(pathways)}",
        "First three": ", ".join(pathways[:3].str.removeprefix("KEGG_").str.lower()),
        "Note": "" if table["converged"].all() else "chains disagree",
    }
