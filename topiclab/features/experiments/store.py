"""Every experiment on disk: a comparison, a set of periods, what was found about a run, and work that was cut short.

    fits/KEY/                    the outcome of a trial: a fit, a table or plain JSON
    corpora/KEY/                 a corpus that fits were made from
    dataset.*, comparison.json   the posts, once, and the plan

One that has no fit to open as a run needs only the first. A corpus or outcome that is found damaged is removed, so that
going on with the experiment makes it again.
"""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.features.experiments.grid import Period
from topiclab.features.experiments.stability import first_words
from topiclab.language.message import Message
from topiclab.result import TopicResult
from topiclab.run import Run, RunInfo
from topiclab.store import runs
from topiclab.store.damage import Damaged, read_json, read_optional, read_or_discard, read_record, reading
from topiclab.store.files import copy_once, flush, move, write_json, write_once
from topiclab.store.upgrade import with_every_setting
from topiclab.store.workspace import Listing, Workspace
from topiclab.text import Preparation
from topiclab.text.subset import Subset

KIND, PLAN = "comparisons", "comparison.json"
_START_AGAIN = Message("Start the same comparison again: its finished fits are kept.")
_MEASURED, _TABLE = "measured.json", "measured.parquet"


class Fitted(NamedTuple):
    """The outcome of a trial that can be opened as a run."""

    info: RunInfo
    top_words: list[list[str]]
    result: TopicResult

    @classmethod
    def of(cls, run: Run) -> Fitted:
        return cls(run.info, first_words(run.result, run.corpus.vocabulary), run.result)


@dataclass
class Store:
    """`plan["fits"]` lists each fit's `key`, its corpus's key (`corpus`) and, if it has one, its `period`."""

    folder: Path
    cache: Path | None = None

    def part(self, key: str, kind: str = "fits") -> Path:
        return self.folder / kind / Path(key).name

    def outcome(self, key: str) -> Any:
        """None if the trial has yet to be made."""
        return read_or_discard(self.part(key), _outcome)

    def summary(self, key: str) -> tuple[RunInfo, list[list[str]]] | None:
        """A fit's scores and top words, without reading its arrays."""
        return read_or_discard(self.part(key), _summary)

    def add(self, key: str, outcome: Any) -> None:
        write_once(self.part(key), lambda folder: _save_outcome(outcome, folder))

    def corpus(self, key: str) -> Corpus | None:
        return read_or_discard(self.part(key, "corpora"), lambda part: runs.load_corpus(part, self.cache))

    def add_corpus(self, key: str, corpus: Corpus) -> None:
        write_once(self.part(key, "corpora"), lambda folder: runs.save_corpus(corpus, folder))

    def add_plan(self, dataset: Dataset, plan: Mapping[str, Any]) -> None:
        runs.save_dataset(dataset, self.folder)
        subset = _subset(dataset, plan)
        undated = int(np.isnat(subset.times[subset.holds]).sum()) if "period" in plan["fits"][0] else 0
        facts = {"dataset": dataset.name, "created": datetime.now().astimezone().isoformat(), "undated": undated}
        write_json(self.folder / PLAN, {**plan, **facts})

    @cached_property
    def plan(self) -> dict[str, Any]:
        with reading(self.folder, _START_AGAIN):
            plan = read_record(self.folder / PLAN, "fits", "preparation", "scoring", "dataset", "created")
            return plan | {"preparation": with_every_setting(plan["preparation"])}

    @cached_property
    def dataset(self) -> Dataset:
        with reading(self.folder, _START_AGAIN):
            return runs.load_dataset(self.folder)

    @property
    def subset(self) -> Subset:
        return _subset(self.dataset, self.plan)

    def dataset_of(self, fit: Mapping[str, Any]) -> Dataset:
        return Period(*fit["period"]).of(self.dataset) if "period" in fit else self.dataset

    def as_run(self, number: int) -> Run:
        """The finished fit with this number, from 1."""
        fit = self.plan["fits"][number - 1]
        corpus, fitted = self.corpus(fit["corpus"]), self.outcome(fit["key"])
        if corpus is None or fitted is None:
            raise Damaged(self.part(fit["corpus"], "corpora") if fitted else self.part(fit["key"]), _START_AGAIN)
        return Run(fitted.info, self.dataset_of(fit), corpus, fitted.result)


class Comparison(Store):
    """One that is filled in place, a fit at a time, under digests of all that each fit depends on."""

    def __init__(self, workspace: Workspace, item: str) -> None:
        super().__init__(workspace.folder(KIND, item), workspace.cache)
        self.workspace, self.item = workspace, item

    @classmethod
    def create(cls, workspace: Workspace, item: str, dataset: Dataset, plan: Mapping[str, Any]) -> Comparison:
        """One that exists already keeps its fits, so that starting it again resumes it."""
        comparison = cls(workspace, item)
        write_once(comparison.folder, lambda folder: Store(folder).add_plan(dataset, plan))
        try:
            _ = comparison.plan, comparison.dataset
        except Damaged:
            with workspace.scratch() as folder:
                Store(folder).add_plan(dataset, plan)
                flush(folder)
                for path in list(folder.iterdir()):
                    move(path, comparison.folder / path.name)
        return comparison

    @classmethod
    def saved(cls, workspace: Workspace) -> Listing[Comparison]:
        def read(folder: Path) -> Comparison:
            comparison = cls(workspace, folder.name)
            _ = comparison.plan
            return comparison

        return workspace.listing(KIND, read)

    @property
    def fits_done(self) -> int:
        return sum(self.summary(fit["key"]) is not None for fit in self.plan["fits"])

    def borrow_fit(self, key: str) -> bool:
        """Take the same fit from another comparison, if one has it, so that widening a grid repeats nothing."""
        for found in self.folder.parent.glob(f"[!.]*/fits/{key}"):
            if read_or_discard(found, _outcome):
                copy_once(found, self.part(key))
                return True
        return False

    def failures(self) -> dict[str, str]:
        with contextlib.suppress(Damaged):  # those fits then count as not yet tried
            return read_optional(self.folder / "failures.json")
        return {}

    def set_failures(self, failures: Mapping[str, str]) -> None:
        write_json(self.folder / "failures.json", failures)


def _subset(dataset: Dataset, plan: Mapping[str, Any]) -> Subset:
    return Subset.chosen(dataset, Preparation().changed(plan["preparation"]))


def _save_outcome(outcome: Any, folder: Path) -> None:
    folder.mkdir()
    if isinstance(outcome, Fitted):
        runs.save_result(outcome.result, folder)
        runs.save_run_info(outcome.info, folder)
        write_json(folder / "top_words.json", outcome.top_words)
    elif isinstance(outcome, pd.DataFrame):
        outcome.to_parquet(folder / _TABLE)
    else:
        write_json(folder / _MEASURED, {"outcome": outcome})


def _summary(folder: Path) -> tuple[RunInfo, list[list[str]]]:
    return runs.load_run_info(folder), read_json(folder / "top_words.json", list)


def _outcome(folder: Path) -> Any:
    if (folder / _MEASURED).exists():
        return read_record(folder / _MEASURED, "outcome")["outcome"]
    if (folder / _TABLE).exists():
        return runs.read_table(folder / _TABLE)
    return Fitted(*_summary(folder), runs.load_result(folder))
