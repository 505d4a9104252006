"""Choosing the names under which a study's genes meet the gene sets."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bayesgsa.core.arrays import Names
from bayesgsa.core.errors import InputError, examples
from bayesgsa.core.identifiers import identifier_kind, unwrap
from bayesgsa.core.measurements import IdMap, Loaded, Matrix
from bayesgsa.core.names import SYMBOL_COLUMNS, column_key, find_column
from bayesgsa.inputs.loading import load_id_map
from bayesgsa.inputs.translation import own_map
from bayesgsa.io.downloads import fetch_id_map

_NAME_COLUMNS = (*SYMBOL_COLUMNS, "gene", "genes", "geneid", "geneids", "name", "description")
_CLEARLY_MORE = 5

Choice = Loaded[IdMap] | None
"""None leaves the identifiers as they are."""


@dataclass(frozen=True)
class Identifiers:
    """The names of a table's rows, and the columns of text beside them."""

    genes: Names
    annotations: dict[str, Names]
    symbols: str | None = None

    @classmethod
    def of(cls, table: Matrix) -> "Identifiers":
        """Names such as 'ENSG00000141510|TP53' go by their symbols, or as if from a column."""
        some = table.genes[:: max(1, len(table.genes) // 100)]
        is_joined = (unwrap(some, "gene") != unwrap(some)).any()
        parts = {"gene id": unwrap(table.genes, "gene")} if is_joined else {}
        return cls(table.genes, parts | table.annotations, table.symbols)

    def asked_for(self, id_map: Any) -> Choice:
        """`id_map` is a map in any form, the name of one of the columns, or 'none'."""
        if isinstance(id_map, str) and id_map in self.annotations:
            return self._column(id_map)
        if isinstance(id_map, str) and id_map.lower() == "none":
            return None
        if isinstance(id_map, str) and id_map.isidentifier() and not Path(id_map).exists():
            columns = examples(self.annotations) or "none"
            raise InputError(f"There is no file or column {id_map!r}. Columns of text: {columns}.")
        return load_id_map(id_map)

    def likely(self, species: str | None) -> Choice:
        """Most collections hold symbols, so accessions are translated where there is a way."""
        if self.symbols in self._name_columns():
            return self._column(str(self.symbols))
        at = find_column(self.annotations, SYMBOL_COLUMNS)
        kind = identifier_kind(unwrap(self.genes)) if at is not None or species else None
        if kind and at is not None and list(self.annotations)[at] in self._name_columns():
            return self._column(list(self.annotations)[at])
        return fetch_id_map(species) if species and kind in ("Ensembl", "Entrez") else None

    def has_alternatives(self) -> bool:
        return bool(self._name_columns()) or identifier_kind(self.genes) in ("Ensembl", "Entrez")

    def alternatives(self, used: Names, members: Names, species: str | None) -> list[Choice]:
        """The best other naming, if the sets' `members` match it clearly better than `used`."""
        wanted = {gene.casefold() for gene in members}

        def matches(names: Names) -> int:
            return len(wanted.intersection(map(str.casefold, unwrap(names))))

        now = matches(used)
        found: dict[str | None, int] = {None: matches(self.genes)}
        found |= {column: matches(self.annotations[column]) for column in self._name_columns()}
        best = max(found, key=found.__getitem__)
        if found[best] > _CLEARLY_MORE * now:
            return [None if best is None else self._column(best)]
        kind = identifier_kind(used) if species else None
        if species and kind in ("Ensembl", "Entrez") and identifier_kind(members) is None:
            return [fetch_id_map(species)] if _CLEARLY_MORE * now < len(members) else []
        return []

    def _name_columns(self) -> list[str]:
        return [
            column
            for column, names in self.annotations.items()
            if column_key(column) in _NAME_COLUMNS and len(set(names.tolist())) > 2
        ]

    def _column(self, column: str) -> Loaded[IdMap]:
        return Loaded(own_map(self.genes, self.annotations[column], column), {})
