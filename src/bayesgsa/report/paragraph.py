"""A methods paragraph to paste into a paper, with its references."""

from typing import Any

from bayesgsa.core.errors import counted
from bayesgsa.core.findings import Findings
from bayesgsa.report.words import listed, sample_words

_REFERENCES = {
    "Benjamini and Hochberg 1995": "Benjamini Y, Hochberg Y (1995). Controlling the false "
    "discovery rate: a practical and powerful approach to multiple testing. Journal of the Royal "
    "Statistical Society B 57:289–300.",
    "Chen et al. 2013": "Chen M, et al. (2013). A powerful Bayesian meta-analysis method to "
    "integrate multiple gene set enrichment studies. Bioinformatics 29:862–869.",
    "Efron and Tibshirani 2007": "Efron B, Tibshirani R (2007). On testing the significance of "
    "sets of genes. Annals of Applied Statistics 1:107–129.",
    "Langsrud 2005": "Langsrud Ø (2005). Rotation tests. Statistics and Computing 15:53–60.",
    "Ritchie et al. 2015": "Ritchie ME, et al. (2015). limma powers differential expression "
    "analyses for RNA-sequencing and microarray studies. Nucleic Acids Research 43:e47.",
    "Robinson and Oshlack 2010": "Robinson MD, Oshlack A (2010). A scaling normalization method "
    "for differential expression analysis of RNA-seq data. Genome Biology 11:R25.",
    "Shahbaba et al. 2011": "Shahbaba B, Tibshirani R, Shachaf CM, Plevritis SK (2011). Bayesian "
    "gene set analysis for identifying significant biological pathways. Journal of the Royal "
    "Statistical Society C 60:541–557.",
    "Shen and Tseng 2010": "Shen K, Tseng GC (2010). Meta-analysis for pathway enrichment "
    "analysis when combining multiple genomic studies. Bioinformatics 26:1316–1323.",
    "Subramanian et al. 2005": "Subramanian A, et al. (2005). Gene set enrichment analysis: a "
    "knowledge-based approach for interpreting genome-wide expression profiles. Proceedings of "
    "the National Academy of Sciences 102:15545–15550.",
}
_GSA = "Sets were scored by the restandardised {} statistic (Efron and Tibshirani 2007)"
_MAPE = "Studies were combined by {} (Shen and Tseng 2010)"
_METHODS = {
    "calibrated": "Each set was given a frequentist test for upward, downward and mixed change",
    "bgsa": "Sets were assessed by Bayesian gene set analysis (Shahbaba et al. 2011)",
    "joint": "Sets were assessed by the joint Bayesian model of expression and set membership "
    "(Chen et al. 2013)",
    "gsea": "Sets were scored by gene set enrichment analysis (Subramanian et al. 2005)",
    "maxmean": _GSA.format("maxmean"),
    "mean-z": _GSA.format("mean z"),
    "mean-abs-z": _GSA.format("mean absolute z"),
    "lme": "Each set was tested for a random slope by gene in a linear mixed model (Shahbaba et "
    "al. 2011)",
    "mape-g": _MAPE.format("MAPE_G"),
    "mape-p": _MAPE.format("MAPE_P"),
    "mape-i": _MAPE.format("MAPE_I"),
}
# Format 1 records only the scale, whose steps were then these.
_FORMAT_1_SCALES = {
    "counts": "Genes with few reads were left out, and counts were converted to log2 counts per "
    "million with TMM library sizes (Robinson and Oshlack 2010)",
    "linear": "Values were put on a log2 scale",
}


def methods_paragraph(findings: Findings, fdr: float) -> tuple[str, list[str]]:
    """The paragraph, and the references that it cites."""
    run = findings.run
    options, studies = run["options"], run["studies"]
    sizes = f"{options['min_size']} to {options['max_size']}"
    changed = [name for name in run["changed_options"] if name not in ("min_size", "max_size")]
    settings = ", ".join(f"{name} = {options[name]}" for name in changed)
    settings += ", and otherwise " * bool(changed) + "default settings"
    rate = "Bayesian " * ("p_value" not in findings.sets) + "false discovery rate"
    rate += " (Benjamini and Hochberg 1995)" * (
        "p_value" in findings.sets and "nes" not in findings.sets
    )
    rate += " within each direction" * ("one_sided_p_value" in findings.sets)
    sentences = [
        f"Gene sets were analysed with bayesgsa {run['package_version']} (method "
        f"{run['method']}; {settings})",
        _comparisons(studies),
        *_preparation(run),
        f"We tested the {counted(len(findings.sets), 'set')}{_sources(run)} that had {sizes} "
        "measured genes",
        _METHODS[run["method"]],
        *(_two_nulls(run) if run["method"] == "calibrated" else _details(run)),
        *_sampler(run["model"].get("diagnostics")),
        f"Sets were reported at a {rate} of at most {fdr:g}, and grouped by the genes that "
        "drive them",
    ]
    text = ". ".join(sentences) + "."
    return text, [reference for key, reference in _REFERENCES.items() if key in text]


