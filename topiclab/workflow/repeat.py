"""Fitting a run again from its own posts and settings, and comparing the labels."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from topiclab.errors import InputError
from topiclab.models import make_model
from topiclab.models.fitting import fit_prepared
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.scores.pairing import best_pairs
from topiclab.text import Preparation
from topiclab.workflow.fit import fit_dataset


@dataclass(frozen=True)
class Repeat:
    """Both runs are as fitted: edits follow from the fit alone."""

    first: Run
    second: Run

    @property
    def is_same(self) -> bool:
        return np.array_equal(self.first.row_labels, self.second.row_labels)

    @property
    def alike(self) -> int:
        """The posts that are in corresponding topics, or in none both times, under the best pairing of topics."""
        first, second = self.first.row_labels + 1, self.second.row_labels + 1
        both = np.zeros((self.first.result.n_topics + 1, self.second.result.n_topics + 1))
        np.add.at(both, (first, second), 1)
        pairs = best_pairs(both[1:, 1:])
        return int(both[0, 0] + both[1:, 1:][pairs.first, pairs.second].sum())

    @property
    def other_versions(self) -> dict[str, tuple[str, str]]:
        then, now = self.first.info.versions, self.second.info.versions
        return {name: (then[name], now[name]) for name in then if now.get(name, then[name]) != then[name]}


def repeat_run(run: Run, progress: Progress = SILENT, cache: Path | None = None) -> Repeat:
    """From the text of the posts if the run is whole, and else from their prepared words."""
    first, info = run.fitted, run.info
    preparation = Preparation().changed(info.preparation)
    if run.info.is_whole:
        return Repeat(
            first, fit_dataset(run.dataset, info.model, info.settings, preparation, progress=progress, cache=cache)
        )
    if not info.has_text and make_model(info.model, info.settings).post_encoder:
        raise InputError(
            "This run of {model} reads the posts' text with an encoder, and the text was left out of the bundle. "
            "Ask for a bundle with the text."
        ).format(model=info.model)
    corpus = dataclasses.replace(first.corpus, cache=cache)
    return Repeat(first, fit_prepared(run.dataset, corpus, info.model, info.settings, preparation, progress=progress))
