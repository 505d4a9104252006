"""AUC, ROC curves, power and paired tests, from the scores of `Run.scores`."""

import numpy as np
import pandas as pd
from scipy import stats


def auc(scores, active):
    """The chance that an active set scores above another; a tie counts half."""
    active = np.asarray(active, bool)
    chosen, ranks = active.sum(), stats.rankdata(scores)
    return (ranks[active].sum() - chosen * (chosen + 1) / 2) / (chosen * (len(active) - chosen))


def aucs(scores):
    """Replicates by methods."""

    def each_replicate(table):
        replicates = table.groupby("replicate")[["score", "active"]]
        return replicates.apply(lambda one: auc(one["score"], one["active"]))

    return pd.DataFrame({method: each_replicate(table) for method, table in scores.items()})


def mean_roc(scores):
    """Each method's true positive rate at fixed false positive rates, averaged over replicates."""
    rates = np.linspace(0, 1, 41)

    def curve(table):
        found = []
        for _, one in table.groupby("replicate"):
            values, active = one["score"].to_numpy(), one["active"].to_numpy()
            found.append([power(values[~active], values[active], rate) for rate in rates])
        return [0, *np.mean(found, axis=0)]

    return pd.DataFrame({method: curve(table) for method, table in scores.items()}, [0, *rates])


def power(null, alternative, level=0.05):
    """The share of `alternative` beyond the cutoff that `level` of `null` passes.

    Ties at the cutoff count in part, so that every method has exactly that level.
    """
    null, alternative = np.sort(null)[::-1], np.asarray(alternative)
    cutoff = null[min(int(level * len(null) + 1e-9), len(null) - 1)]
    tie_share = (level - np.mean(null > cutoff)) / np.mean(null == cutoff)
    return np.mean(alternative > cutoff) + tie_share * np.mean(alternative == cutoff)


def with_errors(table, digits):
    """Each column's mean, with its standard error in brackets."""
    return table.apply(lambda column: f"{column.mean():.{digits}f} ({column.sem():.{digits}f})")


def paired_tests(table, method, digits):
    """The mean lead of `method` over each other column, with the paired t-test's p-value."""

    def lead(other):
        differences = table[method] - other
        if not differences.any():
            return "equal"
        p_value = stats.ttest_1samp(differences, 0).pvalue
        shown = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.2g}"
        return f"{differences.mean():+.{digits}f} ({shown})"

    return table.drop(columns=method).apply(lead)
