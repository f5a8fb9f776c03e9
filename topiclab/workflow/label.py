"""Giving new posts the topics of a saved run."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.dataset import NO_TEXT, Dataset, parts_of
from topiclab.edits import Edit, replay
from topiclab.executor import cache_here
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
from topiclab.text.copies_by_part import Copies, originals_across
from topiclab.text.reasons import account
from topiclab.text.subset import Subset
from topiclab.workflow.edits import edited_run
from topiclab.workflow.parts import fits_in_memory, map_parts

_NEW_POSTS = "labelling", "latest"


def label_dataset(run: Run, dataset: Dataset, progress: Progress = SILENT) -> pd.DataFrame:
    """The new posts' table with the columns of `Run.row_topics`, through the run's own preparation and edits."""
    return dataset.with_columns(run.named(label_rows(run, Subset(dataset), progress)[0]))


def label_rows(
    run: Run, subset: Subset, progress: Progress = SILENT, *, with_copies: bool = False
) -> tuple[pd.DataFrame, np.ndarray | None]:
    """`topic`, `topic_share` and `left_out` for each row; and, if asked for, the first row that each is a copy of.

    Within `on_cluster`, the workers get the run's topics and the new posts' texts and times, but no other column.
    """
    model, preparation = make_model(run.info.model, run.info.settings), Preparation().changed(run.info.preparation)
    words, result = run.fitted.corpus.select(np.arange(0)), run.fitted.result
    with reading(Path("result.npz"), Message("Copy the run again, or delete it and fit again.")):
        model.check_arrays(result)
    if not fits_in_memory(subset.dataset):  # Their embeddings would fill the disk.
        words = dataclasses.replace(words, cache=None)
    result = dataclasses.replace(result, post_topic=result.post_topic[:0])
    fitted = _Fitted(model, preparation, words, result, run.edits, with_copies)
    outputs = map_parts(_label, fitted, subset, progress, Message("Labelling posts"), any_size=not with_copies)
    copies = [own for _, own in outputs if own]
    return pd.concat([own for own, _ in outputs], ignore_index=True), originals_across(copies) if copies else None


def labelled_parts(
    run: Run, dataset: Dataset, topics: pd.DataFrame, progress: Progress = SILENT
) -> Iterator[pd.DataFrame]:
    """The table of `label_dataset` a part at a time, from the `topics` of `label_rows`."""
    for rows in parts_of(len(dataset)):
        progress(rows.start / len(dataset), "Writing posts")
        yield dataset.part(rows).with_columns(run.named(topics.iloc[rows]))


def our_columns(labelled: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    """Those that `label_dataset` added, under their plain names."""
    return labelled.iloc[:, dataset.table.shape[1] :].rename(columns=lambda name: name.replace("topiclab_", ""))


def summary(labelled: pd.DataFrame, dataset: Dataset) -> list[str]:
    """How many rows got a topic, and then what became of every other row of the source."""
    return summary_of(our_columns(labelled, dataset)["left_out"], dataset)


def summary_of(reasons: pd.Series, dataset: Dataset) -> list[str]:
    others = {
        Message("No topic: {reasons}."): reasons[reasons != ""].value_counts().to_dict(),
        Message("Not in the table: {reasons}."): dataset.skipped,
    }
    return [
        Message("{count:,} of {total:,} rows got a topic").format(count=(reasons == "").sum(), total=len(reasons)),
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


class _Fitted(NamedTuple):
    model: Model
    preparation: Preparation
    words: Corpus
    result: TopicResult
    edits: tuple[Edit, ...]
    with_copies: bool


def _label(fitted: _Fitted, part: Subset, _: Progress) -> tuple[pd.DataFrame, Copies | None]:
    model, preparation, words, result, edits, with_copies = fitted
    posts = dataclasses.replace(part.dataset, table=part.dataset.texts.where(part.holds, "").to_frame())
    corpus = prepare_like(posts, preparation, dataclasses.replace(words, cache=words.cache and cache_here(words.cache)))
    shares = np.zeros((0, result.n_topics), np.float32)
    if len(corpus):
        with threadpool_limits(1, "blas"):
            shares = model.assign(result, corpus)
    topics = topics_of_rows(posts, corpus, replay(edits, corpus, shares))
    for reason, rows in {NO_TEXT: np.flatnonzero(posts.texts.str.strip() == ""), **part.left_out}.items():
        topics.loc[rows, "left_out"] = reason
    return topics, Copies.in_corpus(corpus, len(posts), preparation) if with_copies else None
