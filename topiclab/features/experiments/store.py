"""A comparison on disk: the dataset once, each prepared corpus once, and a small folder for each finished fit.

A corpus or fit that is found damaged is removed, so that going on with the comparison makes it again.
"""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.result import TopicResult
from topiclab.run import Run, RunInfo
from topiclab.store import runs
from topiclab.store.damage import Damaged, read_json, read_optional, read_or_discard, read_record, reading
from topiclab.store.files import copy_once, flush, move, write_json, write_once
from topiclab.store.workspace import Listing, Workspace

KIND = "comparisons"
_START_AGAIN = "Start the same comparison again: its finished fits are kept."


@dataclass(frozen=True)
class Comparison:
    """`plan["fits"]` lists every fit, with the digests that name it (`key`) and its corpus (`corpus`)."""

    workspace: Workspace
    item: str

    @classmethod
    def create(cls, workspace: Workspace, item: str, dataset: Dataset, plan: Mapping[str, Any]) -> Comparison:
        """One that exists already keeps its fits, so that starting it again resumes it."""

        def write(folder: Path) -> None:
            runs.save_dataset(dataset, folder)
            write_json(folder / "comparison.json", plan)

        comparison = cls(workspace, item)
        write_once(comparison.folder, write)
        try:
            _ = comparison.plan, comparison.dataset
        except Damaged:
            with workspace.scratch() as folder:
                write(folder)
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
    def folder(self) -> Path:
        return self.workspace.folder(KIND, self.item)

    @cached_property
    def plan(self) -> dict[str, Any]:
        with reading(self.folder, _START_AGAIN):
            return read_record(self.folder / "comparison.json", "fits", "preparation", "scoring", "dataset", "created")

    @cached_property
    def dataset(self) -> Dataset:
        with reading(self.folder, _START_AGAIN):
            return runs.load_dataset(self.folder)

    def corpus(self, key: str) -> Corpus | None:
        return read_or_discard(self._part("corpora", key), lambda part: runs.load_corpus(part, self.workspace.cache))

    def add_corpus(self, key: str, corpus: Corpus) -> None:
        write_once(self._part("corpora", key), lambda folder: runs.save_corpus(corpus, folder))

    def is_done(self, key: str) -> bool:
        """Whether the fit's scores and words can be shown. Its arrays are not read."""
        return read_or_discard(self._part("fits", key), _summary) is not None

    def result(self, key: str) -> TopicResult | None:
        return read_or_discard(self._part("fits", key), runs.load_result) if self.is_done(key) else None

    def add_fit(self, key: str, info: RunInfo, result: TopicResult, top_words: list[list[str]]) -> None:
        def write(folder: Path) -> None:
            runs.save_result(result, folder)
            runs.save_run_info(info, folder)
            write_json(folder / "top_words.json", top_words)

        write_once(self._part("fits", key), write)

    def borrow_fit(self, key: str) -> bool:
        """Take the same fit from another comparison, if one has it, so that widening a grid repeats nothing."""
        for found in (self.workspace.root / KIND).glob(f"[!.]*/fits/{key}"):
            if Comparison(self.workspace, found.parent.parent.name).result(key):
                copy_once(found, self._part("fits", key))
                return True
        return False

    def info(self, key: str) -> RunInfo:
        return _summary(self._part("fits", key))[0]

    def top_words(self, key: str) -> list[list[str]]:
        return _summary(self._part("fits", key))[1]

    def run(self, number: int) -> Run:
        """The finished fit with this number, from 1."""
        fit = self.plan["fits"][number - 1]
        corpus, result = self.corpus(fit["corpus"]), self.result(fit["key"])
        if corpus is None or result is None:
            lost = self._part("corpora", fit["corpus"]) if result else self._part("fits", fit["key"])
            raise Damaged(lost, _START_AGAIN)
        return Run(self.info(fit["key"]), self.dataset, corpus, result)

    def failures(self) -> dict[str, str]:
        with contextlib.suppress(Damaged):  # those fits then count as not yet tried
            return read_optional(self.folder / "failures.json")
        return {}

    def set_failures(self, failures: Mapping[str, str]) -> None:
        write_json(self.folder / "failures.json", failures)

    def _part(self, kind: str, key: str) -> Path:
        return self.folder / kind / Path(key).name


def _summary(folder: Path) -> tuple[RunInfo, list[list[str]]]:
    return runs.load_run_info(folder), read_json(folder / "top_words.json", list)
