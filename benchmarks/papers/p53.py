"""The single-study paper's Table 2, beside the other methods, and its check on set size."""

import pandas as pd

import bayesgsa
from benchmarks.bgsa import published_p53
from benchmarks.papers.runner import OPTIONS

METHODS = ("bgsa", "maxmean", "gsea", "calibrated")
FDR = 0.1
PRINTED = pd.DataFrame.from_dict(
    {
        "p53Pathway": (0.34, 0.004),
        "radiation_sensitivity": (0.26, 0.004),
        "p53hypoxiaPathway": (0.28, 0.011),
        "P53_UP": (0.28, 0.016),
        "cell_cycle_regulator": (0.19, 0.023),
        "DNA_DAMAGE_SIGNALLING": (0.15, 0.047),
        "atmPathway": (0.19, 0.079),
        "g2Pathway": (0.17, 0.091),
        "badPathway": (0.15, 0.098),
    },
    orient="index",
    columns=["tau2", "null_probability"],
)
# The paper names these as GSA's findings that BGSA does not share.
GSA_ONLY = ("rasPathway", "ngfPathway")


def report(run, page):
    found = run.tables("p53", METHODS, lambda due: [_sets(method, run.seed) for method in due])
    page.expect(METHODS, found)
    if page.missing:
        return
    bgsa = found["bgsa"]
    columns = {
        "Genes": bgsa["size"].astype(str),
        "Printed E(τ²)": PRINTED["tau2"],
        "E(τ²)": bgsa["tau2"].round(2),
        "Printed P(v=0)": PRINTED["null_probability"],
        "P(v=0)": (1 - bgsa["probability"]).round(3),
    }
    for method, sets in found.items():
        cells = [f"{rank} ({fdr:.2g})" for rank, fdr in enumerate(sets["fdr"], 1)]
        columns[f"{method} rank (fdr)"] = pd.Series(cells, sets.index)
    page.table("p53", pd.DataFrame(columns).loc[[*PRINTED.index, *GSA_ONLY]], "Set")
    calls = {method: _summary(method, sets) for method, sets in found.items()}
    page.table("p53-calls", pd.DataFrame(calls).T, "Method")


def _sets(method, seed):
    """The paper's methods get the values as published, and all 522 sets."""
    as_published = method != "calibrated"
    study, collection = published_p53(normalize=not as_published)
    options = OPTIONS.get(method, {}) | ({"min_size": 1, "max_size": 5000} if as_published else {})
    return bayesgsa.analyze(study, collection, method=method, seed=seed, **options).sets


def _summary(method, sets):
    called = sets.index[sets["fdr"] <= FDR]
    against = 1 - sets["probability"] if method == "bgsa" else sets["p_value"]
    return {
        "Sets tested": len(sets),
        "Correlation with size": f"{against.corr(sets['size']):.2f}",
        "Calls": len(called),
        "Of the printed nine": called.isin(PRINTED.index).sum(),
        "Other calls": ", ".join(called.difference(PRINTED.index, sort=False)),
    }
