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
    paths = [Path(holder[key]).expanduser().absolute() for holder, key in _path_entries(run)]
    if not paths or not all(path.is_relative_to(folder.absolute()) for path in paths):
        return run
    inside = _with_paths(run, lambda p: p.expanduser().absolute().relative_to(folder.absolute()))
    return inside | {"inputs_inside": True}


def _path_entries(run: Record) -> list[tuple[Record, str]]:
    """Of an analysis or a batch. A failed contrast has no inputs."""
    studies = run["studies"] if "studies" in run else run["contrasts"].values()
    sources = [source for study in studies for source in study.get("inputs", {}).values()]
    sources.append(run.get("table", {}))
    entries = [(source, "path") for source in (*sources, *run["gene_sets"]) if "path" in source]
    options = run["options"]  # Such as a reference of the user's own.
    return entries + [(options, name) for name, value in options.items() if _is_path(value)]


def _is_path(value: object) -> bool:
    return isinstance(value, str) and bool(Path(value).suffix or len(Path(value).parts) > 1)


def _with_paths(run: Record, change: Callable[[Path], Path]) -> Record:
    copy = deepcopy(run) if _path_entries(run) else run
    for holder, key, path in [(h, key, Path(h[key])) for h, key in _path_entries(copy)]:
        holder[key] = str(change(path))
    return copy
