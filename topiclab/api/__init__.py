"""topiclab from Python: the same workflow as the app and the command line."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from topiclab.api.run import OpenRun
from topiclab.dataset import Dataset
from topiclab.export.tables import write_run_folder
from topiclab.models import DEFAULT_MODEL
from topiclab.reading import ReadOptions, read_files, read_frame
from topiclab.run import Run
from topiclab.scores.scoring import Scoring
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.text.preparation import SUBSET_SETTINGS
from topiclab.text.subset import Subset
from topiclab.workflow.bundle import read_bundle, with_sources
from topiclab.workflow.coding import EMOTION_SCHEME, Coded, code_posts, column_checks
from topiclab.workflow.edits import open_run
from topiclab.workflow.effects import EffectTables
from topiclab.workflow.emotions import Emotions, find_emotions
from topiclab.workflow.fit import fit_dataset
from topiclab.workflow.label import label_dataset
from topiclab.workflow.trends import TrendTables

Posts: TypeAlias = Dataset | pd.DataFrame | pd.Series | str | Path | Sequence[str] | Sequence[Path]


def read(posts: Posts, *, every_row: bool = False, **options: Any) -> Dataset:
    """Read a DataFrame, a Series or list of texts, a file or several files. `options` are the reading settings."""
    chosen = ReadOptions().changed(options)
    if isinstance(posts, Dataset):
        return posts
    if isinstance(posts, list | tuple) and not (posts and _is_file(posts[0])):
        posts = pd.Series(posts, dtype="str")
    if isinstance(posts, pd.DataFrame | pd.Series):
        return read_frame(
            posts.to_frame("text") if isinstance(posts, pd.Series) else posts, chosen, every_row=every_row
        )
    paths = [posts] if isinstance(posts, str | Path) else posts
    return read_files(list(map(Path, paths)), chosen, every_row)


def _is_file(item: object) -> bool:
    return isinstance(item, Path) or os.path.isfile(str(item))  # noqa: PTH113 (Path.is_file raises on a long post)


def fit(posts: Posts, model: str = DEFAULT_MODEL, *, cache: str | Path | None = None, **settings: Any) -> OpenRun:
    """Find topics. `settings` are those of reading, text preparation, scoring and the model, under their own names."""
    dataset = read(posts, **ReadOptions.take_from(settings))
    preparation, scoring = Preparation(**Preparation.take_from(settings)), Scoring(**Scoring.take_from(settings))
    run = fit_dataset(dataset, model, settings, preparation, scoring, cache=None if cache is None else Path(cache))
    return OpenRun.of(run)


def label(run: Run, posts: Posts, **options: Any) -> pd.DataFrame:
    """Give new posts the topics of a run."""
    return label_dataset(run, read(posts, every_row=True, **options))


def emotions(
    posts: Posts, *, checked: str | None = None, shuffled: bool = False, from_column: str | None = None, **options: Any
) -> Emotions:
    """Score posts. `checked` and `from_column` name columns; `options` are the settings of reading and the subset."""
    subset = _subset(posts, options)
    checks = column_checks(subset.dataset, checked, EMOTION_SCHEME, shuffled) if checked else None
    return find_emotions(subset, checks=checks, from_column=from_column)


def code(posts: Posts, checked: str, *, shuffled: bool = False, **options: Any) -> Coded:
    """Give every post one of the categories that the column `checked` holds for a random sample."""
    subset = _subset(posts, options)
    return code_posts(subset, column_checks(subset.dataset, checked, is_shuffled=shuffled))


def trends(run: Run, *, of: str = "topic", **question: Any) -> TrendTables:
    """Which labels `of` a run rose, fell or peaked. `question` is the command's flags."""
    return OpenRun.of(run).trends(of=of, **question)


def effects(run: Run, *, of: str = "topic", **question: Any) -> EffectTables:
    """How the labels `of` a run differ `by` columns, or an `outcome` by them. `question` is the command's flags."""
    return OpenRun.of(run).effects(of=of, **question)


def _subset(posts: Posts, options: dict[str, Any]) -> Subset:
    preparation = Preparation(**{name: options.pop(name) for name in SUBSET_SETTINGS if name in options})
    return Subset.chosen(read(posts, **options), preparation)


def save(run: Run, folder: str | Path) -> None:
    write_run_folder(run, Path(folder))


def load(folder: str | Path, **allowed: str) -> OpenRun:
    """A run's folder, or a bundle, such as a study's run.zip. `allowed` names the files or encoders that it may use."""
    if Path(folder).is_file():
        return OpenRun.of(with_sources(read_bundle(Path(folder), Workspace.open()), allowed))
    return OpenRun.of(open_run(Path(folder)))
