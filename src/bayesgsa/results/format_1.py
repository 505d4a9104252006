"""A result that 0.1 saved, brought up to date."""

from dataclasses import replace

from bayesgsa.core.findings import Findings, Record
from bayesgsa.methods.registry import find_method
from bayesgsa.results.about import about

# Format 1 records only the scale, whose steps were then these.
_NORMALISATIONS = {
    "counts": "Genes with few reads were left out, and counts were converted to log2 counts per "
    "million with TMM library sizes (Robinson and Oshlack 2010).",
    "linear": "Values were put on a log2 scale.",
}
_REFERENCES = {
    "Robinson and Oshlack 2010": "Robinson MD, Oshlack A (2010). A scaling normalization method "
    "for differential expression analysis of RNA-seq data. Genome Biology 11:R25."
}


def upgraded(findings: Findings) -> Findings:
    """With what the record of format 1 lacks. A later result is returned as it is."""
    run = findings.run
    if "about" in run:
        return findings
    cautions = [text for text in run["notes"] if "The chains have not converged" in text]
    run = {"cautions": cautions} | run | {"studies": [_study(s, run) for s in run["studies"]]}
    described = about(find_method(run["method"]), replace(findings, run=run))
    described["references"] |= _REFERENCES
    return replace(findings, run=run | {"about": described})


def _study(study: Record, run: Record) -> Record:
    # Only a note marks a ranked list. It starts with the study's name if there are several.
    start = f"{study['name']}: " * (len(run["studies"]) > 1)
    own = [text for text in run["notes"] if text.startswith(start)]
    added: Record = {"is_ranking": any("normal scores of the ranks" in text for text in own)}
    if "samples" in study:
        added["normalisation"] = _NORMALISATIONS.get(study["options"]["scale"], "")
    return added | study
