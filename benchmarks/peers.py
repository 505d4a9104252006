"""Run the peers: GSEApy, and R's GSA, limma and lme4.

Each function takes log-scale `values` (genes by samples), `is_case` (one flag a sample) and a
mapping from set to genes. It returns a table by set, with `p_value` and `fdr`, and the seconds of
the peer's own call. R's start-up and the transfer of the data are not counted.
"""

import time

import numpy as np
import pandas as pd

from benchmarks.harness import run_r

SIZES = (10, 500)

_R_INPUT = """
x <- as.matrix(values)
rownames(x) <- genes
sets <- lapply(sets, unlist)
design <- cbind(1, is_case)
"""


def matched_sets(values, sets, sizes=SIZES):
    """The sets' measured genes, for the sets within the size limits."""
    measured = set(values.index)
    found = {name: sorted(measured.intersection(genes)) for name, genes in sets.items()}
    return {name: genes for name, genes in found.items() if sizes[0] <= len(genes) <= sizes[1]}


def long_table(sets):
    """As decoupler takes them."""
    pairs = [(name, gene) for name, genes in sets.items() for gene in dict.fromkeys(genes)]
    return pd.DataFrame(pairs, columns=["source", "target"])


def gseapy_gsea(
    values, is_case, sets, permutations=1000, threads=1, seed=0, metric="signal_to_noise"
):
    """GSEApy's phenotype-permutation GSEA. `score` is the ES."""
    import gseapy

    # GSEApy takes the first sample's class as the positive one.
    is_case = np.asarray(is_case, bool)
    order = np.argsort(~is_case, kind="stable")
    # It also puts names in capitals, and then confuses a study's IL2 with its Il2.
    codes = {gene: f"G{number}" for number, gene in enumerate(values.index)}
    sets = matched_sets(values, sets)
    arguments = {
        "data": values.iloc[:, order].rename(index=codes),
        "gene_sets": {name: [codes[gene] for gene in genes] for name, genes in sets.items()},
        "cls": np.where(is_case[order], "case", "control").tolist(),
    }
    start = time.perf_counter()
    found = gseapy.gsea(
        **arguments,
        min_size=SIZES[0],
        max_size=SIZES[1],
        permutation_num=permutations,
        method=metric,
        threads=threads,
        seed=seed,
        no_plot=True,
    )
    seconds = time.perf_counter() - start
    columns = {"ES": "score", "NES": "nes", "NOM p-val": "p_value", "FDR q-val": "fdr"}
    table = found.res2d.set_index("Term").rename_axis("set")
    names = {code: gene for gene, code in codes.items()}
    leading = [",".join(names.get(code, "") for code in row.split(";")) for row in table.Lead_genes]
    table = table[list(columns)].rename(columns=columns).astype(float)
    return table.assign(leading_genes=leading), seconds


def r_gsa(values, is_case, sets, permutations=1000, seed=0, statistic="maxmean"):
    """GSA, on one thread. `p_value` and `fdr` are one-sided, as GSA.listsets reports them."""
    code = f"""
    seconds <- system.time(fit <- GSA::GSA(
        x, is_case + 1, sets, genes, method = "{statistic}", resp.type = "Two class unpaired",
        minsize = 1, maxsize = {SIZES[1]}, nperms = {permutations}, random.seed = {seed}
    ))[["elapsed"]]
    up <- fit$GSA.scores > 0
    table <- list(
        score = fit$GSA.scores,
        p_value = ifelse(up, fit$pvalues.hi, fit$pvalues.lo),
        fdr = ifelse(up, p.adjust(fit$pvalues.hi, "BH"), p.adjust(fit$pvalues.lo, "BH"))
    )
    """
    return _in_r(code, values, is_case, sets)


def r_lme4(values, is_case, sets):
    """A random slope by gene against none, by REML. `score` is the likelihood ratio."""
    code = """
    loadNamespace("lme4")
    control <- lme4::lmerControl(calc.derivs = FALSE, check.conv.singular = "ignore")
    ratio <- function(set) {
        long <- data.frame(
            y = c(x[set, ]), gene = factor(set), case = rep(is_case, each = length(set))
        )
        full <- lme4::lmer(y ~ 0 + gene + (0 + case | gene), long, control = control)
        max(0, 2 * (logLik(full) - logLik(lm(y ~ 0 + gene, long), REML = TRUE)))
    }
    seconds <- system.time(score <- unname(sapply(sets, ratio)))[["elapsed"]]
    p <- pchisq(score, 1, lower.tail = FALSE)
    table <- list(score = score, p_value = p, fdr = p.adjust(p, "BH"))
    """
    return _in_r(code, values, is_case, sets)


def limma_camera(values, is_case, sets, estimate_correlation=False):
    """camera, with its default correlation of 0.01 or with each set's own."""
    correlation = "NA" if estimate_correlation else "0.01"
    call = f"limma::camera(x, index, design, inter.gene.cor = {correlation}, sort = FALSE)"
    return _limma(call, "PValue", values, is_case, sets)


def limma_fry(values, is_case, sets, mixed=False):
    """fry's directional test, or its mixed one."""
    call = 'limma::fry(x, index, design, sort = "none")'
    return _limma(call, "PValue.Mixed" if mixed else "PValue", values, is_case, sets)


def _limma(call, column, values, is_case, sets):
    code = f"""
    loadNamespace("limma")
    index <- limma::ids2indices(sets, genes)
    seconds <- system.time(fit <- {call})[["elapsed"]]
    table <- list(p_value = fit${column}, fdr = p.adjust(fit${column}, "BH"))
    """
    return _in_r(code, values, is_case, sets)


def _in_r(code, values, is_case, sets):
    """Run code that leaves `table` and `seconds`. Names travel as JSON, where 'NA' is a name."""
    sets = matched_sets(values, sets)
    result = run_r(
        f"{_R_INPUT}{code}\nresult <- list(table = lapply(table, I), seconds = seconds)",
        values=values.reset_index(drop=True),
        genes=list(values.index),
        is_case=np.asarray(is_case, int).tolist(),
        sets=sets,
    )
    table = pd.DataFrame(result["table"], index=pd.Index(list(sets), name="set"))
    return table.apply(pd.to_numeric, errors="coerce"), result["seconds"]
