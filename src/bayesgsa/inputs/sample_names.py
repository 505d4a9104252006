"""The ways in which a sample sheet and a matrix can name one sample."""

import re

import numpy as np

from bayesgsa.core.arrays import Ints, Names

_FILE_ENDING = re.compile(
    r"(\.(bam|sam|cram|cel|txt|tsv|csv|tab|sf|counts?|htseq|results|raw|mzml|wiff|dia|d|gz))+$",
    re.IGNORECASE,
)


def best_column(candidates: list[Names], known: Names, aliases: dict[str, str]) -> tuple[int, Ints]:
    """The sheet's column that names the most samples, by the strictest rule that finds them."""
    exact = {name: at for at, name in enumerate(known) if name}
    exact = {alias: exact[name] for alias, name in aliases.items() if name in exact} | exact
    found = [np.array([exact.get(name, -1) for name in names]) for names in candidates]

    def distinct(at: int) -> int:
        return len(set(found[at].tolist()) - {-1})

    best = max(range(len(found)), key=distinct)
    if distinct(best) < len(found[best]):
        loose = _loose_names(known, aliases)
        for names, positions in zip(candidates, found, strict=True):
            taken = set(positions.tolist())
            for at in np.flatnonzero(positions < 0):
                name = names[at].casefold()
                keys = name, _stem(name), _as_in_r(name)
                position = next((loose[key] for key in keys if key in loose), -1)
                positions[at] = -1 if position in taken else position
        best = max([best, *range(len(found))], key=distinct)
    return best, found[best]


def _loose_names(known: Names, aliases: dict[str, str]) -> dict[str, int]:
    """Other ways to name each column; -1 for one that fits several. Stricter ways win."""
    levels: list[dict[str, int]] = [{}, {}, {}, {}]
    own = {name: alias.casefold() for alias, name in aliases.items()}
    for at, written in enumerate(known):
        name = written.casefold()
        plain = {name, _stem(name), own.get(written, "")}
        runs = _runs_of_words(name) if _FILE_ENDING.search(name) else set()
        for level, keys in zip(
            levels, [{name}, plain, set(map(_as_in_r, plain)), runs], strict=True
        ):
            for key in keys - {""}:
                level[key] = -1 if key in level else at
    return levels[3] | levels[2] | levels[1] | levels[0]


def _as_in_r(name: str) -> str:
    """As make.names rewrites it, but in lower case: '786-0' is 'x786.0'."""
    return re.sub(r"[^\w.]", ".", re.sub(r"^(?=[^\w.]|[\d_]|\.\d)", "x", name))


def _stem(path: str) -> str:
    if not _FILE_ENDING.search(path):
        return path
    return _FILE_ENDING.sub("", re.split(r"[/\\]", path)[-1])


def _runs_of_words(path: str) -> set[str]:
    """'bam/wt_1.sorted.bam' holds 'wt_1'. A bare small number could be a lane, so it is no name."""
    runs = set()
    for part in re.split(r"[/\\]", path.replace("aligned.", ".aligned.")):
        words = list(re.finditer(r"[^\W_]+", part))[:20]
        runs |= {part[a.start() : b.end()] for at, a in enumerate(words) for b in words[at:]}
    return {run for run in runs if not (run.isdigit() and len(run) < 4)}
