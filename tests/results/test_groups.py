import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from bayesgsa.results import groups


def random_case(seed, sets):
    rng = np.random.default_rng(seed)
    member = rng.random((sets, 60)) < 0.08
    return (
        member,
        rng.normal(0, 2, 60),
        rng.integers(-1, 2, sets),
        rng.permutation(sets)[3:],
        rng.random(sets) < 0.2,
    )


def one_at_a_time(member, z, signs, found, leads):
    evidence = member * np.maximum(z**2 - 1, 0) * (signs[:, None] * z >= 0)
    chosen, leaders = np.arange(len(signs)), []
    for row in found:
        half = evidence[row].sum() / 2
        fitting = [at for at in leaders if evidence[row, evidence[at] > 0].sum() >= half > 0]
        fitting *= not leads[row]
        chosen[row] = fitting[0] if fitting else row
        leaders += [] if fitting else [row]
    return chosen


@given(st.integers(0, 999), st.integers(1, 80), st.integers(1, 40))
def test_groups_agree_with_taking_sets_one_at_a_time(seed, sets, block):
    member, *rest = random_case(seed, sets)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(groups, "_BLOCK", block)
        found = groups.representatives(sparse.csr_array(member, dtype=float), *rest)
    np.testing.assert_array_equal(found, one_at_a_time(member, *rest))


def test_sets_beyond_the_last_group_stand_alone(monkeypatch):
    monkeypatch.setattr(groups, "_MOST_GROUPS", 2)
    member = sparse.csr_array(np.tile(np.eye(3), (2, 1)))
    found = groups.representatives(member, np.full(3, 4.0), np.zeros(6, int), np.arange(6))
    assert found.tolist() == [0, 1, 2, 0, 1, 5]


def test_sets_group_by_the_genes_that_changed_and_not_by_the_rest():
    z = np.r_[[5.0] * 6, np.zeros(200)]
    member = np.zeros((21, len(z)), bool)
    member[:20, :3] = member[20, 3:6] = True
    for row in range(20):
        member[row, 6 + 10 * row : 16 + 10 * row] = True
    member[20, 6:16] = True
    found = groups.representatives(
        sparse.csr_array(member, dtype=float), z, np.ones(21, int), np.arange(21)
    )
    assert found.tolist() == [0] * 20 + [20]


@given(st.integers(0, 999))
def test_each_sets_genes_come_strongest_first_in_its_direction(seed):
    member, z, signs, *_ = random_case(seed, 12)
    expected = [
        gene
        for row, sign in zip(member, signs, strict=True)
        for gene in sorted(np.flatnonzero(row), key=lambda g: -(sign * z[g] or abs(z[g])))
    ]
    assert (
        groups.strongest_first(sparse.csr_array(member, dtype=float), z, signs).tolist() == expected
    )
