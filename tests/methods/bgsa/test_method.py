import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bayesgsa
from bayesgsa.core.errors import InputError
from benchmarks.bgsa import blocks, published_p53, simulated, study_of
from tests.helpers import CONTRAST, two_groups

PAPERS_NINE = {
    "p53Pathway",
    "radiation_sensitivity",
    "p53hypoxiaPathway",
    "P53_UP",
    "cell_cycle_regulator",
    "DNA_DAMAGE_SIGNALLING",
    "atmPathway",
    "g2Pathway",
    "badPathway",
}


def bgsa(studies, sets, **options):
    return bayesgsa.analyze(studies, sets, method="bgsa", **options)


def study(values, sheet, **keywords):
    return bayesgsa.Study(values, sheet, CONTRAST, scale="log", normalize=False, **keywords)


def assert_matches(found, file):
    expected = pd.read_csv(file, sep="\t", index_col=0).loc[found.index]
    np.testing.assert_allclose(1 - found["probability"], expected["p_null"], atol=0.004)
    np.testing.assert_allclose(found["tau2"], expected["tau2"], rtol=0.01)


def test_toy_reference(shared):
    folder = shared / "reference" / "bgsa_toy"
    sheet = pd.read_csv(folder / "samples.tsv", sep="\t", index_col=0)
    contrast = ("group", sheet["group"].iloc[-1], "control")
    toy = bayesgsa.Study(folder / "expression.tsv", sheet, contrast, scale="log", normalize=False)
    found = bgsa(toy, folder / "sets.gmt", min_size=1, standardize=False, nu="prior").sets
    assert len(found) == 50
    assert_matches(found, folder / "expected.tsv")


def test_p53_reference_and_the_papers_ranking(shared):
    found = bgsa(*published_p53(scale="log", normalize=False), min_size=1, nu="prior").sets
    assert len(found) == 522
    assert_matches(found, shared / "reference" / "bgsa_p53_expected.tsv")
    assert set(found.index[:13]) >= PAPERS_NINE


def test_the_original_p53_files_give_about_table_2_with_no_option(shared):
    found = bgsa(*published_p53()).sets
    selected = set(found.index[found["probability"] >= 0.9])
    assert len(selected & PAPERS_NINE) >= 7
    assert len(selected) <= 12
    assert (found.loc[list(PAPERS_NINE), "fdr"] <= 0.1).all()


@pytest.mark.parametrize("group", [4, 10])
def test_selects_a_set_whose_genes_all_move(group):
    values, sheet, sets = two_groups(0, 1500, group, group, shift=2.5, set_size=30)
    result = bgsa(bayesgsa.Study(values, sheet, CONTRAST), sets)
    assert list(result.sets.index[result.sets["probability"] >= 0.9]) == ["set00"]
    assert result.run["model"]["hyperparameters"]["nu"] == {"mean": 15, "sd": 0}


@pytest.mark.parametrize("overlap", ["ignore", "pairs", "additive"])
def test_every_sampler_follows_nu(overlap):
    """A large ν ties the scale φ₁² to the one active set's τ²."""
    values, sheet, sets = two_groups(genes=200, shift=3)
    options = {"overlap": overlap, "sampler": True, "max_draws": 1000}
    loose, tight, free = (
        bgsa(study(values, sheet), sets, nu=nu, **options) for nu in (1, 100, "prior")
    )
    assert "nu" not in tight.draws()
    assert free.draws()["nu"].std() > 0.1
    spreads = [np.log(run.draws()["phi1_squared"]).std() for run in (loose, tight)]
    assert spreads[0] > 1.5 * spreads[1]


def test_a_nu_that_cannot_hold_the_sets_is_refused():
    values, sheet, sets = two_groups(0, 1600, 30, 30, shift=500, set_size=400)
    with pytest.raises(InputError, match="--nu prior"):
        bgsa(study(values, sheet), sets, nu=100, standardize=False)
    assert bgsa(study(values, sheet), sets, nu="prior", standardize=False).sets.index[0] == "set00"


