"""What docs/joint.md reports: false calls, agreement of chains, and the extensions' gains.

Name parts to run only those, as in `python -m benchmarks.joint noise`.
"""

import sys
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import stats

import bayesgsa
from bayesgsa import simulate
from bayesgsa.simulate.records import assemble, numbered, shift_treated, two_group_study
from benchmarks import data
from benchmarks.harness import markdown
from benchmarks.papers.measures import auc

FDR = 0.05
QUICK = {"chains": 2, "draws": 500, "max_draws": 500}
"""Enough to rank sets, for the parts that repeat an analysis many times."""


def as_studies(simulated):
    return [
        bayesgsa.Study(
            one.expression,
            one.samples,
            simulate.CONTRAST,
            block=one.block,
            scale=one.scale,
            name=one.name,
            normalize=False,
        )
        for one in simulated
    ]


def joint(studies, sets, **options):
    return bayesgsa.analyze(studies, sets, method="joint", **options)


def joint_auc(simulation, column="probability", active=None, **options):
    found = joint(as_studies(simulation.studies), simulation.sets, **QUICK | options).sets
    values = found.loc[simulation.truth.index, column].to_numpy()
    active = simulation.truth["active"].to_numpy() if active is None else active
    return auc(values, active)


def noise_studies(genes, count, seed):
    """Standard normal values, 20 against 20, under real gene names."""
    rng = np.random.default_rng(seed)
    made = [
        two_group_study(name, rng.normal(size=(len(genes), 40)))
        for name in numbered("noise", count)
    ]
    return as_studies([replace(one, expression=one.expression.set_axis(genes)) for one in made])


def _shuffled(name, rng):
    sheet = data.tables(name)[1]
    return data.study(name, sheet=sheet.assign(group=rng.permutation(sheet["group"].to_numpy())))


def _calls(runs, sets, **options):
    results = [joint(studies, data.gene_sets(sets), **options) for studies in runs]
    calls = np.array([(result.sets["fdr"] <= FDR).sum() for result in results])
    changed = [1 - result.genes["probability_equal"].mean() for result in results]
    return {
        "sets": len(results[0].sets),
        "runs": len(calls),
        "converged": sum(result.run["model"]["diagnostics"]["converged"] for result in results),
        "runs with a call": int((calls > 0).sum()),
        "most calls": calls.max(),
        "genes changed": f"{np.mean(changed):.1%}",
    }


def noise():
    """Calls on pure noise with c2.2005, and on the prostate studies with shuffled labels."""
    genes, rng = data.tables("p53")[0].index, np.random.default_rng(0)
    pure = [noise_studies(genes, 1 + seed % 3, seed) for seed in range(12)]
    shuffles = [[_shuffled(name, rng) for name in data.COMBINED["prostate"]] for _ in range(20)]
    published = {"feedback": True, "draws": 200, "max_draws": 200}
    rows = {
        "Noise, default": _calls(pure, "c2.2005"),
        "Noise, feedback": _calls(pure[:6], "c2.2005", **published),
        "Shuffled prostate, default": _calls(shuffles, "kegg", **QUICK),
        "Shuffled prostate, feedback": _calls(shuffles[:4], "kegg", **published),
    }
    return pd.DataFrame(rows).T.rename_axis("Data and model")


def agreement():
    """Diagnostics on real studies with Hallmark, with the mixture fitted first and sampled."""
    rows = {}
    for name in ("lung", "prostate"):
        studies = [data.study(one) for one in data.COMBINED[name]]
        for mixture in ("fitted", "sampled"):
            result = joint(studies, data.gene_sets("hallmark"), components=mixture, max_draws=1000)
            found = pd.DataFrame(result.run["model"]["diagnostics"]["parameters"]).T
            changed = 1 - result.draws()["share_equal"].mean(axis=1)
            rows[f"{name}, {mixture}"] = {
                "changed genes, by chain": f"{changed.min():.3f} to {changed.max():.3f}",
                "largest R-hat": f"{found['rhat'].max():.3f}",
                "least ESS": round(found["ess"].min()),
                "largest MCSE of a set": result.sets["probability_mcse"].max().round(3),
            }
    return pd.DataFrame(rows).T.rename_axis("Studies and mixture")


