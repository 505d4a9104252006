"""BGSA on p53 and on shuffled labels, and each extension against the base model."""

import argparse

import numpy as np
import pandas as pd
from scipy import stats

import bayesgsa
from benchmarks import data
from benchmarks.harness import markdown
from benchmarks.null_runs import shuffled
from benchmarks.papers.measures import auc

REPLICATES, SHUFFLES = 30, 200
SHUFFLED = (
    ("p53", "c2.2005"),
    ("p53", "hallmark"),
    ("lung_michigan", "kegg"),
    ("sex_pickrell", "hallmark"),
)
SETS, SIZE, ACTIVE = 40, 20, 6
QUICK = {"chains": 2, "draws": 400, "warmup": 150, "max_draws": 400}


def gene_names(rows):
    return [f"G{row:04d}" for row in rows]


def blocks(count, size, prefix="set", first=0):
    """Consecutive sets that share no gene."""
    return {
        f"{prefix}{at:02d}": gene_names(range(first + at * size, first + (at + 1) * size))
        for at in range(count)
    }


def simulated(rng, effects, each):
    """Unit noise, `each` controls, and as many samples for every column of `effects`."""
    effects = np.reshape(effects, (len(effects), -1))
    groups = np.repeat(["control", *(f"case{at}" for at in range(effects.shape[1]))], each)
    means = np.column_stack([np.zeros(len(effects)), effects]).repeat(each, axis=1)
    sheet = pd.DataFrame({"group": groups}, [f"S{at:03d}" for at in range(len(groups))])
    return pd.DataFrame(rng.normal(means), gene_names(range(len(means))), sheet.index), sheet


def study_of(values, sheet, case="case0"):
    return bayesgsa.Study(values, sheet, ("group", case, "control"), scale="log", normalize=False)


def bgsa(study, sets, **options):
    return bayesgsa.analyze(study, sets, method="bgsa", **options).sets


def table_auc(table, active):
    return auc(-np.arange(len(table)), table.index.isin(active))


def classes(seed):
    """Three cases with effects of their own. The base model pools them as one."""
    rng, sets = np.random.default_rng(seed), blocks(SETS, SIZE)
    effects = np.zeros((SETS * SIZE, 3))
    effects[: ACTIVE * SIZE] = rng.normal(0, 0.4, (ACTIVE * SIZE, 3))
    values, sheet = simulated(rng, effects, 6)
    pooled = study_of(values, sheet.replace(["case1", "case2"], "case0"))
    joint = study_of(values, sheet, ["case0", "case1", "case2"])
    return [table_auc(bgsa(study, sets), list(sets)[:ACTIVE]) for study in (pooled, joint)]


def gene_scales(seed):
    """A third of the null sets hold one gene that is shifted by 4 sd."""
    rng, sets = np.random.default_rng(seed), blocks(SETS, SIZE)
    effects = np.zeros(SETS * SIZE)
    effects[: ACTIVE * SIZE] = rng.normal(0, 0.45, ACTIVE * SIZE)
    effects[ACTIVE * SIZE :: 3 * SIZE] = 4
    study = study_of(*simulated(rng, effects, 20))
    return [
        table_auc(bgsa(study, sets, gene_scales=on), list(sets)[:ACTIVE]) for on in (False, True)
    ]


def collections(seed):
    """A quiet collection and a noisy one, each with its own active sets."""
    rng, half = np.random.default_rng(seed), SETS // 2
    quiet, noisy = blocks(half, 2 * SIZE, "quiet"), blocks(half, 2 * SIZE, "noisy", SETS * SIZE)
    spread = np.repeat([0.4, 0.05, 1.5, 0.5], [3, half - 3] * 2).repeat(2 * SIZE)
    study = study_of(*simulated(rng, rng.normal(0, spread), 20))
    active = [*list(quiet)[:3], *list(noisy)[:3]]
    return [table_auc(bgsa(study, sets), active) for sets in (quiet | noisy, [quiet, noisy])]


