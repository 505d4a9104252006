"""Put the studies and the gene sets on one list of genes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from bayesgsa.core.arrays import Flags, Floats, Ints, Names
from bayesgsa.core.errors import InputError, counted, examples
from bayesgsa.core.gene_sets import GeneSets
from bayesgsa.core.identifiers import identifier_kind, letter_case, match, name_order
from bayesgsa.core.notes import caution, note
from bayesgsa.genes.fit import Fit


@dataclass(frozen=True)
class Aligned:
    """A method's whole input. Genes and sets are in name order, whatever order they came in."""

    genes: Names
    """Every gene that any study measured, in a set or not."""
    fits: tuple[Fit, ...]
    positions: tuple[Ints, ...]
    """For each study, where its genes stand in `genes`."""
    set_names: Names
    membership: sparse.csr_array
    """Sets by genes, for the sets within the size limits. It holds weights, as `GeneSets` does."""
    collections: Names

    @property
    def sizes(self) -> Ints:
        return np.diff(self.membership.indptr)

    def spread(self, study: int, values: Floats, fill: float = np.nan) -> Floats:
        """Lay one study's rows out over all genes."""
        spread = np.full((len(self.genes), *values.shape[1:]), fill)
        spread[self.positions[study]] = values
        return spread


def align(fits: Sequence[Fit], sets: GeneSets, min_size: int, max_size: int) -> Aligned:
    """Match gene names, and keep the sets that have between `min_size` and `max_size` of them."""
    if min_size > max_size:
        raise InputError(f"min_size is {min_size}, above max_size, {max_size}. Change one.")
    genes, positions = _all_genes(fits)
    columns = match(sets.genes, genes)
    in_a_set = np.zeros(len(genes), bool)
    in_a_set[columns[columns >= 0]] = True
    for fit, position in zip(fits, positions, strict=True):
        _check_names(fit, in_a_set[position], sets.genes)
    found = np.flatnonzero(columns >= 0)
    membership = sets.over(genes, found, columns[found]).membership
    sizes = np.diff(membership.indptr)
    kept = np.flatnonzero((sizes >= min_size) & (sizes <= max_size))
    if not len(kept):
        raise InputError(
            f"No set has between {min_size} and {max_size} measured genes: they have "
            f"{sizes.min()} to {sizes.max()}. Change --min-size or --max-size."
        )
    kept = kept[name_order(sets.names[kept])]
    note(
        f"{in_a_set.sum():,} of {counted(len(genes), 'measured gene')} are in a set. Testing the "
        f"{len(kept):,} of {counted(len(sizes), 'set')} that have {min_size} to {max_size} of them."
    )
    return Aligned(
        genes, tuple(fits), positions, sets.names[kept], membership[kept], sets.collections[kept]
    )


def _check_names(fit: Fit, in_a_set: Flags, members: Names) -> None:
    found = int(in_a_set.sum())
    # A few accessions among symbols can match by accident.
    few = 20 * found < min(len(fit.genes), len(members))
    if not found or (few and identifier_kind(fit.genes) != identifier_kind(members)):
        shared = f"only {counted(found, 'gene')}" if found else "no gene"
        raise InputError(
            f"Study {fit.name!r} and the gene sets have {shared} in common: the study has "
            f"{examples(fit.genes[~in_a_set][:3])}, and the sets have {examples(members[:3])}. "
            + _mismatch(fit.genes, members)
        )
    cases = letter_case(fit.genes), letter_case(members)
    if cases == ("title", "upper"):
        styles = "mouse", "human", "mh.all"
    elif cases == ("upper", "title"):
        styles = "human", "mouse", "h.all"
    else:
        return
    caution(
        f"The genes of {fit.name!r} are written as {styles[0]} symbols and the sets' as {styles[1]}"
        ". They were matched by ignoring letter case, which is not orthology (Trp53 is TP53). For "
        f"{styles[0]} data, use MSigDB's {styles[0]} collections, such as {styles[2]}: "
        f"--sets hallmark --species {styles[0]}."
    )


def _mismatch(genes: Names, members: Names) -> str:
    own, theirs = identifier_kind(genes), identifier_kind(members)
    if own == "Entrez" and all(
        len(g) < 9 and g.isdecimal() and int(g) <= 2 * len(genes) for g in genes
    ):
        return "The study's look like row numbers. Put the genes' names in its first column."
    if own == theirs:
        return (
            "Check that both are of one species, and that the study's first column names its "
            "genes. If they are different kinds of name, give a table of both as --id-map."
        )
    if theirs and not own:
        return "The sets hold accessions. Use the collection's version with gene symbols."
    download = ", or with --species human or mouse" * (own in ("Ensembl", "Entrez") and not theirs)
    return f"Translate the study's identifiers with --id-map FILE{download}."


def _all_genes(fits: Sequence[Fit]) -> tuple[Names, tuple[Ints, ...]]:
    genes = fits[0].genes
    positions = [np.arange(len(genes))]
    if len(fits) == 1:
        return genes, tuple(positions)
    for fit in fits[1:]:
        position = match(fit.genes, genes)
        # Two spellings within one study are two genes, so only the exact one keeps its match.
        shared = np.bincount(position + 1)[position + 1] > 1
        new = (position < 0) | (shared & (genes[position] != fit.genes))
        position[new] = len(genes) + np.arange(new.sum())
        genes = np.concatenate([genes, fit.genes[new]])
        positions.append(position)
    order = name_order(genes)
    rank = np.argsort(order)
    return genes[order], tuple(rank[position] for position in positions)
