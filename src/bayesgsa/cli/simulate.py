"""The command `simulate`."""

import sys
from typing import Annotated

import typer

from bayesgsa.cli.flags import Out, Overwrite


def simulate(
    name: Annotated[
        str,
        typer.Argument(
            help="toy, toy-all-changed, or single-1 to single-6 (the single-study paper); "
            "meta-1, meta-2 or meta-3 (the meta-analysis paper); realistic (the demo's data)."
        ),
    ],
    out: Out,
    scenario: Annotated[int | None, typer.Option(help="(meta-1) 1 to 5. [default: 1]")] = None,
    changed_share: Annotated[
        float | None,
        typer.Option(help="(meta-1) Share of the set that changes; 0.1 is null. [default: 0.2]"),
    ] = None,
    effect: Annotated[
        float | None, typer.Option(help="(meta-1) Mean change of a changed gene. [default: 1]")
    ] = None,
    coverage: Annotated[
        float | None, typer.Option(help="(meta-*) Chance that a study has a gene. [default: 1]")
    ] = None,
    distribution: Annotated[
        str | None, typer.Option(help="(meta-3) t or gamma. [default: t]")
    ] = None,
    seed: Annotated[int, typer.Option(help="Seed of the random numbers.")] = 0,
    overwrite: Overwrite = False,
) -> None:
    """Write one of the papers' simulations as input files, with the truth."""
    from bayesgsa.cli.saved_simulations import save_simulation

    settings = {
        "scenario": scenario,
        "changed_share": changed_share,
        "effect": effect,
        "coverage": coverage,
        "distribution": distribution,
        "seed": seed,
    }
    save_simulation(name, out, overwrite, {k: v for k, v in settings.items() if v is not None})
    print(
        f"Wrote {out}. Give its studies.tsv and sets.gmt to `bayesgsa meta`; the truth is in "
        "true_sets.tsv and true_effects.tsv.",
        file=sys.stderr,
    )
