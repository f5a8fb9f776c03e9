"""Experiments on disk: a small folder for each finished trial, and for a comparison its dataset and corpora, once.

A corpus or trial that is found damaged is removed, so that going on with the experiment makes it again.
"""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.language.message import Message
from topiclab.result import TopicResult
from topiclab.run import Run, RunInfo
from topiclab.store import runs
from topiclab.store.damage import Damaged, read_json, read_optional, read_or_discard, read_record, reading
from topiclab.store.files import copy_once, flush, move, remove_whole, write_json, write_once
from topiclab.store.workspace import Listing, Workspace

KIND = "comparisons"
_START_AGAIN = Message("Start the same comparison again: its finished fits are kept.")
_MEASURED = "measured.json"


class Fitted(NamedTuple):
    """The outcome of a trial that can be opened as a run. Any other trial's is plain JSON."""

    info: RunInfo
    top_words: list[list[str]]
    result: TopicResult


@dataclass(frozen=True)
class Outcomes:
    """The outcomes of finished trials, each under a digest of all that it depends on."""

    folder: Path

    def part(self, key: str) -> Path:
        return self.folder / Path(key).name

    def outcome(self, key: str) -> Any:
        """None if the trial has yet to be made."""
        return read_or_discard(self.part(key), _outcome)

    def summary(self, key: str) -> tuple[RunInfo, list[list[str]]] | None:
        """A fit's scores and top words, without reading its arrays."""
        return read_or_discard(self.part(key), _summary)

    def add(self, key: str, outcome: Any) -> None:
        def write(folder: Path) -> None:
            if isinstance(outcome, Fitted):
                runs.save_result(outcome.result, folder)
                runs.save_run_info(outcome.info, folder)
                write_json(folder / "top_words.json", outcome.top_words)
            else:
                write_json(folder / _MEASURED, {"outcome": outcome})

        write_once(self.part(key), write)

    def remove(self, key: str) -> None:
        remove_whole(self.part(key))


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

    @property
    def fits(self) -> Outcomes:
        return Outcomes(self.folder / "fits")

    @property
    def fits_done(self) -> int:
        return sum(self.fits.summary(fit["key"]) is not None for fit in self.plan["fits"])

    @cached_property
    def plan(self) -> dict[str, Any]:
        with reading(self.folder, _START_AGAIN):
            return read_record(self.folder / "comparison.json", "fits", "preparation", "scoring", "dataset", "created")

    @cached_property
    def dataset(self) -> Dataset:
        with reading(self.folder, _START_AGAIN):
            return runs.load_dataset(self.folder)

    def corpus(self, key: str) -> Corpus | None:
        return read_or_discard(self._corpus(key), lambda part: runs.load_corpus(part, self.workspace.cache))

    def add_corpus(self, key: str, corpus: Corpus) -> None:
        write_once(self._corpus(key), lambda folder: runs.save_corpus(corpus, folder))

    def borrow_fit(self, key: str) -> bool:
        """Take the same fit from another comparison, if one has it, so that widening a grid repeats nothing."""
        for found in (self.workspace.root / KIND).glob(f"[!.]*/fits/{key}"):
            if Outcomes(found.parent).outcome(key):
                copy_once(found, self.fits.part(key))
                return True
        return False

    def as_run(self, number: int) -> Run:
        """The finished fit with this number, from 1."""
        fit = self.plan["fits"][number - 1]
        corpus, fitted = self.corpus(fit["corpus"]), self.fits.outcome(fit["key"])
        if corpus is None or fitted is None:
            raise Damaged(self._corpus(fit["corpus"]) if fitted else self.fits.part(fit["key"]), _START_AGAIN)
        return Run(fitted.info, self.dataset, corpus, fitted.result)

    def failures(self) -> dict[str, str]:
        with contextlib.suppress(Damaged):  # those fits then count as not yet tried
            return read_optional(self.folder / "failures.json")
        return {}

    def set_failures(self, failures: Mapping[str, str]) -> None:
        write_json(self.folder / "failures.json", failures)

    def _corpus(self, key: str) -> Path:
        return self.folder / "corpora" / Path(key).name


def _summary(folder: Path) -> tuple[RunInfo, list[list[str]]]:
    return runs.load_run_info(folder), read_json(folder / "top_words.json", list)


def _outcome(folder: Path) -> Any:
    if (folder / _MEASURED).exists():
        return read_record(folder / _MEASURED, "outcome")["outcome"]
    return Fitted(*_summary(folder), runs.load_result(folder))
