"""One end-to-end test for each safeguard of the default. Each fails without its safeguard."""

import numpy as np
import pytest

from bayesgsa import Study, analyze
from benchmarks.data import gene_sets
from tests.helpers import CONTRAST, called, two_groups


def false_runs(make, runs=20):
    """How many of the runs have a call. At a true 10%, 20 runs pass 5 once in 90 times."""
    return sum(bool(called(analyze(*make(seed), rotations=200))) for seed in range(runs))


def study(values, sheet, name=None):
    return Study(values, sheet, CONTRAST, name=name)


@pytest.mark.parametrize("holders", [1, 50])
def test_one_gene_carries_no_set_behind_any_stronger_ones(holders):
    def make(seed):
        values, sheet, sets = two_groups(seed, 2000, 12, 12, shift=0, set_size=10)
        values.iloc[0, 12:] += 4
        values.iloc[-5:, 12:] += 8
        return study(values, sheet), {n: [*sets[n], "G0000"] for n in list(sets)[:holders]}

    assert false_runs(make) <= 5


def test_correlated_genes_that_move_amid_other_change_are_no_finding():
    """The sample null falls for every set, so only the gene null's correlation stands guard."""

    def make(seed):
        values, sheet, sets = two_groups(seed, 3000, 20, 20, shift=0, set_size=100)
        rng = np.random.default_rng([seed, 1])
        values += np.repeat(rng.normal(0, 1, (30, 40)), 100, axis=0)
        values.iloc[:, 20:] += rng.normal(0, 1, (3000, 1))
        return study(values, sheet), sets

    assert false_runs(make) <= 5


def test_a_small_group_with_noisy_pathways_is_no_finding():
    def make(seed):
        values, sheet, sets = two_groups(seed, 1500, 6, 40, shift=0, set_size=50)
        values += np.repeat(np.random.default_rng([seed, 1]).normal(0, 0.4, (30, 46)), 50, axis=0)
        values.iloc[:, 40:] = 8 + 3 * (values.iloc[:, 40:] - 8)
        return study(values, sheet), sets

    assert false_runs(make) <= 5


def test_genes_that_more_studies_measured_are_no_finding():
    """All genes change alike, but the first set's have the evidence of three studies."""

    def make(seed):
        change = np.random.default_rng(seed).normal(0, 0.6, (2000, 1))
        studies = []
        for number, kept in enumerate((2000, 400, 400)):
            values, sheet, sets = two_groups(3 * seed + number, 2000, 8, 8, 0, set_size=100)
            values.iloc[:, 8:] += change
            studies.append(study(values.iloc[:kept], sheet))
        return studies, sets

    assert false_runs(make, 10) <= 3


def test_a_reversed_study_is_named_and_outvoted():
    change = np.append(np.full(20, 0.8), np.random.default_rng(9).normal(0, 0.25, 1980))
    studies = []
    for seed, (name, sign) in enumerate({"a": 1, "b": 1, "c": -1.6}.items()):
        values, sheet, sets = two_groups(seed, 2000, 20, 20, 0)
        values.iloc[:, 20:] += sign * change[:, None]
        studies.append(study(values, sheet, name))
    result = analyze(studies, sets)
    assert "set00" in called(result)
    assert result.sets.loc["set00", "agreement"] == pytest.approx(2 / 3)
    assert any(note.startswith("c agrees less") for note in result.run["notes"])


def test_well_studied_genes_are_compared_with_their_like(shared):
    """They change more than others here, and the sets are drawn from them at random."""
    known = sorted({gene for genes in gene_sets("hallmark").values() for gene in genes})

    def make(seed):
        values, sheet, _ = two_groups(seed, 9000, 6, 6, shift=0)
        values.index = [*known, *values.index[len(known) :]]
        rng = np.random.default_rng([seed, 1])
        values.iloc[: len(known), 6:] += rng.normal(0, 0.7, (len(known), 1))
        return study(values, sheet), {f"set{n}": rng.choice(known, 150) for n in range(5)}

    assert false_runs(make, 10) <= 3


def test_a_set_is_judged_alike_in_any_company(shared):
    folder = shared / "data/studies/flu_challenge"
    flu = Study(
        folder / "expression.tsv.gz",
        folder / "samples.tsv",
        ("group", "77h", "0h"),
        block="subject",
    )
    sets = gene_sets("hallmark")
    whole = analyze(flu, sets)
    assert len(called(whole)) >= 4
    for size in (1, 19, 20):
        best = whole.sets.index[:size]
        assert called(analyze(flu, {n: sets[n] for n in best})) >= called(whole).intersection(best)
    assert "as well studied" in whole.run["model"]["background"]


def test_genes_that_the_adjustment_helps_most_are_no_finding():
    """All genes change alike, but hidden factors are most of the noise of half of the sets."""

    def make(seed):
        values, sheet, sets = two_groups(seed, 3000, 30, 30, shift=0, set_size=50)
        rng = np.random.default_rng([seed, 1])
        factors = rng.normal(size=(1500, 10)) @ rng.normal(0, 0.3, (10, 60))
        values.iloc[:1500] = 8 + 0.3 * (values.iloc[:1500] - 8) + factors
        values.iloc[:, 30:] += rng.normal(0, 0.4, (3000, 1))
        return study(values, sheet), sets

    assert false_runs(make, 12) <= 5


def test_a_small_study_leans_on_the_reference_for_how_a_set_moves_together():
    """The first set is tightly knit in other studies, which this one's few residuals miss."""
    other = two_groups(0, 2000, 50, 50, shift=0)[0]
    other.iloc[:100] += np.random.default_rng(1).normal(size=100)
    values, sheet, sets = two_groups(2, 2000, 3, 3, shift=0, set_size=100)
    values.iloc[:200, 3:] += 0.8
    alone, advised = (
        analyze(study(values, sheet), sets, reference=r).sets for r in ("none", other)
    )
    weakened = advised["p_gene_null"] / alone["p_gene_null"]
    assert weakened["set00"] > 1e4 and weakened["set01"] < 10
