"""A fit that is killed, or meets a full disk, leaves the workspace whole."""

import errno
import os
import time

import numpy as np
import pytest

import topiclab
from topiclab.edits import Edit
from topiclab.serving.jobs import JobQueue
from topiclab.store.edits import save_edits
from topiclab.store.files import write_json
from topiclab.store.workspace import Workspace
from topiclab.workflow.fit import fit_task


@pytest.fixture
def workspace(planted_posts):
    workspace, dataset = Workspace.open(), topiclab.read(planted_posts())
    workspace.remember(dataset=workspace.add_dataset(dataset))
    workspace.add_run(topiclab.fit(dataset, topics=4))
    return workspace


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and "cache" not in path.parts}


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def start(queue, workspace, **settings):
    dataset = workspace.recall("dataset")
    return queue.start(workspace, "fit", fit_task, dataset=dataset, model="lda", settings=settings, preparation={})


def test_a_job_reports_progress_and_can_be_cancelled(workspace):
    queue, before = JobQueue(), contents(workspace.root / "runs")
    job = start(queue, workspace, sweeps=100_000)
    wait_until(lambda: job.stage == "Sampling topics" and job.seconds_left is not None)
    job.cancel()
    assert job.state == "cancelled"
    failing = start(queue, workspace, topics=1000)
    wait_until(lambda: not failing.is_active)
    assert "fewer distinct posts" in failing.error
    assert contents(workspace.root / "runs") == before

    good = start(queue, workspace, sweeps=5)
    wait_until(lambda: not good.is_active)
    assert workspace.run(good.result).info.settings["sweeps"] == 5


def test_a_full_disk_at_any_write_changes_nothing(workspace, monkeypatch, tmp_path):
    run = workspace.run(workspace.items("runs")[0])
    topiclab.save(run, tmp_path / "out")
    before, savez = contents(workspace.root) | contents(tmp_path), np.savez
    for save in (lambda: workspace.add_run(run), lambda: topiclab.save(run, tmp_path / "out")):
        for name in ("dataset", "corpus", "result"):

            def fill_up(path, name=name, **arrays):
                savez(path, **arrays)
                if path.stem == name:
                    raise OSError(errno.ENOSPC, "No space left on device")

            monkeypatch.setattr(np, "savez", fill_up)
            with pytest.raises(OSError, match="No space"):
                save()
            assert contents(workspace.root) | contents(tmp_path) == before


def test_runs_edits_and_choices_are_on_the_disk_before_they_get_their_names(workspace, monkeypatch, tmp_path):
    run, synced, fsync, replace = workspace.run(workspace.items("runs")[0]), [], os.fsync, os.replace

    def replace_if_synced(source, target):
        assert all(path.stat().st_ino in synced for path in (source, *source.rglob("*")))
        replace(source, target)

    monkeypatch.setattr(os, "fsync", lambda handle: synced.append(os.fstat(handle).st_ino) or fsync(handle))
    monkeypatch.setattr(os, "replace", replace_if_synced)
    for folder, save in [
        (workspace.root / "runs", lambda: workspace.add_run(run)),
        (workspace.root, lambda: workspace.remember(run="one")),
        (tmp_path, lambda: save_edits([Edit("hide", (1,))], tmp_path)),
        (tmp_path, lambda: topiclab.save(run, tmp_path / "out")),
    ]:
        synced.clear()
        save()
        assert synced[-1] == folder.stat().st_ino


def test_our_own_fault_in_a_job_is_not_laid_to_memory(workspace):
    job = JobQueue().start(workspace, "fit", fit_task)
    wait_until(lambda: not job.is_active)
    assert job.error.startswith("A fault in topiclab: TypeError")


def test_a_damaged_run_gets_a_message_and_does_not_hide_the_others(workspace):
    good = workspace.items("runs")[0]
    bad = workspace.add_run(workspace.run(good))
    (workspace.folder("runs", bad) / "result.npz").write_bytes(b"PK")
    with pytest.raises(topiclab.InputError, match="damaged"):
        workspace.run(bad)
    (workspace.folder("runs", bad) / "run.json").write_text("{")
    assert list(workspace.runs()) == [good]
    assert "run.json' is damaged" in workspace.runs().unreadable[bad]


def test_a_later_format_is_refused(workspace):
    write_json(workspace.root / "workspace.json", {"format": 99})
    with pytest.raises(topiclab.InputError, match="Update topiclab"):
        Workspace.open()
