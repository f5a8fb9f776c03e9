"""Labels for every post of a large file, from which its trends are counted."""

from __future__ import annotations

import dataclasses
from pathlib import Path

import numpy as np

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.export.surroundings import Surroundings
from topiclab.features.topics.labels import as_themes, as_topics
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.store.damage import read_record, reading
from topiclab.store.output import held_whole
from topiclab.store.runs import load_dataset, read_arrays
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare_like
from topiclab.text.subset import Subset
from topiclab.workflow.all_posts import FACTS, FOLDER, LABELS, AllPosts
from topiclab.workflow.emotions_in_parts import emotions_in_parts
from topiclab.workflow.labelled import KINDS, lexicon_of, require_themes
from topiclab.workflow.parts import drawn, fits_in_memory

_READ_FOR_WORDS = 30_000

Counted = tuple[Labels, Subset, Corpus]
"""Labels, the posts that they are on, and the words of some of those."""


def saved_labels(run: Run, folder: Path, kind: str) -> Counted | None:
    """Of all posts, if `fit` left them beside the run and they still hold. Their dataset has no texts."""
    if kind != "topic" or run.edits or not (folder / FACTS).is_file():
        return None
    with held_whole(folder), reading(folder / FOLDER, Message("Copy the run again, or delete it and fit again.")):
        dataset, arrays = load_dataset(folder / FOLDER), read_arrays(folder / FOLDER / LABELS)
        reasons = read_record(folder / FACTS, "outside")["outside"]
        left_out = {reason: arrays[f"left_out.{number}"] for number, reason in enumerate(reasons)}
        labels = as_topics(run, dataset, arrays["topics"], arrays["originals"].astype(int))
        corpus = _among_all(run.fitted.corpus, arrays["fitted"])
    return labels, Subset(dataset, Preparation().changed(run.info.preparation), left_out), corpus


def new_labels(run: Run, dataset: Dataset, kind: str, workspace: Workspace, progress: Progress = SILENT) -> Counted:
    """Of any posts, by the run's subset, edits and lexicon."""
    if kind not in KINDS:
        raise InputError("The posts of files can be counted only by these labels: {kinds}.").format(
            kinds=", ".join(KINDS)
        )
    if kind == "theme":
        require_themes(run)
    preparation = Preparation().changed(run.info.preparation)
    subset = Subset.chosen(dataset, preparation)
    if kind in ("topic", "theme"):
        found = AllPosts.labelled(run, subset, progress)
        labels = as_topics(run, dataset, found.positions, found.originals)
        labels = as_themes(labels, run, t("No theme")) if kind == "theme" else labels
    else:
        lexicon, reposted_text = lexicon_of(run, workspace), Surroundings.of(run).reposted_text
        emotions = emotions_in_parts(subset, lexicon, reposted_text, progress, is_large=not fits_in_memory(dataset))
        labels = emotions.labels if kind == "emotion" else emotions.polarities
    some, rows = drawn(subset, _READ_FOR_WORDS, 0)
    return labels, subset, _among_all(prepare_like(some, preparation, run.fitted.corpus), rows)


def _among_all(corpus: Corpus, rows: np.ndarray) -> Corpus:
    return dataclasses.replace(corpus, rows=rows[corpus.rows])
