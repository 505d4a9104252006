import signal
import subprocess
import sys

import pytest

import bayesgsa
from bayesgsa.cli.flags import join_contrast, split_contrast
from tests.helpers import run_cli, two_groups


def test_the_version_is_shown():
    assert run_cli("--version").stdout.split() == ["bayesgsa", bayesgsa.__version__]


@pytest.mark.parametrize("words", [["age"], ["dose", "1", "-1"], ["group", "a b", "c", "none"]])
def test_a_contrast_takes_the_words_up_to_the_next_flag(words):
    *start, joined, flag = join_contrast(["analyze", "x.csv", "--contrast", *words, "--overwrite"])
    assert (start, flag) == (["analyze", "x.csv", "--contrast"], "--overwrite")
    assert split_contrast(joined) == tuple(words)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_long_work_shows_progress_and_ctrl_c_keeps_the_earlier_result(tmp_path):
    values, sheet, sets = two_groups(genes=5000)
    values.to_csv(tmp_path / "values.csv")
    sheet.to_csv(tmp_path / "sheet.csv")
    lines = ["\t".join([name, "", *genes]) for name, genes in sets.items()]
    (tmp_path / "sets.gmt").write_text("\n".join(lines))
    words = ["analyze", "values.csv", "--samples", "sheet.csv", "--sets", "sets.gmt"]
    words += ["--contrast", "group", "case", "control", "--out", "out", "--overwrite"]
    assert run_cli(*words, cwd=tmp_path).returncode == 0
    before = {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()}

    with subprocess.Popen(
        [sys.executable, "-m", "bayesgsa", *words, "--method=gsea", "--permutations=1000000"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts its background jobs with Ctrl-C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as running:
        assert any(line.startswith("Permuting") for line in running.stderr)
        running.send_signal(signal.SIGINT)
        message = running.stderr.read()
    assert running.returncode == 130
    assert "Interrupted" in message
    assert "Traceback" not in message
    assert {file.name: file.read_bytes() for file in (tmp_path / "out").iterdir()} == before
