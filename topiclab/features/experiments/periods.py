"""Fitting each period on its own, and saving the runs as a set."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topiclab.errors import InputError
from topiclab.features.experiments.grid import Trial
from topiclab.features.experiments.runner import Experiment, Posts, whole_fit
from topiclab.language.message import Message
from topiclab.models.fitting import held_out_perplexity
from topiclab.models.online.sliding import LEAST_POSTS_PER_TOPIC
from topiclab.periods import split_periods
from topiclab.progress import Progress
from topiclab.run import Run
from topiclab.store.damage import read_record
from topiclab.store.files import write_json, written_aside
from topiclab.store.runs import load_run, save_run
from topiclab.store.workspace import Listing, Workspace, new_id

KIND = "periods"
TOPIC_COUNTS = (5, 10, 15, 20, 30)


class Period(NamedTuple):
    name: str
    partial: bool
    posts: np.ndarray
    """Their positions."""


class PeriodFit(NamedTuple):
    period: str
    partial: bool
    posts: int
    run: Run | None
    choice: dict[int, float]
    """Number of topics → held-out perplexity. Empty where there was nothing to choose."""
    why_not: str = ""

    @property
    def folder_name(self) -> str:
        return re.sub(r"[^\w-]+", "_", self.period)

    def summary(self) -> dict[str, Any]:
        scores = self.run.info.scores if self.run else {}
        return {
            "period": self.period,
            "partial": self.partial,
            "posts": self.posts,
            "topics": self.run.result.n_topics if self.run else None,
            "perplexity": min(self.choice.values(), default=None),
            "npmi": scores.get("npmi"),
            "diversity": scores.get("diversity"),
            "folder": self.folder_name if self.run else "",
            "note": self.why_not or self._edge_note(),
        }

    def _edge_note(self) -> str:
        if len(self.choice) > 1 and min(self.choice, key=self.choice.__getitem__) == max(self.choice):
            return Message("Perplexity was least at the most topics tried. More may be better.")
        return ""


def each_period(times: np.ndarray, period: str) -> list[Period]:
    """Those that have posts."""
    periods = split_periods(times, period)
    table, members = periods.table, pd.RangeIndex(len(times)).groupby(periods.of_post)
    return [
        Period(row.period, bool(row.partial), np.asarray(members[row.Index])) for row in table.itertuples() if row.posts
    ]


def fit_period(
    experiment: Experiment, trial: Trial, posts: Posts, topic_counts: Sequence[int], progress: Progress
) -> tuple[Run, dict[int, float]]:
    """The run with the one of `topic_counts` that has the least held-out perplexity, and each one's."""
    corpus = posts.corpus
    possible = [count for count in topic_counts if count * LEAST_POSTS_PER_TOPIC <= len(corpus.distinct)]
    if topic_counts and not possible:
        raise InputError(
            "{topics} topics need {needed} distinct posts with words, and there are {posts}. "
            "Choose a longer period, or fewer topics."
        ).format(
            topics=min(topic_counts),
            needed=min(topic_counts) * LEAST_POSTS_PER_TOPIC,
            posts=len(corpus.distinct),
        )
    trials = {count: Trial(trial.model, {**trial.settings, "topics": count}) for count in possible}
    choice, split = {}, 0.0
    if len(trials) > 1:
        split = len(trials) / (len(trials) + 1)
        scores = experiment.run(_perplexity, list(trials.values()), posts, progress.part(0, split))
        choice = dict(zip(trials, scores, strict=True))
    if trials:
        trial = trials[min(trials, key=lambda count: choice.get(count, 0))]
    [fitted] = experiment.run(whole_fit, [trial], posts, progress.part(split, 1))
    assert posts.dataset is not None
    return Run(fitted.info, posts.dataset, corpus, fitted.result), choice


def _perplexity(trial: Trial, posts: Posts, progress: Progress) -> float:
    return held_out_perplexity(trial.make(), posts.corpus, progress)


def summary_table(summaries: Iterable[Mapping[str, Any]]) -> pd.DataFrame:
    numbers = {"topics": "Int64", "perplexity": float, "npmi": float, "diversity": float}
    return pd.DataFrame(list(summaries)).astype(numbers)


def choice_rows(fit: PeriodFit) -> list[dict[str, Any]]:
    return [{"period": fit.period, "topics": count, "perplexity": score} for count, score in fit.choice.items()]


def save_periods(workspace: Workspace, fits: Iterable[PeriodFit], facts: Mapping[str, Any]) -> str:
    item, summaries, choices = new_id(), [], []
    with written_aside(workspace.folder(KIND, item)) as aside:
        for fit in fits:
            if fit.run:
                save_run(fit.run, aside / fit.folder_name)
            summaries.append(fit.summary())
            choices += choice_rows(fit)
        write_json(aside / "periods.json", {**facts, "periods": summaries, "choices": choices})
    return item


def saved_periods(workspace: Workspace) -> Listing[dict[str, Any]]:
    """Each saved set's dataset, model, period, undated (posts), periods (summaries) and choices. Newest first."""
    return workspace.listing(KIND, lambda folder: read_record(folder / "periods.json", "periods", "choices"))


def period_run(workspace: Workspace, item: str, folder: str) -> Run:
    return load_run(workspace.folder(KIND, item) / Path(folder).name, workspace.cache)
