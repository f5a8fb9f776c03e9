"""Giving new posts the topics of a saved run."""

from __future__ import annotations

import dataclasses
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.dataset import NO_TEXT, Dataset
from topiclab.edits import Edit, replay
from topiclab.executor import cache_here, is_on_cluster, map_tasks
from topiclab.language.message import Message
from topiclab.models import make_model
from topiclab.models.base import Model
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult
from topiclab.run import Run, topics_of_rows
from topiclab.store.damage import read_or_discard, reading
from topiclab.store.edits import load_edits, load_glossary
from topiclab.store.files import written_aside
from topiclab.store.runs import load_dataset, read_table, save_dataset
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare_like
from topiclab.text.reasons import account
from topiclab.workflow.edits import edited_run

_NEW_POSTS = "labelling", "latest"
POSTS_PER_TASK = 100_000
POSTS_PER_CLUSTER_TASK = 5_000


def label_dataset(run: Run, dataset: Dataset, progress: Progress = SILENT) -> pd.DataFrame:
    """The new posts' table with the columns of `Run.row_topics`, through the run's own preparation and edits.

    Within `on_cluster`, the workers get the run's topics and the new posts' texts and times, but no other column.
    """
    model, preparation = make_model(run.info.model, run.info.settings), Preparation().changed(run.info.preparation)
    with reading(Path("result.npz"), Message("Copy the run again, or delete it and fit again.")):
        model.check_arrays(run.fitted.result)
    fitted = model, preparation, run.fitted.corpus.select(np.arange(0)), run.fitted.result, run.edits
    size = POSTS_PER_CLUSTER_TASK if is_on_cluster() else POSTS_PER_TASK
    blocks = [_bare(dataset, slice(start, start + size)) for start in range(0, max(len(dataset), 1), size)]
    labels = pd.concat(map_tasks(_label, fitted, blocks, progress, "Labelling posts"))
    labels["left_out"] = labels["left_out"].mask((dataset.texts.str.strip() == "").to_numpy(), NO_TEXT)
    return dataset.with_columns(run.named(labels))


def our_columns(labelled: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Those that `label_dataset` added, under their plain names."""
    return labelled.iloc[:, dataset.table.shape[1] :].rename(columns=lambda name: name.replace("topiclab_", ""))


def summary(labelled: pd.DataFrame, dataset: Dataset) -> list[str]:
    """How many rows got a topic, and then what became of every other row of the source."""
    reasons = our_columns(labelled, dataset)["left_out"]
    others = {
        Message("No topic: {reasons}."): reasons[reasons != ""].value_counts().to_dict(),
        Message("Not in the table: {reasons}."): dataset.skipped,
    }
    return [
        Message("{count:,} of {total:,} rows got a topic").format(count=(reasons == "").sum(), total=len(labelled)),
        *(line.format(reasons=account(counts)) for line, counts in others.items() if counts),
    ]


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
    shown = edited_run(workspace.run(run), load_edits(saved), load_glossary(workspace.root))
    labelled = label_dataset(shown, load_dataset(folder), progress)
    with written_aside(folder / f"{key}.parquet") as aside:
        labelled.to_parquet(aside, index=False)


def saved_labels(workspace: Workspace, key: str) -> tuple[pd.DataFrame, Dataset] | None:
    """The table that `label_task` left, and the posts that it was given."""
    path = workspace.folder(*_NEW_POSTS) / f"{key}.parquet"
    return read_or_discard(path, lambda file: (read_table(file), load_dataset(file.parent)))


def has_labels(workspace: Workspace) -> bool:
    """By any run, as it was edited then."""
    return any(path.name != "dataset.parquet" for path in workspace.folder(*_NEW_POSTS).glob("*.parquet"))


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
    return topics_of_rows(posts, corpus, replay(edits, corpus, shares))
