"""The commands `analyze` and `meta`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from bayesgsa.cli.flags import (
    MethodName,
    Out,
    Overwrite,
    Sets,
    Signed,
    Species,
    with_method_options,
)
from bayesgsa.cli.study_flags import with_study_flags
from bayesgsa.methods.registry import DEFAULT_METHOD


@with_method_options
@with_study_flags
def analyze(
    study: dict[str, Any],
    sets: Sets,
    out: Out,
    method: MethodName = DEFAULT_METHOD,
    species: Species = None,
    signed: Signed = False,
    overwrite: Overwrite = False,
    **options: Any,
) -> None:
    """Analyse one study."""
    from bayesgsa.cli.saved_runs import save_cell_types, save_study

    save = save_cell_types if "cell_type" in study else save_study
    save(study | {"species": species}, sets, method, out, overwrite, signed, **options)


@with_method_options
def meta(
    studies: Annotated[Path, typer.Argument(help="A table with one row a study.")],
    sets: Sets,
    out: Out,
    method: MethodName = DEFAULT_METHOD,
    species: Species = None,
    signed: Signed = False,
    overwrite: Overwrite = False,
    **options: Any,
) -> None:
    """Analyse several studies together."""
    from bayesgsa.cli.saved_runs import save_meta

    save_meta(studies, sets, method, out, overwrite, signed, species=species, **options)
