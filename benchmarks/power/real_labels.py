"""Two measures on the studies' own labels: replication, and the rank of a disease's pathway."""

import numpy as np
import pandas as pd

from benchmarks.harness import calls, in_parallel
from benchmarks.power import contenders
from benchmarks.scenarios import Arms, log_values, measured_sets, true_cases

_LARGE = 45
_CONFIRMING_P = 0.05
_PATHWAYS = {
    "alzheimers": "KEGG_ALZHEIMERS_DISEASE",
    "colorectal_cancer": "KEGG_COLORECTAL_CANCER",
    "renal_cancer": "KEGG_RENAL_CELL_CARCINOMA",
    **dict.fromkeys(
        ("prostate_1", "prostate_4", "prostate_8", "prostate_paired"), "KEGG_PROSTATE_CANCER"
    ),
}


def _split(study, repeat):
    cases, values = true_cases(study), log_values(study)
    rng = np.random.default_rng([repeat, *study.encode()])
    few = cases.groupby(cases).sample(5, random_state=rng).index
    parts = [Arms(values[part], cases[part]) for part in (few, cases.index.difference(few))]
    sets = measured_sets((study,), "hallmark")[1]
    rows = []
    for name in contenders.ALL:
        first, rest = (contenders.table(name, arms, sets, study) for arms in parts)
        found = calls(first)
        rows.append((name, len(found), (rest.loc[found, "p_value"] <= _CONFIRMING_P).sum()))
    return rows


def replication(studies, repeats):
    """Of the calls on 5 against 5, the share that the same method confirms on the other samples."""
    large = [study for study in studies if log_values(study).shape[1] >= _LARGE]
    tasks = [(study, repeat) for study in large for repeat in range(2 * repeats)]
    rows = [row for run in in_parallel(_split, tasks, "Replication") for row in run]
    total = (
        pd.DataFrame(rows, columns=["Method", "calls", "confirmed"])
        .groupby("Method", sort=False)
        .sum()
    )
    share = total["confirmed"] / total["calls"].where(total["calls"] > 0)
    return pd.DataFrame(
        {
            "Calls a run": (total["calls"] / len(tasks)).round(1),
            "Confirmed": share.map("{:.0%}".format, na_action="ignore").fillna(""),
        }
    )


def _percentiles(study):
    arms = Arms(log_values(study), true_cases(study))
    sets = measured_sets((study,), "kegg")[1]
    tables = (contenders.table(name, arms, sets, study) for name in contenders.ALL)
    return [100 * (table.index.get_loc(_PATHWAYS[study]) + 1) / len(table) for table in tables]


def disease_rank():
    """The mean percentile of each disease's own KEGG pathway; lower is better."""
    ranks = in_parallel(_percentiles, [(study,) for study in _PATHWAYS], "Disease pathways")
    return pd.DataFrame(ranks, index=list(_PATHWAYS), columns=list(contenders.ALL)).mean()
