import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from bayesgsa import Study, analyze
from tests.helpers import CONTRAST, called, two_groups


def run(values, sheet, sets, **options):
    return analyze(Study(values, sheet, CONTRAST), sets, **options)


def test_up_down_and_mixed_sets_are_found_and_described():
    values, sheet, sets = two_groups(genes=2000, cases=15, controls=15, shift=1.2)
    cases = sheet["group"] == "case"
    values.loc[sets["set01"], cases] -= 1.2
    values.loc[sets["set02"], cases] += np.resize([1.6, -1.6], 20)[:, None]
    result = run(values, sheet, sets)
    top = result.sets.head(3).sort_index()
    assert list(top.index) == ["set00", "set01", "set02"]
    assert list(top["direction"]) == ["up", "down", "mixed"]
    assert (top["fdr"] < 1e-3).all()
    assert (top["probability"] > 0.99).all()
    np.testing.assert_allclose(top["effect"], [1.2, -1.2, 0], atol=0.25)
    np.testing.assert_allclose(top["magnitude"], [1.2, 1.2, 1.6], atol=0.35)
    assert top["share_up"].iloc[0] > 0.5 > 0.05 > top["share_down"].iloc[0]
    assert set(top["leading_genes"].iloc[0].split(",")) <= set(sets["set00"])
    assert result.genes.loc[sets["set01"], "probability_down"].mean() > 0.5


@settings(max_examples=10)
@given(st.integers(0, 10**6), st.integers(2, 8), st.integers(2, 8), st.floats(0, 5))
def test_the_table_is_coherent(seed, cases, controls, shift):
    result = run(*two_groups(seed, 300, cases, controls, shift), rotations=100)
    sets, genes = result.sets, result.genes
    assert not sets.isna().any().any()
    assert (sets["fdr"] > 0.1).is_monotonic_increasing
    assert sets.query("0.1 < fdr <= 0.25")["p_value"].is_monotonic_increasing
    by_p_value = sets.sort_values("p_value")
    assert by_p_value["fdr"].is_monotonic_increasing
    assert (by_p_value["probability"].diff().dropna() <= 1e-12).all()
    assert sets.filter(regex="^p_|fdr|probability").stack().between(0, 1).all()
    assert sets["effect"].between(sets["effect_low"], sets["effect_high"]).all()
    assert (sets["magnitude"] >= sets["effect"].abs()).all()
    assert (genes["probability_up"] + genes["probability_down"]).between(0, 1 + 1e-9).all()


def test_threads_and_order_change_no_number():
    values, sheet, sets = two_groups(cases=4, controls=9)
    expected = run(values, sheet, sets, threads=1)
    mixed_up = values.sample(frac=1, random_state=0).iloc[:, ::-1]
    backwards = {name: sets[name][::-1] for name in reversed(sets)}
    result = run(mixed_up, sheet.sample(frac=1, random_state=1), backwards, threads=3)
    pd.testing.assert_frame_equal(result.sets, expected.sets, check_exact=True)
    pd.testing.assert_frame_equal(result.genes, expected.genes, check_exact=True)


def correlated_noise(seed):
    values, sheet, sets = two_groups(seed, shift=0)
    factors = np.random.default_rng([seed, 1]).normal(size=(len(sets), len(sheet)))
    return values + np.repeat(factors, 20, axis=0) * np.linspace(0, 1, 600)[:, None], sheet, sets


def test_correlated_noise_is_seldom_called():
    runs = [called(run(*correlated_noise(seed), rotations=200)) for seed in range(600)]
    assert np.mean([bool(calls) for calls in runs]) <= 0.1


def test_intervals_cover_under_correlation():
    tables = pd.concat(run(*correlated_noise(seed), rotations=100).sets for seed in range(30))
    covered = (tables["effect_low"] < 0) & (tables["effect_high"] > 0)
    assert covered.mean() == pytest.approx(0.95, abs=0.025)


def test_equal_change_in_every_set_is_no_finding():
    values, sheet, sets = two_groups(genes=1000, cases=25, controls=25, shift=0)
    values.iloc[::2, 25:] += 2.5
    assert not called(run(values, sheet, sets))


def test_a_lone_set_is_judged_among_all_genes():
    values, sheet, sets = two_groups()
    assert called(run(values, sheet, {"set00": sets["set00"]})) == {"set00"}


def test_identical_genes_give_no_call():
    values, sheet, sets = two_groups()
    values[:] = values.iloc[0].to_numpy()
    assert not called(run(values, sheet, sets))


def studies_with(shifts):
    made = [two_groups(seed, 2000, 10, 10, 0) for seed in range(len(shifts))]
    change = np.append(np.ones(20), np.random.default_rng(9).normal(0, 0.4, 1980))
    return [
        Study(
            values + np.outer(shift * change, sheet["group"] == "case"), sheet, CONTRAST, name=name
        )
        for (values, sheet, _), shift, name in zip(made, shifts, "abc", strict=True)
    ], made[0][2]


