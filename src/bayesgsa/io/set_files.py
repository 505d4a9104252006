"""Gene sets: a row or a column a set, as in GMT and GMX; GRP; and tables of sets and genes."""

import re
from collections import Counter
from itertools import chain, dropwhile, islice, zip_longest
from pathlib import Path
from string import digits
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bayesgsa.core.arrays import Floats
from bayesgsa.core.errors import InputError, counted, examples, spelling_key
from bayesgsa.core.names import clean_names, find_column
from bayesgsa.core.notes import caution, note
from bayesgsa.core.numbers import MISSING, decimal_mark, parse_cells
from bayesgsa.io.cells import delimited, head, rows, with_sound_quotes
from bayesgsa.io.files import File
from bayesgsa.io.tables import read_text_table


class Listed(NamedTuple):
    """One set, as written."""

    name: str
    genes: list[str]
    weights: Floats | None = None


Listing = list[Listed]

_SET_COLUMNS = (
    *("source", "gsname", "geneset", "genesetname", "set", "setname", "term", "termname"),
    *("pathway", "pathwayname", "module", "signature", "group", "region", "tf", "regulator"),
)
_MEMBER_COLUMNS = (
    *("target", "genesymbol", "symbol", "gene", "genename", "geneid", "genes", "member"),
    *("members", "genesymbols", "genelist", "feature", "snp"),
)
_WEIGHT_COLUMNS = ("weight", "weights", "mor", "modeofregulation")
_SET_ACCESSION = re.compile(r"(?:WP|MM|[A-Z])\d+|\D+(?:0\d+|\d{5,}|[-_]\d{3,})")
_WEIGHT = re.compile(r", ?[-+]?\d*\.?\d+(?:e[-+]?\d+)?$", re.IGNORECASE)
_PROBED = 2000


def stem(name: str) -> str:
    return Path(name.removesuffix(".gz")).stem


def read_sets(file: File) -> Listing:
    if file.suffix == ".grp":
        return [Listed(stem(file.name), [x for x in file.lines() if not x.startswith("#")])]
    is_fixed = file.suffix in (".gmt", ".gmx")
    text = with_sound_quotes(file) if is_fixed else delimited(file)
    top = () if is_fixed else islice(head(text), 10)
    if any(_is_header(row.cells) for row in top):
        return sets_from_table(file.name, read_text_table(file), text.separator)
    if file.suffix == ".gmt" and b'"' not in file.data:  # The same cells, sooner.
        grid = [line.split("\t") for line in file.lines()]
    else:
        grid = [row.cells for row in rows(text) if any(row.cells)]
    grid = [cells for cells in grid if not cells[0].startswith("# ")]
    # A title fills one cell.
    grid = list(dropwhile(lambda cells: not any(cells[1:]), grid)) or grid
    if file.suffix == ".gmt":
        for cells in (cells for cells in grid if len(cells) < 2 and cells[0][0] != "#"):
            raise InputError(
                f"{file.name} is not a GMT file, or was cut short: the line {cells[0][:40]!r} has "
                "no tabs. Each line needs a name, a description and the genes, with tabs between."
            )
        return _listing(file.name, [cells for cells in grid if len(cells) > 1])
    columns = [list(cells) for cells in zip_longest(*grid, fillvalue="") if any(cells)]
    if file.suffix == ".gmx":
        # GenePattern pads its shorter columns with 'null'.
        return _listing(file.name, [[c for c in cells if c != "null"] for cells in columns])
    if len(columns) == 1:
        return [Listed(stem(file.name), columns[0])]
    in_columns = _has_sets_in_columns(grid, columns)
    has_labels = any(map(_repeats, columns if in_columns else columns[:1]))
    if has_labels or any(map(_list_separator, columns[1:3])):
        return sets_from_table(file.name, read_text_table(file), text.separator)
    note(f"Read each {'column' if in_columns else 'row'} of {file.name} as a gene set.")
    return _listing(file.name, columns if in_columns else grid)


def sets_from_table(name: str, table: pd.DataFrame, between: str = "\t") -> Listing:
    """A row for each member of each set, or a row a set with its genes in one cell."""
    columns = [clean_names(table.iloc[:, at]).tolist() for at in range(table.shape[1])]
    sets, members = _named_columns(list(table.columns))
    weights = None
    if members is not None and (at := find_column(table.columns, _WEIGHT_COLUMNS)) is not None:
        weights = columns[at]
        if len(columns) == 2:
            return [Listed(stem(name), columns[members], read_weights(name, weights, between))]
    listed = [
        at for at, cells in enumerate(columns) if at and at != sets and _list_separator(cells)
    ]
    if listed and not _repeats(columns[sets or 0]) and members in (None, *listed):
        sets, members = sets or 0, members or listed[-1]
    elif len(columns) == 2 and (
        sets is not None or members is not None or any(map(_repeats, columns))
    ):
        if sets is None:
            sets = int(
                len(set(columns[1])) < len(set(columns[0])) if members is None else not members
            )
        members = 1 - sets
    if sets is None or members is None:
        raise InputError(
            f"{name} has the columns {examples(table.columns)}. In a table of gene sets, call the "
            "column of sets 'source' and the column of genes 'target'."
        )
    names, genes = columns[sets], columns[members]
    separator = None if _repeats(names) else _list_separator(genes)
    top = str(table.columns[sets]), str(table.columns[members])
    if _list_separator([top[1]]) if separator else top[0] in names and not weights:  # No header.
        names, genes, weights = [top[0], *names], [top[1], *genes], None
    if separator:
        return [Listed(one, cell.split(separator)) for one, cell in zip(names, genes, strict=True)]
    found: dict[str, list[int]] = {}
    for row, (one, gene) in enumerate(zip(names, genes, strict=True)):
        if gene:
            found.setdefault(one, []).append(row)
    spellings: dict[str, str] = {}
    for written in sorted(found):
        first = spellings.setdefault(spelling_key(written), written)
        # A slip in one row would quietly take that gene out of its set.
        if first != written and min(len(found[first]), len(found[written])) == 1:
            raise InputError(f"{name} has the sets {first!r} and {written!r}. Spell them alike.")
    numbers = None if weights is None else read_weights(name, weights, between)
    return [
        Listed(one, [genes[row] for row in own], None if numbers is None else numbers[own])
        for one, own in found.items()
    ]


