"""How well studied each gene is. Such genes change more, in any experiment."""

from functools import cache
from importlib.resources import files

import numpy as np

from bayesgsa.core.arrays import Ints, Names


def gene_classes(genes: Names) -> Ints:
    """2 for a gene of a Hallmark set, 1 for another in Reactome, and 0 for the rest."""
    known = _classes()
    return np.fromiter((known.get(gene.upper(), 0) for gene in genes.tolist()), int, len(genes))


@cache
def _classes() -> dict[str, int]:
    with (files(__package__) / "data/gene_classes.npz").open("rb") as file, np.load(file) as table:
        return dict(zip(map(str.upper, table["genes"]), table["classes"].tolist(), strict=True))
