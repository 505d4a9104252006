import warnings

import numpy as np
import pandas as pd
import pytest

from bayesgsa import InputError, Study, analyze
from bayesgsa.analysis import prepare
from tests.helpers import two_groups
from tests.small_inputs import small, small_counts, study

VALUES, SHEET, SETS = small(genes=200)


def aligned_members(values, sets):
    aligned = prepare(study(values, SHEET), sets, None, 1, 500).aligned
    return set(aligned.genes[aligned.membership.indices])


def test_letter_case_is_ignored_but_an_exact_match_wins():
    values = VALUES[:20].rename({"G0000": "IL2", "G0001": "Il2", "G0002": "Cdkn1a"})
    assert aligned_members(values, {"s": ["Il2", "CDKN1A"]}) == {"Il2", "Cdkn1a"}
    assert aligned_members(values, {"s": ["IL2"]}) == {"IL2"}


def test_versions_are_ignored_on_both_sides():
    values = VALUES.rename({"G0000": "ENSG00000141510.17", "G0001": "ENSG00000000003"})
    found = aligned_members(values, {"s": ["ENSG00000141510", "ENSG00000000003.2"]})
    assert found == {"ENSG00000141510", "ENSG00000000003"}


def test_probes_against_symbols_show_both_sides():
    probes = VALUES.rename(index="{}_at".format)
    for values in (probes, probes.rename({"G0199_at": "G0199"})):
        with pytest.raises(InputError, match=r"'G0000_at'.*'G0000'.*--id-map"):
            analyze(study(values, SHEET), SETS)


def test_the_sets_decide_between_a_matrixs_identifiers_and_its_symbols():
    ensembl = {gene: f"ENSG0000000{gene[1:]}" for gene in VALUES.index}
    made = study(VALUES.rename(ensembl).assign(gene_name=VALUES.index), SHEET)
    by_id = {name: [ensembl[gene] for gene in genes] for name, genes in SETS.items()}
    expected = analyze(study(VALUES, SHEET), SETS).sets["fdr"]
    assert analyze(made, by_id).sets["fdr"].equals(expected)
    assert analyze(made, SETS).sets["fdr"].equals(expected)


@pytest.mark.parametrize("name", ["rs{}".format, int, "voxel {}/12/30".format])
def test_features_need_not_be_genes(name):
    names = {gene: name(at) for at, gene in enumerate(VALUES.index)}
    groups = {group: [names[gene] for gene in genes] for group, genes in SETS.items()}
    with warnings.catch_warnings(action="error"):
        job = prepare(study(VALUES.rename(names), SHEET), groups, None, 10, 500)
    assert len(job.notes) == len(prepare(study(VALUES, SHEET), SETS, None, 10, 500).notes)


@pytest.mark.parametrize("names", [("b", "a", "c"), (None, None, None)])
def test_the_order_of_studies_and_sets_changes_nothing(names):
    studies = [
        study(small(seed, 200)[0][: 200 - seed].rename(index=case), SHEET, name=name)
        for seed, (name, case) in enumerate(zip(names, (str, str.lower, str), strict=True))
    ]
    one, other = analyze(studies, SETS), analyze(studies[::-1], dict(reversed(SETS.items())))
    shared = [column for column in one.sets if ":" not in column or names[0]]
    pd.testing.assert_frame_equal(one.sets[shared], other.sets[shared])
    assert one.genes.index.equals(other.genes.index)


def test_the_same_samples_in_two_studies_are_named_but_reused_names_are_fine():
    other = small(1, 200)[0]
    first = study(VALUES, SHEET, name="a")
    assert len(prepare([first, study(other, SHEET)], SETS, None, 10, 500).studies) == 2
    other["S004"] = VALUES["S001"]
    for copy in (other, (2 ** other[20:]).round(1)):
        with pytest.raises(InputError, match=r"'a' and 'b' hold the same samples: 'S001 = S004'\."):
            analyze([first, study(copy, SHEET, name="b")], SETS)


def test_shared_controls_are_found_among_counts():
    counts, other = small_counts(0, 200)[0], small_counts(1, 200)[0]
    other.iloc[:, :3] = counts.iloc[:, :3]
    with pytest.raises(InputError, match="'S000', 'S001', 'S002'"):
        analyze([study(counts, SHEET), study(other, SHEET)], SETS)


def test_precise_samples_that_order_their_genes_alike_are_no_copies():
    baseline = np.arange(40)[:, None]
    studies = []
    for seed in range(4):
        values, sheet, sets = two_groups(seed, 40, 20, 20, set_size=10)
        studies.append(study(baseline + values / 3, sheet, scale="log"))
    assert len(prepare(studies, sets, None, 10, 500).studies) == 4


def test_one_table_of_effects_given_twice():
    with pytest.raises(InputError, match="identically"):
        analyze([Study.from_effects(VALUES["S000"] - 8) for _ in range(2)], SETS)


@pytest.mark.parametrize(
    ("studies", "message"),
    [([], "Give a bayesgsa.Study"), (VALUES, "Give a bayesgsa.Study")],
)
def test_no_study(studies, message):
    with pytest.raises(InputError, match=message):
        analyze(studies, SETS)
