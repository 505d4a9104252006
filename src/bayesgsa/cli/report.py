"""The command `report`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from bayesgsa.core.errors import counted
from bayesgsa.core.method_record import USUAL_FDR


def report(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A saved result.")],
    fdr: Annotated[
        float, typer.Option(help="The threshold of a finding, at most 0.25.")
    ] = USUAL_FDR,
    figures: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FORMAT", help="Write DIR/figures as png, svg or pdf. May be repeated."
        ),
    ] = None,
    export: Annotated[
        list[str] | None,
        typer.Option(metavar="FORMAT", help="Write xlsx or enrichment-map. May be repeated."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace earlier figures and exports.")
    ] = False,
) -> None:
    """Redraw a saved result's report, and write its figures and exports."""
    from bayesgsa.cli.redraw import redraw

    names = redraw(folder, fdr, figures or (), export or (), overwrite)
    files = [name for name in names if "/" not in name]
    if pictures := len(names) - len(files):
        files.append(f"{counted(pictures, 'file')} under figures")
    print(f"Wrote in {folder}: {', '.join(files)}.", file=sys.stderr)
