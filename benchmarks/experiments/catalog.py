"""The experiments, their target sets, and their replicates."""

from functools import cache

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


def with_replicates(least, most=np.inf):
    """The experiments that have a condition with so many replicates."""
    return tuple(
        experiment
        for experiment, own in conditions().items()
        if any(least <= counts.shape[1] <= most for counts in own)
    )


def null_split(experiment, rng):
    """Up to six replicates of one of the best replicated conditions, divided at random."""
    own = conditions()[experiment]
    most = min(4, max(counts.shape[1] for counts in own))
    own = [counts for counts in own if counts.shape[1] >= most]
    counts = own[rng.integers(len(own))]
    samples = rng.permutation(counts.columns)[:6]
    sheet = pd.DataFrame({"group": np.resize(CONTRAST[1:], len(samples))}, samples)
    return bayesgsa.Study(counts[samples], sheet, CONTRAST)
