"""How the record of a run names its input files."""

from collections.abc import Callable
from copy import deepcopy
from pathlib import Path

from bayesgsa.core.findings import Record


def without_home(run: Record) -> Record:
    """Name each input from the working folder, or from '~', as a record is often passed on."""

    def portable(path: Path) -> Path:
        for folder, start in ((Path.cwd(), Path()), (Path("~").expanduser(), Path("~"))):
            if path.is_relative_to(folder):
                return start / path.relative_to(folder)
        return path

    return _with_paths(run, portable)


def saved_in(run: Record, folder: Path) -> Record:
    """Inputs that are all saved with the result, as the demo's are, go by their place in it."""
    paths = [Path(source["path"]).expanduser().absolute() for source in _file_sources(run)]
    if not paths or not all(path.is_relative_to(folder.absolute()) for path in paths):
        return run
    inside = _with_paths(run, lambda p: p.expanduser().absolute().relative_to(folder.absolute()))
    return inside | {"inputs_inside": True}


def _file_sources(run: Record) -> list[Record]:
    sources = [source for study in run["studies"] for source in study["inputs"].values()]
    return [source for source in (*sources, *run["gene_sets"]) if "path" in source]


def _with_paths(run: Record, change: Callable[[Path], Path]) -> Record:
    copy = deepcopy(run)
    for source in _file_sources(copy):
        source["path"] = str(change(Path(source["path"])))
    return copy
