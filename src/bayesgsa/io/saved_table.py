"""Our own tab-separated tables, which a spreadsheet opens safely and we read back exactly."""

import re
from collections.abc import Collection, Iterable
from pathlib import Path

import numpy as np
import orjson
import pandas as pd

# Apostrophes that are already there count too, or the escape could not be reversed.
_FORMULA = re.compile(r"'*(?:\s*[-=+@]|[\t\r])")
_NEEDS_QUOTES = re.compile(r'["\t\r\n]')
_ROWS_AT_ONCE = 20_000


def write_table(frame: pd.DataFrame, path: str | Path) -> None:
    """Write the index, then the columns. A missing value is an empty cell."""
    flat = frame.reset_index(allow_duplicates=True)
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        file.write("\t".join(text_cells(flat.columns)) + "\n")
        # As text, a large batch's cells would take several times the memory of its table.
        for start in range(0, len(flat), _ROWS_AT_ONCE):
            columns = [_cells(column) for _, column in flat[start : start + _ROWS_AT_ONCE].items()]
            file.write("\n".join(map("\t".join, zip(*columns, strict=True))) + "\n")


def text_columns(frame: pd.DataFrame) -> list[str]:
    """The columns to name to `read_table`, so that text such as 007 is not read as a number."""
    return [str(name) for name, kind in frame.dtypes.items() if kind.kind not in "biuf"]


def read_table(path: str | Path, text: Collection[str] = (), levels: int = 1) -> pd.DataFrame:
    """The inverse of `write_table`. The index, of `levels` columns, is always text."""
    layout = {"sep": "\t", "keep_default_na": False, "skip_blank_lines": False}
    header = pd.read_csv(path, header=None, nrows=1, dtype=str, **layout).iloc[0]
    names = [_unescape(name) for name in header]
    words = {at for at, name in enumerate(names) if at < levels or name in text}
    flat = pd.read_csv(
        path,
        header=0,
        names=range(len(names)),
        dtype=dict.fromkeys(words, str),
        na_values={at: [""] for at in range(len(names)) if at not in words},
        float_precision="round_trip",
        low_memory=False,
        **layout,
    )
    for at in flat.columns:
        if flat[at].dtype.kind not in "biuf":
            flat[at] = flat[at].fillna("").astype(str).map(_unescape)
    flat.columns = names
    return flat.set_index(names[:levels])


def _cells(column: pd.Series) -> list[str]:
    if column.dtype.kind not in "biuf":
        texts = list(map(str, column.astype(object).where(column.notna(), "")))
        written = dict(zip(distinct := dict.fromkeys(texts), text_cells(distinct), strict=True))
        return list(map(written.__getitem__, texts))
    if column.dtype.kind != "f":
        return list(map(repr, column.tolist()))
    numbers = np.ascontiguousarray(column, float)
    # The shortest text that reads back exactly, as `repr` gives it, at ten times the speed.
    text = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)
    cells = text[1:-1].decode().replace("null", "").split(",")
    for at in np.flatnonzero(np.isinf(numbers)):
        cells[at] = str(numbers[at])
    return cells


def text_cells(values: Iterable[object]) -> list[str]:
    """Text as it is written: behind an apostrophe if it looks like a formula, quoted if need be."""
    texts = (f"'{text}" if _FORMULA.match(text) else text for text in map(str, values))
    return ['"' + t.replace('"', '""') + '"' if _NEEDS_QUOTES.search(t) else t for t in texts]


def _unescape(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text
