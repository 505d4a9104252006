"""Output folders: files appear together or not at all, and a user's own are never replaced."""

import os
import tempfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bayesgsa.core.errors import InputError, examples
from bayesgsa.io.ledger import Stamp, has_stamp, read_ledger, stamp_of, write_ledger

RECORD, COMPARISON_RECORD, BATCH_SUMMARY = "run.json", "comparison.json", "summary.tsv"
RESULT_FILES = (RECORD, "sets.tsv", "genes.tsv", "arrays.npz", "report.html")
BATCH_FILES = (RECORD, "sets.tsv", BATCH_SUMMARY, "report.html", "overview.png")
COMPARISON_FILES = (COMPARISON_RECORD, "sets.tsv", "methods.tsv", "agreement.tsv")
FIGURES, WORKBOOK, ENRICHMENT_MAP = "figures", "results.xlsx", "enrichment_map.txt"
CHECKPOINTS, CHECKPOINT_SUFFIX = ".bayesgsa-finished", ".json.gz"
_OUTPUTS = {*RESULT_FILES, *BATCH_FILES, *COMPARISON_FILES, FIGURES, WORKBOOK, ENRICHMENT_MAP}
# Files that were written one by one are listed apart, because they belong to no result's folder.
_LEDGER, _FILE_LEDGER = ".bayesgsa", ".bayesgsa.files"


def check_destination(
    path: str | Path, overwrite: bool, names: Collection[str] = RESULT_FILES
) -> None:
    """Refuse, before any work is done, a folder in which the named files cannot be written."""
    folder = Path(path).expanduser()
    with _explaining_failure(folder):
        nearest = _nearest_existing(folder)
        if not nearest.is_dir():
            raise InputError(f"{nearest} is a file. Give a folder for the output.")
        if not os.access(nearest, os.W_OK | os.X_OK):
            raise InputError(f"There is no permission to write in {nearest}. Use another folder.")
        _displaced(folder, set(names), overwrite)


@contextmanager
def writing_folder(path: str | Path, overwrite: bool) -> Iterator[Path]:
    """Yield an empty folder whose files, subfolders included, move to `path` if all goes well."""
    folder = Path(path).expanduser()
    check_destination(folder, overwrite, ())
    # Staged on the destination's own file system, where a move is a rename.
    with (
        _explaining_failure(folder),
        tempfile.TemporaryDirectory(prefix=".bayesgsa-", dir=_nearest_existing(folder)) as scratch,
    ):
        staging = Path(scratch, "new")
        staging.mkdir()
        yield staging
        names = {
            file.relative_to(staging).as_posix() for file in staging.rglob("*") if file.is_file()
        }
        displaced = _displaced(folder, names, overwrite)
        kept = {k: v for k, v in read_ledger(folder / _LEDGER).items() if k not in displaced}
        write_ledger(kept | {n: stamp_of(staging / n) for n in sorted(names)}, staging / _LEDGER)
        if folder.exists():
            _exchange(folder, staging, displaced, names)
        else:
            folder.parent.mkdir(parents=True, exist_ok=True)
            staging.rename(folder)


@contextmanager
def writing_file(path: str | Path, overwrite: bool) -> Iterator[Path]:
    """Yield a place to write one file, which moves to `path` if all goes well.

    The caller names this very file, so `overwrite` spares only one of ours that has been edited.
    """
    file = Path(path).expanduser()
    if os.path.lexists(file) and not overwrite:
        raise InputError(f"{file} exists. Replace it with overwrite=True, or use another name.")
    with (
        _explaining_failure(file.parent),
        tempfile.TemporaryDirectory(prefix=".bayesgsa-", dir=file.parent) as scratch,
    ):
        staged, ledger = Path(scratch, file.name), read_ledger(file.with_name(_FILE_LEDGER))
        stamps = _listed(file.parent).get(file.name, [])
        stamps += [ledger[file.name]] if file.name in ledger else []
        if stamps and file.exists() and not any(has_stamp(file, stamp) for stamp in stamps):
            raise _refusal(file.parent, [file.name])
        yield staged
        write_ledger(ledger | {file.name: stamp_of(staged)}, staged.with_name(_FILE_LEDGER))
        for name in (file.name, _FILE_LEDGER):
            staged.with_name(name).replace(file.with_name(name))


