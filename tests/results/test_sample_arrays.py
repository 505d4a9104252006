import numpy as np
import pytest

import bayesgsa
from tests.helpers import CONTRAST, two_groups


def arrays_of(expression, sheet, sets, **keywords):
    study = bayesgsa.Study(expression, sheet, CONTRAST, scale="log", normalize=False, **keywords)
    return bayesgsa.analyze(study, sets, method="maxmean", permutations=10).findings.arrays


@pytest.mark.parametrize(("genes", "half"), [(700, 6), (40, 30)])
def test_components_agree_with_a_singular_value_decomposition(genes, half):
    expression, sheet, sets = two_groups(genes=genes, cases=half, controls=half)
    arrays = arrays_of(expression, sheet, sets)
    variable = expression.loc[expression.var(axis=1).nlargest(500).index]
    _, singular, vectors = np.linalg.svd(variable.sub(variable.mean(axis=1), axis=0))
    expected = vectors[:2].T * singular[:2]
    np.testing.assert_allclose(np.abs(arrays["pca/0/scores"]), np.abs(expected), atol=1e-8)
    np.testing.assert_allclose(arrays["pca/0/explained"], singular[:2] ** 2 / (singular**2).sum())


def test_a_paired_heat_map_is_free_of_the_pairs_own_levels():
    expression, sheet, sets = two_groups()
    sheet["pair"] = list("abcdef") * 2
    plain = arrays_of(expression, sheet, sets, block="pair")["heat/0/values"]
    offsets = np.tile(np.arange(6.0), 2)
    shifted = arrays_of(expression + offsets, sheet, sets, block="pair")["heat/0/values"]
    np.testing.assert_allclose(shifted, plain, atol=1)


def test_a_large_paired_study_keeps_whole_pairs():
    expression, sheet, sets = two_groups(genes=60, cases=100, controls=100)
    sheet["pair"] = [f"p{at}" for at in (*range(100), *range(99, -1, -1))]
    shown = arrays_of(expression, sheet, sets, block="pair")["heat/0/samples"]
    assert sheet.loc[shown, "pair"].value_counts().tolist() == [2] * 60


def test_a_large_study_keeps_a_bounded_sample_with_its_small_group_whole():
    arrays = arrays_of(*two_groups(genes=60, cases=10, controls=1500))
    assert np.bincount(arrays["heat/0/groups"]).tolist() == [60, 10]
    assert np.bincount(arrays["pca/0/groups"]).tolist() == [500, 10]


def test_scores_follow_the_rows_of_the_table_and_the_weights():
    expression, sheet, sets = two_groups()
    sets["signed"] = dict.fromkeys(sets["set00"], -2) | dict.fromkeys(sets["set01"], 1)
    result = bayesgsa.analyze(bayesgsa.Study(expression, sheet, CONTRAST, normalize=False), sets)
    arrays = result.findings.arrays
    centred = expression.sub(expression.mean(axis=1), axis=0)[arrays["scores/0/samples"]]
    first, second = (centred.loc[sets[name]].mean() for name in ("set00", "set01"))
    for name, expected in (("set01", second), ("signed", (second - 2 * first) / 3)):
        found = arrays["scores/0/values"][result.sets.index.get_loc(name)]
        np.testing.assert_allclose(found, expected, atol=1e-5)
    control, case = bayesgsa.plots.set_scores(result, "set00").axes[0].lines
    np.testing.assert_allclose([*control.get_ydata(), *case.get_ydata()], first, atol=1e-5)
    with pytest.raises(bayesgsa.InputError, match="survival as its outcome"):
        bayesgsa.plots.kaplan_meier(result, "set00")


def test_a_large_study_keeps_the_scores_of_its_best_sets_with_its_phenotype():
    expression, sheet, _ = two_groups(genes=300, cases=600, controls=600)
    sets = {f"set{at}": expression.index[at : at + 10] for at in range(250)}
    sheet["age"] = np.arange(1200.0)
    result = bayesgsa.analyze(bayesgsa.Study(expression, sheet, "age"), sets, rotations=100)
    arrays = result.findings.arrays
    assert arrays["scores/0/values"].shape == (200, 1000)
    assert list(arrays["scores/0/phenotype"]) == list(sheet["age"][arrays["scores/0/samples"]])
    assert bayesgsa.plots.set_scores(result, result.sets.index[0]).axes[0].get_xlabel() == "age"
    with pytest.raises(bayesgsa.InputError, match="first 200 sets"):
        bayesgsa.plots.set_scores(result, result.sets.index[-1])
