"""The result in plain words."""

from typing import Any

from bayesgsa.core.errors import counted
from bayesgsa.core.findings import Findings
from bayesgsa.core.prose import listed
from bayesgsa.report.views import finding_groups


def comparison(findings: Findings) -> str:
    """What was compared, such as 'WT against MUT'."""
    studies = findings.run["studies"]
    across = f", in {len(studies)} studies" if len(studies) > 1 else ""
    words = _common(findings, "comparison", "case against control")
    # A group's name keeps its own letter case.
    return words.replace("the ", "The ", words.startswith("the ")) + across


def up_means(findings: Findings) -> str:
    return _common(findings, "up_means", "higher in each study's case than in its control")


def down_means(findings: Findings) -> str:
    up = up_means(findings)
    opposites = {"higher in ": "lower in ", "rising with ": "falling with "}
    for start, opposite in opposites.items():
        if up.startswith(start):
            return opposite + up.removeprefix(start)
    return f"the opposite of {up}"


def direction_words(findings: Findings) -> dict[str, str]:
    """A legend for the three directions."""
    return {
        "up": f"Up: {up_means(findings)}",
        "down": f"Down: {down_means(findings)}",
        "mixed": "Mixed: both ways",
    }


def verdict(findings: Findings, fdr: float) -> str:
    """How many sets were found, and in how many groups."""
    groups = finding_groups(findings, fdr)
    found, tested = sum(map(len, groups)), counted(len(findings.sets), "gene set")
    if not found:
        return f"None of {tested} stands out at FDR {fdr:g}"
    grouping = f", in {counted(len(groups), 'group')}" if len(groups) < found else ""
    return (
        f"{found:,} of {tested} {'stands' if found == 1 else 'stand'} out at FDR {fdr:g}{grouping}"
    )


def sample_words(study: dict[str, Any]) -> str:
    """A study's size, such as '17 WT and 33 MUT samples'."""
    if "samples" not in study:
        kinds = {"ranking": "a ranked list of genes", "table": "a table of gene effects"}
        return kinds.get(study["kind"], study["comparison"])
    unit = "block" if study["blocking"] == "between" else "sample"
    if len(study["groups"]) < 2:
        return counted(study["samples"], unit)
    control, *cases = (f"{size:,} {name}" for name, size in study["groups"].items())
    return f"{listed([*cases, control])} {unit}s"


def heat_words(findings: Findings) -> str:
    """What a heat map's colours measure."""
    centres = {
        "zero"
        if study["design"] == "one-sample"
        else "the gene's mean in the pair or block"
        if study["blocking"] == "fixed"
        else "the gene's mean"
        for study in findings.run["studies"]
        if "samples" in study
    }
    return f"Standard deviations from {' or '.join(sorted(centres))}"


def cautions(findings: Findings, fdr: float) -> list[str]:
    """What a reader must know before trusting the findings."""
    run, sets = findings.run, findings.sets
    said = run["cautions"] + (run["about"]["cautions"] if (sets["fdr"] <= fdr).any() else [])
    if "studies_supporting" in sets:
        alone = ((sets["fdr"] <= fdr) & (sets["studies_supporting"] < 2)).sum()
        if alone:
            said.append(
                f"{counted(alone, 'finding')} {'is' if alone == 1 else 'are'} not replicated: "
                f"fewer than two studies support {'it' if alone == 1 else 'each'} on their own."
            )
    return said


def _common(findings: Findings, fact: str, otherwise: str) -> str:
    versions = {study[fact] for study in findings.run["studies"]}
    return versions.pop() if len(versions) == 1 else otherwise
