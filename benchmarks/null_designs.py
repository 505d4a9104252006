"""Null runs for small designs that borrow, survival and time courses, as in `null_runs`.

`borrowing` takes the names of `CONDITIONS`, the survival makers those of `SURVIVAL`, and the
courses those of any study; `repeated_course` needs one with 24 samples.
"""

from functools import cache

import numpy as np
import pandas as pd

import bayesgsa
from benchmarks import data
from benchmarks.scenarios import CONTRAST, log_values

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

SURVIVAL = ("survival_bladder_GSE5287", "survival_ovarian_GSE51088")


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


def shuffled_survival(name, rng):
    matrix, sheet = data.folder_tables(f"more_studies/{name}")
    outcomes = sheet[["days", "event"]].set_axis(rng.permutation(sheet.index))
    return bayesgsa.Study(matrix, outcomes, survival=("days", "event"))


def confounded_survival(name, rng):
    """The hazard follows the genes' first principal component, which is given as a covariate."""
    matrix = data.folder_tables(f"more_studies/{name}")[0]
    factor = _first_component(name)
    ends, losses = rng.exponential(np.exp(-factor)), rng.exponential(1, len(factor))
    outcome = {"days": np.minimum(ends, losses), "event": ends < losses, "factor": factor}
    sheet = pd.DataFrame(outcome, matrix.columns)
    return bayesgsa.Study(matrix, sheet, design="~ factor", survival=("days", "event"))


@cache
def _first_component(name):
    values = data.folder_tables(f"more_studies/{name}")[0].dropna().to_numpy()
    centred = values - values.mean(axis=1, keepdims=True)
    return np.linalg.svd(centred, full_matrices=False)[2][0] * np.sqrt(values.shape[1])


def course(name, rng):
    """The samples get five time points at random."""
    values = log_values(name)
    hours = rng.permutation(np.resize([0, 3, 6, 12, 24], values.shape[1]))
    sheet = pd.DataFrame({"hours": hours}, values.columns)
    return bayesgsa.Study(values, sheet, "bs(hours, df=3)", scale="log")


def repeated_course(name, rng):
    """Two groups of three subjects at four times. Each subject has a real sample's own levels, and
    the groups share a course along another's."""
    values = log_values(name)
    values = values[rng.permutation(values.columns)]
    centred = values.sub(values.mean(axis=1), axis=0).to_numpy()
    subject, step = np.divmod(np.arange(24), 4)
    sheet = pd.DataFrame(
        {"subject": subject, "group": np.where(subject < 3, "a", "b"), "hours": 3 * 2**step},
        values.columns[:24],
    )
    values = values.iloc[:, :24] + centred[:, -1 - subject] + np.outer(centred[:, -7], step) / 3
    return bayesgsa.Study(values, sheet, "group:bs(hours, df=3)", block="subject", scale="log")
