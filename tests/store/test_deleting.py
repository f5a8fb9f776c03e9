"""What was deleted, or left by a killed command, does not stay behind in hidden files."""

import subprocess
import sys

import numpy as np
import pytest

import topiclab
from topiclab.store.files import written_aside
from topiclab.store.workspace import Workspace
from topiclab.vectors.encoder.cache import digests_of, keep_vectors

KILLED_WHILE_SAVING = """
import os, sys, numpy
from topiclab.cli import main
save = numpy.savez
def die(path, **arrays):
    save(path, **arrays)
    if path.stem == "result":
        os._exit(9)
numpy.savez = die
main()
"""


def files_in(folder):
    return {path.name for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def workspace(planted_posts):
    workspace, dataset = Workspace.open(), topiclab.read(planted_posts())
    workspace.add_dataset(dataset)
    for _ in range(2):
        workspace.add_run(topiclab.fit(dataset, "lda", topics=2, sweeps=1, cache=str(workspace.cache)))
    encode_a_post(workspace)
    assert {path.name for path in workspace.cache.iterdir()} == {"texts", "corpora", "tokens", "embeddings"}
    return workspace


def encode_a_post(workspace):
    keep_vectors(workspace.cache / "embeddings" / "model", digests_of(["a post"]), np.ones((1, 3)))


def test_deleting_posts_deletes_their_words_and_embeddings(workspace):
    first, second = workspace.runs()
    kept = files_in(workspace.cache)
    assert len(kept) == 4
    workspace.delete("runs", first)
    assert files_in(workspace.cache) == kept, "the posts are still here, so the cache is worth keeping"
    workspace.delete("datasets", *workspace.datasets())
    assert not files_in(workspace.cache)
    encode_a_post(workspace)
    workspace.delete("runs", second)
    assert files_in(workspace.root) <= {"workspace.json", "state.json", ".state.lock"}


def test_what_a_killed_command_leaves_goes_with_the_next_use_of_the_workspace(planted_posts, tmp_path):
    planted_posts(60).to_csv(tmp_path / "posts.csv", index=False)
    fit = ["fit", tmp_path / "posts.csv", "--model", "lda", "--topics", "2", "--out", tmp_path / "far" / "run"]
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_SAVING, *fit]).returncode == 9
    assert "dataset.parquet" in files_in(tmp_path / "far")
    Workspace.open()
    assert not list((tmp_path / "far").iterdir())


def test_leftovers_without_a_lock_go_but_work_in_progress_stays():
    workspace = Workspace.open()
    (left := workspace.root / "runs" / ".topiclab-partial-1234").mkdir(parents=True)
    (left / "dataset.parquet").write_text("posts")
    assert not workspace.runs() and not workspace.runs().unreadable
    with written_aside(workspace.root / "datasets" / "file") as aside:
        aside.write_text("being written")
        workspace.tidy()
    assert not left.exists()
    assert (workspace.root / "datasets" / "file").read_text() == "being written"
