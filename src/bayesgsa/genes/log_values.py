"""Any expression input as named, filtered and levelled log values, with no contrast."""

from dataclasses import dataclass

from bayesgsa.core.arrays import Floats, Names
from bayesgsa.core.errors import read_switch
from bayesgsa.core.parallel import using_threads
from bayesgsa.design.linear_model import without_contrast
from bayesgsa.genes.scales import normalise
from bayesgsa.genes.unfitted import read_values
from bayesgsa.inputs.loading import Expression, SampleSheet, load_expression, load_samples
from bayesgsa.inputs.naming import IdMapSource, Naming
from bayesgsa.inputs.samples import match_inputs
from bayesgsa.inputs.subsets import Subset
from bayesgsa.io.downloads import check_species


@dataclass(frozen=True)
class LogValues:
    genes: Names
    """Each once, in name order."""
    samples: Names
    """In name order."""
    values: Floats
    """Genes by samples, in log2. NaN is missing, and no gene is constant."""
    naming: Naming
    """Of the input's rows, before any was joined or left out."""


def log_values(
    expression: Expression,
    samples: SampleSheet = None,
    *,
    scale: str = "auto",
    subset: Subset = None,
    id_map: IdMapSource = None,
    species: str | None = None,
    layer: str | None = None,
    normalize: bool = True,
) -> LogValues:
    """The values as a `Study` with these keywords would prepare them. Its decisions are notes."""
    sheet = None if samples is None else load_samples(samples)
    matched = match_inputs(load_expression(expression, layer), sheet)
    design = without_contrast(matched.chosen(subset).samples)
    normalize = read_switch("normalize", normalize)
    naming, read = read_values(matched, design, scale, id_map, check_species(species), normalize)
    with using_threads():
        logs = normalise(read.values, read.scale, design, normalize)
    return LogValues(read.genes[logs.kept], design.samples, logs.values, naming)