def test_a_meta_analysis_counts_its_supporting_studies():
    shared = analyze(*studies_with([1.5, 1.5, 1.5])).sets.loc["set00"]
    carried = analyze(*studies_with([3, 0, 0])).sets.loc["set00"]
    assert (shared["studies_supporting"], carried["studies_supporting"]) == (3, 1)
    assert shared["probability_replicates"] > 0.95
    assert carried["probability_replicates"] < 0.6
    assert shared["agreement"] == 1
    assert carried["effect_without:a"] == pytest.approx(0, abs=0.25)


def test_studies_with_no_gene_in_common_still_combine():
    first, second = two_groups(0), two_groups(1)
    studies = [
        Study(first[0].iloc[:300], first[1], CONTRAST, name="first"),
        Study(second[0].iloc[300:], second[1], CONTRAST, name="second"),
    ]
    best = analyze(studies, first[2]).sets.iloc[0]
    assert (best.name, best["studies_supporting"]) == ("set00", 1)
    assert np.isnan(best["effect:second"])


def test_each_nulls_evidence_says_why_a_set_was_not_called():
    values, sheet, sets = two_groups(genes=3000, cases=10, controls=10, shift=0, set_size=50)
    values.iloc[50:, 10:] += np.random.default_rng(1).normal(0, 1.5, (2950, 1))
    values.iloc[0, 10:] += 1
    table = run(values, sheet, sets).sets
    assert table.loc["set00", "p_sample_null"] > 0.05
    assert table.drop("set00")["p_sample_null"].max() < 1e-3 < 0.2 < table["p_gene_null"].median()


def test_two_pairs_are_named_as_the_reason_for_finding_little():
    values, sheet, sets = two_groups(cases=2, controls=2, shift=1)
    paired = Study(values, sheet.assign(pair=list("abab")), CONTRAST, block="pair")
    assert "only 1 degree of freedom" in " ".join(analyze(paired, sets).run["cautions"])
    assert not run(*two_groups(cases=3, controls=3, shift=0)).run["cautions"]


def test_a_huge_change_is_found_by_a_small_study_among_thousands_of_sets():
    values, sheet, sets = two_groups(genes=20_000, cases=4, controls=4, shift=8, set_size=10)
    assert called(run(values, sheet, sets)) == {"set00"}


def test_a_table_of_effects_is_held_to_the_assumed_correlation():
    values, sheet, sets = two_groups(shift=2)
    fit = Study(values, sheet, CONTRAST).fit
    table = Study.from_effects(pd.DataFrame({"z": fit.z}, fit.genes), group_sizes=(6, 6))
    assumed, independent = analyze(table, sets), analyze(table, sets, correlation=0)
    assert called(assumed) == {"set00"}
    assert independent.sets["p_value"].iloc[0] < assumed.sets["p_value"].iloc[0]


def test_opposite_cases_give_no_direction():
    values, sheet, sets = two_groups(genes=1000, cases=12, controls=6, shift=0)
    sheet["group"] = np.repeat(["control", "a", "b"], 6)
    values.loc[sets["set00"]] += np.repeat([0, 2, -2], 6)
    values.loc[sets["set01"]] += np.repeat([0, 2, 2], 6)
    result = analyze(Study(values, sheet, ("group", ["a", "b"], "control")), sets)
    assert called(result) == {"set00", "set01"}
    assert list(result.sets.loc[["set00", "set01"], "direction"]) == ["mixed", "up"]
    assert (
        result.genes.loc[sets["set00"], ["probability_up", "probability_down"]].mean().max() < 0.2
    )


def test_unchanged_genes_have_no_share_in_a_strong_experiment():
    values, sheet, sets = two_groups(genes=4000, cases=3, controls=3, shift=0, set_size=100)
    values.iloc[100:, 3:] += np.random.default_rng(1).normal(0, 4, (3900, 1))
    shares = run(values, sheet, sets).sets[["share_up", "share_down"]].sum(axis=1)
    assert shares["set00"] < 0.1 < 0.4 < shares["set01"]


@pytest.mark.parametrize("count", [2, 3, 5])
def test_pooled_intervals_cover_where_studies_differ(count):
    studies = []
    for seed in range(count):
        values, sheet, sets = two_groups(seed, 6000, 10, 10, 0)
        values.iloc[:, 10:] += (
            np.random.default_rng([seed, 1]).normal(0, 0.3, (300, 1)).repeat(20, 0)
        )
        studies.append(Study(values, sheet, CONTRAST))
    table = analyze(studies, sets, rotations=100).sets
    assert ((table["effect_low"] < 0) & (table["effect_high"] > 0)).mean() >= 0.93


def test_a_meta_analysis_pools_each_genes_test():
    genes = analyze(*studies_with([1, 1, 1])).genes
    z = genes[["z:a", "z:b", "z:c"]].sum(axis=1) / np.sqrt(3)
    np.testing.assert_allclose(genes["p_value"], 2 * stats.norm.sf(z.abs()))
    np.testing.assert_allclose(genes["fdr"], stats.false_discovery_control(genes["p_value"]))
