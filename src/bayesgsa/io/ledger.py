"""A hidden list of the files that we wrote, which tells them from the user's and from edits."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

Stamp = str | int
"""A file's SHA-256. Version 0.1.0 kept its time of modification, in nanoseconds."""


def stamp_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def has_stamp(path: Path, stamp: Stamp) -> bool:
    if not path.is_file():
        return False
    return stamp == (path.stat().st_mtime_ns if isinstance(stamp, int) else stamp_of(path))


def read_ledger(path: Path) -> dict[str, Stamp]:
    """By path from the ledger's folder. A missing or damaged ledger lists nothing."""
    try:
        ledger = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return {}
    return {
        name: stamp
        for name, stamp in (ledger.items() if isinstance(ledger, dict) else ())
        if Path(name).parts and not Path(name).anchor and ".." not in Path(name).parts
    }


def write_ledger(stamps: Mapping[str, Stamp], path: Path) -> None:
    path.write_text(json.dumps(stamps, indent=0), encoding="utf-8")
