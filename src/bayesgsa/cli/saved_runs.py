"""The work of the commands `analyze` and `meta`: from files to a folder of results."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from bayesgsa.analysis import analyze, prepare_for, run_method
from bayesgsa.core.errors import InputError
from bayesgsa.core.notes import say
from bayesgsa.core.parallel import using_threads
from bayesgsa.core.progress import track
from bayesgsa.inputs.collection import load_collection
from bayesgsa.io.folder import check_destination, writing_folder
from bayesgsa.methods.registry import find_method, resolve_options
from bayesgsa.study import make_study
from bayesgsa.study_table import read_studies


def save_study(
    study: dict[str, Any],
    sets: Any,
    method: str,
    out: Path,
    overwrite: bool,
    signed: bool,
    **options: Any,
) -> None:
    """`study` holds the keywords of `make_study`."""
    with using_threads(_check_first(method, options, out, overwrite)["threads"]):
        made = make_study(**study)
    analyze(made, sets, method=method, signed=signed, **options).save(out, overwrite)


def save_meta(
    table: Path, sets: Any, method: str, out: Path, overwrite: bool, signed: bool, **options: Any
) -> None:
    species = options.pop("species")
    with using_threads(_check_first(method, options, out, overwrite)["threads"]):
        studies = read_studies(table, species)
    analyze(studies, sets, method=method, signed=signed, species=species, **options).save(
        out, overwrite
    )


def save_cell_types(
    study: dict[str, Any],
    sets: Any,
    method: str,
    out: Path,
    overwrite: bool,
    signed: bool,
    **options: Any,
) -> None:
    """One subfolder for each cell type that can be analysed."""
    settings = _check_first(method, options, out, overwrite)
    collection = load_collection(sets, study["species"], signed)
    with using_threads(settings["threads"]):
        studies: Any = make_study(**study)
    folders = _folder_names(studies)
    said: set[str] = set()
    failures = []
    with writing_folder(out, overwrite) as staging:
        for kind, one in track(studies.items(), "Analysing cell types", len(studies)):
            try:
                job = prepare_for(method, options, one, collection, None)
                result = run_method(job, method, options)
            except InputError as error:
                failures.append(error)
                say([f"Left out the cell type {kind!r}: {error}"])
                continue
            say([f"Cell type {kind!r}, in {out / folders[kind]}:"])
            say(text for text in result.run["notes"] if text not in said)
            said.update(result.run["notes"])
            result.write_files(staging / folders[kind])
        if len(failures) == len(studies):
            raise failures[0]


def _check_first(
    method: str, options: dict[str, Any], out: Path, overwrite: bool
) -> dict[str, Any]:
    """A mistake in the options or the folder shows before any file is read."""
    check_destination(out, overwrite)
    return resolve_options(find_method(method), options)


def _folder_names(kinds: Iterable[str]) -> dict[str, str]:
    """Safe on any system, and distinct even where letter case is ignored."""
    names: dict[str, str] = {}
    for kind in kinds:
        name = re.sub(r"[^\w+-]+", "_", kind).strip("_-")[:60] or "cells"
        while name.casefold() in map(str.casefold, names.values()):
            name += "_"
        names[kind] = name
    return names
