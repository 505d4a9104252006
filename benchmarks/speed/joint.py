"""The joint model against JAGS on the paper's Simulation I, and on a large meta-analysis."""

import time

import numpy as np
import pandas as pd

import bayesgsa
from bayesgsa import simulate
from bayesgsa.methods.chains import diagnose
from bayesgsa.simulate.records import gene_index, shift_treated, two_group_study
from benchmarks.harness import in_fresh_process, markdown, peak_gigabytes, timed
from benchmarks.jags import run_jags
from benchmarks.joint import as_studies

CHAINS, SWEEPS, WARMUP = 2, 4000, 1000


def against_jags():
    """On one thread. Our time is the whole analysis; JAGS's is its sampling alone."""
    simulation = simulate.meta_1()
    lengths = {"draws": SWEEPS - WARMUP, "max_draws": SWEEPS - WARMUP, "warmup": WARMUP}

    def ours():
        studies = as_studies(simulation.studies)
        return bayesgsa.analyze(
            studies,
            simulation.sets,
            method="joint",
            feedback=True,
            chains=CHAINS,
            threads=1,
            **lengths,
        )

    parameters = ours().run["model"]["diagnostics"]["parameters"]
    rows = {"joint": _rates(parameters, timed(ours))}
    draws, seconds = run_jags(
        [study.expression for study in simulation.studies],
        (simulation.studies[0].samples["group"] == "treated").to_numpy(),
        simulation.sets,
        ["share", "mu[1:2,2:3]", "a", "noise", "between", "within"],
        chains=CHAINS,
        sweeps=SWEEPS,
        warmup=WARMUP,
    )
    rows["JAGS"] = _rates(diagnose(draws)["parameters"], seconds)
    table = pd.DataFrame(rows).rename_axis("Simulation I")
    return table.assign(ratio=table["joint"] / table["JAGS"]).round(3)


def _rates(parameters, seconds):
    ess = pd.Series({name: found["ess"] for name, found in parameters.items()})
    return {
        "seconds": seconds,
        "effective draws a second, worst parameter": ess.min() / seconds,
        "the same, worst of the shares π": ess.filter(like="share").min() / seconds,
        "the same, median parameter": ess.median() / seconds,
    }


def large_job():
    """Eight studies of 20,000 genes and 40 samples, and 5,000 sets of 10 to 500 genes."""
    rng = np.random.default_rng(0)
    genes = gene_index(20_000).to_numpy()
    status = rng.choice([0, 1, -1], len(genes), p=[0.8, 0.1, 0.1])
    sizes = np.geomspace(10, 500, 5000).astype(int)
    sets = {f"set{at}": rng.choice(genes, size, replace=False) for at, size in enumerate(sizes)}
    studies = [
        two_group_study(f"study{at}", shift_treated(rng.normal(8, 1, (len(genes), 40)), status / 2))
        for at in range(8)
    ]
    start, cpu = time.perf_counter(), time.process_time()
    result = bayesgsa.analyze(as_studies(studies), sets, method="joint")
    return {
        "seconds": time.perf_counter() - start,
        "CPU seconds": time.process_time() - cpu,
        "peak GB": peak_gigabytes(),
        "converged": result.run["model"]["diagnostics"]["converged"],
    }


def main():
    print(markdown(against_jags()), end="\n\n")
    row = in_fresh_process(large_job)
    index = pd.Index(["8 studies, 20,000 genes, 5,000 sets"], name="job")
    print(markdown(pd.DataFrame([row], index)))


if __name__ == "__main__":
    main()
