"""For a method that takes no logs: the studies that it sees, and how its result is labelled."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesgsa.core.fdr import benjamini_hochberg
from bayesgsa.core.findings import Evidence, Findings
from bayesgsa.core.method_record import Unlogged
from bayesgsa.genes.align import Aligned
from bayesgsa.genes.fit import Fit
from bayesgsa.genes.unfitted import UnfittedMatrix
from bayesgsa.results.labelling import label_findings
from bayesgsa.study import Study


def as_taken(study: Study, unlogged: Unlogged | None) -> Study:
    """The study with the values that a method takes; itself, where they are its usual ones."""
    data = study._draft.data
    # Ratios can be tested against zero only as logs.
    if unlogged is None or not isinstance(data, UnfittedMatrix) or data.design.kind == "one-sample":
        return study
    skips_logs = data.scale == "linear" and not data.scale_is_given
    skips_levelling = data.scale != "counts" and data.normalize and not unlogged.levelled
    if not (skips_logs or skips_levelling):
        return study
    if not unlogged.levelled and skips_logs:
        # Values that count as logs already are not filtered either.
        study = copy.copy(study)
        study._draft = replace(study._draft, data=replace(data, scale="log"))
    taken = study.as_given(levelled=unlogged.levelled)
    skipped = ["no logs were taken (--scale linear takes them)"] * skips_logs
    skipped += ["the samples were not put on a common level"] * skips_levelling
    taken.notes += (
        f"For the test of sets, as in the original method, {', and '.join(skipped)}. The fold "
        "changes of single genes and the pictures of samples are made as usual.",
    )
    if skips_logs:
        # A repeat of the run must not name the scale, which would bring the logs back.
        taken.record["options"]["scale"] = "auto"
    return taken


def label_with_fits(
    aligned: Aligned, fits: Sequence[Fit], evidence: Evidence, run: dict[str, Any]
) -> Findings:
    """Label the evidence with the studies' usual `fits`, whose effects are log fold changes."""
    if all(fit is taken for fit, taken in zip(fits, aligned.fits, strict=True)):
        return label_findings(aligned, evidence, run)
    positions = tuple(
        pd.Series(position, taken.genes)[fit.genes].to_numpy()
        for fit, taken, position in zip(fits, aligned.fits, aligned.positions, strict=True)
    )
    # The usual fits may have filtered a gene out of every study, which leaves its row empty.
    with np.errstate(invalid="ignore"):
        findings = label_findings(
            replace(aligned, fits=tuple(fits), positions=positions), evidence, run
        )
    tested = findings.genes["p_value"].dropna()
    findings.genes["fdr"] = pd.Series(benjamini_hochberg(tested.to_numpy()), tested.index)
    return findings
