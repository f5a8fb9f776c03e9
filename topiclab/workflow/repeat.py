"""Fitting a run again from its own posts and settings, and comparing the labels."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from topiclab.errors import InputError
from topiclab.models import make_model
from topiclab.models.fitting import fit_prepared
from topiclab.progress import SILENT, Progress
from topiclab.result import cross_counts
from topiclab.run import Run
from topiclab.scores.pairing import best_pairs
from topiclab.text import Preparation, prepare
from topiclab.vectors.libraries import require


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
        both = cross_counts(first, second, (self.first.result.n_topics + 1, self.second.result.n_topics + 1))
        pairs = best_pairs(both[1:, 1:])
        return int(both[0, 0] + both[1:, 1:][pairs.first, pairs.second].sum())

    @property
    def other_versions(self) -> dict[str, tuple[str, str]]:
        then, now = self.first.info.versions, self.second.info.versions
        return {name: (then[name], now[name]) for name in then if now.get(name, then[name]) != then[name]}


def repeat_run(
    run: Run, progress: Progress = SILENT, cache: Path | None = None, supplied: Mapping[str, Any] | None = None
) -> Repeat:
    """From the text of the posts if the run is whole, and else from their prepared words.

    `supplied` holds settings that could not come with the run.
    """
    first, info = run.fitted, run.info
    preparation = Preparation().changed(info.preparation)
    settings = {**info.settings, **(supplied or {})}
    require(*(model := make_model(info.model, settings)).libraries())
    if not info.has_text and model.post_encoder:
        raise InputError(
            "This run of {model} reads the posts' text with an encoder, and the text was left out of the bundle. "
            "Ask for a bundle with the text."
        ).format(model=info.model)
    corpus = dataclasses.replace(first.corpus, cache=cache)
    if info.is_whole:
        corpus, progress = prepare(run.dataset, preparation, progress.part(0, 0.2), cache), progress.part(0.2, 1)
    return Repeat(first, fit_prepared(run.dataset, corpus, info.model, settings, preparation, progress=progress))
