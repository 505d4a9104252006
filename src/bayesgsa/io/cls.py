"""CLS: one label or number a sample, in the order of the matrix."""

import pandas as pd

from bayesgsa.core.errors import InputError, examples
from bayesgsa.core.measurements import Sheet
from bayesgsa.core.notes import note
from bayesgsa.io.files import File

VARIABLE = "group"


def read_cls(file: File) -> Sheet:
    lines = [line.strip() for line in file.lines()]
    if lines[0].lower().lstrip("# ") in ("numeric", "continuous"):
        return Sheet(_profiles(file.name, lines[1:]), by_position=True)
    sizes = lines[0].split()[:2]
    if len(lines) < 3 or len(sizes) < 2 or not "".join(sizes).isdecimal() or lines[1][0] != "#":
        raise InputError(
            f"{file.name} is not a CLS file, which has three lines such as '4 2 1', '# A B' and "
            "'A A B B'. If it is a sample sheet, name it .csv or .tsv."
        )
    names, labels = lines[1][1:].split(), " ".join(lines[2:]).split()
    found = list(dict.fromkeys(labels))
    if (int(sizes[0]), int(sizes[1]), len(found)) != (len(labels), len(names), len(names)):
        raise InputError(
            f"{file.name} says that it has {sizes[0]} samples in {sizes[1]} classes, but names "
            f"{len(names)} classes and has {len(labels)} labels of {len(found)} kinds. Correct it."
        )
    meaning = _meaning(file.name, found, names)
    if any(label != name for label, name in meaning.items()):
        pairs = ", ".join(f"{label!r} as {name!r}" for label, name in meaning.items())
        note(f"In {file.name}, read the label {pairs}.")
        _refuse_crossed(file.name, meaning)
    return Sheet(pd.DataFrame({VARIABLE: [meaning[label] for label in labels]}), by_position=True)


def _meaning(name: str, labels: list[str], names: list[str]) -> dict[str, str]:
    """A name stands for itself; other labels take the names in order of first appearance."""
    if set(labels) == set(names):
        return {label: label for label in labels}
    folded = {name.casefold(): name for name in names}
    if len(folded) == len(names) and {label.casefold() for label in labels} == set(folded):
        return {label: folded[label.casefold()] for label in labels}
    counting = list(map(str, range(len(names))))
    if set(labels) == set(counting) and labels != counting:
        raise InputError(
            f"The labels of {name} first appear in the order {examples(labels)}. GSEA reads "
            f"{labels[0]} as {names[0]!r} and GenePattern reads 0 as {names[0]!r}, so the file "
            "is ambiguous. Write the class names in place of the numbers on its third line."
        )
    return dict(zip(labels, names, strict=True))


def _refuse_crossed(name: str, meaning: dict[str, str]) -> None:
    """The format's rule would read 'A A D D' under '# DEAD ALIVE' backwards."""

    def shortens(label: str, word: str) -> bool:
        return label.isalpha() and word.casefold().startswith(label.casefold())

    if all(
        not shortens(label, own) and any(shortens(label, other) for other in meaning.values())
        for label, own in meaning.items()
    ):
        raise InputError(
            f"By the CLS rule, the labels {examples(meaning)} of {name} mean "
            f"{examples(meaning.values())}, in that order, which looks swapped. List the classes "
            "on its second line in the order in which their labels first appear."
        )


def _profiles(name: str, lines: list[str]) -> pd.DataFrame:
    profiles: dict[str, list[str]] = {}
    values: list[str] = []
    for line in lines:
        if line.startswith("#"):
            values = profiles[line[1:].strip()] = []
        else:
            values += line.split()
    if len({len(values) for values in profiles.values()}) != 1:
        raise InputError(
            f"{name} needs, for each phenotype, a line '#name' and then one number a sample."
        )
    if len(profiles) == 1:
        profiles.setdefault(VARIABLE, values)
    return pd.DataFrame(profiles)
