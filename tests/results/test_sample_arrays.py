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
