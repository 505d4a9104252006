import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bayesgsa
from bayesgsa import simulate
from bayesgsa.core.errors import InputError
from benchmarks import joint as benchmark
from tests.helpers import CONTRAST, run_cli, two_groups

SHORT = {"chains": 2, "draws": 200, "warmup": 50, "max_draws": 200}
EXPRESSION, SHEET, SETS = two_groups(genes=300, shift=2.5)


def study(expression=EXPRESSION, sheet=SHEET, contrast=CONTRAST, **keywords):
    return bayesgsa.Study(expression, sheet, contrast, scale="log", normalize=False, **keywords)


def table_study():
    fit = study().fit
    table = pd.DataFrame({"log2FoldChange": fit.effect, "lfcSE": fit.standard_error}, fit.genes)
    return bayesgsa.Study.from_effects(table, name="table")


def joint(studies, sets=SETS, **options):
    return bayesgsa.analyze(studies, sets, method="joint", **SHORT | options)


@pytest.mark.parametrize("feedback", [False, True])
def test_a_planted_set_is_found_with_its_direction(feedback):
    result = joint([study(), study(two_groups(1, 300, shift=2.5)[0].iloc[5:])], feedback=feedback)
    assert result.sets.index[0] == "set00"
    assert list(result.sets.index[result.sets["fdr"] <= 0.05]) == ["set00"]
    assert result.sets["share_up"].iloc[0] > 0.9 > 0.02 > result.sets["share_down"].iloc[0]
    assert result.sets["fdr"].is_monotonic_increasing
    np.testing.assert_allclose(result.genes.filter(like="probability_").sum(axis=1), 1)
    assert result.draws()["share_up"].shape == (2, 200)
    json.dumps(result.run["model"], allow_nan=False)


def test_one_brighter_group_leaves_the_calls_alone():
    brighter = bayesgsa.Study(EXPRESSION + (SHEET["group"] == "case"), SHEET, CONTRAST)
    found = joint(brighter).sets
    assert list(found.index[found["fdr"] <= 0.05]) == ["set00"]


def test_sets_that_are_all_certain_are_still_ranked():
    expression, sheet, _ = two_groups(genes=2000, shift=4, set_size=200)
    genes = list(expression.index)
    sets = {"a": genes[:100] + genes[200:300], "b": genes[:200], "c": genes[:150] + genes[200:250]}
    found = joint(study(expression, sheet), sets).sets
    assert (found["probability"] == 1).all()
    assert list(found.index) == ["b", "c", "a"]


@pytest.mark.parametrize("feedback", [False, True])
def test_threads_and_order_change_no_number(feedback):
    first = joint(study(), feedback=feedback, threads=1)
    backwards = study(EXPRESSION.iloc[::-1, ::-1]), dict(reversed(SETS.items()))
    pd.testing.assert_frame_equal(first.sets, joint(*backwards, feedback=feedback, threads=3).sets)


def test_the_monte_carlo_error_matches_the_scatter_between_seeds():
    one = study()
    runs = [joint(one, seed=seed, chains=4, draws=500).sets.sort_index() for seed in range(8)]
    scatter = np.var([run["probability"] for run in runs], axis=0, ddof=1).mean()
    claimed = np.mean([run["probability_mcse"] ** 2 for run in runs])
    assert 0.8 < np.sqrt(claimed / scatter) < 1.5


@pytest.mark.parametrize(
    "design",
    [
        lambda sheet: study(sheet=sheet, design="~ age + group"),
        lambda sheet: study(sheet=sheet, block="pair"),
        lambda sheet: study(sheet=sheet, contrast="dose"),
        lambda sheet: study(sheet=sheet, contrast=("arm", ["b", "c"], "a")),
        lambda sheet: study(EXPRESSION.mask(np.random.default_rng(0).random((300, 12)) < 0.05)),
        lambda sheet: table_study(),
    ],
    ids=["covariate", "pairs", "continuous", "several cases", "missing values", "table"],
)
def test_every_design_finds_the_planted_set(design):
    sheet = SHEET.assign(
        age=[3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8],
        pair=list("uvwxyz") * 2,
        dose=[0, 0, 0, 1, 1, 1, 5, 5, 5, 6, 6, 6],
        arm=list("aaaaaabbbccc"),
    )
    one = design(sheet)
    for options in ({}, {"feedback": True, "components": "fitted"}):
        best = joint(one, **options).sets.iloc[0]
        assert best.name == "set00" and best["probability"] > 0.95 and best["share_up"] > 0.5
    # As published, `down` can take over the unchanged genes, which blunts the probability.
    assert joint(one, feedback=True).sets.index[0] == "set00"


def test_prior_shares_are_given_or_estimated():
    vague, given_shares = joint(study()), joint(study(), prior_shares=(0.9, 0.05, 0.05))
    assert given_shares.sets["score"].iloc[0] > vague.sets["score"].iloc[0]
    estimated = joint(study(), estimate_shares=True).run["model"]["prior_shares"]
    assert estimated["up"] == pytest.approx(20 / 300, abs=0.02)


