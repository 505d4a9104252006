import gzip

import pandas as pd
import pytest

from bayesgsa import InputError, analyze
from bayesgsa.core import limits
from bayesgsa.inputs.collection import load_collection
from tests.small_inputs import members, small, study, write

SETS = {"first": {"A", "B", "NA"}, "second set": {"B", "7"}}
GMT = "first\tabout it\tA\tB\tNA\nsecond set\tna\tB\t7\n"
LONG = pd.DataFrame([(n, g) for n in SETS for g in sorted(SETS[n])], columns=["source", "target"])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.gmt", GMT),
        ("a.GMT.gz", gzip.compress(GMT.encode())),
        ("a.gmt", "\ufeffMy sets\n\nfirst\t\tA\tB \tA\tNA\t\t\r\n\t\t\n\nsecond set\t\tB\t\t7\t\n"),
        ("a.gmt", GMT + "first\tagain\tNA\tB\tA\n"),
        ("a.gmt", GMT.replace("second set", '"second set"')),
        ("enrichr.txt", "first\t\tA,1.0\tB,1.0\tNA,0.5\nsecond set\t\tB,1.0\t7,1.0\n"),
        ("a.gmx", "first\tsecond set\nna\tna\nA\tB\nB\t7\nNA\t\n"),
        ("a.gmx", "first\tsecond set\n\t\nA\tB\nB\t7\nNA\n"),
        ("a.csv", LONG.assign(weight=1).to_csv()),
        ("a.txt", LONG.set_axis(["gs_name", "gene_symbol"], axis=1).to_csv(sep="\t", index=False)),
    ],
    ids=range(10),
)
def test_every_format_gives_the_same_sets(tmp_path, name, text):
    assert members(load_collection(write(tmp_path, name, text))) == SETS


OWN = {
    "Wnt up": ["AXIN2", "LEF1", "NKD1", "MYC"],
    "HYPOXIA": ["CA9", "VEGFA", "PGK1", "LDHA", "ADM"],
    "p53": ["MDM2", "BAX", "CDKN1A"],
}
COLUMNS = pd.DataFrame({name: pd.Series(genes) for name, genes in OWN.items()})
PAIRS = [(name, gene) for name, genes in OWN.items() for gene in genes]


def lines(form, between):
    return "".join(form.format(name, between.join(genes)) + "\n" for name, genes in OWN.items())


HAND_MADE = {
    "bare.gmt": lines("{}\t{}", "\t"),
    "mixed.gmt": lines("{}\t{}", "\t").replace("p53\t", "p53\tfrom a paper\t"),
    "accessions.gmt": "".join(f"{n}\tWP{len(g)}\t" + "\t".join(g) + "\n" for n, g in OWN.items()),
    "weights.gmt": lines("{}\t\t{},-2e-3", ",0.97\t"),
    "stray.gmt": lines('{}\t"5 prime\t{}', "\t"),
    "utf16.gmt": lines("{}\tna\t{}", "\t").encode("utf-16"),
    "columns.csv": COLUMNS.to_csv(index=False),
    "titled.csv": "Our signatures,,\n" + COLUMNS.to_csv(index=False),
    "bare.gmx": COLUMNS.to_csv(sep="\t", index=False),
    "rows.csv": lines("{},{}", ","),
    "cells.csv": "pathway,genes\n" + lines('{},"{}"', ", "),
    "cells.tsv": lines("{}\t{}", ";"),
    "described.tsv": "ID\tAbout\tcore\n" + lines("{}\tgenes that we like\t{}", "/"),
    "wrapped.csv": "Name,List\n" + lines('{},"{}"', "\n"),
    "pairs.csv": "".join(f"{name},{gene}\n" for name, gene in PAIRS),
    "reversed.csv": "what,where\n" + "".join(f"{gene},{name}\n" for name, gene in PAIRS),
}


