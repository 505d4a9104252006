import json

import pandas as pd
import pytest

import bayesgsa
from tests.helpers import run_cli
from tests.small_inputs import small, study, write

VALUES, SHEET, SETS = small(genes=200)
SCORES = (small(1, 200)[0]["S000"] - 8).round(4)
STUDY = "m.csv --samples s.csv --contrast group case control"


@pytest.fixture
def run(tmp_path):
    write(tmp_path, "m.csv", VALUES.to_csv())
    write(tmp_path, "s.csv", SHEET.to_csv())
    write(tmp_path, "e.rnk", SCORES.to_csv(sep="\t", header=False))
    write(tmp_path, "a.gmt", "\n".join("\t".join([n, "", *genes]) for n, genes in SETS.items()))
    rows = "a,m.csv,s.csv,group,case,control,\nb,,,,,,e.rnk\n"
    write(tmp_path, "studies.csv", "name,expression,samples,variable,case,control,effects\n" + rows)
    return lambda command: run_cli(*f"{command} --sets a.gmt --out out".split(), cwd=tmp_path)


@pytest.mark.parametrize(
    ("command", "studies"),
    [
        (f"analyze {STUDY} --subset sample!=S000", lambda: study(VALUES, SHEET[1:])),
        (
            "analyze --effects e.rnk --group-sizes 4 6",
            lambda: bayesgsa.Study.from_effects(SCORES, group_sizes=(4, 6)),
        ),
        (
            "meta studies.csv",
            lambda: [study(VALUES, SHEET, name="a"), bayesgsa.Study.from_effects(SCORES, name="b")],
        ),
    ],
    ids=["matrix", "effects", "meta"],
)
def test_commands_give_what_python_gives(run, tmp_path, command, studies):
    done = run(f"{command} --seed 3")
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    expected = bayesgsa.analyze(studies(), SETS, seed=3).sets
    pd.testing.assert_series_equal(
        bayesgsa.load(tmp_path / "out").sets["fdr"], expected["fdr"], rtol=1e-4
    )
    for note in json.loads((tmp_path / "out/run.json").read_text())["notes"]:
        assert done.stderr.count(note) == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"analyze {STUDY}x", "no 'group' level 'controlx'"),
        ("analyze", "Give an expression matrix"),
        (f"analyze {STUDY} --min-cells 3", "'min_cells' cannot apply"),
    ],
)
def test_a_mistake_exits_2_and_leaves_nothing(run, tmp_path, command, message):
    done = run(command)
    assert done.returncode == 2
    assert message in done.stderr
    assert not (tmp_path / "out").exists()


def test_airway_counts_with_ensembl_identifiers_call_tnf_signalling(shared, tmp_path):
    command = (
        "analyze studies/airway/airway_rawcounts.csv --samples studies/airway/airway_metadata.csv "
        "--contrast dex treated control --block celltype --id-map annotation/ensembl2symbol.tsv.gz "
        "--sets gene_sets/hallmark.gmt --out"
    )
    done = run_cli(*command.split(), tmp_path / "out", cwd=shared / "data")
    assert done.returncode == 0, done.stderr
    assert (
        bayesgsa.load(tmp_path / "out").sets.loc["HALLMARK_TNFA_SIGNALING_VIA_NFKB", "fdr"] <= 0.1
    )
