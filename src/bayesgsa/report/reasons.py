"""Why a set is no finding, and why a run has few. The page and the printed answer both say this."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from bayesgsa.core.arrays import Flags, Ints
from bayesgsa.core.errors import counted
from bayesgsa.core.fdr import benjamini_hochberg, where_known
from bayesgsa.core.findings import Findings
from bayesgsa.core.method_record import LOOSEST_FDR
from bayesgsa.report import views

DRIVER = 0.5
"""From this `driver_probability` on, a finding is called a driver."""
_NOMINAL = 0.05
_FEW_FINDINGS, _FEW_SHARE = 3, 0.05


class Standing(NamedTuple):
    label: str
    sentence: str


STANDINGS = {
    "driver": Standing("Driver", "It explains change that no other set does."),
    "found": Standing("Finding", ""),
    "one_gene": Standing(
        "Rests on one gene", "It would be a finding, but not without its strongest gene."
    ),
    "shared": Standing(
        "Another set explains it",
        "It falls just short, and most of its evidence lies in genes that a finding also holds.",
    ),
    "near": Standing(
        "Weak evidence", "It has some evidence, but too little for the number of sets tested."
    ),
    "ordinary": Standing(
        "No more than other genes", "It changed, but no more than other genes did."
    ),
    "scattered": Standing(
        "Only single genes", "Some of its genes changed, but the set as a whole does not stand out."
    ),
    "unremarkable": Standing(
        "Like other genes", "Its genes stand out no more than the others that you gave."
    ),
    "unchanged": Standing(
        "No clear change", "It did not change by more than the noise in these data could explain."
    ),
    "small": Standing(
        "Too small to test", "A tested set needs at least {min_size} measured genes."
    ),
    "large": Standing("Too large to test", "A tested set has at most {max_size} measured genes."),
}


def standings(findings: Findings, fdr: float) -> Ints:
    """For each tested set, the place in `STANDINGS` of the first that holds."""
    sets, genes = findings.sets, findings.genes
    called, never = (sets["fdr"] <= fdr).to_numpy(), np.zeros(len(sets), bool)
    leaders = sets.index.get_indexer(sets["group"])
    own_tests = sets.filter(items=["p_sample_null", "p_gene_null"])
    p_values = sets.filter(items=["p_value"]) if own_tests.empty else own_tests
    has_gene_tests = "fdr" in genes
    changed = (genes["fdr"] <= fdr).to_numpy(float) if has_gene_tests else np.zeros(len(genes))
    by_chance = fdr * changed.mean() * sets["size"]  # The false ones among the changed genes.
    holds = {
        "driver": called & (sets.get("driver_probability", 0) >= DRIVER),
        "found": called,
        "one_gene": sets.get("one_gene", never),
        "shared": called[leaders],
        "near": (sets["fdr"] <= LOOSEST_FDR) | (p_values.max(axis=1) <= _NOMINAL),
        "ordinary": _changed(sets, fdr),
        "scattered": abs(findings.membership).sign() @ changed > by_chance + 3 * np.sqrt(by_chance),
        "unremarkable": never | (not has_gene_tests),
        "unchanged": ~never,
    }
    return np.select(
        [np.asarray(flags, bool) for flags in holds.values()],
        [list(STANDINGS).index(name) for name in holds],
    )


class Shortfall(NamedTuple):
    reason: str
    step: str


def shortfall(findings: Findings, fdr: float) -> Shortfall | None:
    """Where little or nothing is called: the likely reason, and what to try."""
    sets, genes, studies = findings.sets, findings.genes, findings.run["studies"]
    called = (sets["fdr"] <= fdr).to_numpy()
    if called.sum() >= min(_FEW_FINDINGS, _FEW_SHARE * len(sets)):
        return None
    other = "other " * bool(called.any())
    elsewhere = abs(findings.membership).T @ called == 0
    changed = int(((genes["fdr"] <= fdr) & elsewhere).sum()) if "fdr" in genes else 0
    other_sets = _other_sets(findings)
    if any(odd["flag"] != "failed" for _, odd in views.odd_samples(findings)):
        return Shortfall(
            "A sample that is flagged in the cautions may hide the change.",
            "Check that sample. Correct its label, or leave it out with --subset.",
        )
    single_genes = f"{other_sets}, and see the single genes in genes.tsv."
    if moved := int((standings(findings, fdr) == list(STANDINGS).index("ordinary")).sum()):
        reason = f"{counted(moved, other + 'set')} changed, but no more than other genes did."
        return Shortfall(reason, single_genes)
    if changed:
        scatter = "but such genes do not gather in these sets"
        reason = f"{counted(changed, other + 'gene')} changed, {scatter}."
        return Shortfall(reason, single_genes)
    if any("samples" in study for study in studies):
        return Shortfall(
            f"No {other or 'single '}gene stands out either: any {other}change is small beside "
            "the noise.",
            "Look for a batch in the report's picture of the samples. Name pairs with --block, "
            "and batches with --design. Otherwise it takes more replicates.",
        )
    return Shortfall(
        "Without the samples' own values, only a strong pattern can be told from chance.",
        f"{other_sets}. If you have the expression matrix, analyse that.",
    )


def _changed(sets: pd.DataFrame, fdr: float) -> Flags:
    if "p_sample_null" not in sets:
        return np.zeros(len(sets), bool)
    return where_known(benjamini_hochberg, sets["p_sample_null"].to_numpy()) <= fdr


def _other_sets(findings: Findings) -> str:
    run = findings.run
    if not all(study.get("species") for study in run["studies"]):
        return "Try other sets"
    has_reactome = any("reactome" in str(source["file"]) for source in run["gene_sets"])
    other = "hallmark" if has_reactome else "reactome"
    return f"Try other sets, such as --sets {other} or a file of your own"