@pytest.mark.parametrize(
    "options",
    [{}, {"nu": "prior"}, {"gene_scales": True}, {"mixture": False}, {"lambda_prior": (1, 10)}],
)
def test_the_papers_sampler_agrees_on_several_studies_and_classes(options):
    rng = np.random.default_rng(0)
    spread = np.repeat([0.4, 0.5, 0.5, 0.7, 1.5, 2.0], 10)[:, None]
    values, sheet = simulated(rng, rng.normal(0, spread, (60, 2)), 4)
    values.iloc[::7, 0] = np.nan
    second = simulated(rng, rng.normal(0, spread)[:45], 5)
    inputs = [study_of(values, sheet, ["case0", "case1"]), study_of(*second)], blocks(6, 10)
    exact = bgsa(*inputs, standardize=False, **options)
    sampled = bgsa(*inputs, standardize=False, sampler=True, draws=60_000, **options)
    assert sampled.run["model"]["diagnostics"]["converged"]
    found = sampled.sets.loc[exact.sets.index]
    np.testing.assert_allclose(found["probability"], exact.sets["probability"], atol=0.025)
    for column, tolerance in {"tau2": 0.04, "tau2_low": 0.12, "tau2_high": 0.05}.items():
        np.testing.assert_allclose(found[column], exact.sets[column], rtol=tolerance)
    np.testing.assert_allclose(sampled.genes["effect"], exact.genes["effect"], atol=0.03)


def test_several_classes_give_the_multivariate_normal_posterior():
    rng = np.random.default_rng(0)
    values, sheet = simulated(rng, rng.normal(0, 0.06, (500, 2)), 600)
    sheet = sheet.iloc[:-400]
    joint = study_of(values[sheet.index], sheet, ["case0", "case1"])
    result = bgsa(joint, blocks(1, 500), standardize=False)
    errors = joint.fit.unscaled * joint.fit.variance[:, None, None]
    prior = result.sets["tau2"].iloc[0] * np.eye(2)
    gain = prior @ np.linalg.inv(prior + errors)
    means = (gain @ joint.fit.effects[..., None]).mean(axis=(1, 2))
    np.testing.assert_allclose(result.genes["effect"], means, atol=0.001)
    sds = np.sqrt((gain @ errors).mean(axis=(1, 2)))
    np.testing.assert_allclose(result.genes["effect_sd"], sds, rtol=0.02)


@settings(max_examples=15)
@given(
    st.integers(0, 1000),
    st.sampled_from([1e-8, 1e-4, 1, 1e3, 1e9]),
    st.integers(1, 20),
    st.sampled_from([2, 3, 30]),
    st.sampled_from([0, 1, 50]),
    st.sampled_from([{}, {"mixture": False}, {"gene_scales": True}, {"lambda_prior": (0.01, 50)}]),
)
def test_any_scale_gives_a_coherent_table(seed, unit, set_size, group, shift, options):
    values, sheet, sets = two_groups(seed, 8 * set_size, group, group, shift, set_size)
    result = bgsa(study(values * unit, sheet), sets, min_size=1, standardize=False, **options)
    table, genes = result.sets, result.genes
    assert table["probability"].between(0, 1).all()
    assert (np.diff(table["fdr"]) > -1e-9).all()
    assert ((table["tau2_low"] > 0) & (table["tau2_low"] < table["tau2_high"])).all()
    assert (genes["effect_low"] < genes["effect_high"]).all()
    assert genes["tail_probability"].between(0, 0.5).all()
    assert (genes["effect"] / genes["log_fold_change"]).between(0, 1.001).all()


@pytest.mark.parametrize("options", [{"nu": "prior"}, {"overlap": "additive"}])
@pytest.mark.parametrize("unit", [1e-6, 1e4])
def test_unstandardised_variances_are_in_the_datas_units(unit, options):
    values, sheet, sets = two_groups(shift=3)
    result = bgsa(study(values * unit, sheet), sets, standardize=False, **options)
    assert any("priors expect" in note for note in result.run["notes"]) == (unit > 1)
    found = result.sets
    assert found["tau2"].idxmax() == "set00"
    assert found.loc["set00", "tau2"] / unit**2 == pytest.approx(9, rel=0.3)


def test_standardising_removes_each_genes_unit():
    values, sheet, sets = two_groups()
    rescaled = values.mul(np.geomspace(1e-2, 1e2, len(values)), axis=0)
    first, second = (bgsa(study(matrix, sheet), sets).sets for matrix in (values, rescaled))
    np.testing.assert_allclose(first["probability"], second["probability"], atol=1e-4)


def test_a_table_of_effects_agrees_with_its_large_study():
    values, sheet, sets = two_groups(cases=200, controls=200, shift=0.2)
    whole = study(values, sheet)
    errors = np.sqrt(whole.fit.variance / whole.fit.information)
    table = pd.DataFrame({"estimate": whole.fit.effect, "standard_error": errors}, values.index)
    summary = bayesgsa.Study.from_effects(table, group_sizes=(200, 200))
    expected, found = (bgsa(one, sets).sets.sort_index() for one in (whole, summary))
    np.testing.assert_allclose(found["probability"], expected["probability"], atol=0.02)
    ranking = bayesgsa.Study.from_effects(table["estimate"] / errors)
    assert bgsa(ranking, sets).sets.index[0] == "set00"
    with pytest.raises(InputError, match="sample sizes"):
        bgsa([whole, ranking], sets)


