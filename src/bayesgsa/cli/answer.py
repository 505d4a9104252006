"""The answer of an analysis, for the screen."""

import sys
from collections.abc import Mapping
from pathlib import Path
from textwrap import TextWrapper

import pandas as pd

from bayesgsa.core.errors import counted
from bayesgsa.core.fdr import benjamini_hochberg, where_known
from bayesgsa.core.findings import Findings
from bayesgsa.core.method_record import USUAL_FDR
from bayesgsa.core.prose import listed
from bayesgsa.report import views, words

_ROWS, _GENES = 8, 4
_NAME_WIDTH, _WIDTH = 44, 100
_DIRECTIONS = {"up": "up", "down": "down", "mixed": "mixed", "unknown": "of unknown direction"}
_NUMBERS = {
    "log_fold_change": ("log2 FC", "{:+.2f}"),
    "fdr": ("FDR", "{:.2g}"),
    "driver_probability": ("P(driver)", "{:.2f}"),
}


def print_answers(results: Mapping[str, tuple[Findings, Path]], quiet: bool = False) -> None:
    """Each result under its title, with its cautions and its report. `quiet` leaves the cautions.

    Those go to standard error, each once, so that they show whatever becomes of the answer.
    """
    said: set[str] = set()
    for title, (findings, folder) in results.items():
        if not quiet:
            print(f"\n{answer(findings, title)}\n", flush=True)
        for text in words.cautions(findings, USUAL_FDR):
            if text not in said:
                print(_printable(f"{title}Caution: {text}"), file=sys.stderr, flush=True)
            said.add(text)
        if not quiet:
            print(f"Report: {folder / 'report.html'}", flush=True)


def answer(findings: Findings, title: str = "") -> str:
    """What was compared, and what was found or why nothing was."""
    found = findings.sets[findings.sets["fdr"] <= USUAL_FDR]
    opening = _wrapped(title + _compared(findings), _counts(findings, found))
    body = _leading(findings, found) if len(found) else _wrapped(*_why_none(findings))
    return f"{opening}\n\n{body}"


def _compared(findings: Findings) -> str:
    studies = findings.run["studies"]
    size = f" ({words.sample_words(studies[0])})" if "samples" in studies[0] else ""
    text = f"{words.comparison(findings)}{size * (len(studies) == 1)}."
    has_signs = "direction" in findings.sets and (findings.sets["direction"] != "unknown").any()
    return text + f" Up means {words.up_means(findings)}." * bool(has_signs)


def _counts(findings: Findings, found: pd.DataFrame) -> str:
    verdict = words.verdict(findings, USUAL_FDR)
    if "direction" not in found or not (found["direction"] != "unknown").any():
        return f"{verdict}."
    counts = found["direction"].value_counts()
    shown = [way for way in _DIRECTIONS if way in counts or way in ("up", "down")]
    return f"{verdict}: {listed([f'{counts.get(way, 0):,} {_DIRECTIONS[way]}' for way in shown])}."


def _leading(findings: Findings, found: pd.DataFrame) -> str:
    """The first rows in the table's order, one a group."""
    firsts = found[~found["group"].duplicated()]
    top, similar = firsts[:_ROWS], found["group"].value_counts() - 1
    columns = {"Set": [_shortened(name) for name in top.index]}
    if "direction" in top and (top["direction"] != "unknown").any():
        columns["Way"] = list(top["direction"])
    for name, (header, form) in _NUMBERS.items():
        if name in top and top[name].notna().any():
            columns[header] = ["" if pd.isna(value) else form.format(value) for value in top[name]]
    if similar[top["group"]].any():
        columns["Similar"] = [f"+{count}" if count else "" for count in similar[top["group"]]]
    columns["Genes"] = [", ".join(_genes(findings, name)[:_GENES]) for name in top.index]
    padded = [
        [_printable(cell).ljust(max(map(len, [header, *cells]))) for cell in (header, *cells)]
        for header, cells in columns.items()
    ]
    lines = ["  " + "  ".join(cells).rstrip() for cells in zip(*padded, strict=True)]
    more = len(firsts) - len(top)
    return "\n".join(lines + [f"  and {counted(more, 'more group')}"] * bool(more))


def _genes(findings: Findings, name: str) -> list[str]:
    """The method's own leading genes, or failing those, the set's strongest."""
    leading = findings.sets["leading_genes"][name] if "leading_genes" in findings.sets else ""
    if isinstance(leading, str) and leading:
        return leading.split(",")
    return list(findings.genes.index[views.set_genes(findings, views.set_row(findings, name))])


def _why_none(findings: Findings) -> list[str]:
    """The likely reason, and the next step."""
    sets, genes, studies = findings.sets, findings.genes, findings.run["studies"]
    nearest = sets["fdr"].fillna(1).idxmin()
    lines = [f"The nearest is {nearest}, at FDR {sets['fdr'].fillna(1)[nearest]:.2g}."]
    has_matrix = any("samples" in study for study in studies)
    has_tests = "fdr" in genes and genes["fdr"].notna().any() and "hits" not in studies[0]
    changed = int((genes["fdr"] <= USUAL_FDR).sum()) if has_tests else None
    other_sets = "Try other sets, such as --sets reactome or a file of your own"
    if any("reactome" in str(source["file"]) for source in findings.run["gene_sets"]):
        other_sets = "Try other sets, such as --sets hallmark or a file of your own"
    if not all(study.get("species") for study in studies):
        other_sets = "Try other sets"
    if moved := _changed_like_other_genes(sets):
        reason = f"{counted(moved, 'set')} changed, but no more than other genes did."
        step = f"{other_sets}, and see the single genes in genes.tsv."
    elif changed:
        reason = f"{counted(changed, 'gene')} changed, but such genes do not gather in these sets."
        step = f"{other_sets}, and see the single genes in genes.tsv."
    elif has_matrix:
        reason = "No single gene stands out either: any change is small beside the noise."
        step = (
            "In the report, check the samples for an outlier, a swapped label or a batch. Name "
            "pairs with --block, and batches with --design. Otherwise it takes more replicates."
        )
    else:
        reason = "Without the samples' own values, only a strong pattern can be told from chance."
        step = f"{other_sets}. If you have the expression matrix, analyse that."
    return [*lines, f"Likely reason: {reason}", f"Next: {step}"]


def _changed_like_other_genes(sets: pd.DataFrame) -> int:
    if "p_sample_null" not in sets or "p_gene_null" not in sets:
        return 0
    fdr = where_known(benjamini_hochberg, sets["p_sample_null"].to_numpy())
    return int(((fdr <= USUAL_FDR) & (sets["p_gene_null"] > sets["p_sample_null"])).sum())


def _shortened(name: str) -> str:
    """Long names are told apart by their ends, as often as by their beginnings."""
    end = _NAME_WIDTH // 3
    return name if len(name) <= _NAME_WIDTH else f"{name[: _NAME_WIDTH - end - 2]}..{name[-end:]}"


def _wrapped(*paragraphs: str) -> str:
    wrapper = TextWrapper(_WIDTH, break_long_words=False, break_on_hyphens=False)
    return "\n".join(wrapper.fill(_printable(text)) for text in paragraphs)


def _printable(text: str) -> str:
    """A control character in a name must not reach the terminal."""
    return "".join(c if c.isprintable() else " " for c in text)
