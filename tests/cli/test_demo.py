import shlex
import shutil

import pandas as pd
import pytest

import bayesgsa
from bayesgsa import simulate
from bayesgsa.cli.demo_files import run_demo
from tests.helpers import run_cli


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    done = run_cli("demo", "--out", "my demo", cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder / "my demo", done.stdout


def test_the_demo_finds_what_it_planted(demo):
    out, printed = demo
    sets = bayesgsa.load(out).sets
    truth = pd.read_csv(out / "inputs" / "true_sets.tsv", sep="\t", index_col=0).query("active")
    assert set(sets.index[: len(truth)]) == set(truth.index)
    assert set(sets["direction"][truth.index]) == {"up", "down", "mixed"}
    assert sets.index[0] in printed
    assert (out / "report.html").is_file()


def test_the_demo_opens_with_the_interferon_response(demo):
    out, printed = demo
    result = bayesgsa.load(out / "interferon")
    first = result.sets.iloc[0]
    assert "INTERFERON" in first.name and first["direction"] == "up" and first["fdr"] < 0.01
    assert printed.index(first.name) < printed.index("simulated")
    assert result.run["studies"][0]["inputs"]["expression"]["path"] == "counts.csv"


def test_the_printed_commands_run_and_repeat_the_demo(demo):
    out, printed = demo
    lines = printed.replace("\\\n", "").splitlines()
    for command in (shlex.split(line) for line in lines if line.startswith("    bayesgsa ")):
        assert run_cli(*command[1:], cwd=out.parent).returncode == 0
    real = (out / "interferon" / "sets.tsv").read_text()
    assert (out.parent / "my-study" / "sets.tsv").read_text() == real
    assert (out.parent / "my-studies" / "sets.tsv").read_text() == (out / "sets.tsv").read_text()


def test_the_demo_does_not_replace_itself_unasked(demo):
    again = run_cli("demo", "--out", demo[0])
    assert again.returncode == 2 and "--overwrite" in again.stderr


@pytest.mark.parametrize("folder", ["inputs", "interferon"])
def test_the_demo_never_replaces_a_users_data(demo, tmp_path, folder):
    shutil.copytree(demo[0], tmp_path, dirs_exist_ok=True)
    (tmp_path / folder / "counts.csv").write_text("mine")
    with pytest.raises(bayesgsa.InputError, match=rf"{folder}/counts\.csv"):
        run_demo(tmp_path, overwrite=True)
    assert (tmp_path / folder / "counts.csv").read_text() == "mine"


def test_simulate_writes_the_same_data_as_the_function(tmp_path):
    done = run_cli("simulate", "meta-3", "--coverage", 0.5, "--seed", 3, "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    simulation = simulate.meta_3(coverage=0.5, seed=3)

    def read(name):
        return pd.read_csv(tmp_path / name, sep="\t", index_col=0)

    for study, row in zip(simulation.studies, read("studies.tsv").itertuples(), strict=True):
        pd.testing.assert_frame_equal(read(row.expression), study.expression)
        pd.testing.assert_frame_equal(read(row.samples), study.samples)
    pd.testing.assert_frame_equal(read("true_sets.tsv"), simulation.truth)
    lines = [line.split("\t") for line in (tmp_path / "sets.gmt").read_text().splitlines()]
    assert {line[0]: line[2:] for line in lines} == simulation.sets


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["single-7"], "single-6"), (["toy", "--coverage", 0.5], "no option 'coverage'")],
)
def test_simulate_refuses_what_it_would_ignore(tmp_path, arguments, message):
    done = run_cli("simulate", *arguments, "--out", tmp_path / "out")
    assert done.returncode == 2 and message in done.stderr
    assert not list(tmp_path.iterdir())
