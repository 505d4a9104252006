"""A study as the package passes it on, and the same study for a method that takes no logs."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from bayesgsa.core.method_record import AS_GIVEN, Unlogged
from bayesgsa.core.notes import collecting
from bayesgsa.genes.detection import seen_in_one_group
from bayesgsa.genes.fit import Fit
from bayesgsa.genes.unfitted import UnfittedMatrix
from bayesgsa.inputs.naming import Naming


@dataclass(frozen=True)
class Reading:
    """All that is settled about a study before it is fitted."""

    name: str | None
    species: str | None
    naming: Naming
    notes: tuple[str, ...]
    options: dict[str, Any]
    inputs: dict[str, Any]
    facts: dict[str, Any]
    """What the reading showed, such as the table's producer."""


@dataclass(frozen=True)
class FittedStudy:
    reading: Reading
    fit: Fit
    fit_notes: tuple[str, ...] = ()
    seen_in_one_group: tuple[dict[str, object], ...] = ()
    matrix: UnfittedMatrix | None = None
    """Held only if some method would take other values than those of `fit`."""

    @property
    def notes(self) -> tuple[str, ...]:
        return (*self.reading.notes, *self.fit_notes)

    @property
    def record(self) -> dict[str, Any]:
        """Its part of the record of a run."""
        read, seen = self.reading, list(self.seen_in_one_group)
        options = read.options | {"species": read.species} | read.naming.options
        facts = read.facts | ({"seen_in_one_group": seen} if seen else {})
        return facts | {"options": options, "inputs": read.inputs | read.naming.inputs}

    def preceded_by(self, earlier: Iterable[str], **inputs: dict[str, Any]) -> "FittedStudy":
        """A copy that records the notes and inputs which led to the study."""
        read = self.reading
        read = replace(read, notes=(*earlier, *read.notes), inputs=read.inputs | inputs)
        return replace(self, reading=read)


def fit_study(reading: Reading, matrix: UnfittedMatrix) -> FittedStudy:
    with collecting() as said:
        fit = matrix.fit(reading.name or "study")
        seen = seen_in_one_group(matrix.values, matrix.design, matrix.genes, fit.genes)
    held = matrix if _skips_logs(matrix) or _skips_levelling(matrix, AS_GIVEN) else None
    return FittedStudy(reading, fit, tuple(said), tuple(seen), held)


def as_taken(study: FittedStudy, unlogged: Unlogged | None) -> FittedStudy:
    """The study with the values that a method takes; itself, where they are its usual ones."""
    matrix, reading = study.matrix, study.reading
    if unlogged is None or matrix is None:
        return study
    skips_logs, skips_levelling = _skips_logs(matrix), _skips_levelling(matrix, unlogged)
    if not (skips_logs or skips_levelling):
        return study
    matrix = replace(matrix, normalize=matrix.normalize and unlogged.levelled)
    if skips_logs:
        # Values that are taken wholly as given count as logs already, and so are not filtered.
        matrix = replace(matrix, takes_logs=False, scale="linear" if unlogged.levelled else "log")
        # A repeat of the run must not name the scale, which would bring the logs back.
        reading = replace(reading, options=reading.options | {"scale": "auto"})
    taken = fit_study(reading, matrix)
    skipped = ["no logs were taken (--scale linear takes them)"] * skips_logs
    skipped += ["the samples were not put on a common level"] * skips_levelling
    remark = (
        f"For the test of sets, as in the original method, {', and '.join(skipped)}. The fold "
        "changes of single genes and the pictures of samples are made as usual."
    )
    return replace(taken, fit_notes=(*taken.fit_notes, remark))


def _skips_logs(matrix: UnfittedMatrix) -> bool:
    return _has_choice(matrix) and matrix.scale == "linear" and not matrix.scale_is_given


def _skips_levelling(matrix: UnfittedMatrix, unlogged: Unlogged) -> bool:
    return _has_choice(matrix) and matrix.normalize and not unlogged.levelled


def _has_choice(matrix: UnfittedMatrix) -> bool:
    """Counts are always transformed, and ratios can be tested against zero only as logs."""
    return matrix.scale != "counts" and matrix.design.kind != "one-sample"
