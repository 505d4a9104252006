"""The single-study paper's toy examples: Figures 2 and 4, and the values in its text."""

import pandas as pd

import bayesgsa
from bayesgsa import plots, simulate
from benchmarks.papers.runner import studies_of

ROWS = ("Set 1", "Set 2", "Set 3", "Set 4", "Sets 5 to 50", "Every set half changed")
PRINTED = {
    "Printed E(τ²)": ("1.11", "0.55", "0.23", "0.02", "0.02 to 0.05", ""),
    "Printed P(v=0)": ("0.002", "0.008", "0.06", "0.99", "0.96 to 1", "0.29 to 0.77"),
}
METHODS = ("bgsa", "calibrated")
# Without the mixture, only a heavy tail lets one set's τ² stand far from the others'.
PLAIN = {"mixture": False, "nu": "prior"}


def report(run, page):
    found = run.replicated("toy", METHODS, lambda due, seed: [_values(m, seed) for m in due])
    page.expect(METHODS, found)
    if page.missing:
        return

    def spread(values):
        low, middle, high = values.quantile([0.05, 0.5, 0.95])
        return f"{middle:.2g} ({low:.2g} to {high:.2g})"

    table = pd.DataFrame(PRINTED, index=ROWS)
    table.insert(1, "E(τ²)", found["bgsa"]["tau2"].dropna().groupby(level=0).agg(spread))
    for method, label in zip(METHODS, ("P(v=0)", "calibrated, 1 − probability"), strict=True):
        table[label] = found[method]["null_probability"].groupby(level=0).agg(spread)
    page.table("toy", table, "Sets")

    ranked = _analyze(simulate.toy, "bgsa", run.seed, **PLAIN)
    page.figure("toy-variances", plots.set_variances(ranked, sorted(ranked.sets.index)[:10]))
    page.figure("toy-effects", plots.gene_effects(ranked, "set02", top=20))
    alike = _analyze(simulate.toy_all_changed, "bgsa", run.seed)
    page.figure("toy-all-changed", plots.null_probabilities(alike))


def _analyze(make, method, seed, **options):
    """The printed E(τ²) of 1.11 for a shift of 1 shows that the paper did not standardise here."""
    simulation = make(seed=seed)
    options |= {"standardize": False} if method == "bgsa" else {}
    return bayesgsa.analyze(
        studies_of(simulation), simulation.sets, method=method, threads=1, **options
    )


def _values(method, seed):
    examples = (simulate.toy, simulate.toy_all_changed)
    sets = pd.concat([_analyze(make, method, seed).sets.sort_index() for make in examples])
    rows = [*ROWS[:4], *[ROWS[4]] * 46, *[ROWS[5]] * 50]
    table = pd.DataFrame({"null_probability": 1 - sets["probability"].to_numpy()}, index=rows)
    if method == "bgsa":
        plain = _analyze(simulate.toy, method, seed, **PLAIN).sets.sort_index()
        table["tau2"] = [*plain["tau2"], *[None] * 50]
    return table
