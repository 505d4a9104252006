"""A collection of gene sets, before it is matched to any data."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bayesgsa.core.arrays import Ints, Names


@dataclass(frozen=True)
class GeneSets:
    """Named sets as one sparse set-by-gene matrix of ones."""

    names: Names
    genes: Names
    membership: sparse.csr_array
    collections: Names
    """The name of the collection that each set came from."""


def incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    """A sparse matrix with a one at each listed position, and sorted indices."""
    matrix = sparse.csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)
    matrix.data[:] = 1
    return matrix
