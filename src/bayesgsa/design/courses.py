"""A curve over time or dose as the contrast, alone or as it differs between groups."""

import re

import numpy as np
import pandas as pd

from bayesgsa.core.arrays import Floats
from bayesgsa.core.errors import InputError, counted, examples
from bayesgsa.design import formula
from bayesgsa.design.linear_model import Request
from bayesgsa.design.terms import Split, by_contrasts
from bayesgsa.inputs.sheet_columns import numbers

# A stage of many distinct times is averaged over this many of them.
_TIMES_A_STAGE = 5
_OUTER_COLON = re.compile(r"[:*](?![^()]*\))")


def course_request(text: str, columns: list[str]) -> Request:
    """For 'bs(hours, df=3)' or 'group:bs(hours, df=3)'. The time is the last variable."""
    parts = [part.strip() for part in _OUTER_COLON.split(text)]
    curves = [part for part in parts if part not in columns and "(" in part]
    terms = formula.parse(" + ".join(curves), columns)
    others = [formula.column_named(part, columns) for part in parts if part not in curves]
    if len(curves) != 1 or len(terms.columns) != 1 or len(others) > 1 or "+" in _outer(curves[0]):
        raise InputError(
            f"The contrast {text!r} needs one curve of one column, as in 'bs(hours, df=3)', "
            "perhaps by one column of groups, as in 'group:bs(hours, df=3)'."
        )
    ((alias, time),) = terms.columns.items()
    curve = formula.rename(terms.text, alias, formula.code(time))
    return Request("course", (*others, time), curve=curve)


def times_of(request: Request, table: pd.DataFrame) -> pd.Series:
    column = table[request.variables[-1]]
    if (times := numbers(column)) is None:
        raise InputError(
            f"A curve needs numbers, and column {column.name!r} has "
            f"{examples(sorted(column.unique()))}. Write the times or doses without their units."
        )
    return times


def course(request: Request, text: str, values: pd.DataFrame) -> tuple[Split, str, str]:
    """The tested columns, the comparison in words, and what 'up' means.

    The curve's own coefficients mean nothing to a reader. So the later times are cut into as many
    stages as it has terms, and each effect is a stage's mean change from the first time.
    """
    *by, time = map(formula.code, request.variables)
    series = values[by[0]] if by else pd.Series(pd.Categorical([""] * len(values)), values.index)
    levels, times = list(series.cat.categories), values[time].astype(float)
    if by and len(levels) < 2:
        raise InputError(f"{request.variables[0]!r} has a single level. Check the sheet.")
    own = [np.unique(times[series == level]) for level in levels]
    # Where a group has no sample, its curve is a guess.
    start, end = max(one[0] for one in own), min(one[-1] for one in own)
    later = np.unique(times[(times > start) & (times <= end)])
    fewest = min(len(later) + 1, *map(len, own))
    terms = _curve_terms(request, values, fewest)
    stages = np.array_split(later, terms)

    settings = [(level, stage) for level in levels for stage in (np.array([start]), *stages)]
    points = [(level, at) for level, stage in settings for at in _evenly(stage)]
    stacked = pd.concat([values] * len(points), ignore_index=True)
    stacked[time] = np.repeat([at for _, at in points], len(values))
    if by:
        stacked[by[0]] = pd.Categorical(
            np.repeat([level for level, _ in points], len(values)), levels
        )
    matrix, recipe = formula.model_matrix(text, values)
    rows = np.asarray(recipe.get_model_matrix(stacked), float).reshape(len(points), len(values), -1)
    ends = np.cumsum([len(_evenly(stage)) for _, stage in settings])[:-1]
    means = np.array([part.mean(axis=(0, 1)) for part in np.split(rows, ends)])
    means = means.reshape(len(levels), terms + 1, -1)
    changes = means[:, 1:] - means[:, :1]
    contrasts = (changes[1:] - changes[0] if by else changes).reshape(-1, matrix.shape[1])
    if not np.isfinite(contrasts).all() or np.linalg.matrix_rank(contrasts) < len(contrasts):
        raise _too_many_terms(request, terms, fewest)

    name, cases = request.variables[-1], ", ".join(levels[1:])
    spans = [f"{s[0]:g}" if len(s) == 1 else f"{s[0]:g} to {s[-1]:g}" for s in stages]
    names = tuple(
        f"{level} {name} {span}".strip() for level in levels[bool(by) :] for span in spans
    )
    split = by_contrasts(matrix, contrasts)._replace(names=names)
    if not by:
        return split, f"the course over {name}", f"higher on average after {name} {start:g}"
    up_means = f"rising more, on average, after {name} {start:g} in {cases} than in {levels[0]}"
    return split, f"the course over {name}, in {cases} against {levels[0]}", up_means


def _curve_terms(request: Request, values: pd.DataFrame, times: int) -> int:
    terms = formula.model_matrix(request.curve, values)[0].shape[1] - 1 if times > 1 else 1
    if terms >= times:
        raise _too_many_terms(request, terms, times)
    return terms


def _too_many_terms(request: Request, terms: int, times: int) -> InputError:
    name, each = request.variables[-1], " in every group" * (len(request.variables) > 1)
    most = min(times, terms) - 1
    simpler = f"bs({name}, df={most})" if most > 2 else f"poly({name}, {most})"
    return InputError(
        f"The curve {formula.spelt_out(request.curve)} has {counted(terms, 'term')}, too many for "
        f"{counted(times, 'value')} of {name!r}{each}: it needs more values than terms. "
        + (f"Use {simpler}." if most > 0 else "Check the sample sheet.")
    )


def _evenly(stage: Floats) -> Floats:
    return stage[
        np.linspace(0, len(stage) - 1, min(len(stage), _TIMES_A_STAGE)).round().astype(int)
    ]


def _outer(term: str) -> str:
    return term[: term.index("(")] + term[term.rfind(")") + 1 :]
