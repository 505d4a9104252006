"""A matrix with its names and its design settled, and the fit that it gives."""

from dataclasses import dataclass, replace

import numpy as np

from bayesgsa.core.arrays import Floats, Names
from bayesgsa.core.errors import InputError, examples
from bayesgsa.core.identifiers import name_order
from bayesgsa.core.parallel import using_threads
from bayesgsa.design.linear_model import Design
from bayesgsa.genes.fit import Fit
from bayesgsa.genes.fitting import fit_genes
from bayesgsa.genes.replicates import require_no_copies
from bayesgsa.genes.scales import normalise
from bayesgsa.inputs.duplicates import collapse_rows
from bayesgsa.inputs.given_scale import decide_scale
from bayesgsa.inputs.naming import IdMapSource, Naming, settle_names
from bayesgsa.inputs.samples import Matched

# Beyond this, squares overflow.
_LARGEST_VALUE = 1e100


@dataclass(frozen=True)
class UnfittedMatrix:
    genes: Names
    values: Floats
    """Genes by the design's samples, on the scale in which they were read."""
    design: Design
    scale: str
    normalize: bool
    scale_is_given: bool
    takes_logs: bool = True

    def by_gene(self) -> "UnfittedMatrix":
        """With one row a gene, in name order."""
        rule = "sum" if self.scale == "counts" else "highest"
        # The highest mean of log ratios would be the largest effect.
        rule = "mean" if self.design.kind == "one-sample" else rule
        genes, values = collapse_rows(self.genes, self.values, rule)
        if not len(genes):
            raise InputError("No row of the matrix has a gene name. Put them in its first column.")
        order = name_order(genes)
        return replace(self, genes=genes[order], values=values[order])

    def fit(self, name: str) -> Fit:
        design = self.design
        with using_threads():
            normalised = normalise(self.values, self.scale, design, self.normalize, self.takes_logs)
            kept = self.genes[normalised.kept]
            fit = fit_genes(name, kept, normalised.values, design, normalised.noise)
            require_no_copies(fit)
        return replace(fit, normalisation=normalised.sentence)


def read_values(
    matched: Matched,
    design: Design,
    scale: str,
    id_map: IdMapSource,
    species: str | None,
    normalize: bool,
) -> tuple[Naming, UnfittedMatrix]:
    """The design's samples, with their scale decided and one row for each named gene."""
    matrix, values = matched.matrix, matched.values(design.samples)
    _require_usable(values, matrix.genes, design.samples)
    found = decide_scale(values, scale, matrix.scale)
    if matrix.scale == "intensities":  # A failed run is all zeros.
        _require_usable(values, matrix.genes, design.samples)
    naming = settle_names(matrix, id_map, species)
    unfitted = UnfittedMatrix(naming.genes, values, design, found, normalize, scale != "auto")
    return naming, unfitted.by_gene()


def _require_usable(values: Floats, genes: Names, samples: Names) -> None:
    lowest, highest = np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    if np.isnan(highest).any():
        raise InputError(
            f"The matrix has no values for {examples(samples[np.isnan(highest)])}. Take such "
            "samples out of the sample sheet."
        )
    for column in np.flatnonzero(np.maximum(highest, -lowest) > _LARGEST_VALUE):
        row = np.nanargmax(np.abs(values[:, column]))
        raise InputError(
            f"Gene {genes[row]!r} has the value {values[row, column]} in sample "
            f"{samples[column]!r}. Values must be finite: write NA for a missing one, and if it "
            "is the log of zero, give the values from before the log."
        )
