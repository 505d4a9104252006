"""A meta-analysis needs independent studies, so one sample may not be in two."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from bayesgsa.core.arrays import Floats, Ints
from bayesgsa.core.errors import InputError, examples
from bayesgsa.core.parallel import batches
from bayesgsa.genes.align import Aligned
from bayesgsa.genes.fit import Fit, Samples

_LEAST_GENES, _MOST_GENES = 10, 500
# Distances are one minus the rank correlation. Rounding, or another choice among a gene's probes,
# leaves a copy this close.
_COPY_DISTANCE, _COPY_TO_NEXT = 2e-3, 0.1
# Where all samples order their genes almost alike, two may agree fully by chance.
_LEAST_RANK_SQUARES = 2000


def require_separate_samples(aligned: Aligned) -> None:
    """Samples are known by the order of their values, which survives renaming and normalising."""
    complete = [_complete_rows(aligned, study) for study in range(len(aligned.fits))]
    for one, other in combinations(range(len(aligned.fits)), 2):
        genes = np.flatnonzero((complete[one] >= 0) & (complete[other] >= 0))
        if len(genes) >= _LEAST_GENES:
            genes = genes[:: -(-len(genes) // _MOST_GENES)]
            fits = aligned.fits[one], aligned.fits[other]
            _compare(*fits, complete[one][genes], complete[other][genes])


def _complete_rows(aligned: Aligned, study: int) -> Ints:
    """For each gene, its row in the study, or -1 if it is absent or has a missing value."""
    fit = aligned.fits[study]
    rows = np.arange(len(fit.genes))
    if fit.samples is not None:
        rows[np.isnan(fit.samples.values.sum(axis=1))] = -1
    return aligned.spread(study, rows, -1)


def _compare(one: Fit, other: Fit, rows: Ints, other_rows: Ints) -> None:
    pair = f"Studies {one.name!r} and {other.name!r}"
    if one.samples is not None and other.samples is not None:
        if copies := _copies(one.samples, other.samples, rows, other_rows):
            raise InputError(
                f"{pair} hold the same samples: {examples(copies)}. A meta-analysis would count "
                "them twice, so keep each in one study, with 'subset'."
            )
        return
    z = np.column_stack([one.z[rows], other.z[other_rows]])
    if abs(_unit_ranks(z).prod(axis=1).sum()) > 1 - 1e-5 and len(z) >= 3 * _LEAST_GENES:
        raise InputError(f"{pair} rank their genes identically, so they are one. Keep only one.")


def _copies(one: Samples, other: Samples, rows: Ints, other_rows: Ints) -> list[str]:
    values, other_values = one.values[rows], other.values[other_rows]
    known = {column.tobytes(): at for at, column in enumerate(other_values.T)}
    pairs = {
        (at, known[column.tobytes()])
        for at, column in enumerate(values.T)
        if column.tobytes() in known and len(set(column.tolist())) >= _LEAST_GENES
    }
    pairs |= set(_same_order(_unit_ranks(values), _unit_ranks(other_values)))
    names = ((one.design.samples[at], other.design.samples[same]) for at, same in sorted(pairs))
    return [" = ".join(dict.fromkeys(pair)) for pair in names]


def _same_order(ours: Floats, theirs: Floats) -> Iterator[tuple[int, int]]:
    """Pairs that are far closer than the sample's next best match, as a replicate never is."""
    for part in batches(ours.shape[1], 1000):
        distances = 1 - ours[:, part].T @ theirs
        nearest, second = np.partition(distances, 1, axis=1)[:, :2].T
        telling = second * len(ours) ** 3 / 6 > _LEAST_RANK_SQUARES
        copied = telling & (nearest < np.minimum(_COPY_DISTANCE, _COPY_TO_NEXT * second))
        for at in np.flatnonzero(copied):
            yield part.start + int(at), int(distances[at].argmin())


def _unit_ranks(values: Floats) -> Floats:
    """Each column's ranks, centred and of length one; zero for a column of mostly ties."""
    order = np.argsort(values, axis=0, kind="stable")
    ranks = np.argsort(order, axis=0) - (len(values) - 1) / 2
    distinct = (np.diff(np.take_along_axis(values, order, axis=0), axis=0) > 0).sum(axis=0)
    return ranks / np.linalg.norm(ranks, axis=0) * (distinct >= _LEAST_GENES)
