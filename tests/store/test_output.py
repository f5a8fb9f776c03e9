"""Whatever happens while `--out` is replaced, it holds the old output or the new, whole."""

import errno
import itertools
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

import topiclab
from topiclab.errors import InputError
from topiclab.store import files, output, runs
from topiclab.store.output import check_output_folder, output_folder
from topiclab.store.workspace import Workspace

OLD = {"posts.csv": "old posts", "run.json": "old", "only_old.csv": "gone", "2020/words.csv": "old words"}
NEW = {"posts.csv": "new posts!", "run.json": "new", "only_new.csv": "come", "2020/words.csv": "new words!"}


@pytest.fixture(params=["exchange", "file by file"])
def way(request, monkeypatch):
    def refuse(*_):
        raise OSError(errno.EINVAL, "This disk cannot")

    if request.param == "file by file":
        monkeypatch.setattr(output, "_exchange", refuse)
    elif sys.platform == "win32":
        pytest.skip("Windows cannot exchange folders.")
    return request.param


def before_each_step(monkeypatch, action):
    """Call `action` before every change to the disk, but for its own changes."""
    is_acting = False

    def watched(function):
        def step(*arguments, **options):
            nonlocal is_acting
            if not is_acting:
                is_acting = True
                try:
                    action()
                finally:
                    is_acting = False
            return function(*arguments, **options)

        return step

    for name in ("replace", "rename", "unlink", "rmdir", "mkdir", "fsync"):
        monkeypatch.setattr(os, name, watched(getattr(os, name)))
    monkeypatch.setattr(output, "_exchange", watched(output._exchange))


def write(folder, texts):
    with output_folder(folder) as staging:
        for name, text in texts.items():
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(text)


def seen_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix(): (folder / path).read_bytes() for path in paths if not path.parts[0].startswith(".")}


def is_whole(folder):
    return {name: data.decode() for name, data in seen_in(folder).items()} in (OLD, NEW)


def test_a_kill_at_any_step_leaves_one_whole_run(way, planted_posts, tmp_path, monkeypatch):
    old, new = (topiclab.fit(planted_posts(60), "lda", topics=topics, sweeps=5) for topics in (2, 3))
    topiclab.save(old, tmp_path / "live" / "run")
    before, kills = seen_in(tmp_path / "live" / "run"), []
    with monkeypatch.context() as patch:
        # A copy of the disk as it is now is what a kill would leave.
        before_each_step(patch, lambda: kills.append(shutil.copytree(tmp_path / "live", tmp_path / str(len(kills)))))
        topiclab.save(new, tmp_path / "live" / "run")
    whole, found = {2: before, 3: seen_in(tmp_path / "live" / "run")}, []
    for place in kills:
        if way == "exchange":
            assert seen_in(place / "run") in whole.values()
        found.append(topiclab.load(place / "run").info.topics)
        assert seen_in(place / "run") == whole[found[-1]]
        check_output_folder(place / "run")
        hidden = {path.name for path in place.rglob("*") if path.is_file() and path.parent != place / "run"}
        assert hidden <= {"lock"}
    assert found == sorted(found) and set(found) == {2, 3}


@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left on device")], ids=repr)
def test_ctrl_c_or_a_fault_at_any_step_leaves_one_whole_output(way, error, tmp_path, monkeypatch):
    for failing in itertools.count():
        write(folder := tmp_path / str(failing) / "out", OLD)
        steps = itertools.count()

        def fail(steps=steps, failing=failing):
            if next(steps) == failing:
                raise error

        with monkeypatch.context() as patch:
            before_each_step(patch, fail)
            try:
                write(folder, NEW)
            except (type(error), topiclab.InputError):
                assert is_whole(folder), failing
            else:
                assert seen_in(folder)["run.json"] == b"new" and is_whole(folder), failing
        check_output_folder(folder)
        if next(steps) <= failing:
            break
    assert failing > 20


