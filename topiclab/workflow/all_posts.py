"""Every post of a large file with the topics of a run that holds only some of them."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.export.surroundings import Surroundings
from topiclab.export.tables import write_csv_parts, write_topics
from topiclab.features.topics.labels import as_themes
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.store.damage import read_record, reading
from topiclab.store.files import write_json
from topiclab.store.output import held_whole, output_folder
from topiclab.store.runs import load_dataset, read_arrays, save_dataset
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare_like
from topiclab.text.subset import Subset
from topiclab.workflow.emotions_in_parts import emotions_in_parts
from topiclab.workflow.label import label_rows, labelled_parts
from topiclab.workflow.labelled import KINDS, lexicon_of, require_themes
from topiclab.workflow.parts import drawn, fits_in_memory

FOLDER, FACTS = "all_posts", "all_posts.json"
_LABELS = "labels.npz"
_READ_FOR_WORDS = 30_000


@dataclass(frozen=True, eq=False)
class AllPosts:
    run: Run
    subset: Subset
    topics: pd.DataFrame
    """`topic`, `topic_share` and `left_out`, for each row."""
    originals: np.ndarray

    @classmethod
    def labelled(cls, run: Run, subset: Subset, progress: Progress = SILENT) -> AllPosts:
        """The run's own posts too are labelled as new ones, so that all are counted by the same measure."""
        topics, originals = label_rows(run, subset, progress, with_copies=True)
        assert originals is not None
        return cls(run, subset, topics, originals)

    @cached_property
    def positions(self) -> np.ndarray:
        """Each row's topic as a position in the run's, or −1."""
        return pd.Index(self.run.numbers).get_indexer(self.topics["topic"].to_numpy(np.int32, na_value=0)).astype("i4")

    @property
    def fates(self) -> dict[str, int]:
        """What became of each row of the source."""
        reasons = self.topics["left_out"].value_counts().to_dict()
        skipped = self.subset.dataset.skipped.items()
        others = {Message("not a post: {reason}").format(reason=reason): count for reason, count in skipped}
        fates = {Message("given a topic"): reasons.pop("", 0), **reasons, **others}
        return {fate: int(count) for fate, count in fates.items() if count}

    def write(self, folder: Path, fitted_rows: np.ndarray, progress: Progress = SILENT) -> pd.DataFrame:
        """As `write_run_folder`, but posts.csv and topics.csv are of all posts. The run was fitted to `fitted_rows`."""
        dataset, left_out = self.subset.dataset, self.subset.left_out
        sizes = np.bincount(self.positions + 1, minlength=len(self.run.numbers) + 1)[1:]
        # Trends need no more than who wrote each post.
        kept = list(dict.fromkeys(filter(None, (dataset.author_column, dataset.group_column))))
        table = dataset.table[kept] if kept else pd.DataFrame({dataset.text_column: ""}, dataset.table.index)
        arrays = {"topics": self.positions, "originals": self.originals.astype(np.int32), "fitted": fitted_rows}
        arrays |= {f"left_out.{number}": rows for number, rows in enumerate(left_out.values())}
        facts = {"posts": len(dataset), "in_run": len(fitted_rows), "rows": self.fates, "outside": list(left_out)}
        with output_folder(folder) as staging:
            write_csv_parts(labelled_parts(self.run, dataset, self.topics, progress), staging / "posts.csv")
            save_dataset(dataclasses.replace(dataset, table=table), staging / FOLDER)
            np.savez(staging / FOLDER / _LABELS, allow_pickle=False, **arrays)
            write_json(staging / FACTS, facts)
            return write_topics(self.run, staging, sizes)


Counted = tuple[Labels, Subset, Corpus]
"""Labels, the posts that they are on, and the words of some of those."""


def saved_labels(run: Run, folder: Path, kind: str) -> Counted | None:
    """Of all posts, if `fit` left them beside the run and they still hold. Their dataset has no texts."""
    if kind != "topic" or run.edits or not (folder / FACTS).is_file():
        return None
    with held_whole(folder), reading(folder / FOLDER, Message("Copy the run again, or delete it and fit again.")):
        dataset, arrays = load_dataset(folder / FOLDER), read_arrays(folder / FOLDER / _LABELS)
        reasons = read_record(folder / FACTS, "outside")["outside"]
        left_out = {reason: arrays[f"left_out.{number}"] for number, reason in enumerate(reasons)}
        labels = Labels(dataset, "topic", run.topic_names, arrays["topics"], originals=arrays["originals"].astype(int))
        corpus = _among_all(run.fitted.corpus, arrays["fitted"])
    return labels, Subset(dataset, Preparation().changed(run.info.preparation), left_out), corpus


def new_labels(run: Run, dataset: Dataset, kind: str, workspace: Workspace, progress: Progress = SILENT) -> Counted:
    """Of any posts, by the run's subset, edits and lexicon."""
    if kind not in KINDS:
        raise InputError("The posts of files can be counted by these labels (--of): {kinds}.").format(
            kinds=", ".join(KINDS)
        )
    if kind == "theme":
        require_themes(run)
    preparation = Preparation().changed(run.info.preparation)
    subset = Subset.chosen(dataset, preparation)
    if kind in ("topic", "theme"):
        found = AllPosts.labelled(run, subset, progress)
        labels = Labels(dataset, "topic", run.topic_names, found.positions, originals=found.originals)
        labels = as_themes(labels, run, t("No theme")) if kind == "theme" else labels
    else:
        lexicon, reposted_text = lexicon_of(run, workspace), Surroundings.of(run).reposted_text
        emotions = emotions_in_parts(subset, lexicon, reposted_text, progress, is_large=not fits_in_memory(dataset))
        labels = emotions.labels if kind == "emotion" else emotions.polarities
    some, rows = drawn(subset, _READ_FOR_WORDS, 0)
    return labels, subset, _among_all(prepare_like(some, preparation, run.fitted.corpus), rows)


def _among_all(corpus: Corpus, rows: np.ndarray) -> Corpus:
    return dataclasses.replace(corpus, rows=rows[corpus.rows])
