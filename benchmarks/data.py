"""The public studies and gene sets that the benchmarks use."""

import logging
import os
from functools import cache
from pathlib import Path

import pandas as pd

import bayesgsa
from bayesgsa.inputs.collection import load_collection

DATA = Path(os.environ.get("BAYESGSA_TEST_DATA", Path(__file__).parents[2] / "shared")) / "data"

# Each study's case, control and block.
STUDIES = {
    "airway": ("treated", "control", "celltype"),
    "alzheimers": ("disease", "control", None),
    "aml_subtypes_balgobind": ("inv(16)", "t(8;21)", None),
    "aml_subtypes_kohlmann": ("inv(16)", "t(8;21)", None),
    "aml_subtypes_verhaak": ("inv(16)", "t(8;21)", None),
    "colorectal_cancer": ("disease", "control", None),
    "endothelial": ("huvec", "iris", None),
    "flu_challenge": ("77h", "0h", "subject"),
    "flu_vaccine_GSE59635": ("d7", "d0", "subjectId"),
    "flu_vaccine_GSE59654": ("d7", "d0", "subjectId"),
    "leukemia": ("AML", "ALL", None),
    "lung_boston": ("DEAD", "ALIVE", None),
    "lung_michigan": ("DEAD", "ALIVE", None),
    "lung_stanford": ("DEAD", "ALIVE", None),
    "p53": ("WT", "MUT", None),
    "prostate_1": ("tumor", "normal", None),
    "prostate_4": ("tumor", "normal", None),
    "prostate_8": ("tumor", "normal", None),
    "prostate_paired": ("disease", "control", "block"),
    "renal_cancer": ("disease", "control", None),
    "sex_montgomery": ("male", "female", None),
    "sex_pickrell": ("male", "female", None),
}
COMBINED = {
    "aml": ("aml_subtypes_balgobind", "aml_subtypes_kohlmann", "aml_subtypes_verhaak"),
    "flu_vaccine": ("flu_vaccine_GSE59635", "flu_vaccine_GSE59654"),
    "lung": ("lung_boston", "lung_michigan", "lung_stanford"),
    "prostate": ("prostate_1", "prostate_4", "prostate_8"),
    "sex": ("sex_montgomery", "sex_pickrell"),
}

CELL_TYPES = ("CM", "Endo", "Fib")

logging.getLogger("bayesgsa").setLevel(logging.ERROR)


def members(name):
    """The studies of a combined analysis, or the one study of that name."""
    return COMBINED.get(name, (name,))


@cache
def folder_tables(folder):
    """The whole matrix and sheet of a folder such as 'more_studies/bottomly'."""
    matrix = pd.read_csv(DATA / folder / "expression.tsv.gz", sep="\t", converters={0: str})
    sheet = pd.read_csv(DATA / folder / "samples.tsv", sep="\t", index_col=0, dtype=str)
    return matrix.set_index(matrix.columns[0]), sheet


@cache
def tables(name):
    """A study's matrix, and the sample sheet of its two groups."""
    expression, sheet = folder_tables(f"studies/{name}")
    sheet = sheet[sheet["group"].isin(STUDIES[name][:2])]
    return expression[sheet.index], sheet


def study(name, expression=None, sheet=None, **keywords):
    """The named study, or its design on other values or labels."""
    case, control, block = STUDIES[name]
    return bayesgsa.Study(
        tables(name)[0] if expression is None else expression,
        tables(name)[1] if sheet is None else sheet,
        **{"contrast": ("group", case, control), "block": block, "name": name, **keywords},
    )


@cache
def gene_sets(name):
    """A collection, such as 'hallmark', as a mapping from set to genes."""
    lines = (DATA / "gene_sets" / f"{name}.gmt").read_text(encoding="latin-1").splitlines()
    rows = [line.split("\t") for line in lines if line.strip()]
    return {row[0]: [gene.strip() for gene in row[2:] if gene.strip()] for row in rows}


@cache
def collection(name):
    """The same, read once for many runs."""
    return load_collection(gene_sets(name))
