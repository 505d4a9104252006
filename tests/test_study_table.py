import pandas as pd
import pytest

from bayesgsa import InputError, Study
from bayesgsa.core import limits
from bayesgsa.study_table import read_studies, read_study_rows
from tests.small_inputs import assert_same, small, small_counts, study, write

VALUES, SHEET, _ = small()
COUNTS = small_counts(1)[0]
SCORES = (small(2)[0]["S000"] - 8).round(4)
ROW = {"samples": "s.csv", "variable": "group", "case": "case", "control": "control"}
TABLE = pd.DataFrame(
    [
        {"name": "array", "expression": "data/m.csv", **ROW, "subset": "sample!=S000"},
        {"name": "007", "expression": "data\\c.csv", **ROW, "scale": "linear"},
        {"name": "ranks", "effects": "e.rnk", "group_sizes": "5,5"},
    ]
)


@pytest.fixture
def folder(tmp_path):
    write(tmp_path, "data/m.csv", VALUES.to_csv())
    write(tmp_path, "data/c.csv", COUNTS.to_csv())
    write(tmp_path, "s.csv", SHEET.to_csv())
    write(tmp_path, "e.rnk", SCORES.to_csv(sep="\t", header=False))
    return tmp_path


@pytest.mark.parametrize(
    "text",
    [
        TABLE.to_csv(sep="\t", index=False),
        TABLE.to_csv(na_rep="NA"),
        "Studies\n\n"
        + TABLE.rename(columns=str.upper).assign(notes="x").to_csv(sep=";", index=False),
    ],
    ids=["tabs", "from R", "spreadsheet"],
)
def test_each_study_has_its_own_files_and_options(folder, text):
    array, counts, ranks = read_studies(write(folder, "studies.txt", text))
    assert (array.name, counts.name, ranks.name) == ("array", "007", "ranks")
    assert_same(array, study(VALUES, SHEET[1:]))
    assert_same(counts, study(COUNTS, SHEET, scale="linear"))
    assert_same(ranks, Study.from_effects(SCORES, group_sizes=(5, 5)))


def test_contrasts_of_every_kind_and_defaults():
    table = pd.DataFrame(
        {
            "variable": ["g", "g", "age", ""],
            "case": ["a|b", "NA", "", ""],
            "control": ["c", "EU", "", ""],
        }
    )
    rows = read_study_rows(table, defaults={"expression": "m.csv"}).content
    expected = [("g", "a", "b", "c"), ("g", "NA", "EU"), ("age",), None]
    assert [row.get("contrast") for row in rows] == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.assign(blok="pair"), "column 'blok'. Call it 'block'"),
        (TABLE.drop(columns="control"), "Row 1 of t.csv needs a variable, a case and a control"),
        (TABLE.assign(effects="e.rnk"), "Row 1 of t.csv needs a file"),
        (TABLE[2:].assign(block="pair"), "Study 'ranks': 'block' cannot apply to gene effects"),
        (TABLE.replace("s.csv", "lost.csv"), "Study 'array': Cannot read .*lost.csv"),
        (VALUES, "It needs name, expression"),
    ],
    ids=range(6),
)
def test_mistakes_name_their_row(folder, table, message):
    with pytest.raises(InputError, match=message):
        read_studies(write(folder, "t.csv", table.to_csv()))


def test_too_many_studies_are_refused_before_any_is_read(tmp_path, monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "studies", 2)
    with pytest.raises(InputError, match="3 studies"):
        read_studies(write(tmp_path, "t.csv", TABLE.to_csv()))