@contextmanager
def _explaining_failure(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Could not write in {folder}: {error.strerror or error}. Nothing there has changed. "
            "Check the path, its permissions and the free space."
        ) from error


def _nearest_existing(folder: Path) -> Path:
    return next(place for place in (folder, *folder.parents) if place.exists())


def _displaced(folder: Path, names: set[str], overwrite: bool) -> set[str]:
    """The earlier files that give way to the new ones. Raises if any may not."""
    listed = _listed(folder)
    wanted = set(names)
    # A new result takes the place of all of an earlier one, of whatever kind, but not of inputs.
    if any(Path(name).name in (RECORD, COMPARISON_RECORD) for name in names):
        wanted |= set(filter(_is_output, listed))
    ours = {
        name
        for name in wanted & listed.keys()
        if any(has_stamp(folder / name, stamp) for stamp in listed[name])
    }
    if theirs := sorted(name for name in names - ours if os.path.lexists(folder / name)):
        raise _refusal(folder, theirs)
    if ours and not overwrite:
        raise InputError(
            f"{folder} holds earlier output. Replace it with --overwrite (overwrite=True in "
            "Python), or use another folder."
        )
    hidden = [(folder / name).with_name(_LEDGER) for name in ours if Path(name).name == RECORD]
    if BATCH_SUMMARY in ours - names:
        hidden += folder.glob(f"{CHECKPOINTS}/*{CHECKPOINT_SUFFIX}")
    return ours | {path.relative_to(folder).as_posix() for path in hidden}


def _refusal(folder: Path, names: list[str]) -> InputError:
    return InputError(
        f"{folder} holds {examples(names, 20)}, which bayesgsa did not write or which may have "
        "been edited since, so nothing was replaced. Move or delete what is named, or write "
        "elsewhere."
    )


def _is_output(name: str) -> bool:
    return not _OUTPUTS.isdisjoint(Path(name).parts)


def _listed(folder: Path) -> dict[str, list[Stamp]]:
    """What we wrote under each name. A result in a subfolder may have been redrawn on its own."""
    own, place = read_ledger(folder / _LEDGER), folder.resolve()
    entries = list(own.items())
    for name, stamp in read_ledger(place.parent / _LEDGER).items():
        if name.startswith(f"{place.name}/"):
            entries.append((name.partition("/")[2], stamp))
    for inner in (name.removesuffix(RECORD) for name in own if name.endswith(f"/{RECORD}")):
        entries += [
            (inner + n, stamp) for n, stamp in read_ledger(folder / inner / _LEDGER).items()
        ]
    listed: dict[str, list[Stamp]] = {}
    for name, stamp in entries:
        listed.setdefault(name, []).append(stamp)
    return listed


def _exchange(folder: Path, staging: Path, old: set[str], new: set[str]) -> None:
    """Swap the files one by one, and swap them back if anything interrupts."""
    aside = staging.with_name("old")
    # The record leaves first and arrives last, so that a half-swapped folder never loads.
    leaving = sorted(old | {_LEDGER}, key=lambda name: Path(name).name != RECORD)
    arriving = sorted(new | {_LEDGER}, key=lambda name: Path(name).name == RECORD)
    moves = [(folder / name, aside / name) for name in leaving if os.path.lexists(folder / name)]
    moves += [(staging / name, folder / name) for name in arriving]
    begun = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            begun.append((source, target))
            source.rename(target)
    except BaseException:
        for source, target in reversed(begun):
            if not os.path.lexists(source):
                target.rename(source)
        raise
    finally:
        subfolders = {parent for name in old | new for parent in Path(name).parents[:-1]}
        for subfolder in sorted(subfolders, reverse=True):
            with suppress(OSError):  # Only an empty one goes.
                (folder / subfolder).rmdir()
