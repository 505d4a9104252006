"""Write a simulation as the ordinary input files that a user would bring."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from bayesgsa.simulate.records import CONTRAST, SimulatedStudy, Simulation

FileNames = Mapping[str, tuple[str, str]]
"""For each study, the names of its matrix and of its sample sheet. They decide the formats."""


def write_simulation(simulation: Simulation, folder: Path, names: FileNames | None = None) -> None:
    """Write each study, `studies.tsv`, `sets.gmt`, `true_sets.tsv` and `true_effects.tsv`."""
    folder.mkdir(parents=True, exist_ok=True)
    variable, case, control = CONTRAST
    rows = []
    for study in simulation.studies:
        plain = f"{study.name}_expression.tsv", f"{study.name}_samples.tsv"
        matrix, sheet = (names or {}).get(study.name, plain)
        _write_study(study, folder / matrix, folder / sheet)
        rows.append((study.name, matrix, sheet, variable, case, control, study.scale, study.block))
    columns = ["name", "expression", "samples", "variable", "case", "control", "scale", "block"]
    studies = pd.DataFrame(rows, columns=columns).dropna(axis=1, how="all")
    write_delimited(studies.set_index("name"), folder / "studies.tsv")
    write_delimited(simulation.truth, folder / "true_sets.tsv")
    write_delimited(simulation.effects, folder / "true_effects.tsv")
    sets = ["\t".join([name, "simulated", *genes]) for name, genes in simulation.sets.items()]
    _write_lines(sets, folder / "sets.gmt")


def write_delimited(table: pd.DataFrame, path: Path) -> None:
    table.to_csv(path, sep="," if path.suffix == ".csv" else "\t", lineterminator="\n")


def _write_study(study: SimulatedStudy, matrix: Path, sheet: Path) -> None:
    if matrix.suffix == ".gct":
        table = study.expression.rename_axis("NAME")
        table.insert(0, "Description", "simulated")
        size = "\t".join(map(str, study.expression.shape))
        _write_lines(["#1.2", size, *table.to_csv(sep="\t").splitlines()], matrix)
    else:
        write_delimited(study.expression, matrix)
    if sheet.suffix == ".cls":
        labels = study.samples[CONTRAST[0]]
        classes = labels.unique()
        header = [f"{len(labels)} {len(classes)} 1", " ".join(["#", *classes])]
        _write_lines([*header, " ".join(labels)], sheet)
    else:
        write_delimited(study.samples, sheet)


def _write_lines(lines: Sequence[str], path: Path) -> None:
    path.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="")
