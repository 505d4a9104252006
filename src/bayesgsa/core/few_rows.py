"""Some rows of a sparse matrix, for products that are repeated over thousands of contrasts."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from scipy import sparse

from bayesgsa.core.arrays import Floats, Ints

Product: TypeAlias = Floats | sparse.csr_array
# Below this, a dense product is done before a sparse one has been set up.
_DENSE_CELLS = 100_000


@dataclass(frozen=True)
class FewRows:
    """The rows' entries, on only the columns that they use."""

    rows: Ints
    places: Ints
    values: Floats
    """These three have one item for each entry. `places` are positions in `columns`."""
    columns: Ints
    count: int

    @classmethod
    def of(cls, matrix: sparse.csr_array, chosen: Ints) -> "FewRows":
        starts = matrix.indptr[chosen]
        sizes = matrix.indptr[chosen + 1] - starts
        rows = np.repeat(np.arange(len(chosen)), sizes)
        entries = np.arange(len(rows)) + (starts + sizes - np.cumsum(sizes))[rows]
        own, places = matrix.indices[entries], np.zeros(matrix.shape[1], np.intp)
        places[own] = 1
        columns = np.flatnonzero(places)
        places[columns] = np.arange(len(columns))
        return cls(rows, places[own], matrix.data[entries], columns, len(chosen))

    def holding(self, values: Floats) -> Product:
        """A matrix with these values at the entries."""
        shape = self.count, len(self.columns)
        if shape[0] * shape[1] > _DENSE_CELLS:
            return sparse.csr_array((values.astype(np.float32), (self.rows, self.places)), shape)
        matrix = np.zeros(shape, np.float32)
        matrix[self.rows, self.places] = values
        return matrix


def dense(matrix: Product) -> Floats:
    return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