def simulation_2():
    """The paper's Simulation II at 40% coverage."""
    runs = [simulate.meta_2(coverage=0.4, seed=seed) for seed in range(20)]
    table = pd.DataFrame(
        {
            "feedback": [joint_auc(run, feedback=True) for run in runs],
            "default": list(map(joint_auc, runs)),
        }
    )
    return table.agg(["mean", "sem"]).T.rename_axis("AUC")


def planted(seed, count, samples, size, sd=0.0, pair_sd=0.0, flips=0.0):
    """Studies of 1,500 genes in 50 sets. 40% of genes change in the first 15 sets, 10% elsewhere.

    Args:
        sd: The spread of the genes' log standard deviations.
        pair_sd: The spread of the pairs' intercepts.
        flips: The chance that a changed gene takes a random status in a study.
    """
    rng = np.random.default_rng(seed)
    chance = np.where(np.arange(1500) < 450, 0.4, 0.1)
    status = (rng.random(1500) < chance) * rng.choice([-1, 1], 1500)
    redrawn = (rng.random((count, 1500)) < flips) & (status != 0)
    effects = size * np.where(redrawn, rng.integers(-1, 2, redrawn.shape), status)
    spread = rng.lognormal(0, sd, (1500, 1))
    studies = []
    for name, own in zip(numbered("study", count), effects, strict=True):
        values = rng.normal(size=(1500, 2 * samples))
        values += np.tile(rng.normal(0, pair_sd, (1500, samples)), 2)
        study = two_group_study(
            name, rng.normal(8, 2, (1500, 1)) + spread * shift_treated(values, own)
        )
        study.samples["pair"] = numbered("pair", samples) * 2
        studies.append(study)
    members = dict(zip(numbered("set", 50), np.arange(1500).reshape(50, 30), strict=True))
    return assemble(studies, members, 15, effects)


def gene_variances(seed):
    simulation = planted(seed, 2, 10, 1.2, sd=0.6)
    return joint_auc(simulation, variances="common"), joint_auc(simulation)


def pairs(seed):
    simulation = planted(seed, 2, 8, 1.2, pair_sd=2)
    paired = [replace(study, block="pair") for study in simulation.studies]
    return joint_auc(simulation), joint_auc(replace(simulation, studies=tuple(paired)))


def varying_status(seed):
    simulation = planted(seed, 4, 10, 1.2, flips=0.8)
    return joint_auc(simulation), joint_auc(simulation, varying_status=True)


def one_study_differs(seed):
    """Of the 15 active sets, 7 are silent in the first study. Which are active there?"""
    simulation = planted(seed, 3, 10, 1.5)
    first, *others = simulation.studies
    undone = simulation.effects[first.name].to_numpy() * (np.arange(1500) < 7 * 30)
    first = replace(first, expression=shift_treated(first.expression, -undone))
    simulation = replace(simulation, studies=(first, *others))
    active = (np.arange(50) >= 7) & (np.arange(50) < 15)
    own = joint_auc(simulation, f"probability:{first.name}", active, varying_status=True)
    return joint_auc(simulation, active=active), own


def extensions():
    """Mean AUC over 20 data sets simulated for each extension."""
    rows = {}
    for experiment in (gene_variances, pairs, varying_status, one_study_differs):
        base, extended = np.transpose([experiment(seed) for seed in range(20)])
        rows[experiment.__name__] = {
            "without": base.mean(),
            "with": extended.mean(),
            "standard error of the gain": stats.sem(extended - base),
        }
    return pd.DataFrame(rows).T.rename_axis("Extension")


def main():
    for part in (noise, agreement, simulation_2, extensions):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print(part.__doc__, markdown(part()), sep="\n\n", end="\n\n", flush=True)


if __name__ == "__main__":
    main()
