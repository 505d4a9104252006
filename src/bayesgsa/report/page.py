"""The report: one HTML file that needs no network, and no Matplotlib to write."""

from pathlib import Path
from typing import Any

import jinja2
import numpy as np
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from bayesgsa.core.findings import Findings
from bayesgsa.core.method_record import USUAL_FDR
from bayesgsa.report import views, words
from bayesgsa.report.command import repeat_command
from bayesgsa.report.page_data import page_data
from bayesgsa.report.paragraph import methods_paragraph
from bayesgsa.results.sample_arrays import PCA_GENES

_ASSETS = Path(__file__).with_name("assets")
_SCRIPTS = ("draw.js", "detail.js", "genes.js", "lists.js", "checks.js")
_MANY_GENES = 20
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_ASSETS), autoescape=True, undefined=jinja2.StrictUndefined
)


def write_page(findings: Findings, path: Path, fdr: float = USUAL_FDR) -> None:
    run = findings.run
    data = page_data(findings, fdr)
    paragraph, references = methods_paragraph(findings, fdr)
    page = _TEMPLATES.get_template("page.html").render(
        style=_verbatim("page.css"),
        script=_verbatim(*_SCRIPTS),
        data=htmlsafe_json_dumps(data, separators=(",", ":"), allow_nan=False),
        colours=views.COLOURS,
        comparison=words.comparison(findings),
        up_means=words.up_means(findings),
        verdict=words.verdict(findings, fdr),
        cautions=words.cautions(findings, fdr),
        fdr=fdr,
        found=bool(data["groups"]),
        grouped=any(len(group) > 1 for group in data["groups"]),
        competitive=run["about"]["competitive"],
        studies=_study_facts(findings, fdr),
        has_samples=any(study["components"] for study in data["studies"]),
        has_gene_tests=any(study["pValues"] for study in data["studies"]),
        many_genes=_MANY_GENES,
        pca_genes=PCA_GENES,
        notes=run["notes"],
        diagnostics=run["model"]["diagnostics"] if data["parameters"] else None,
        paragraph=paragraph,
        references=references,
        command=repeat_command(run),
        version=run["package_version"],
    )
    path.write_text(page, encoding="utf-8", errors="backslashreplace")


def _verbatim(*names: str) -> Markup:
    return Markup("\n".join((_ASSETS / name).read_text(encoding="utf-8") for name in names))


def _study_facts(findings: Findings, fdr: float) -> list[dict[str, Any]]:
    in_a_set = np.flatnonzero(np.bincount(findings.arrays["members"]))
    matched = views.by_study(findings, "z").iloc[in_a_set].count()
    changed = (views.gene_tests(findings, "fdr") <= fdr).sum()
    return [
        study
        | {
            "size": words.sample_words(study),
            "matched": matched[study["name"]],
            "changed": changed.get(study["name"]),
        }
        for study in findings.run["studies"]
    ]
