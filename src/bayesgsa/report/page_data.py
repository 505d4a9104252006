"""What the page's script draws from, as compact JSON."""

import base64
import math
from typing import Any

import numpy as np
import pandas as pd

from bayesgsa.core.arrays import Ints
from bayesgsa.core.findings import Findings
from bayesgsa.report import views, words
from bayesgsa.results.sample_arrays import HEAT_MISSING, HEAT_STEPS

_LEADING_GENES = 6
_TRACE_POINTS = 150
# The page stays small, by leaving these out for the weakest sets of a very large result.
_MOST_HEAT_CELLS = 1_500_000
_MOST_MEMBER_EFFECTS = 150_000
_MOST_STUDY_EFFECTS = 50_000


def page_data(findings: Findings, fdr: float) -> dict[str, Any]:
    # Only genes that are in a set are sent, and they are numbered afresh.
    strongest = views.all_set_genes(findings)
    in_a_set = np.bincount(strongest, minlength=len(findings.genes)) > 0
    genes, numbers = np.flatnonzero(in_a_set), np.cumsum(in_a_set) - 1
    several = len(findings.run["studies"]) > 1
    z = views.by_study(findings, "z").to_numpy()[genes].T
    return {
        "fdr": fdr,
        "upMeans": words.up_means(findings),
        "downMeans": words.down_means(findings),
        "palette": views.PALETTE,
        "groups": views.finding_groups(findings, fdr),
        "sets": _sets(findings, numbers[strongest].astype("<u4" if len(genes) > 65536 else "<u2")),
        "genes": {
            "names": findings.genes.index[genes].tolist(),
            "measure": _measure(views.gene_measure(findings).take(genes)),
            "z": _rounded(z, 2) if several else None,
            "zLimit": views.Z_LIMIT,
            "shown": views.GENES_SHOWN,
            "within": _effects_within(findings, strongest),
        },
        "heat": _heat(findings, strongest, numbers),
        "studies": _studies(findings),
        "parameters": _parameters(findings),
    }


def _sets(findings: Findings, members: np.ndarray) -> dict[str, Any]:
    table = findings.sets
    columns = [
        {
            "name": name,
            "label": column["label"],
            "kind": column["kind"],
            "help": column["meaning"],
            "inTable": column["in_table"],
            "values": table[name].tolist()
            if table[name].dtype.kind != "f"
            else _rounded(table[name]),
        }
        for name, column in views.shown_columns(findings).items()
    ]
    data = {
        "names": table.index.tolist(),
        "columns": columns,
        "members": _packed(members),
        "measure": _measure(views.set_measure(findings)) | {"column": views.set_column(findings)},
    }
    if "leading_genes" in table:
        data["leading"] = [
            ", ".join(genes.split(",", _LEADING_GENES)[:_LEADING_GENES])
            for genes in table["leading_genes"]
        ]
    for name, without in (("each", False), ("without", True)):
        if effects := views.study_effects(findings, without):
            studies = range(effects.value.shape[1])
            data[name] = [
                _measure(effects.take(np.s_[: _MOST_STUDY_EFFECTS // len(studies), study]))
                for study in studies
            ]
    return data


def _effects_within(findings: Findings, strongest: Ints) -> str | None:
    """A value, a low and a high for each member of the best sets."""
    rows = np.repeat(np.arange(len(findings.sets)), findings.sets["size"])[:_MOST_MEMBER_EFFECTS]
    within = views.effects_within(findings, rows, strongest[: len(rows)])
    if within is None:
        return None
    return _packed(np.array([within.value, within.low, within.high], "<f4").T)


def _heat(findings: Findings, strongest: Ints, numbers: Ints) -> dict[str, Any]:
    """As many genes as the page has room for: those shown first, from the best set down."""
    studies = views.sample_views(findings, "heat")
    sizes = findings.sets["size"].to_numpy()
    place = np.arange(len(strongest)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    wanted = np.concatenate([strongest[place < views.GENES_SHOWN], strongest])
    width = sum(len(view.arrays["samples"]) for view in studies)
    genes = pd.unique(wanted)[: _MOST_HEAT_CELLS // width if width else 0]
    blocks = [
        block._asdict() | {"samples": block.samples.tolist(), "steps": _packed(block.steps)}
        for block in views.heat_blocks(findings, genes)
    ]
    total = sum(view.study["samples"] for view in studies)
    extent = (
        f"{width:,} of the {total:,} samples are shown" if width < total else "One column a sample"
    )
    return {
        "genes": numbers[genes].tolist(),
        "blocks": blocks,
        "missing": HEAT_MISSING,
        "perDeviation": HEAT_STEPS,
        "limit": views.HEAT_LIMIT,
        "words": f"{words.heat_words(findings)}. {extent}.",
    }


def _studies(findings: Findings) -> list[dict[str, Any]]:
    components = {
        view.study["name"]: {
            "scores": _rounded(view.arrays["scores"].T),
            "explained": _rounded(view.arrays["explained"]),
            "samples": view.arrays["samples"].tolist(),
            "groups": view.arrays["groups"].tolist(),
            "groupNames": view.group_names,
        }
        for view in views.sample_views(findings, "pca")
    }
    p_values = {
        name: views.p_value_counts(column).tolist()
        for name, column in views.gene_tests(findings, "p_value").items()
    }
    return [
        {
            "name": study["name"],
            "samples": study.get("samples"),
            "components": components.get(study["name"]),
            "pValues": p_values.get(study["name"]),
        }
        for study in findings.run["studies"]
    ]


def _parameters(findings: Findings) -> list[dict[str, Any]]:
    checked = findings.run["model"].get("diagnostics", {}).get("parameters", {})
    return [
        {"name": name, "chains": _rounded(draws[:, :: -(-draws.shape[1] // _TRACE_POINTS)], 4)}
        | checked[name]
        for name, draws in views.arrays_under(findings, "draws/").items()
        if name in checked
    ]


def _measure(measure: views.Measure) -> dict[str, Any]:
    parts = {"value": measure.value, "low": measure.low, "high": measure.high}
    numbers = {name: _rounded(part) for name, part in parts.items() if part is not None}
    return {"label": measure.label, **numbers}


def _rounded(values: Any, digits: int = 3) -> list:
    """Lists of numbers to so many significant digits, with None for what is not finite."""
    array = np.asarray(values, dtype=float)
    if array.ndim > 1:
        return [_rounded(row, digits) for row in array]
    shape = f".{digits}g"
    return [float(format(x, shape)) if math.isfinite(x) else None for x in array.tolist()]


def _packed(array: np.ndarray) -> str:
    return base64.b64encode(array.tobytes()).decode()
