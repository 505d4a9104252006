"""The peers on one study. Each gives a table by set, best first, with `direction` and `fdr`."""

import numpy as np
import pandas as pd
from joblib import Memory
from scipy import stats

from benchmarks import peers
from benchmarks.experiments.forms import table_of, top_genes
from benchmarks.harness import run_r

_cached = Memory("out/experiments", verbose=0).cache


def _table(names, score, p_value, fdr=None):
    """In order of p-value, with ties by the size of the score."""
    table = pd.DataFrame({"size": -np.abs(score), "p_value": p_value}, index=names).dropna()
    table["direction"] = np.where(pd.Series(score, names)[table.index] > 0, "up", "down")
    adjusted = stats.false_discovery_control(table["p_value"])
    table["fdr"] = adjusted if fdr is None else pd.Series(fdr, names)
    return table.sort_values(["p_value", "size"])


@_cached
def _limma(test, values, design, genes, sets):
    code = f"""
    index <- limma::ids2indices(lapply(sets, unlist), genes)
    fit <- limma::{test}(as.matrix(values), index, as.matrix(design), contrast = 1)
    result <- list(set = rownames(fit), up = fit$Direction == "Up", p_value = fit$PValue)
    """
    frames = {"values": pd.DataFrame(values), "design": pd.DataFrame(design)}
    found = run_r(code, **frames, genes=genes, sets=sets)
    return _table(found["set"], np.where(found["up"], 1, -1), np.array(found["p_value"], float))


def _on_matrix(test):
    def run(study, sets):
        design, values = study.fit.samples.design, study.fit.samples.values
        others = design.nuisance if design.blocks is None else pd.get_dummies(design.blocks)
        matrix = np.column_stack([design.tested, others]).astype(float)
        sets = peers.matched_sets(table_of(study), sets)
        return _limma(test, values.round(5), matrix, list(study.fit.genes), sets)

    return run


@_cached
def _prerank(t, genes, sets):
    import gseapy

    ranking = pd.Series(t, genes).sort_values(ascending=False)
    low, high = peers.SIZES
    found = gseapy.prerank(ranking, sets, min_size=low, max_size=high, seed=0, no_plot=True).res2d
    nes, fdr = (found[name].to_numpy(float) for name in ("NES", "FDR q-val"))
    return _table(found["Term"].to_numpy(), nes, fdr, fdr)


def preranked_gsea(study, sets):
    return _prerank(table_of(study)["t"].to_numpy().round(5), list(study.fit.genes), sets)


def decoupler(method):
    def run(study, sets):
        import decoupler as dc

        net = sets if isinstance(sets, pd.DataFrame) else peers.long_table(sets)
        scores, p_values = getattr(dc.mt, method)(table_of(study)[["t"]].T, net, tmin=10)
        # It adjusts the p-values of ULM, and not those of MLM.
        p_value = p_values.iloc[0].to_numpy()
        fdr = p_value if method == "ulm" else None
        return _table(scores.columns, scores.iloc[0].to_numpy(), p_value, fdr)

    return run


def fisher(study, sets):
    """GSEApy's Enrichr-style test of the top 300 genes, against all that were measured."""
    import gseapy

    signs = top_genes(study)
    sets = peers.matched_sets(table_of(study), sets)
    found = gseapy.enrich(list(signs.index), sets, background=list(study.fit.genes)).res2d
    way = np.array([signs.reindex(sets[name]).sum() for name in found["Term"]])
    p_values = (found[name].to_numpy(float) for name in ("P-value", "Adjusted P-value"))
    return _table(found["Term"].to_numpy(), way, *p_values)


RIVALS = {
    "camera": _on_matrix("camera"),
    "fry": _on_matrix("fry"),
    "GSEApy, preranked by t": preranked_gsea,
    "decoupler's ULM, on t": decoupler("ulm"),
    "decoupler's MLM, on t": decoupler("mlm"),
    "GSEApy, Fisher on the top 300": fisher,
}