@pytest.mark.parametrize(
    "design",
    [
        {"contrast": CONTRAST, "block": "pair"},
        {"contrast": CONTRAST, "block": "subject"},
        {"contrast": CONTRAST, "design": "~ age"},
        {"contrast": "dose"},
    ],
)
def test_every_design_finds_the_planted_set_despite_missing_values(design):
    values, sheet, sets = two_groups(cases=10, controls=10, shift=2)
    rng, order = np.random.default_rng(0), np.arange(20)
    sheet = sheet.assign(
        pair=[f"p{at}" for at in order % 10],
        subject=[f"s{at}" for at in order // 2],
        age=rng.normal(size=20),
        dose=order // 10 + rng.normal(0, 0.1, 20),
    )
    values = values.mask(rng.random(values.shape) < 0.05)
    found = bgsa(bayesgsa.Study(values, sheet, scale="log", **design), sets).sets
    assert found.index[0] == "set00"
    assert found["tau2_low"].iloc[0] > found["tau2"].iloc[1:].max()


def test_a_gene_has_a_posterior_in_each_of_its_sets():
    values, sheet, sets = two_groups()
    sets["borrower"] = sets["set00"][:1] + sets.pop("set05")[:15]
    result = bgsa(study(values, sheet), sets)
    arrays = result.findings.arrays
    starts = pd.Series(arrays["member_start"], result.sets.index)
    strong, weak = arrays["member_effect"][starts[["set00", "borrower"]]]
    assert strong == pytest.approx(result.genes.loc["G0000", "effect"])
    assert 0 < weak < strong / 2
    assert np.isnan(result.genes.loc["G0119", "effect"])


def test_each_collection_is_solved_as_if_alone():
    values, sheet, sets = two_groups()
    odd, even = (dict(list(sets.items())[first::2]) for first in (1, 0))
    both, alone = bgsa(study(values, sheet), [odd, even]), bgsa(study(values, sheet), even)
    for column in ("probability", "tau2"):
        found = both.sets.loc[alone.sets.index, column]
        np.testing.assert_allclose(found, alone.sets[column], rtol=0.01)
    assert len(both.run["model"]["hyperparameters"]) == 8
    start = both.findings.arrays["member_start"][0]
    effects = both.findings.arrays["member_effect"][start : start + 20]
    np.testing.assert_allclose(effects, both.genes["effect"].iloc[:20])


@pytest.mark.parametrize("options", [{}, {"overlap": "additive", "gene_scales": True}])
def test_threads_change_no_number(options):
    values, sheet, sets = two_groups(genes=200)
    one, two = (bgsa(study(values, sheet), sets, threads=n, **options) for n in (1, 2))
    pd.testing.assert_frame_equal(one.sets, two.sets, check_exact=True)
    pd.testing.assert_frame_equal(one.genes, two.genes, check_exact=True)


def test_says_so_when_most_sets_are_called():
    rng = np.random.default_rng(0)
    effects = rng.normal(0, np.repeat([0, 2], [200, 1800]))
    result = bgsa(study_of(*simulated(rng, effects, 10)), blocks(40, 50))
    assert any("not among the quietest" in note for note in result.run["notes"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"mixture": False, "lambda_prior": (1, 10)}, "Without the mixture"),
        ({"mixture": False, "overlap": "additive"}, "Without the mixture"),
        ({"draws": 50}, "runs no chains"),
        ({"overlap": "pairs"}, "'bridge' overlap more"),
        ({"lambda_prior": (0, 1)}, "at least 0.01"),
    ],
)
def test_refuses_options_that_cannot_be_honoured(options, message):
    values, sheet, sets = two_groups(genes=100)
    sets["bridge"] = list(values.index[10:30])
    with pytest.raises(InputError, match=message):
        bgsa(study(values, sheet), sets, **options)


def run_python(code, **environment):
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, env=os.environ | environment
    )
    assert done.returncode == 0, done.stderr


def test_the_exact_solution_loads_no_compiler():
    run_python("import sys, bayesgsa.methods.bgsa.method; assert 'numba' not in sys.modules")


def test_kernels_run_where_no_cache_can_be_written():
    # This locator serves only notebooks, so Numba finds no folder.
    run_python(
        "from bayesgsa.methods.bgsa.conditionals import log_prior; "
        "assert log_prior(1.0, 4.0, 1.0) == -2",
        NUMBA_CACHE_LOCATOR_CLASSES="IPythonCacheLocator",
    )
