"""How the default method describes itself."""

from collections.abc import Mapping
from typing import Any

from bayesgsa.core.method_record import (
    DIRECTION,
    LEADING_GENES,
    P_VALUE,
    PROBABILITY,
    SHARES,
    SIZE,
    Citation,
    Column,
    Method,
    Option,
    interval_of,
)
from bayesgsa.core.prose import for_studies

_ROTATIONS = Option(
    "rotations", int, 1000, "Draws from the sample null.", minimum=100, maximum=1_000_000
)
_CORRELATION = Option(
    "correlation",
    float,
    0.2,
    "The correlation assumed within a set, for a table of gene effects.",
    minimum=0,
    maximum=0.9,
)
_COLUMNS = (
    DIRECTION,
    Column(
        "effect",
        "Mean change of the set's genes",
        "Effect",
        "effect",
        axis="Mean change of the set's genes, in standard deviations",
    ),
    *interval_of("effect"),
    Column("magnitude", "Typical change of a gene, whichever way it goes", "Magnitude", "effect"),
    PROBABILITY,
    P_VALUE,
    SIZE,
    *SHARES,
    Column("adjusted", "Whether its best evidence came with the hidden factors taken out"),
    Column(
        "studies_supporting",
        "Studies that support the set when taken alone",
        "Supporting studies",
        "count",
    ),
    Column(
        "probability_replicates",
        "Probability that it is active in 2+ studies",
        "Replication",
        "probability",
        in_table=False,
    ),
    Column(
        "agreement",
        "Share of the studies that move it the same way",
        "Agreement",
        "share",
        in_table=False,
    ),
    Column("standard_error", "Standard error of one study's effect"),
    Column("effect_without", "The effect in all the other studies"),
    Column("standard_error_without", "Standard error of effect_without"),
    LEADING_GENES,
)
_GENE_COLUMNS = (
    Column("effect", "Posterior mean effect, in residual standard deviations"),
    *interval_of("effect"),
    *(Column(f"probability_{way}", f"Posterior probability of {way}") for way in ("up", "down")),
)
_CITATIONS = (
    Citation(
        "Langsrud 2005", "Langsrud Ø (2005). Rotation tests. Statistics and Computing 15:53–60."
    ),
    Citation(
        "Ritchie et al. 2015",
        "Ritchie ME, et al. (2015). limma powers differential expression analyses for "
        "RNA-sequencing and microarray studies. Nucleic Acids Research 43:e47.",
    ),
)


def _sentences(run: Mapping[str, Any]) -> list[str]:
    studies, options = run["studies"], run["options"]
    matrices = [study for study in studies if "samples" in study]
    tables = [study for study in studies if "samples" not in study]
    background = run["model"].get("background", "comparable genes")
    fitted = (
        "Each gene was fitted by a linear model, with its variance moderated as in limma "
        "(Ritchie et al. 2015)"
    )
    rotated = (
        f"The null of no change came from {options['rotations']:,} random rotations of the samples "
        "(Langsrud 2005), both as fitted and with any hidden sample-level factors taken out"
    )
    assumed = (
        "There were no samples to resample, so the genes of a set were assumed to have a "
        f"correlation of {options['correlation']:g}"
    )
    return [
        *for_studies(matrices, studies, fitted),
        "Each set was given a frequentist test for upward, downward and mixed change",
        f"A set had to stand out both against no change and against {background}",
        *for_studies(matrices, studies, rotated),
        *for_studies(tables, studies, assumed),
    ]


METHODS = (
    Method(
        "calibrated",
        "bayesgsa.methods.calibrated.method:run",
        (_ROTATIONS, _CORRELATION),
        columns=_COLUMNS,
        gene_columns=_GENE_COLUMNS,
        sentences=_sentences,
        citations=_CITATIONS,
    ),
)
