"""Choosing a period's number of topics, and saving the periods' fits as a set."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from topiclab.errors import InputError
from topiclab.features.experiments.grid import Trial, each_period
from topiclab.features.experiments.runner import Experiment, Posts, whole_fit
from topiclab.features.experiments.store import PLAN, Fitted, Store
from topiclab.language.message import Message
from topiclab.models.fitting import held_out_perplexity
from topiclab.models.online.sliding import LEAST_POSTS_PER_TOPIC
from topiclab.progress import Progress
from topiclab.run import Run
from topiclab.store.damage import read_record, reading
from topiclab.store.files import written_aside
from topiclab.store.runs import load_run
from topiclab.store.workspace import Listing, Workspace, new_id
from topiclab.text.subset import Subset

KIND = "periods"
TOPIC_COUNTS = (5, 10, 15, 20, 30)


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


def save_periods(workspace: Workspace, subset: Subset, period: str, fits: Iterable[PeriodFit]) -> str:
    """Its plan also holds the tables of the periods and of the choices. A fit's key is its `folder` there."""
    item, planned, summaries, choices = new_id(), [], [], []
    with written_aside(workspace.folder(KIND, item)) as aside:
        store = Store(aside)
        for own, fit in zip(each_period(subset, period), fits, strict=True):
            if fit.run:
                key, info = fit.folder_name, fit.run.info
                store.add_corpus(key, fit.run.corpus)
                store.add(key, Fitted.of(fit.run))
                planned.append({"key": key, "corpus": key, "period": own})
            summaries.append(fit.summary())
            choices += choice_rows(fit)
        plan = {"fits": planned, "model": info.model, "preparation": info.preparation, "scoring": {}, "period": period}
        store.add_plan(subset.dataset, plan | {"periods": summaries, "choices": choices})
    return item


def saved_periods(workspace: Workspace) -> Listing[dict[str, Any]]:
    """Each saved set's dataset, model, period, undated (posts), periods (summaries) and choices. Newest first."""
    return workspace.listing(KIND, lambda folder: read_record(_plan_file(folder), "periods", "choices"))


def period_run(workspace: Workspace, item: str, key: str) -> Run:
    store = Store(workspace.folder(KIND, item), workspace.cache)
    if _plan_file(store.folder).name != PLAN:
        return load_run(store.folder / Path(key).name, workspace.cache)
    with reading(store.folder):
        return store.as_run([fit["key"] for fit in store.plan["fits"]].index(key) + 1)


def _plan_file(folder: Path) -> Path:
    """The first release wrote periods.json, beside a whole run for each period."""
    return old if (old := folder / "periods.json").exists() else folder / PLAN