def _comparisons(studies: list[dict[str, Any]]) -> str:
    def described(study: dict[str, Any]) -> str:
        options = study["options"]
        facts = [sample_words(study), counted(study["genes"], "gene")]
        facts += [f"{key} {options[key]}" for key in ("design", "block") if options.get(key)]
        return "; ".join(facts)

    if len(studies) == 1:
        return f"We examined {studies[0]['comparison']} ({described(studies[0])})"
    each = [f"{study['name']} ({study['comparison']}; {described(study)})" for study in studies]
    return f"We combined {len(studies)} studies: {listed(each)}"


def _preparation(run: dict[str, Any]) -> list[str]:
    studies = run["studies"]
    matrices = [study for study in studies if "samples" in study]
    alike: dict[str, list[dict[str, Any]]] = {}
    for study in matrices:
        words = study.get("normalisation", _FORMAT_1_SCALES.get(study["options"]["scale"]))
        alike.setdefault(words or "The values were used as given", []).append(study)
    sentences = [_for(some, studies, words.removesuffix(".")) for words, some in alike.items()]
    if run["method"] == "calibrated" and matrices:
        fitted = (
            "Each gene was fitted by a linear model, with its variance moderated as in limma "
            "(Ritchie et al. 2015)"
        )
        sentences.append(_for(matrices, studies, fitted))
    return sentences


def _for(some: list[dict[str, Any]], studies: list[dict[str, Any]], text: str) -> str:
    """Limit each sentence of the text to some of the studies, unless they are all."""
    if len(some) == len(studies):
        return text
    names = listed([study["name"] for study in some])
    return ". ".join(f"In {names}, {part[0].lower()}{part[1:]}" for part in text.split(". "))


def _sources(run: dict[str, Any]) -> str:
    names = [source["file"] for source in run["gene_sets"] if source["file"]]
    return f" of {listed(names)}" if names and len(names) == len(run["gene_sets"]) else ""


def _two_nulls(run: dict[str, Any]) -> list[str]:
    studies, options = run["studies"], run["options"]
    background = run["model"].get("background", "comparable genes")
    rotated = (
        f"The null of no change came from {options['rotations']:,} random rotations of the samples "
        "(Langsrud 2005), both as fitted and with any hidden sample-level factors taken out"
    )
    assumed = (
        "There were no samples to resample, so the genes of a set were assumed to have a "
        f"correlation of {options['correlation']:g}"
    )
    kinds = {
        rotated: [study for study in studies if "samples" in study],
        assumed: [study for study in studies if "samples" not in study],
    }
    return [
        f"A set had to stand out both against no change and against {background}",
        *(_for(some, studies, words) for words, some in kinds.items() if some),
    ]


def _details(run: dict[str, Any]) -> list[str]:
    """What a reader of the cited paper could not know."""
    options, metric = run["options"], run["model"].get("metric")
    sentences = []
    if isinstance(options.get("nu"), int | float):
        sentences.append(f"The prior's degrees of freedom, ν, were held at {options['nu']:g}")
    if options.get("feedback") is False:
        sentences.append("Unlike in that paper, set membership did not inform the genes' statuses")
    if metric not in (None, "preranked"):
        sentences.append(f"Genes were ranked by {metric}")
    if "permutations" in options:
        what = "genes" if metric == "preranked" else "samples"
        sentences.append(
            f"P-values came from {options['permutations']:,} permutations of the {what}"
        )
    return sentences


def _sampler(diagnostics: dict[str, Any] | None) -> list[str]:
    if not diagnostics:
        return []
    outcome = "converged" if diagnostics["converged"] else "did not converge"
    chains = f"{diagnostics['chains']} Markov chains of {diagnostics['draws']:,} draws"
    return [f"The posterior was sampled by {chains}, which {outcome}"]
