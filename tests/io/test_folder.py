import errno
import json
import os
import shutil
from pathlib import Path

import pytest

from bayesgsa import InputError
from bayesgsa.io.folder import check_destination, writing_file, writing_folder

OLD = {"run.json": "old", "sets.tsv": "old", "a/run.json": "old", "a/sets.tsv": "old"}
NEW = {"run.json": "new", "sets.tsv": "new", "b/run.json": "new"}


def write(folder, files, overwrite=False, then=None):
    with writing_folder(folder, overwrite) as staging:
        for name, text in files.items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(text)
        if then is not None:
            raise then


def contents(folder):
    files = [file for file in folder.rglob("*") if file.is_file() and not file.name.startswith(".")]
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


@pytest.mark.parametrize("place", ["", "new", "deep/new"])
def test_writes_in_an_empty_or_new_folder(tmp_path, place):
    write(tmp_path / place, OLD)
    assert contents(tmp_path / place) == OLD
    assert not list(tmp_path.rglob(".bayesgsa-*"))


def test_an_earlier_result_needs_overwrite_and_then_goes_whole(tmp_path):
    write(tmp_path, OLD)
    with pytest.raises(InputError, match="--overwrite"):
        check_destination(tmp_path, False)
    with pytest.raises(InputError, match="--overwrite"):
        write(tmp_path, NEW)
    assert contents(tmp_path) == OLD
    write(tmp_path, NEW, overwrite=True)
    assert contents(tmp_path) == NEW
    assert not (tmp_path / "a").exists()


def test_other_files_and_written_inputs_survive_overwrite(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("notes.txt").write_text("mine")
    write(".", OLD | {"inputs/counts.csv": "data"})
    Path("a/notes.txt").write_text("mine")
    write(".", NEW, overwrite=True)
    kept = {"notes.txt": "mine", "a/notes.txt": "mine", "inputs/counts.csv": "data"}
    assert contents(tmp_path) == NEW | kept


def test_figures_of_the_earlier_result_go_with_it_unless_they_were_edited(tmp_path):
    write(tmp_path, OLD)
    write(tmp_path, {"figures/a.svg": "old", "results.xlsx": "old"})
    (tmp_path / "results.xlsx").write_text("mine")
    write(tmp_path, NEW, overwrite=True)
    assert contents(tmp_path) == NEW | {"results.xlsx": "mine"}


def edit(path):
    """The same size and time, so that only the content tells."""
    before = path.stat()
    path.write_text("own")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "name", ["sets.tsv", "report.html", "results.xlsx", "figures/a.svg", "inputs/counts.csv"]
)
def test_an_edited_file_is_named_and_kept(tmp_path, name):
    write(tmp_path, OLD | {name: "old"})
    edit(tmp_path / name)
    for overwrite in (False, True):
        with pytest.raises(InputError, match=f"'{name}'.*Move or delete"):
            write(tmp_path, NEW | {name: "new"}, overwrite)
    assert contents(tmp_path) == OLD | {name: "own"}
    (tmp_path / name).unlink()
    write(tmp_path, NEW | {name: "new"}, overwrite=True)
    assert contents(tmp_path) == NEW | {name: "new"}


def test_a_copy_with_other_times_is_still_ours(tmp_path):
    write(tmp_path / "first", OLD)
    shutil.copytree(tmp_path / "first", tmp_path / "copy", copy_function=shutil.copyfile)
    write(tmp_path / "copy", NEW, overwrite=True)
    assert contents(tmp_path / "copy") == NEW


def test_the_first_releases_ledger_of_times_is_honoured(tmp_path):
    write(tmp_path, OLD)
    times = {name: (tmp_path / name).stat().st_mtime_ns for name in OLD}
    (tmp_path / ".bayesgsa").write_text(json.dumps(times | {"sets.tsv": 1}))
    with pytest.raises(InputError, match=r"holds 'sets\.tsv', which"):
        write(tmp_path, NEW, overwrite=True)
    (tmp_path / ".bayesgsa").write_text(json.dumps(times))
    write(tmp_path, NEW, overwrite=True)
    assert contents(tmp_path) == NEW


def test_a_result_in_a_subfolder_is_redrawn_alone_and_replaced_with_the_rest(tmp_path):
    write(tmp_path, OLD | {"a/report.html": "old"})
    write(tmp_path / "a", {"report.html": "redrawn", "figures/a.svg": "drawn"}, overwrite=True)
    write(tmp_path / "apart", {"run.json": "apart"})
    write(tmp_path, NEW, overwrite=True)
    assert contents(tmp_path) == NEW | {"apart/run.json": "apart"}
    assert not (tmp_path / "a").exists()


@pytest.mark.parametrize("first_in_a_folder", [False, True])
def test_a_single_file_is_replaced_unless_it_was_edited(tmp_path, first_in_a_folder):
    def export(text):
        with writing_file(tmp_path / "results.xlsx", overwrite=True) as staged:
            staged.write_text(text)

    if first_in_a_folder:
        write(tmp_path, {"results.xlsx": "old"})
    export("one")
    export("two")
    write(tmp_path, NEW, overwrite=True)
    assert contents(tmp_path) == NEW | {"results.xlsx": "two"}
    edit(tmp_path / "results.xlsx")
    with pytest.raises(InputError, match="edited"):
        export("three")
    assert contents(tmp_path) == NEW | {"results.xlsx": "own"}


@pytest.mark.parametrize("name", ["sets.tsv", "run.json"])
def test_a_users_file_of_the_same_name_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(InputError, match="did not write"):
        check_destination(tmp_path, True)
    with pytest.raises(InputError, match=name):
        write(tmp_path, NEW, overwrite=True)
    assert contents(tmp_path) == {name: "{}"}


@pytest.mark.parametrize(
    ("failure", "seen"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left on device"), InputError),
    ],
)
def test_a_failure_while_writing_leaves_things_as_they_were(tmp_path, failure, seen):
    write(tmp_path / "old", OLD)
    for place in ("old", "deep/new"):
        with pytest.raises(seen):
            write(tmp_path / place, NEW, overwrite=True, then=failure)
    assert [path.name for path in tmp_path.iterdir()] == ["old"]
    assert contents(tmp_path / "old") == OLD


@pytest.mark.parametrize("step", range(9))
@pytest.mark.parametrize("after_the_move", [False, True])
def test_an_interrupt_at_any_move_restores_the_result(tmp_path, monkeypatch, step, after_the_move):
    write(tmp_path, OLD)
    rename, calls = Path.rename, iter(range(100))

    def interrupted(source, target):
        now = next(calls) == step
        if after_the_move or not now:
            rename(source, target)
        if now:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path, NEW, overwrite=True)
    assert contents(tmp_path) == OLD
    assert not (tmp_path / "b").exists()


def test_an_unwritable_place_is_refused_early(tmp_path, monkeypatch):
    (tmp_path / "file").write_text("")
    with pytest.raises(InputError, match="is a file"):
        check_destination(tmp_path / "file" / "out", False)
    # The superuser may write anywhere, so the refusal is staged.
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(InputError, match="no permission"):
        check_destination(tmp_path / "out", False)
