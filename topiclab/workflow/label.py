"""Giving new posts the topics of a saved run."""

from __future__ import annotations

import dataclasses
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.edits import Edit, replay
from topiclab.executor import cache_here, is_on_cluster, map_tasks
from topiclab.language.message import Message
from topiclab.models import make_model
from topiclab.models.base import Model
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult
from topiclab.run import Run, labelled_posts
from topiclab.store.damage import read_or_discard, reading
from topiclab.store.files import written_aside
from topiclab.store.runs import dataset_facts, load_dataset, read_table, save_dataset
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare_like
from topiclab.workflow.edits import open_run

_NEW_POSTS = "labelling", "latest"
POSTS_PER_TASK = 100_000
POSTS_PER_CLUSTER_TASK = 5_000


def label_dataset(run: Run, dataset: Dataset, progress: Progress = SILENT) -> pd.DataFrame:
    """The new posts' table with `topic`, `topic_share` and `left_out`, through the run's own preparation and edits.

    Within `on_cluster`, the workers get the run's topics and the new posts' texts and times, but no other column.
    """
    model, preparation = make_model(run.info.model, run.info.settings), Preparation().changed(run.info.preparation)
    with reading(Path("result.npz"), Message("Copy the run again, or delete it and fit again.")):
        model.check_arrays(run.fitted.result)
    fitted = model, preparation, run.fitted.corpus.select(np.arange(0)), run.fitted.result, run.edits
    size = POSTS_PER_CLUSTER_TASK if is_on_cluster() else POSTS_PER_TASK
    blocks = [_bare(dataset, slice(start, start + size)) for start in range(0, max(len(dataset), 1), size)]
    labels = pd.concat(map_tasks(_label, fitted, blocks, progress, "Labelling posts"))
    for column, texts in {"theme": run.themes, "topic_name": run.names}.items():
        if any(texts):
            by_number = dict(zip(run.numbers, texts, strict=True))
            labels.insert(1, column, labels["topic"].map(by_number).fillna("").astype("str"))
    return dataset.with_columns({name: labels[name].array for name in labels})


def forget_new_posts(workspace: Workspace) -> None:
    """With their labels."""
    workspace.discard(*_NEW_POSTS)


def leave_new_posts(workspace: Workspace, dataset: Dataset) -> None:
    """Keep posts for `label_task`, in place of the last ones."""
    forget_new_posts(workspace)
    with written_aside(workspace.folder(*_NEW_POSTS)) as aside:
        save_dataset(dataset, aside)


def label_task(workspace: Workspace, progress: Progress, *, run: str, key: str) -> None:
    """The job behind the Label page. `key` names the run as it is edited now, so that stale labels are never shown."""
    folder, saved = workspace.folder(*_NEW_POSTS), workspace.folder("runs", run)
    labelled = label_dataset(open_run(saved, workspace.cache), load_dataset(folder), progress)
    with written_aside(folder / f"{key}.parquet") as aside:
        labelled.to_parquet(aside, index=False)


def saved_labels(workspace: Workspace, key: str) -> tuple[pd.DataFrame, list[str]] | None:
    """The table that `label_task` left, and the reader's notes on those posts."""
    path = workspace.folder(*_NEW_POSTS) / f"{key}.parquet"
    return read_or_discard(path, lambda file: (read_table(file), dataset_facts(file.parent)["notes"]))


def _bare(dataset: Dataset, rows: slice) -> Dataset:
    texts = dataset.texts.iloc[rows].to_frame("text")
    return Dataset(dataset.name, texts, "text", dataset.times[rows], dataset.utc_offsets[rows])


def _label(
    fitted: tuple[Model, Preparation, Corpus, TopicResult, tuple[Edit, ...]], posts: Dataset, _: Progress
) -> pd.DataFrame:
    model, preparation, words, result, edits = fitted
    corpus = prepare_like(posts, preparation, dataclasses.replace(words, cache=cache_here(words.cache)))
    shares = np.zeros((0, result.n_topics), np.float32)
    if len(corpus):
        with threadpool_limits(1, "blas"):
            shares = model.assign(result, corpus)
    return labelled_posts(posts, corpus, replay(edits, corpus, shares)).drop(columns="text")
