"""The experiments, their target sets, and their replicates."""

from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

import bayesgsa
from benchmarks import data
from benchmarks.scenarios import CONTRAST

# The time courses hold the samples of these experiments, and many more.
COURSES = {"t84_cytokines": "timecourse_t84", "tcell_activation": "timecourse_tcell"}
_PROGENY = {
    "HYPOXIA": ["Hypoxia"],
    "ANDROGEN_RESPONSE": ["Androgen"],
    "ESTROGEN_RESPONSE_EARLY": ["Estrogen"],
    "TGF_BETA_SIGNALING": ["TGFb"],
    "INTERFERON_ALPHA_RESPONSE": ["JAK-STAT"],
    "INTERFERON_GAMMA_RESPONSE": ["JAK-STAT"],
    "IL6_JAK_STAT3_SIGNALING": ["JAK-STAT"],
    "TNFA_SIGNALING_VIA_NFKB": ["NFkB", "TNFa"],
    "P53_PATHWAY": ["p53"],
}


@cache
def index():
    table = pd.read_csv(data.DATA / "perturbations/index.tsv", sep="\t", index_col=0)
    return table.fillna({"up": "", "down": ""})


def targets(name):
    """Each Hallmark set that the treatment must move, with its direction. Model-labelled."""
    row = index().loc[name]
    return {one: way for way in ("up", "down") for one in row[way].split(",") if one}


def progeny_targets(name):
    """The same among PROGENy's pathways, where it has one for the treatment."""
    return {
        pathway: way
        for target, way in targets(name).items()
        for pathway in _PROGENY.get(target.removeprefix("HALLMARK_"), ())
    }


def study(name):
    matrix, sheet = data.folder_tables(f"perturbations/{name}")
    return bayesgsa.Study(matrix, sheet, CONTRAST, block="block" if "block" in sheet else None)


@cache
def conditions():
    """For each sequencing experiment, the counts of each condition's replicates."""
    found = {}
    for name, row in index().query("scale == 'counts'").iterrows():
        if row["experiment"] not in COURSES:
            matrix, sheet = data.folder_tables(f"perturbations/{name}")
            for samples in sheet.groupby("group").groups.values():
                found.setdefault(row["experiment"], {})[tuple(samples)] = matrix[samples]
    for experiment, folder in {**COURSES, "bottomly": "bottomly"}.items():
        matrix, sheet = data.folder_tables(f"more_studies/{folder}")
        groups = sheet.groupby([column for column in ("group", "hours") if column in sheet]).groups
        found[experiment] = {tuple(samples): matrix[samples] for samples in groups.values()}
    return {experiment: list(own.values()) for experiment, own in found.items()}


@cache
def splits(experiment):
    """Every way to divide up to six replicates of one condition, as (counts, cases), shuffled.

    Where some conditions have four replicates or more, only those are used.
    """
    own = conditions()[experiment]
    most = min(4, max(counts.shape[1] for counts in own))
    found = []
    for whole in (counts for counts in own if counts.shape[1] >= most):
        for start in range(0, max(whole.shape[1] - 5, 1), 4):
            counts = whole.iloc[:, start : start + 6]
            size = counts.shape[1]
            # Two equal halves are one split, whichever is called the cases.
            choices = combinations(range(size % 2 == 0, size), size // 2)
            found += [(counts, np.isin(range(size), cases)) for cases in choices]
    return [found[at] for at in np.random.default_rng(0).permutation(len(found))]


def split_names():
    """Each replicated experiment's splits in turn, as 'experiment/number'. There are too few for a
    random choice to do them justice."""
    replicated = [k for k, own in conditions().items() if any(c.shape[1] > 2 for c in own)]
    return tuple(f"{name}/{turn % len(splits(name))}" for turn in range(48) for name in replicated)


def null_split(name, rng=None):
    experiment, number = name.split("/")
    counts, cases = splits(experiment)[int(number)]
    sheet = pd.DataFrame({"group": np.where(cases, *CONTRAST[1:])}, counts.columns)
    return bayesgsa.Study(counts, sheet, CONTRAST)
