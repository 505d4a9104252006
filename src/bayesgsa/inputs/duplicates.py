"""One row a gene, by rules that no order of the rows changes."""

import numpy as np
import pandas as pd

from bayesgsa.core.arrays import Floats, Ints, Names
from bayesgsa.core.errors import counted, examples
from bayesgsa.core.notes import note

RULES = {
    "sum": "added up their counts",
    "highest": "kept the row with the highest mean",
    "mean": "averaged their log ratios",
}


def collapse_rows(genes: Names, values: Floats, rule: str) -> tuple[Names, Floats]:
    """Rows named '' are dropped."""
    single, repeats = split_repeats(genes)
    if len(single) == len(genes):
        return genes, values
    if not len(repeats):
        return genes[single], values[single]
    shared = values[repeats]
    observed = ~np.isnan(shared)
    means = np.nansum(shared, axis=1) / np.maximum(observed.sum(axis=1), 1)
    means[~observed.any(axis=1)] = -np.inf
    # An uneven weighting of the samples breaks ties by the values, never by their position.
    tiebreak = np.nansum(shared * np.sqrt(np.arange(2, shared.shape[1] + 2)), axis=1)
    order, starts = group_rows(genes[repeats], [tiebreak, -means])
    names = genes[repeats[order[starts]]]
    if rule == "highest":
        merged = shared[order[starts]]
    elif rule == "sum":
        merged = np.add.reduceat(shared[order], starts)
    else:
        counts = np.add.reduceat(observed[order], starts, dtype=float)
        merged = np.add.reduceat(np.nan_to_num(shared[order]), starts)
        merged /= np.where(counts > 0, counts, np.nan)
    note_repeats(names, RULES[rule])
    return np.concatenate([genes[single], names]), np.concatenate([values[single], merged])


def split_repeats(genes: Names) -> tuple[Ints, Ints]:
    """The rows of genes that appear once, and of those that appear more often."""
    named, repeated = genes != "", pd.Index(genes, dtype=object).duplicated(keep=False)
    return np.flatnonzero(named & ~repeated), np.flatnonzero(named & repeated)


def group_rows(genes: Names, keys: list[Floats]) -> tuple[Ints, Ints]:
    """An order by gene and then by the keys, the last first; and where each gene starts in it."""
    codes = pd.factorize(genes)[0]
    order = np.lexsort([*keys, codes])
    return order, np.flatnonzero(np.diff(codes[order], prepend=-1))


def note_repeats(genes: Names, rule: str) -> None:
    note(
        f"For {counted(len(genes), 'gene')} on several rows ({examples(sorted(genes), 3)}), {rule}."
    )
