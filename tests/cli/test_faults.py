"""What the machine can do to a command ends in a message that says where and what to do."""

import errno
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner

import topiclab
from topiclab import cli
from topiclab.features.experiments import grid
from topiclab.features.experiments.comparison import plan_comparison, run_comparison
from topiclab.models import fitting
from topiclab.store import runs
from topiclab.store.workspace import Workspace

LDA = "--model", "lda", "--topics", "2", "--sweeps", "5"


@pytest.fixture
def posts(planted_posts, tmp_path):
    planted_posts(60).to_csv(tmp_path / "posts.csv", index=False)
    return tmp_path / "posts.csv"


def refusal(*arguments):
    done = CliRunner().invoke(cli.topiclab, list(map(str, arguments)))
    assert done.exit_code == 2, done.output
    return done.stderr.splitlines()[-1]


def test_lack_of_memory(posts, tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "fit_corpus", lambda *_: np.empty(2**60, np.uint8))
    assert "not enough memory. Try fewer topics" in refusal("fit", posts, *LDA, "--out", tmp_path / "run")


def test_a_full_disk_is_named(posts, tmp_path, monkeypatch):
    def fill_up(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(runs, "save_result", fill_up)
    said = refusal("fit", posts, *LDA, "--out", tmp_path / "run")
    assert f"No space is left on the disk for '{tmp_path / 'run'}'" in said


@pytest.mark.parametrize(
    "command", ["fit", "compare", "emotions", "periods", "windows", "ablation", "open", "repeat", "report", "bundle"]
)
def test_an_out_that_cannot_be_written_is_refused_before_anything_is_read(command, posts, tmp_path):
    said = refusal(command, tmp_path / "not even there", "--out", posts / "below a file" / "out")
    assert "cannot be written" in said


def test_label_too(posts, tmp_path):
    assert "cannot be written" in refusal("label", tmp_path / "no run", posts, "--out", posts / "out.csv")


def test_two_comparisons_of_one_file_at_once(posts, monkeypatch):
    together = threading.Barrier(2, timeout=60)

    def in_step(save):
        def wait_and_save(*arguments):
            together.wait()
            save(*arguments)

        return wait_and_save

    for name in ("save_dataset", "save_corpus", "save_result"):
        monkeypatch.setattr(runs, name, in_step(getattr(runs, name)))

    def run_one(_):
        trials = grid.cross(["lda"], [2], [0], {}, {"lda": {"sweeps": 5}})
        run_comparison(comparison := plan_comparison(Workspace.open(), topiclab.read(posts), trials))
        return comparison.as_run(1).info.topics

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(run_one, range(2))) == [2, 2]


STOPPED_WHILE_SAVING = """
import signal, topiclab.cli, topiclab.store.runs
topiclab.store.runs.save_result = lambda *_: signal.raise_signal(signal.SIGTERM)
topiclab.cli.main()
"""


def test_a_command_that_is_told_to_stop_cleans_up(posts, tmp_path):
    done = subprocess.run([sys.executable, "-c", STOPPED_WHILE_SAVING, "fit", posts, *LDA, "--out", tmp_path / "run"])
    assert done.returncode == 128 + signal.SIGTERM
    assert list(tmp_path.iterdir()) == [posts]