def test_each_study_gets_its_own_status():
    matrices = [two_groups(seed, 300, shift=3, set_size=60)[0] for seed in range(3)]
    matrices[1].iloc[:20, 6:] -= 6
    matrices[2].iloc[20:40, 6:] -= 3
    matrices[0] = matrices[0].iloc[:280]
    result = joint(list(map(study, matrices)), varying_status=True)
    sets, genes = result.sets, result.genes
    assert genes["probability_up:study1"].iloc[:20].mean() > 0.9
    assert genes["probability_down:study2"].iloc[:20].mean() > 0.9
    assert genes["probability_equal:study3"].iloc[20:40].mean() > 0.85
    assert (
        sets.loc["set01", "probability:study1"]
        > 0.9
        > 0.5
        > sets.loc["set01", "probability:study3"]
    )
    assert np.isnan(sets.loc["set14", "probability:study1"])
    assert genes["probability_up:study1"].isna().sum() == 20


@pytest.mark.parametrize(
    "experiment", [benchmark.gene_variances, benchmark.pairs, benchmark.one_study_differs]
)
def test_an_extension_beats_the_base_model(experiment):
    base, extended = np.mean([experiment(seed) for seed in range(3)], axis=0)
    assert extended > base + 0.01


def test_simulation_2_at_40_percent_coverage():
    assert benchmark.joint_auc(simulate.meta_2(coverage=0.4), feedback=True) >= 0.97


def test_noise_is_called_only_with_feedback(shared):
    sets = benchmark.data.gene_sets("c2.2005")
    studies = benchmark.noise_studies(benchmark.data.tables("p53")[0].index, 2, seed=0)
    assert (joint(studies, sets).sets["fdr"] <= 0.1).mean() <= 0.01
    published = joint(studies, sets, feedback=True, chains=4)
    assert (published.sets["probability"] > 0.7).mean() > 0.25
    assert any("overlap" in note for note in published.run["notes"])


@pytest.mark.parametrize("name", ["lung", "prostate"])
def test_chains_agree_on_real_studies(shared, name):
    studies = [benchmark.data.study(one) for one in benchmark.data.COMBINED[name]]
    result = joint(studies, benchmark.data.gene_sets("hallmark"), chains=4, warmup=100)
    assert result.run["model"]["diagnostics"]["converged"]
    assert np.ptp(result.draws()["share_equal"].mean(axis=1)) < 0.01


@given(
    genes=st.integers(2, 40),
    shift=st.sampled_from([0, 3, -1000]),
    unit=st.sampled_from([1e-4, 1, 1e4]),
    flags=st.tuples(st.booleans(), st.booleans(), st.booleans()),
    mixture=st.sampled_from(["fitted", "sampled"]),
    variances=st.sampled_from(["gene", "common"]),
)
def test_awkward_inputs_give_probabilities(genes, shift, unit, flags, mixture, variances):
    matrices = [two_groups(seed, genes, shift=shift, set_size=1)[0] * unit for seed in (0, 1)]
    names = list(matrices[0].index)
    options = dict(zip(("feedback", "varying_status", "estimate_shares"), flags, strict=True))
    options |= {"components": mixture, "variances": variances, "draws": 20, "max_draws": 20}
    result = joint(
        list(map(study, matrices)), {"one": names[:1], "all": names}, min_size=1, **options
    )
    for table in (result.sets, result.genes):
        values = table.filter(regex="^(probability|share)").to_numpy()
        assert ((values >= 0) & (values <= 1 + 1e-9)).all()
    assert np.isfinite(result.sets["score"]).all()
    assert result.sets.loc["all", "probability"] < 0.1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior_shares": (0.5, 0.5, 0.5)}, "add up to 1.5"),
        ({"prior_shares": (0.8, 0.1, 0.1), "estimate_shares": True}, "not both"),
        ({"varying_status": True}, "several studies"),
        ({"variances": "common"}, "no residuals"),
    ],
)
def test_options_that_cannot_be_honoured_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        joint(table_study(), **options)


def test_the_command_saves_a_result(tmp_path):
    EXPRESSION.to_csv(tmp_path / "values.csv")
    SHEET.to_csv(tmp_path / "samples.csv")
    lines = ["\t".join([name, "", *genes]) for name, genes in SETS.items()]
    (tmp_path / "sets.gmt").write_text("\n".join(lines))
    command = (
        "analyze values.csv --samples samples.csv --contrast group case control --sets sets.gmt "
        "--out out --method joint --prior-shares 0.8 0.1 0.1 --draws 200"
    )
    done = run_cli(*command.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    result = bayesgsa.load(tmp_path / "out")
    assert result.sets.index[0] == "set00"
    assert result.run["model"]["prior_shares"]["equal"] == pytest.approx(0.8)
