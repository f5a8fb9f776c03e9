"""Every post of a large file with the topics of a run that holds only some of them."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from topiclab.export.tables import write_csv_parts, write_topics
from topiclab.language.message import Message
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.store.files import write_json
from topiclab.store.output import output_folder
from topiclab.store.runs import save_dataset
from topiclab.text.subset import Subset
from topiclab.workflow.label import label_rows, labelled_parts

FOLDER, FACTS = "all_posts", "all_posts.json"
LABELS = "labels.npz"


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
        fates = {Message("given a topic"): reasons.pop("", 0), **reasons, **self.subset.dataset.skipped_fates}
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
            np.savez(staging / FOLDER / LABELS, allow_pickle=False, **arrays)
            write_json(staging / FACTS, facts)
            return write_topics(self.run, staging, sizes)
