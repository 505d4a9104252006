"""Null runs for small designs that borrow, survival and time courses, as in `null_runs`."""

from functools import cache

import numpy as np
import pandas as pd

import bayesgsa
from benchmarks import data
from benchmarks.scenarios import CONTRAST

# Experiments with several conditions: their folders, and the columns that tell conditions apart.
CONDITIONS = {
    "ileum": (("perturbations/hypoxia_ileum_6h", "perturbations/hypoxia_ileum_24h"), ["group"]),
    "bcell": (("perturbations/irradiation_mouse_bcell",), ["group"]),
    "tcell": (("more_studies/timecourse_tcell",), ["group", "hours"]),
    "bottomly": (("more_studies/bottomly",), ["group", "batch"]),
    "heart": (("more_studies/heart_pseudobulk",), ["cell_type"]),
    "aml": (("studies/aml_subtypes_verhaak",), ["group"]),
    "colorectal": (("studies/colorectal_cancer",), ["group"]),
    "flu": (("studies/flu_challenge",), ["group"]),
    "pickrell": (("studies/sex_pickrell",), ["group"]),
    "prostate": (("studies/prostate_4",), ["group"]),
    "kidney": (("more_studies/tcga_pairs_kirc",), ["group"]),
}


@cache
def conditions(name):
    """The matrix, and each sample's condition."""
    folders, columns = CONDITIONS[name]
    matrices, sheets = zip(*map(data.folder_tables, folders), strict=True)
    labels = [f"{at} " + sheet[columns].agg(" ".join, axis=1) for at, sheet in enumerate(sheets)]
    return pd.concat(matrices, axis=1, join="inner"), pd.concat(labels)


def split_sheet(name, rng):
    """Four or six replicates of one condition as cases and controls, beside the other groups."""
    groups = conditions(name)[1].copy()
    sizes = groups.value_counts().sort_index()
    chosen = rng.choice(sizes.index[sizes >= 4])
    replicates = rng.permutation(groups.index[groups == chosen])
    replicates = replicates[: 6 if len(replicates) > 5 and rng.random() < 0.5 else 4]
    groups[replicates] = np.resize(CONTRAST[1:], len(replicates))
    return groups[groups != chosen].to_frame("group")


def borrowing(name, rng):
    return bayesgsa.Study(conditions(name)[0], split_sheet(name, rng), CONTRAST)