def pairs(seed):
    """Sets in pairs that share 30 quiet genes. An active set's 10 genes of its own change."""
    rng = np.random.default_rng(seed)
    shared = list(blocks(SETS // 2, 30, first=SETS * 10).values())
    sets = {name: own + shared[at // 2] for at, (name, own) in enumerate(blocks(SETS, 10).items())}
    effects = np.zeros(SETS * 25)
    effects[: ACTIVE * 10] = rng.normal(0, 0.6, ACTIVE * 10)
    study = study_of(*simulated(rng, effects, 10))
    tables = bgsa(study, sets), bgsa(study, sets, overlap="pairs", **QUICK)
    return [table_auc(table, list(sets)[:ACTIVE]) for table in tables]


def with_bystanders(seed):
    """The base and additive tables, where each planted set lends half its genes to a bystander."""
    rng, size = np.random.default_rng(seed), 2 * SIZE
    planted, others = blocks(ACTIVE, size, "planted"), blocks(SETS, size, "null", 2 * ACTIVE * size)
    own = blocks(ACTIVE, size // 2, "bystander", ACTIVE * size)
    bystanders = {
        name: genes + lender[: size // 2]
        for (name, genes), lender in zip(own.items(), planted.values(), strict=True)
    }
    effects = np.zeros((2 * ACTIVE + SETS) * size)
    effects[: ACTIVE * size] = rng.normal(0, 1, ACTIVE * size)
    study, sets = study_of(*simulated(rng, effects, 15)), planted | bystanders | others
    return bgsa(study, sets), bgsa(study, sets, overlap="additive", **QUICK)


def bystander_counts(table):
    """Sets are called at an fdr of 0.05."""
    planted, bystanders = (table.filter(like=kind, axis=0) for kind in ("planted", "bystander"))
    position = pd.Series(range(len(table)), table.index)
    above = position[sorted(planted.index)].to_numpy() < position[sorted(bystanders.index)]
    return {
        "planted above its bystander": above.mean(),
        "planted called": (planted["fdr"] <= 0.05).mean(),
        "bystanders called": (bystanders["fdr"] <= 0.05).mean(),
        "bystanders' mean probability": bystanders["probability"].mean(),
    }


def published_p53(**keywords):
    """The paper's files: the unlogged values, and the 2005 collection."""
    folder = data.DATA / "studies" / "p53"
    files = folder / "P53_collapsed_symbols.gct", folder / "P53.cls"
    study = bayesgsa.Study(*files, ("group", "WT", "MUT"), **keywords)
    return study, data.DATA / "gene_sets" / "c2.2005.gmt"


def p53():
    """The top of the table, with no option, and with the paper's stated prior."""
    inputs = published_p53()
    found, stated = bgsa(*inputs).head(13), bgsa(*inputs, nu="prior")
    table = found[["size", "tau2"]].assign(
        null=1 - found["probability"], null_under_prior=1 - stated["probability"]
    )
    print(markdown(table), end="\n\n")


def shuffles():
    """The share of runs on shuffled labels that select any set, all of them falsely."""
    rows = {}
    for name, collection in SHUFFLED:
        runs = []
        for seed in range(SHUFFLES):
            table = bgsa(shuffled(name, np.random.default_rng(seed)), data.collection(collection))
            runs.append([(table["probability"] >= 0.9).sum(), (table["fdr"] <= 0.1).sum()])
        selected, called = np.transpose(runs)
        rows[f"{name}, {collection}"] = {
            "any P(v=0) <= 0.1": np.mean(selected > 0),
            "any fdr <= 0.1": np.mean(called > 0),
            "median calls, where any": np.median(called[called > 0]) if called.any() else 0,
        }
    print(markdown(pd.DataFrame(rows).T.rename_axis("shuffled")), end="\n\n")


def extensions():
    rows = {}
    for extension in (classes, gene_scales, pairs, collections):
        base, extended = np.array([extension(seed) for seed in range(REPLICATES)]).T
        rows[extension.__name__] = {
            "base AUC": base.mean(),
            "extension's AUC": extended.mean(),
            "standard error of the gain": stats.sem(extended - base),
        }
    print(markdown(pd.DataFrame(rows).T.rename_axis("extension")), end="\n\n")
    tables = zip(*(with_bystanders(seed) for seed in range(REPLICATES)), strict=True)
    counts = {
        name: pd.DataFrame(map(bystander_counts, runs)).mean()
        for name, runs in zip(("ignore", "additive"), tables, strict=True)
    }
    print(markdown(pd.DataFrame(counts).T.rename_axis("overlap")), end="\n\n")


def main():
    parts = {part.__name__: part for part in (p53, shuffles, extensions)}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.bgsa", description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    for name in parser.parse_args().parts:
        parts[name]()


if __name__ == "__main__":
    main()
