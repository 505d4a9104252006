"""The packed files. scripts/build_resources.py makes them, and data/NOTICE.md credits them."""

from functools import cache
from pathlib import Path

import numpy as np

from bayesgsa.core.arrays import Ints, Names

FOLDER = Path(__file__).parent / "data"


@cache
def column(table: str, name: str) -> Names | Ints:
    """One column, read when it is first needed. Text is stored as the bytes of its lines."""
    with np.load(FOLDER / f"{table}.npz") as columns:
        values = columns[name]
    if values.dtype == np.uint8:
        return np.array(values.tobytes().decode().split("\n"), dtype=object)
    return values
