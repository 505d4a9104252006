"""Known biology in public studies, which no change to the default may lose."""

import pandas as pd
import pytest

import bayesgsa
from tests.helpers import run_cli

PAPERS_NINE = {
    *("p53Pathway", "radiation_sensitivity", "p53hypoxiaPathway", "P53_UP", "cell_cycle_regulator"),
    *("DNA_DAMAGE_SIGNALLING", "atmPathway", "g2Pathway", "badPathway"),
}
INTERFERONS = {"INTERFERON_ALPHA_RESPONSE", "INTERFERON_GAMMA_RESPONSE"}


def called(sets):
    return [name.removeprefix("HALLMARK_") for name in sets.index[sets["fdr"] <= 0.1]]


def run_command(*arguments, out):
    done = run_cli(*arguments, "--out", out)
    assert done.returncode == 0, done.stderr
    return called(pd.read_csv(out / "sets.tsv", sep="\t", index_col=0))


def analyse(shared, names, case, control, block=None, sets="hallmark", **options):
    studies = [
        bayesgsa.Study(
            folder / "expression.tsv.gz",
            folder / "samples.tsv",
            ("group", case, control),
            block=block,
        )
        for folder in (shared / "data/studies" / name for name in names)
    ]
    return bayesgsa.analyze(studies, shared / f"data/gene_sets/{sets}.gmt", **options).sets


def test_p53(shared, tmp_path):
    folder = shared / "data/studies/p53"
    found = run_command(
        *("analyze", folder / "P53_collapsed_symbols.gct", "--samples", folder / "P53.cls"),
        *("--contrast", "group", "WT", "MUT", "--sets", shared / "data/gene_sets/c2.2005.gmt"),
        out=tmp_path / "out",
    )
    assert len(PAPERS_NINE.intersection(found)) >= 6
    assert len(found) <= 25


@pytest.mark.parametrize(("matrix", "sheet"), [("*.gct", "*.cls"), ("*.tsv.gz", "samples.tsv")])
def test_lung(shared, tmp_path, matrix, sheet):
    rows = [
        f"{folder.name}\t{next(folder.glob(matrix))}\t{next(folder.glob(sheet))}\tgroup\tDEAD\tALIVE"
        for folder in (shared / "data/studies").glob("lung_*")
    ]
    table = tmp_path / "studies.tsv"
    table.write_text("\n".join(["name\texpression\tsamples\tvariable\tcase\tcontrol", *rows]))
    hallmark = shared / "data/gene_sets/hallmark.gmt"
    found = run_command("meta", table, "--sets", hallmark, out=tmp_path / "out")
    assert {"GLYCOLYSIS", "HYPOXIA", "MTORC1_SIGNALING"} <= set(found)


def test_airway_from_raw_counts(shared, tmp_path):
    folder = shared / "data/studies/airway"
    found = run_command(
        *("analyze", folder / "airway_rawcounts.csv", "--samples", folder / "airway_metadata.csv"),
        *("--contrast", "dex", "treated", "control", "--block", "celltype"),
        *("--id-map", shared / "data/annotation/ensembl2symbol.tsv.gz"),
        *("--sets", shared / "data/gene_sets/hallmark.gmt"),
        out=tmp_path / "out",
    )
    assert "TNFA_SIGNALING_VIA_NFKB" in found


def test_flu_is_led_by_the_interferons(shared):
    assert (
        set(called(analyse(shared, ["flu_challenge"], "77h", "0h", "subject"))[:2]) == INTERFERONS
    )


def test_three_against_three(shared):
    assert INTERFERONS.issubset(called(analyse(shared, ["endothelial"], "huvec", "iris")))


def test_colorectal_cancer(shared):
    found = called(analyse(shared, ["colorectal_cancer"], "disease", "control"))
    assert {"COAGULATION", "ANGIOGENESIS", "EPITHELIAL_MESENCHYMAL_TRANSITION"} <= set(found[:6])
    assert found[0] == "EPITHELIAL_MESENCHYMAL_TRANSITION"


def test_prostate(shared):
    found = called(analyse(shared, ["prostate_1", "prostate_4", "prostate_8"], "tumor", "normal"))
    assert {"MYC_TARGETS_V1", "MYOGENESIS", "ANDROGEN_RESPONSE"} <= set(found)


def test_a_y_band_leads_for_sex(shared):
    sets = analyse(shared, ["sex_pickrell"], "male", "female", sets="positional", min_size=3)
    assert sets.index[0].startswith("chrY")
