"""The simulations by name, saved as input files."""

import inspect
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bayesgsa import simulate
from bayesgsa.core.errors import InputError, choose, examples
from bayesgsa.io.folder import writing_folder
from bayesgsa.simulate.writing import write_simulation

SIMULATIONS: dict[str, Callable[..., simulate.Simulation]] = {
    "toy": simulate.toy,
    "toy-all-changed": simulate.toy_all_changed,
    **{f"single-{number}": partial(simulate.single, number) for number in range(1, 7)},
    "meta-1": simulate.meta_1,
    "meta-2": simulate.meta_2,
    "meta-3": simulate.meta_3,
    "realistic": simulate.realistic,
}


def save_simulation(name: str, out: Path, overwrite: bool, settings: dict[str, Any]) -> None:
    make = SIMULATIONS[choose(name, SIMULATIONS, "simulation")]
    known = inspect.signature(make).parameters
    if unknown := [setting for setting in settings if setting not in known]:
        raise InputError(
            f"Simulation {name!r} has no option {examples(unknown)}. It takes {examples(known)}."
        )
    with writing_folder(out, overwrite) as staging:
        write_simulation(make(**settings), staging)
