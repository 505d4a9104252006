"""Reading a sample sheet's column as labels or as numbers."""

import re
from collections import Counter

import numpy as np
import pandas as pd

from bayesgsa.core.errors import InputError, examples, spelling_key
from bayesgsa.core.names import clean_names
from bayesgsa.core.notes import note
from bayesgsa.core.numbers import decimal_mark, parse_cells

_MISSING = {"", "na", "n/a", "#n/a", "nan", "<na>", "null"}
# A measurement has many values. Doses 0, 1 and 'high' are levels.
_LEAST_MEASURED_VALUES = 4
_UNKNOWN = re.compile(r"\W*|\W*(unk(nown)?|missing|none|n\W?[adr]|not \w+)\W*", re.IGNORECASE)


def labels(column: pd.Series, named: tuple[str, ...] = ()) -> pd.Series:
    """Text, with None where it is missing, unless the user `named` that text as a level."""
    text = clean_names(column)
    counts = Counter(text)
    by_use = sorted(counts, key=lambda level: (-counts[level], level))
    keys = {level: spelling_key(level) for level in by_use}
    known = [level for level in by_use if keys[level] not in _MISSING or level in named]
    usual = {keys[level]: level for level in reversed(known)}
    spelling = {level: level for level in known}
    named_apart = len({spelling_key(name) for name in named}) < len(set(named))
    # Genotypes such as AA, Aa and aa differ in nothing but their case.
    if 1 < len(usual) < len(known) and not named_apart:
        spelling = {level: usual[keys[level]] for level in known}
        changes = [f"{old!r} as {new!r}" for old, new in spelling.items() if old != new]
        note(f"In column {column.name!r}, read {', '.join(changes[:5])}.")
    return pd.Series(map(spelling.get, text), column.index, object, column.name)


def numbers(text: pd.Series, may_mix: bool = False) -> pd.Series | None:
    """Labels, none missing, as numbers; None where they are categories."""
    cells = set(text)
    mark = decimal_mark(cells, "\t", f"column {text.name!r}") if "," in "".join(cells) else "."
    parsed = pd.Series(parse_cells(text, mark).values, text.index, name=text.name)
    finite = np.isfinite(parsed)
    if finite.all():
        return parsed
    words, distinct = set(text[~finite]), parsed[finite].nunique()
    # A word for 'unknown' is no level, so it counts towards a measurement.
    unknown = set(filter(_UNKNOWN.fullmatch, words))
    is_measured = distinct + bool(unknown) >= _LEAST_MEASURED_VALUES
    if is_measured and distinct > len(words - unknown) and not may_mix:
        raise InputError(
            f"Column {text.name!r} holds numbers, except {examples(text[~finite])} for "
            f"{examples(text.index[~finite])}. Correct such cells, or leave them empty; if the "
            f"column holds categories, write C({text.name}) in the design."
        )
    return None
