"""Real studies with known truth: shuffled labels, decoy collections and planted sets."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

import bayesgsa
from benchmarks import data
from benchmarks.harness import calls

# The method was chosen on these studies alone; the others are held out for the reported figures.
DEVELOPMENT = (
    *("airway", "alzheimers", "colorectal_cancer", "endothelial", "flu_challenge", "p53"),
    *data.COMBINED["lung"],
    *data.COMBINED["sex"],
)
HELD_OUT = tuple(name for name in data.STUDIES if name not in DEVELOPMENT)
CONTRAST = ("group", "case", "control")


@cache
def log_values(name):
    """A study's filtered log values, which every method then gets alike."""
    fit = data.study(name).fit
    return pd.DataFrame(fit.samples.values, index=fit.genes, columns=fit.samples.design.samples)


def true_cases(name):
    return (data.tables(name)[1]["group"] == data.STUDIES[name][0])[log_values(name).columns]


def shuffled_sheet(name, rng):
    """Labels shuffled, within blocks where there are any; never the true ones or their mirror."""
    sheet = data.tables(name)[1]
    block = data.STUDIES[name][2]
    while True:
        groups = sheet.groupby(sheet[block] if block else np.zeros(len(sheet)))["group"]
        shuffled = groups.transform(lambda labels: rng.permutation(labels.to_numpy()))
        if 0 < (shuffled == sheet["group"]).mean() < 1:
            return sheet.assign(group=shuffled)


def shuffled_cases(name, rng, sizes=None):
    """Which samples are cases, at random: of all samples, or of (cases, controls) of them."""
    truth = true_cases(name)
    cases, controls = sizes or (truth.sum(), (~truth).sum())
    while True:
        chosen = rng.permutation(truth.index)[: cases + controls]
        labels = pd.Series(np.arange(len(chosen)) < cases, index=chosen)
        if 0 < (labels == truth[chosen]).mean() < 1:
            return labels


def decoy(sets, rng):
    """The same sizes and overlaps, with the annotated genes' names permuted."""
    genes = sorted({gene for members in sets.values() for gene in members})
    renamed = dict(zip(genes, rng.permutation(genes).tolist(), strict=True))
    return {name: [renamed[gene] for gene in members] for name, members in sets.items()}


@dataclass(frozen=True)
class Arms:
    """Log values, and which of their samples are cases."""

    values: pd.DataFrame
    cases: pd.Series

    @classmethod
    def shuffled(cls, name, rng, sizes=None):
        cases = shuffled_cases(name, rng, sizes)
        return cls(log_values(name)[cases.index], cases)

    def study(self, name=None):
        sheet = pd.DataFrame({"group": np.where(self.cases, "case", "control")}, self.cases.index)
        return bayesgsa.Study(self.values, sheet, CONTRAST, scale="log", name=name)

    @property
    def standard_error(self):
        """Of a gene's group difference, in standard deviations."""
        return np.sqrt(1 / self.cases.sum() + 1 / (~self.cases).sum())

    def shifted(self, deviations):
        """Shift the cases by a number of each gene's standard deviations."""
        shift = deviations.reindex(self.values.index, fill_value=0) * self.values.std(axis=1)
        return Arms(self.values + np.outer(shift, self.cases), self.cases)

    def with_noisier_cases(self, factor):
        centre = self.values.mean(axis=1).to_numpy()[:, None]
        return Arms((self.values - centre) * np.where(self.cases, factor, 1) + centre, self.cases)


@dataclass(frozen=True)
class Planting:
    """Shifts are N(0, u²), with u that many standard errors of a gene's group difference."""

    collection: str = "hallmark"
    errors: float = 2.5
    share: float = 0.3
    background: float = 0.05
    set_sizes: tuple[int, int] = (10, 500)
    samples: tuple[int, int] | None = None


@dataclass(frozen=True)
class Planted:
    arms: list[Arms]
    sets: dict[str, list[str]]
    planted: list[str]
    false: set[str]
    """The sets of which less than a tenth of the genes were planted."""
    shifts: pd.Series
    """Each gene's shift, in standard errors."""

    def score(self, table):
        """Planted sets found, false calls, all calls, and planted sets among the first six rows."""
        called, planted = set(calls(table)), set(self.planted)
        first = planted.intersection(table.index[: len(planted)])
        return len(called & planted), len(called & self.false), len(called), len(first)


def plant(names, rng, planting):
    """Shuffle each study, and plant the same six sets in all: two up, two down and two mixed."""
    arms = [Arms.shuffled(name, rng, planting.samples) for name in names]
    genes, sets = measured_sets(tuple(names), planting.collection)
    low, high = planting.set_sizes
    eligible = [name for name, members in sets.items() if low <= len(members) <= high]
    planted = rng.choice(eligible, 6, replace=False).tolist()
    # Several studies share the evidence of one, so that their task is no easier.
    spread = planting.errors / np.sqrt(len(names))
    in_background = rng.random(len(genes)) < planting.background
    shifts = pd.Series(rng.normal(0, spread, len(genes)) * in_background, index=genes)
    changed = set()
    for name, sign in zip(planted, (1, 1, -1, -1, 0, 0), strict=True):
        chosen = rng.choice(sets[name], round(planting.share * len(sets[name])), replace=False)
        sizes = rng.normal(0, spread, len(chosen))
        shifts[chosen] = sign * np.abs(sizes) if sign else sizes
        changed.update(chosen.tolist())
    false = {
        name
        for name, members in sets.items()
        if len(changed.intersection(members)) < len(members) / 10
    }
    arms = [one.shifted(shifts * one.standard_error) for one in arms]
    return Planted(arms, sets, planted, false, shifts)


@cache
def measured_sets(names, collection):
    """The genes of these studies, and the sets that have 10 to 500 of them."""
    genes = sorted({gene for name in names for gene in log_values(name).index})
    known = set(genes)
    sets = {
        name: sorted(known.intersection(members))
        for name, members in data.gene_sets(collection).items()
    }
    return genes, {name: members for name, members in sets.items() if 10 <= len(members) <= 500}


def one_dominant_gene(name, collection, rng, shift=5.0, stronger=0):
    """Shuffled labels, with one of the 20 most annotated genes shifted by so many standard
    deviations, and some `stronger` genes, which are in no set, by twice that."""
    genes, sets = measured_sets((name,), collection)
    listed = pd.Series([gene for members in sets.values() for gene in members]).value_counts()
    shifts = {rng.choice(listed.index[:20]): rng.choice([-shift, shift])}
    unlisted = sorted(set(genes) - set(listed.index))
    shifts |= dict.fromkeys(rng.choice(unlisted, stronger, replace=False), 2 * shift)
    return Arms.shuffled(name, rng).shifted(pd.Series(shifts))


def widespread_change(name, rng):
    """Shuffled labels, with a random 30 to 50% of the genes shifted."""
    arms = Arms.shuffled(name, rng)
    genes = arms.values.index
    moved = rng.random(len(genes)) < rng.uniform(0.3, 0.5)
    shifts = rng.normal(0, Planting.errors * arms.standard_error, len(genes)) * moved
    return arms.shifted(pd.Series(shifts, index=genes))
