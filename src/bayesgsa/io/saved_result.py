"""A result on disk: two tables, the record of the run, and the arrays that a redraw needs."""

import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bayesgsa.core.errors import InputError
from bayesgsa.core.findings import Findings
from bayesgsa.io.folder import RECORD
from bayesgsa.io.saved_table import read_table, text_columns, write_table

FORMAT_VERSION = 2


def write_findings(findings: Findings, folder: Path) -> None:
    """Write every file of a result but its page."""
    tables = {"sets": findings.sets, "genes": findings.genes}
    for name, table in tables.items():
        write_table(table, folder / f"{name}.tsv")
    arrays: dict[str, Any] = dict(findings.arrays)
    if any(array.dtype.hasobject for array in arrays.values()):
        raise TypeError("An array of objects would have to be pickled.")
    np.savez(folder / "arrays.npz", **arrays)
    layout = {
        name: {"text_columns": text_columns(table), "layout_checksum": _layout_checksum(table)}
        for name, table in tables.items()
    }
    write_json(
        {"format_version": FORMAT_VERSION, **findings.run, "tables": layout}, folder / RECORD
    )


def read_findings(folder: Path) -> Findings:
    """Open a saved result of this format or an earlier one."""
    if not (folder / RECORD).is_file():
        raise InputError(f"{folder} has no {RECORD}. Give the output folder of one analysis.")
    try:
        run = json.loads((folder / RECORD).read_bytes())
        if (version := run.pop("format_version")) > FORMAT_VERSION:
            raise InputError(
                f"{folder} is in format {version}, and this bayesgsa reads up to format "
                f"{FORMAT_VERSION}. Upgrade bayesgsa to open it."
            )
        if kind := run.get("kind"):
            raise InputError(
                f"{folder} holds a {kind}, not one analysis. Its numbers are in sets.tsv. For "
                "figures and exports, run `bayesgsa analyze`."
            )
        layout = run.pop("tables")
        sets, genes = (_read_whole(folder / f"{n}.tsv", layout[n]) for n in ("sets", "genes"))
        with np.load(folder / "arrays.npz", allow_pickle=False) as archive:
            return Findings(sets, genes, run, dict(archive))
    except InputError:
        raise
    except (OSError, EOFError, ValueError, KeyError, TypeError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{folder} is not a whole result ({error}). Run the analysis again."
        ) from error


def _read_whole(path: Path, layout: dict[str, Any]) -> pd.DataFrame:
    table = read_table(path, layout["text_columns"])
    if _layout_checksum(table) != layout["layout_checksum"]:
        raise InputError(
            f"The rows or columns of {path} have been changed, so it no longer matches the rest "
            "of the result. Restore it, or run the analysis again."
        )
    return table


def _layout_checksum(table: pd.DataFrame) -> int:
    """The arrays follow the tables' rows, so a table sorted in a spreadsheet must not load."""
    return zlib.crc32("\n".join([*table.columns, *table.index]).encode())


def write_json(record: Mapping[str, Any], path: Path) -> None:
    """Write strict JSON, in which a number that is not finite is null."""
    text = json.dumps(plain(record), indent=2, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8", errors="backslashreplace")


def plain(value: Any) -> Any:
    """The value as it would come back from JSON."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    return value if value is None or isinstance(value, int | str) else str(value)