@pytest.mark.parametrize("name", HAND_MADE)
def test_hand_made_sets(tmp_path, name):
    found = members(load_collection(write(tmp_path, name, HAND_MADE[name])))
    assert found == {name: set(genes) for name, genes in OWN.items()}


@pytest.mark.parametrize("first", ["C1orf112", "HLA-A", "SET"])
def test_a_first_gene_of_any_spelling_is_kept(tmp_path, first):
    path = write(tmp_path, "a.txt", f"one\t{first}\tTP53\tMYC\ntwo\tJUN\tIL6\n")
    assert members(load_collection(path)) == {"one": {first, "TP53", "MYC"}, "two": {"JUN", "IL6"}}


def test_short_sets_in_rows_and_in_cells(tmp_path):
    expected = {f"Wnt {n}": {f"AXIN{n}", f"LEF{n}"} for n in range(4)}
    for header, between in (("", ","), ("term,genes\n", ";")):
        rows = "".join(f"{n},{between.join(sorted(genes))}\n" for n, genes in expected.items())
        assert members(load_collection(write(tmp_path, "a.csv", header + rows))) == expected


@pytest.mark.parametrize("family", ["AXIN", "IL", "ZNF10"])
def test_first_genes_of_one_family_are_no_descriptions(tmp_path, family):
    expected = {f"set {n}": {f"{family}{n}", "MYC", f"LEF{n}"} for n in range(4)}
    text = "".join(f"set {n}\t{family}{n}\tMYC\tLEF{n}\n" for n in range(4))
    assert members(load_collection(write(tmp_path, "a.gmt", text))) == expected


def test_a_regulator_that_describes_its_set_is_no_member(tmp_path):
    path = write(tmp_path, "a.gmt", "MYC targets\tMYC\tNCL\tLDHA\nJUN\tJUN\tFOS\tMYC\n")
    assert members(load_collection(path)) == {"MYC targets": {"NCL", "LDHA"}, "JUN": {"FOS", "MYC"}}


def test_public_collections_keep_their_descriptions(shared):
    for path in (shared / "data/gene_sets").glob("*.gmt"):
        assert not any("description" in note for note in load_collection(path).notes)


def test_sets_from_memory_and_grp(tmp_path):
    assert members(load_collection(LONG)) == SETS
    assert members(load_collection({**SETS, "second set": ["B", 7, None]})) == SETS
    grp = write(tmp_path, "first.grp", "# a comment\nA\nB\n\nNA\n")
    assert members(load_collection(grp)) == {"first": SETS["first"]}


def test_several_collections_keep_their_names(tmp_path):
    values, sheet, sets = small()
    path = write(tmp_path, "own.gmt", "\t".join(["extra", "", *values.index[5:25]]))
    table = analyze(study(values, sheet), [sets, path]).sets
    assert table["collection"].to_dict() == {"extra": "own"} | dict.fromkeys(sets, "sets1")


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.gmt", GMT + "first\t\tA\tZ\n", "Two sets are called 'first'"),
        ("a.gmt", GMT.replace("\t", " "), "not a GMT file"),
        ("a.gmt", GMT + "thi", "the line 'thi' has no tabs"),
        ("a.gmt", GMT + "\tna\tZ\n", "'Z' has no name"),
        ("a.csv", "source,target\nWnt,A\nWnt,B\nWNT,C\n", "'WNT' and 'Wnt'. Spell them alike"),
        (
            "a.csv",
            "x,y,z\n" + "".join(f"a,G{n},1\n" for n in range(9)),
            "call the column of sets 'source'",
        ),
    ],
    ids=range(6),
)
def test_bad_files(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        load_collection(write(tmp_path, name, text))


@pytest.mark.parametrize(
    ("source", "message"), [({"a": "TP53"}, "list of genes"), ({}, "no genes"), (3, "not int")]
)
def test_bad_objects(source, message):
    with pytest.raises(InputError, match=message):
        load_collection(source)


def test_too_many_sets(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "gene sets", 1)
    with pytest.raises(InputError, match="2 gene sets"):
        load_collection(SETS)
