"""Wrong statements other than a false call. Each function gives one run's wrong share."""

from functools import cache

import numpy as np
import pandas as pd

import bayesgsa
from benchmarks import data, null_runs
from benchmarks.harness import called, calls
from benchmarks.scenarios import Arms, log_values, measured_sets

_FOCUS = 20


def false_gene(cell_type, rng, collection):
    """Whether `genes.tsv` has a call, where the groups differ only in depth."""
    study = null_runs.unequal_depth(cell_type, rng)
    return len(calls(bayesgsa.analyze(study, data.collection(collection)).genes)) > 0


def calls_lost(name, rng, collection):
    """The share of the calls among a study's best sets that vanish when these are tested alone."""
    return _calls_lost(name, collection)


@cache
def _calls_lost(name, collection):
    study, sets = data.study(name), data.gene_sets(collection)
    best = bayesgsa.analyze(study, sets).sets.head(_FOCUS)
    alone = called(study, {one: sets[one] for one in best.index})
    return np.mean(~calls(best).isin(alone)) if len(calls(best)) else np.nan


def intervals_missed(studies, name, rng, collection):
    """The share of pooled intervals that miss zero, where each study has its own true effects."""
    sets = _apart(name, collection)
    parts = np.array_split(rng.permutation(log_values(name).columns), studies)
    made = []
    for number, samples in enumerate(parts):
        arms = Arms(log_values(name)[samples], pd.Series(np.arange(len(samples)) % 2 > 0, samples))
        shifts = pd.concat(pd.Series(rng.normal(0, 0.3), genes) for genes in sets.values())
        made.append(arms.shifted(shifts).study(f"study{number}"))
    table = bayesgsa.analyze(made, sets).sets
    return np.mean((table["effect_low"] > 0) | (table["effect_high"] < 0))


def false_direction(name, rng, collection):
    """Whether a set is called up or down, where one case raises it as much as another lowers it."""
    sets, values = _apart(name, collection), log_values(name)
    values = values.iloc[:, rng.permutation(values.shape[1])[: values.shape[1] // 3 * 3]].copy()
    levels = np.resize([0, 1, -1], values.shape[1])
    genes = sets[rng.choice(list(sets))]
    values.loc[genes] += np.outer(values.loc[genes].std(axis=1), 2 * levels)
    sheet = pd.DataFrame({"group": levels}, values.columns)
    study = bayesgsa.Study(values, sheet, ("group", [1, -1], 0), scale="log")
    table = bayesgsa.analyze(study, sets).sets
    return (table.loc[calls(table), "direction"] != "mixed").any()


def unchanged_share(name, rng, collection):
    """`share_up` plus `share_down` of a set of unchanged genes, where most others change a lot."""
    arms = Arms.shuffled(name, rng)
    genes = arms.values.index
    shifts = pd.Series(rng.normal(0, 3, len(genes)), genes)
    unchanged = rng.choice(genes, 100, replace=False)
    study = arms.shifted(shifts.drop(unchanged)).study()
    row = bayesgsa.analyze(study, {"unchanged": unchanged}).sets.iloc[0]
    return row["share_up"] + row["share_down"]


@cache
def _apart(name, collection):
    """The sets, with each gene left only in the first that holds it."""
    seen, apart = set(), {}
    for one, members in measured_sets((name,), collection)[1].items():
        apart[one] = [gene for gene in members if gene not in seen]
        seen.update(members)
    return {one: members for one, members in apart.items() if len(members) >= 10}
