"""The flags that describe one study, for every command that takes one."""

import inspect
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from bayesgsa.cli.flags import split_contrast, with_parameters


def _flag(metavar: str, text: str, kind: Any = str) -> Any:
    return Annotated[kind | None, typer.Option(metavar=metavar, help=text)]


FLAGS = {
    "expression": Annotated[
        Path | None,
        typer.Argument(help="The matrix, or a folder with one file a sample."),
    ],
    "samples": _flag("FILE", "The sample sheet, or a CLS file.", Path),
    "contrast": _flag(
        "VARIABLE CASE CONTROL",
        "What to compare. Also several cases, a numeric column alone, or an interaction a:b.",
    ),
    "design": _flag("FORMULA", "Covariates, as in '~ batch + age'."),
    "block": _flag("COLUMN", "The column that names each sample's pair or subject."),
    "scale": _flag("SCALE", "counts, linear or log.  [default: auto]"),
    "normalize": Annotated[
        bool | None, typer.Option(help="Put the samples on a common level.  [default: yes]")
    ],
    "subset": _flag(
        "CONDITION", "Samples to use, as in 'sex=F & site!=A,B'; or rows of --effects."
    ),
    "id_map": _flag("FILE", "Translates identifiers to symbols: a file, or a column's name."),
    "name": _flag("TEXT", "The study's name in the results."),
    "effects": _flag("FILE", "A table of gene effects or an RNK file, in place of a matrix.", Path),
    "group_sizes": _flag("CASES CONTROLS", "The group sizes behind --effects.", tuple[int, int]),
    "columns": _flag("ROLE=COLUMN,...", "Unfamiliar headers of --effects: 'estimate=b,p_value=q'."),
    "layer": _flag("NAME", "The layer of an h5ad file, or 'raw'.  [default: X]"),
    "pseudobulk": _flag("COLUMN", "Add up the cells of an h5ad file by this column of samples."),
    "min_cells": _flag("INTEGER", "Fewest cells in a pseudobulk sample.  [default: 10]", int),
}


def with_study_flags(
    command: Callable[..., None], flags: Mapping[str, Any] = FLAGS
) -> Callable[..., None]:
    """Replace a command's first parameter, `study`, by the flags of a study.

    The command receives in it the keywords of `bayesgsa.study.make_study` that the user gave.
    Apply this below `with_method_options`.
    """

    @wraps(command)
    def run(**given: Any) -> None:
        study = {name: given.pop(name) for name in flags}
        study["contrast"] = split_contrast(study.get("contrast"))
        command({name: value for name, value in study.items() if value is not None}, **given)

    by_name = inspect.Parameter.KEYWORD_ONLY
    _, *own = inspect.signature(command).parameters.values()
    parameters = [
        *(inspect.Parameter(n, by_name, default=None, annotation=a) for n, a in flags.items()),
        *(p if p.kind is p.VAR_KEYWORD else p.replace(kind=by_name) for p in own),
    ]
    return with_parameters(run, parameters)
