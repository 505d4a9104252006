"""The inputs of the recorded comparisons, and a short way to run a method."""

import numpy as np
import pandas as pd

import bayesgsa
from benchmarks import data
from tests.helpers import CONTRAST, two_groups


def p53():
    """The original unlogged values, a flag for the cases, and the sets."""
    folder = data.DATA / "studies" / "p53"
    table = pd.read_csv(
        folder / "P53_collapsed_symbols.gct", sep="\t", skiprows=2, index_col=0, na_filter=False
    )
    labels = (folder / "P53.cls").read_text().splitlines()[2].split()
    return table.iloc[:, 1:], np.array(labels) == "WT", data.gene_sets("c2.2005")


def with_gaps(seed=0, share=0.15, **shape):
    """A study of `two_groups` with values missing at random."""
    values, sheet, sets = two_groups(seed, **shape)
    return values.mask(np.random.default_rng(seed).random(values.shape) < share), sheet, sets


def gappy():
    values, sheet, sets = with_gaps(genes=200, cases=5, controls=9, shift=0.8)
    return values, sheet["group"] == "case", sets


def study(values, sheet, contrast=CONTRAST, **keywords):
    return bayesgsa.Study(values, sheet, contrast=contrast, scale="log", **keywords)


def flagged_study(values, is_case):
    return study(values, is_case.map({True: "case", False: "control"}).to_frame("group"))