def test_a_file_that_is_open_in_excel_keeps_the_old_output_and_is_named(tmp_path, monkeypatch):
    write(tmp_path, OLD)
    replace = os.replace

    def as_on_windows(source, target):
        if source == tmp_path / "posts.csv":
            raise PermissionError(errno.EACCES, "It is being used by another process", str(source))
        replace(source, target)

    monkeypatch.setattr(os, "replace", as_on_windows)
    monkeypatch.setattr(output, "_may_exchange", lambda *_: False)
    monkeypatch.setattr(files, "_WAITS", [0])
    with pytest.raises(PermissionError) as refusal:
        write(tmp_path, NEW)
    assert refusal.value.filename == str(tmp_path / "posts.csv")
    assert is_whole(tmp_path) and seen_in(tmp_path)["run.json"] == b"old"
    assert [path.name for path in tmp_path.glob(".*")] == [".topiclab-files.json"]


def test_the_working_folder_hidden_files_and_permissions_are_kept(tmp_path, monkeypatch):
    write(folder := tmp_path / "out", OLD)
    folder.chmod(0o750)
    mode = folder.stat().st_mode
    write(folder, NEW)
    assert folder.stat().st_mode == mode
    (folder / ".notes").write_text("mine")
    write(folder, OLD)
    (folder / ".notes").unlink()
    monkeypatch.chdir(folder)
    write(here := folder.relative_to(folder), NEW)
    assert is_whole(here) and seen_in(here)["run.json"] == b"new"


def test_writers_at_once_take_turns(way, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, [tmp_path / "out"] * 8, [OLD, NEW] * 4))
    assert is_whole(tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_a_damaged_list_of_our_files_is_named_and_nothing_is_replaced(tmp_path):
    write(tmp_path, OLD)
    (tmp_path / ".topiclab-files.json").write_text("")
    with pytest.raises(topiclab.InputError, match=r"topiclab-files.json' is damaged.*give --out another"):
        write(tmp_path, NEW)
    assert seen_in(tmp_path)["run.json"] == b"old"


def test_an_edit_of_the_same_length_is_not_overwritten(tmp_path):
    write(tmp_path, OLD)
    (tmp_path / "2020" / "words.csv").write_text("own words")
    with pytest.raises(topiclab.InputError, match="has been changed since"):
        write(tmp_path, NEW)


def test_a_run_is_not_replaced_while_it_is_being_read(planted_posts, tmp_path, monkeypatch):
    old, new = (topiclab.fit(planted_posts(60), "lda", topics=topics, sweeps=5) for topics in (2, 3))
    topiclab.save(old, tmp_path / "run")
    load_result = runs.load_result
    with ThreadPoolExecutor(1) as pool:

        def load_after_a_save_was_tried(folder):
            wait([pool.submit(topiclab.save, new, folder)], timeout=0.5)
            return load_result(folder)

        monkeypatch.setattr(runs, "load_result", load_after_a_save_was_tried)
        assert topiclab.load(tmp_path / "run").result.n_topics == 2
    assert load_result(tmp_path / "run").n_topics == 3


def test_any_later_command_completes_a_save_that_was_killed(tmp_path):
    write(tmp_path / ".topiclab-new", NEW)
    Workspace.open().note_output(tmp_path)
    Workspace.open().tidy()
    assert is_whole(tmp_path) and not (tmp_path / ".topiclab-new").exists()


def test_a_folder_with_the_users_files_is_refused_before_any_work(tmp_path):
    (tmp_path / "thesis.docx").write_text("mine")
    with pytest.raises(InputError, match="which topiclab did not write"):
        check_output_folder(tmp_path)


def test_old_output_is_read_once_unless_it_changes_during_the_work(tmp_path):
    write(tmp_path, OLD)
    for name in OLD:
        os.utime(tmp_path / name, (1e9, 1e9))
    output._crc.cache_clear()
    check_output_folder(tmp_path)
    with pytest.raises(InputError, match="has been changed since"), output_folder(tmp_path):
        assert output._crc.cache_info().misses == len(OLD)
        (tmp_path / "run.json").write_text("own")
    assert output._crc.cache_info().misses == len(OLD) and seen_in(tmp_path)["run.json"] == b"own"
