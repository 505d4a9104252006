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
    assert done.returncode == 0, done.stderr
    assert done.stdout.endswith("Report: out/report.html\n")
    expected = bayesgsa.analyze(studies(), SETS, seed=3).sets
    pd.testing.assert_series_equal(
        bayesgsa.load(tmp_path / "out").sets["fdr"], expected["fdr"], rtol=1e-4
    )
    for note in json.loads((tmp_path / "out/run.json").read_text())["notes"]:
        assert done.stderr.count(note) <= 1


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


@pytest.mark.parametrize(
    ("files", "words", "recognised", "expected"),
    [
        (
            ("studies/airway/airway_rawcounts.csv", "studies/airway/airway_metadata.csv"),
            "dex treated control",
            ("human", "Ensembl"),
            {"TNFA_SIGNALING_VIA_NFKB", "ADIPOGENESIS"},
        ),
        (
            (
                "formats/counts/GSE60450_Lactation-GenewiseCounts.txt",
                "formats/counts/GSE60450_targets.txt",
            ),
            "Status lactate virgin",
            ("mouse", "Entrez"),
            {"CHOLESTEROL_HOMEOSTASIS"},
        ),
    ],
    ids=["airway", "lactation"],
)
def test_counts_and_a_sheet_are_enough(shared, tmp_path, files, words, recognised, expected):
    counts, sheet = (shared / "data" / name for name in files)
    command = ["analyze", counts, "--samples", sheet, "--contrast", *words.split(), "--out", "out"]
    done = run_cli(*command, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    result = bayesgsa.load(tmp_path / "out")
    assert (result.sets["fdr"][[f"HALLMARK_{name}" for name in expected]] <= 0.1).all()
    assert result.sets.index[0] in done.stdout
    assert "Read the genes as {} {} identifiers".format(*recognised) in done.stderr
    assert tuple(map(result.run["studies"][0].get, ("species", "identifiers"))) == recognised


def test_quiet_leaves_only_the_cautions(run, tmp_path):
    write(tmp_path, "m.csv", VALUES.rename({"G0199": "6-Sep"}).to_csv())
    done = run(f"analyze {STUDY} --quiet")
    assert (done.returncode, done.stdout) == (0, "")
    assert "spreadsheet" in done.stderr
    assert all(line.startswith("Caution: ") for line in done.stderr.splitlines())
    assert len(bayesgsa.load(tmp_path / "out").run["notes"]) > 2
