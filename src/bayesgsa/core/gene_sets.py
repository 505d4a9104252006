"""A collection of gene sets, before it is matched to any data."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from bayesgsa.core.arrays import Floats, Ints, Names


@dataclass(frozen=True)
class GeneSets:
    """Named sets as one sparse set-by-gene matrix."""

    names: Names
    genes: Names
    membership: sparse.csr_array
    """Each member's signed weight, in float32: one where the set has no weights, and never zero."""
    collections: Names
    """The name of the collection that each set came from."""

    def over(self, genes: Names, members: Ints, columns: Ints) -> "GeneSets":
        """The same sets over other genes: each of `members` becomes the gene at its column.

        A member may be listed several times, or not at all.
        """
        holders = self.membership.tocsc()[:, members].tocoo()
        shape = len(self.names), len(genes)
        membership = weighted(holders.row, columns[holders.col], holders.data, shape)
        return replace(self, genes=genes, membership=membership)


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """A sparse matrix with a one at each listed position, and sorted indices."""
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix


def weighted(
    rows: Ints, columns: Ints, weights: Floats, shape: tuple[int, int]
) -> sparse.csr_array:
    """Like `incidence`. Weights at one position give their mean, or none if signs differ."""
    if (weights == 1).all():
        return incidence(rows, columns, shape)
    given = weights != 0
    positions, weights = (rows[given], columns[given]), weights[given].astype(float)
    matrix, counts, signs = (
        sparse.csr_array((values, positions), shape=shape)
        for values in (weights, np.ones(len(weights)), np.sign(weights))
    )
    means = np.where(abs(signs.data) == counts.data, matrix.data / counts.data, 0)
    matrix.data = means.astype(np.float32)
    matrix.eliminate_zeros()
    return matrix
