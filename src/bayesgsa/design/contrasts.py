"""From a sample sheet and what the user asked, to a design."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from bayesgsa.core.errors import InputError, choose, counted, examples
from bayesgsa.core.identifiers import name_order
from bayesgsa.core.names import clean_name
from bayesgsa.core.notes import caution, note
from bayesgsa.design import formula
from bayesgsa.design.blocks import choose_blocking
from bayesgsa.design.least_squares import solve_design
from bayesgsa.design.linear_model import Design, Request
from bayesgsa.design.terms import average_effect, formula_input, interaction, interaction_words
from bayesgsa.inputs.keywords import Contrast
from bayesgsa.inputs.sheet_columns import labels, numbers

_BLOCKING_NOTES = {
    "fixed": "The contrast lies within the blocks of {}, which are fitted as fixed effects.",
    "random": "The contrast lies partly between the blocks of {}, which get a random intercept.",
    "between": "The contrast lies between the blocks of {}, so each block counts as one replicate.",
}


def build_design(
    sheet: pd.DataFrame, contrast: Contrast, text: str | None, block: str | None
) -> Design:
    """`sheet` is indexed by sample name. The design lists the samples it uses, in name order."""
    sheet = sheet.rename(columns=str).iloc[name_order(sheet.index.to_numpy(dtype=object))]
    columns = list(sheet.columns)
    request = _request(contrast, columns)
    terms = None if text is None else formula.parse(text, columns)
    block = None if block is None else choose(block, columns, "column")
    covariates = [] if terms is None else list(terms.columns.values())
    used = dict.fromkeys([*request.variables, *covariates, *filter(None, [block])])
    table = pd.DataFrame(
        {
            name: labels(sheet[name], request.levels if name in request.variables else ())
            for name in used
        },
        index=sheet.index,
    )
    if request.kind == "groups":
        request, table = _keep_groups(request, table)
    table = _drop_incomplete(table)

    design = _design(request, table, terms, block)
    if not solve_design(design, 0).estimable[0]:
        raise InputError(_confounded(request, table, covariates))
    if block is None:
        return design
    codes, names = pd.factorize(table[block])
    design = replace(design, blocks=codes, block_names=tuple(names))
    blocking = choose_blocking(design)
    note(_BLOCKING_NOTES[blocking].format(repr(block)))
    return replace(design, blocking=blocking)


def without_contrast(samples: pd.Index) -> Design:
    """For values that are only to be prepared."""
    names, count = samples.to_numpy(dtype=object), len(samples)
    tested, groups = np.empty((count, 0)), np.zeros(count, int)
    return Design(
        "none", "", "", names[name_order(names)], tested, (), np.ones((count, 1)), groups, ()
    )


def _request(contrast: Contrast, columns: list[str]) -> Request:
    parts: list[Any] = [contrast] if isinstance(contrast, str) else list(contrast or ())
    if not parts:
        return Request("one-sample")
    if len(parts) == 1:
        whole = str(parts[0])
        names = [whole] if whole in columns else whole.split(":")
        variables = tuple(choose(name, columns, "column") for name in names)
        return Request("continuous" if len(variables) == 1 else "term", variables)
    if len(parts) == 2:
        raise InputError(
            f"The contrast {examples(parts)} needs three parts: the column, the case and the "
            "control, as in 'group treated untreated'."
        )
    variable, *cases, control = parts
    if isinstance(cases[0], list | tuple | np.ndarray):
        cases = list(cases[0])
    levels = tuple(clean_name(level) for level in (control, *cases))
    return Request("groups", (choose(variable, columns, "column"),), levels)


def _keep_groups(request: Request, table: pd.DataFrame) -> tuple[Request, pd.DataFrame]:
    column = table[request.variables[0]]
    found = sorted(column.dropna().unique())
    levels = tuple(choose(level, found, f"{column.name!r} level") for level in request.levels)
    if len(set(levels)) < max(len(levels), 2):
        raise InputError(f"The contrast needs different levels, and has {examples(levels)}.")
    other = column.notna() & ~column.isin(levels)
    if other.any():
        note(
            f"Left out {counted(other.sum(), 'sample')} outside the contrast, with "
            f"{column.name} {examples(sorted(column[other].unique()))}."
        )
    return replace(request, levels=levels), table[~other]


def _drop_incomplete(table: pd.DataFrame) -> pd.DataFrame:
    gaps = table.isna()
    incomplete = gaps.any(axis=1)
    where = f"no value for {examples(table.columns[gaps.any()])}"
    if incomplete.all():
        raise InputError(f"Every sample has {where}. Fill in the sample sheet.")
    if incomplete.any():
        caution(f"Left out {examples(table.index[incomplete])}, with {where}.")
    return table[~incomplete]


def _design(
    request: Request,
    table: pd.DataFrame,
    terms: formula.Terms | None,
    block: str | None,
) -> Design:
    groups = np.zeros(len(table), int)
    variable = ":".join(request.variables)
    names: tuple[str, ...] = (variable,)
    tested, nuisance = np.ones((len(table), 1)), np.ones((len(table), 1))
    if request.kind == "groups":
        control, names = request.levels[0], request.levels[1:]
        groups = pd.Index(request.levels).get_indexer(table[variable])
        if empty := [level for at, level in enumerate(request.levels) if at not in groups]:
            raise InputError(f"No sample of {examples(empty)} has all the design's values.")
        tested = np.equal.outer(groups, np.arange(1, len(request.levels))).astype(float)
        cases = ", ".join(names)
        comparison, up_means = f"{cases} against {control}", f"higher in {cases} than in {control}"
    elif request.kind == "continuous":
        tested = _phenotype(table[variable]).to_numpy()[:, None]
        comparison, up_means = f"the trend with {variable}", f"rising with {variable}"
    elif request.kind == "one-sample":
        names, nuisance = ("log ratio",), nuisance[:, :0]
        comparison, up_means = "the log ratios against zero", "a log ratio above zero"
    else:
        comparison, up_means = f"the interaction {variable}", ""

    if terms is not None or request.kind == "term":
        text, values = formula_input(request, table, terms, block)
        if request.kind == "term":
            tested, nuisance, names = interaction(request, text, values)
            up_means = interaction_words(request, values)
        else:
            tested, nuisance, _ = average_effect(request, text, values)
    unit = _unit(request, table)
    return Design(
        kind=request.kind,
        comparison=comparison,
        up_means=up_means,
        samples=table.index.to_numpy(dtype=object),
        tested=tested / unit,
        effect_names=names,
        nuisance=nuisance,
        groups=groups,
        group_names=request.levels,
        unit=unit,
    )


def _unit(request: Request, table: pd.DataFrame) -> float:
    """Effects for each standard deviation of a phenotype compare across studies and units."""
    unit = 1.0
    for name in request.variables if request.kind != "groups" else ():
        if (values := numbers(table[name])) is not None and values.nunique() > 2:
            unit *= values.std()
            note(
                f"Effects are for one standard deviation of {name!r}, which is {values.std():.3g}. "
                "Log fold changes are for one unit."
            )
        elif values is not None:
            unit *= np.ptp(values.to_numpy()) or 1
    return unit


def _phenotype(column: pd.Series) -> pd.Series:
    values = numbers(column)
    if values is None:
        raise InputError(
            f"Column {column.name!r} is not numeric, so the contrast also needs a case and a "
            f"control from {examples(sorted(column.unique()), 20)}."
        )
    return values


def _confounded(request: Request, table: pd.DataFrame, covariates: list[str]) -> str:
    variable = ":".join(request.variables)
    if others := [name for name in covariates if name not in request.variables]:
        return (
            f"The contrast on {variable!r} is confounded with {examples(others)}: these samples "
            "cannot tell their effects apart. Take the confounded covariate out of the design; "
            "if it names subjects, give it as --block."
        )
    return (
        f"The contrast on {variable!r} cannot be estimated from these {len(table)} samples: it "
        "does not vary, or a combination of levels has no sample. Check the sample sheet."
    )
