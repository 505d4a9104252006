"""The published joint model in JAGS, written on the samples with nothing integrated out.

`python -m benchmarks.jags` records the small case that the tests compare `joint` with.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from bayesgsa.methods.chains import diagnose
from benchmarks.harness import run_r

RECORD = Path(__file__).parents[1] / "tests" / "methods" / "joint" / "jags.json"

_MODEL = """
model {
  for (i in 1:length(y)) {
    y[i] ~ dnorm(alpha[cell[i]] + beta[cell[i]] * x[i], noise[study[cell[i]]])
  }
  for (c in 1:length(gene)) {
    alpha[c] ~ dnorm(a[study[c]], between[study[c]])
    beta[c] ~ dnorm(mu[study[c], status[gene[c]]], within[study[c], status[gene[c]]])
  }
  for (k in 1:length(pooled)) {
    mu[k, 1] <- 0
    mu[k, 2] ~ dunif(0, D)
    mu[k, 3] ~ dunif(-D, 0)
    a[k] ~ dunif(-L, L)
    noise[k] ~ dgamma(0.001, 0.001 * pooled[k])
    between[k] ~ dgamma(0.001, 0.001 * pooled[k])
    for (d in 1:3) {
      within[k, d] ~ dgamma(0.001, 0.001 * pooled[k]) T(0.01 / (pooled[k] + D^2), )
    }
  }
  share ~ ddirch(c(1, 1, 1))
  for (j in 1:J) {
    status[j] ~ dcat(share)
    up[j] <- status[j] == 2
    for (g in 1:length(n)) { Z[g, j] ~ dbern(theta[g, status[j]]) }
  }
  for (g in 1:length(n)) {
    for (d in 1:3) { theta[g, d] ~ dbeta(n[g] / 3, (J - n[g]) / 3) }
    enriched[g] <- inprod(theta[g, 2:3], share[2:3]) / inprod(theta[g, ], share) > sum(share[2:3])
  }
}
"""

_RUN = """
data$Z <- do.call(rbind, lapply(data$Z, unlist))
K <- length(data$pooled)
inits <- lapply(1:chains, function(chain) list(
    .RNG.name = "base::Mersenne-Twister", .RNG.seed = chain, status = status,
    mu = cbind(NA, rep(data$D / 2, K), -data$D / 2), within = matrix(10, K, 3)
))
fit <- rjags::jags.model(textConnection(model), data, inits, chains, n.adapt = 0, quiet = TRUE)
seconds <- system.time({
    rjags::adapt(fit, warmup, end.adaptation = TRUE, progress.bar = "none")
    draws <- rjags::coda.samples(fit, watched, sweeps - warmup, thin, progress.bar = "none")
})[["elapsed"]]
result <- list(seconds = seconds, draws = lapply(draws, function(x) as.list(as.data.frame(x))))
"""


def run_jags(matrices, is_case, sets, watched, *, chains, sweeps, warmup, thin=1):
    """Draws (chains by draws) under JAGS's names, and the seconds of sampling alone.

    `matrices` are genes by samples, and share the flags `is_case`. Genes are numbered by name.
    """
    genes = pd.Index(sorted(set().union(*(matrix.index for matrix in matrices))))
    cells = pd.concat(
        [matrix.set_axis(range(len(is_case)), axis=1) for matrix in matrices],
        keys=range(1, len(matrices) + 1),
    )
    controls, cases = cells.loc[:, ~is_case], cells.loc[:, is_case]
    change = cases.mean(axis=1) - controls.mean(axis=1)
    squares = sum(group.var(axis=1, ddof=0) * group.count(axis=1) for group in (controls, cases))
    pooled = squares.groupby(level=0).sum() / (cells.count(axis=1) - 2).groupby(level=0).sum()
    cell, sample = np.nonzero(cells.notna().to_numpy())
    members = np.array([genes.isin(listed) for listed in sets.values()], int)
    data = {
        "y": cells.to_numpy()[cell, sample],
        "x": is_case[sample].astype(int),
        "cell": cell + 1,
        "study": cells.index.get_level_values(0),
        "gene": genes.get_indexer(cells.index.get_level_values(1)) + 1,
        "pooled": pooled,
        "D": change.abs().max(),
        "L": controls.mean(axis=1).abs().max(),
        "J": len(genes),
        "Z": members,
        "n": members.sum(axis=1),
    }
    # JAGS starts from a sensible guess, which spares it most of its warm-up.
    mean = change.groupby(level=1).mean()[genes]
    status = 1 + (mean > data["D"] / 3) + 2 * (mean < -data["D"] / 3)
    result = run_r(
        _RUN,
        model=_MODEL,
        data={name: np.asarray(value).tolist() for name, value in data.items()},
        status=status.tolist(),
        watched=watched,
        chains=chains,
        sweeps=sweeps,
        warmup=warmup,
        thin=thin,
    )
    draws = {
        name: np.array([chain[name] for chain in result["draws"]], float)
        for name in result["draws"][0]
    }
    return draws, result["seconds"]


def small_case():
    """Two studies of 5 against 5 on different scales, with missing genes and overlapping sets."""
    rng = np.random.default_rng(0)
    genes = [f"G{number:02d}" for number in range(60)]
    is_case = np.arange(10) >= 5
    status = np.repeat([1, -1, 0], [15, 12, 33])
    matrices = []
    for scale, measured in ((1.0, slice(0, 54)), (2.0, slice(4, 60))):
        effects = rng.normal(2.2 * status, 0.6)
        values = (
            rng.normal(3, 0.5, (60, 1)) + np.outer(effects, is_case) + rng.normal(size=(60, 10))
        )
        values[::7, 0] = values[::9, 9] = np.nan
        matrices.append(pd.DataFrame(scale * values, genes).round(2)[measured])
    sets = {"a": genes[:20], "b": genes[12:40], "c": genes[::3], "d": genes[22:]}
    return matrices, is_case, sets


def main():
    matrices, is_case, sets = small_case()
    watched = ["enriched", "share", "mu[1:2,2:3]", "a", "noise", "between", "within", "up"]
    draws, _ = run_jags(
        matrices, is_case, sets, watched, chains=4, sweeps=42_000, warmup=2000, thin=20
    )
    for name in draws:
        if name.startswith(("noise", "between", "within")):
            draws[name] = -np.log(draws[name])  # From a precision to a log variance.
    errors = diagnose(draws)["parameters"]
    record = {
        "recipe": "python -m benchmarks.jags",
        "studies": [json.loads(matrix.T.to_json(orient="split")) for matrix in matrices],
        "is_case": is_case.tolist(),
        "sets": sets,
        "mean_and_mcse": {
            name: [round(values.mean(), 5), round(np.nan_to_num(errors[name]["mcse"]), 5)]
            for name, values in draws.items()
        },
    }
    RECORD.write_text(json.dumps(record) + "\n")


if __name__ == "__main__":
    main()