def read_weights(name: str, cells: list[Any], between: str = "\t") -> Floats:
    """NaN stands for a missing weight."""
    mark = decimal_mark({cell for cell in cells if isinstance(cell, str)}, between, name)
    weights, is_text = parse_cells(clean_names(cells), mark)
    if is_text.any():
        raise InputError(
            f"{name} has weights that are no numbers: "
            f"{examples(dict.fromkeys(str(cells[at]) for at in np.flatnonzero(is_text)))}. "
            "Write numbers, such as 1 for a gene that rises and -1 for one that falls."
        )
    return weights


def _is_header(cells: list[str]) -> bool:
    sets, members = _named_columns(cells)
    return members is not None and (sets, find_column(cells, _WEIGHT_COLUMNS)) != (None, None)


def _named_columns(header: list[str]) -> tuple[int | None, int | None]:
    return find_column(header, _SET_COLUMNS), find_column(header, _MEMBER_COLUMNS)


def _repeats(cells: list[str]) -> bool:
    """Whether a column holds labels, and so is no list of genes or of sets."""
    given = list(filter(None, cells))
    return 2 * len(set(given)) <= len(given) + 1 > 2


def _list_separator(cells: list[str]) -> str | None:
    """What divides the genes, if most cells hold several. Words of prose are in lower case."""
    for separator in ";,|/ ":
        lists = [_WEIGHT.sub("", cell).split(separator) for cell in cells[:_PROBED]]
        several = [genes[:3] for genes in lists if len(genes) > 1 + (separator in "/ ")]
        found = sum(not any(" " in g.strip() or g.islower() for g in genes) for genes in several)
        if 2 * found >= len(lists) > 0:
            return separator
    return None


def _shape(cell: str) -> tuple[bool, ...]:
    """The same for most symbols of one species, or accessions of one kind."""
    word = _WEIGHT.sub("", cell).replace("orf", "")
    return word.isdecimal(), word.isupper(), word.islower(), bool(re.search(r"[^\w.-]|_", word))


def _has_sets_in_columns(grid: list[list[str]], columns: list[list[str]]) -> bool:
    """Sets of unequal size leave gaps at their ends, and their names look unlike genes."""
    shapes = set(map(_shape, islice(chain(*(filter(None, c[2:]) for c in columns[2:])), _PROBED)))

    def fitness(sets: list[list[str]]) -> tuple[bool, float, int]:
        filled = [list(map(bool, [cells[0], *cells[2:]])) for cells in sets]
        unlike = sum(_shape(cells[0]) not in shapes for cells in sets[1:]) / max(len(sets) - 1, 1)
        whole = all(flags[0] and flags == sorted(flags, reverse=True) for flags in filled)
        return whole, round(unlike), -len(sets)

    return fitness(columns) >= fitness(grid)


def _listing(name: str, sets: list[list[str]]) -> Listing:
    """Each list is a name, a description if the second cell is no gene, and the genes."""
    if any(_WEIGHT.search(cell) for cells in sets for cell in cells[2:3]):
        caution(f"Ignored the weights after the genes of {name}.")
        sets = [[cells[0], *(_WEIGHT.sub("", cell) for cell in cells[1:])] for cells in sets]
    seconds = Counter(cell for cells in sets for cell in cells[1:2] if cell not in MISSING)
    genes = {cell for cell in seconds if " " not in cell and "://" not in cell}
    if not genes:
        return [Listed(cells[0], cells[2:]) for cells in sets]
    some = list(islice(chain.from_iterable(cells[2:50] for cells in sets), _PROBED))
    shapes, stems = set(map(_shape, some)), {cell.rstrip(digits) for cell in some}
    genes = {cell for cell in genes if _shape(cell) in shapes}
    # In doubt a cell is a gene: a description matches nothing, while a lost gene changes its set.
    labels = {c for c in genes if _SET_ACCESSION.fullmatch(c) and c.rstrip(digits) not in stems}
    if 2 * sum(map(seconds.__getitem__, labels)) > len(sets) > 1:
        note(f"In {name}, read {examples(sorted(labels), 3)} as the sets' accessions, not genes.")
        genes -= labels
    if genes and 2 * sum(map(seconds.__getitem__, genes)) <= len(sets):
        genes &= {gene for cells in sets for gene in cells[2:]}  # Most sets are described.
    # A regulator's set is often named and described by the regulator.
    starts = [
        1 if genes.intersection(cells[1:2]) - {cells[0], *re.split("[ _]", cells[0])} else 2
        for cells in sets
    ]
    if bare := [cells[1] for cells, start in zip(sets, starts, strict=True) if start == 1]:
        note(
            f"In {counted(len(bare), 'set')} of {name}, read the cell after the name as a gene, "
            f"not as a description: {examples(bare, 3)}."
        )
    return [Listed(cells[0], cells[start:]) for cells, start in zip(sets, starts, strict=True)]
