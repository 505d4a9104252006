"""Matching, ordering and recognising names."""

import re

import numpy as np
import pandas as pd

from bayesgsa.core.arrays import Ints, Names

_STABLE = r"ENS[A-Z]*\d{6,}|[NX][MRP]_\d+"
_ACCESSION = re.compile(
    rf"(?:gene:|transcript:)?({_STABLE})(?:\.\d+(?:_\d+)?)?(?:_PAR_Y|_at)?|(\d+)(?:\.0+)?"
    r"|((?:MSTRG|STRG)\.\d+)|(?:sp|tr)\|([\w-]+)\|\w+"
)
_JOINED = re.compile(
    rf"((?:{_STABLE})(?:\.\d+)?)[_: ]+(\S+)|(\S+?)[_: ]+\(?((?:{_STABLE})(?:\.\d+)?)\)?"
    r"|(\S+) \((\d+)\)"
)
_MAY_BE_WRAPPED = re.compile(r"[.|;:(]|_(?:ENS|[NX]M_)|\d{6}[_ ]| ENS")
_OF_TRANSCRIPT = re.compile(r"ENS[A-Z]*T\d|[NX][MR]_")
PARTS = ("accession", "gene", "symbol")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(
    rf"\d\d?[-. ]+{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d(?: 00:00:00)?"
    r"|\d\d?/\d\d?/\d{2,4}",
    re.IGNORECASE,
)
_KINDS = {
    "Ensembl": re.compile(r"ENS[A-Z]*G\d+(\.\w+)?"),
    "Entrez": re.compile(r"\d+(\.0+)?"),
    "other accession": re.compile(
        r".*_at|ILMN_\d+|A_\d+_P\d+|(ENS[A-Z]*|[NX][MRP]_|XLOC_|M?STRG)[\d.]+"
        r"|[OPQ]\d[A-Z\d]{3}\d(-\d+)?|A0A[A-Z\d]{7}"
    ),
}
_PROBED = 300


def name_order(names: Names) -> Ints:
    """The order that makes results independent of the input's order and letter case."""
    keys = list(map(str.casefold, names.tolist()))
    if len(set(keys)) < len(keys):
        keys = list(map("\0".join, zip(keys, names.tolist(), strict=True)))
    return np.array(sorted(range(len(keys)), key=keys.__getitem__), dtype=np.intp)


def match(names: Names, known: Names) -> Ints:
    """Each name's position in `known`, or -1. An exact match wins over one in another case."""
    positions = pd.Index(known, dtype=object).get_indexer(pd.Index(names, dtype=object))
    unmatched = np.flatnonzero(positions < 0)
    if len(unmatched):
        # Among several spellings, the first in name order (the capitals) takes the match.
        backwards = map(str.casefold, known[::-1].tolist())
        folded = dict(zip(backwards, range(len(known) - 1, -1, -1), strict=True))
        positions[unmatched] = [folded.get(name.casefold(), -1) for name in names[unmatched]]
    return positions


def unwrap(names: Names, part: str = "symbol") -> Names:
    """Identifiers without versions and other wrappings; the same array if they have none.

    A name such as 'ENSG00000141510.17|TP53' gives the `part` asked for, or else what it has.
    """
    listed = names.tolist()
    found = {name: _parts(name) for name in set(filter(_MAY_BE_WRAPPED.search, listed))}
    # 'chr1|100' and 'ENSG00000141510:E001' only look like pairs: their 'symbols' repeat, as only
    # those of transcripts do.
    pairs = {n: p[2] for n, p in found.items() if p[0] != p[2] and not _OF_TRANSCRIPT.match(n)}
    if 2 * len(set(pairs.values())) < len(pairs):
        found = {name: parts for name, parts in found.items() if name not in pairs}
    at = PARTS.index(part)
    changes = {name: parts[at] for name, parts in found.items() if parts[at] != name}
    return np.fromiter(map(changes.get, listed, listed), object, len(listed)) if changes else names


def _parts(name: str) -> tuple[str, str, str]:
    name = name.rstrip(";")
    if plain := _accession(name):
        return plain, plain, plain
    joined = _JOINED.fullmatch(name)
    fields = list(filter(None, joined.groups())) if joined else name.split("|")
    if len(fields) > 7:  # GENCODE: transcript, gene, two old names, transcript's name, symbol.
        fields = [*fields[:2], fields[5]]
    accessions = list(filter(None, map(_accession, fields)))
    symbols = [field for field in fields if field not in ("", "?", "-") and not _accession(field)]
    if not accessions or len(symbols) > 1:
        return name, name, name
    return accessions[0], accessions[-1], (symbols or accessions)[-1]


def _accession(text: str) -> str | None:
    found = _ACCESSION.fullmatch(text)
    return found[found.lastindex or 0] if found else None


def spreadsheet_dates(names: Names) -> list[str]:
    """Symbols such as SEPT6 and MARCH1, after a spreadsheet took them for dates."""
    suspects = [name for name in names.tolist() if "-" in name or "/" in name or " " in name]
    return sorted(set(filter(_DATE.fullmatch, suspects)))


def identifier_kind(names: Names) -> str | None:
    """The kind of accession that most of the names are, or None for symbols and the like."""

    def share(kind: re.Pattern[str], some: Names) -> float:
        return len(list(filter(kind.fullmatch, some.tolist()))) / max(len(some), 1)

    # A glance at a few names spares most studies a look at all of them.
    likely = (name for name, kind in _KINDS.items() if share(kind, _spread(names)) > 0.25)
    return next((name for name in likely if share(_KINDS[name], names) > 0.5), None)


def are_serial_numbers(names: list[str]) -> bool:
    """Whether the names number rows or voxels. Entrez identifiers are spread far more thinly."""
    if len(names) < 10 or not all(len(name) < 19 and name.isdecimal() for name in names):
        return False
    numbers = list(map(int, names))
    return max(numbers) - min(numbers) < 5 * len(set(numbers))


def letter_case(names: Names) -> str | None:
    """Human symbols are 'upper' (TP53), and those of the mouse 'title' (Trp53)."""
    some = _spread(names)
    if 2 * sum(name.isupper() for name in some) > len(some):
        return "upper"
    title = sum(name[:1].isupper() and name[1:].islower() for name in some)
    return "title" if 2 * title > len(some) else None


def _spread(names: Names) -> Names:
    return names[:: max(1, len(names) // _PROBED)]
