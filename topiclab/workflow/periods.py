"""Fitting each period on its own, with any model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.executor import cache_here, is_on_cluster, map_tasks
from topiclab.features.experiments.grid import Period, Trial, each_period
from topiclab.features.experiments.periods import TOPIC_COUNTS, PeriodFit, fit_period, save_periods
from topiclab.features.experiments.runner import Experiment, Posts
from topiclab.features.experiments.store import Fitted
from topiclab.language.message import Message
from topiclab.models import make_model
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare
from topiclab.text.subset import Subset
from topiclab.text.word_rules import keeping

MAX_FITTED_PERIODS = 400


def fit_periods(
    dataset: Dataset,
    model_name: str,
    settings: Mapping[str, Any],
    preparation: Preparation = Preparation(),
    period: str = "month",
    topic_counts: Sequence[int] = TOPIC_COUNTS,
    progress: Progress = SILENT,
    cache: Path | None = None,
) -> Iterator[PeriodFit]:
    """Prepare and fit each period's posts with no regard to the others. Posts without a date are in no period.

    Of `topic_counts`, each period gets the one with the least held-out perplexity; with none, the model chooses. A
    period that cannot be fitted says why, and the others go on.
    """
    for count in topic_counts:
        make_model(model_name, {**settings, "topics": count})
    preparation = keeping(preparation, make_model(model_name, settings).wanted_words())
    filled, trial = each_period(Subset.chosen(dataset, preparation), period), Trial(model_name, settings)
    if len(filled) > MAX_FITTED_PERIODS:
        raise InputError("{periods:,} periods have posts, and the limit is {limit}. Choose a longer period.").format(
            periods=len(filled), limit=MAX_FITTED_PERIODS
        )
    fit_all, failures = _on_cluster if is_on_cluster() else _in_turn, []
    for fit in fit_all(filled, _Plan(dataset, preparation, trial, topic_counts, cache), progress):
        failures += [] if fit.run else [fit]
        yield fit
    if len(failures) == len(filled):
        fullest = max(failures, key=lambda fit: fit.posts)
        raise InputError("No period could be fitted. In the fullest, {period}: {why_not}").format(
            period=fullest.period, why_not=fullest.why_not
        )


class _Plan(NamedTuple):
    dataset: Dataset
    preparation: Preparation
    trial: Trial
    topic_counts: Sequence[int]
    cache: Path | None

    def posts(self, period: Period, progress: Progress) -> Posts:
        part = period.of(self.dataset)
        return Posts(prepare(part, self.preparation, progress, self.cache), part, self.preparation)


def _in_turn(periods: Sequence[Period], plan: _Plan, progress: Progress) -> Iterator[PeriodFit]:
    done = np.cumsum([0, *(own.posts for own in periods)])
    with Experiment(plan.cache) as experiment:
        for place, own in enumerate(periods):
            report = progress.part(*done[place : place + 2] / done[-1])
            try:
                posts = plan.posts(own, report.part(0, 0.1))
                run, choice = fit_period(experiment, plan.trial, posts, plan.topic_counts, report.part(0.1, 1))
                fit = PeriodFit(own.name, own.partial, own.posts, run, choice)
            except InputError as error:
                fit = _unfitted(own, error)
            yield fit


def _on_cluster(periods: Sequence[Period], plan: _Plan, progress: Progress) -> Iterator[PeriodFit]:
    """A task for each period, whose posts are prepared here so that the user's other columns stay here."""
    prepared, fits = dict[Period, Posts](), dict[Period, PeriodFit]()
    for place, own in enumerate(periods):
        try:
            progress(0.1 * place / len(periods), "Preparing periods")
            prepared[own] = plan.posts(own, SILENT)
        except InputError as error:
            fits[own] = _unfitted(own, error)
    items, shared = [posts.packed() for posts in prepared.values()], (plan.trial, plan.topic_counts)
    outputs = map_tasks(_fit_period, shared, items, progress.part(0.1, 1), Message("Fitting periods"))
    for (own, posts), output in zip(prepared.items(), outputs, strict=True):
        if isinstance(output, InputError):
            fits[own] = _unfitted(own, output)
        else:
            (fitted, choice), dataset = output, posts.dataset
            assert dataset is not None
            run = Run(fitted.info, dataset, posts.corpus, fitted.result)
            fits[own] = PeriodFit(own.name, own.partial, own.posts, run, choice)
    return (fits[own] for own in periods)


def _fit_period(
    shared: tuple[Trial, Sequence[int]], posts: Posts, progress: Progress
) -> tuple[Fitted, dict[int, float]] | InputError:
    posts = replace(posts, corpus=replace(posts.corpus, cache=cache_here(None)))
    try:
        run, choice = fit_period(Experiment(None), shared[0], posts, shared[1], progress)
    except InputError as error:
        return error
    return Fitted.of(run), choice


def _unfitted(period: Period, error: InputError) -> PeriodFit:
    return PeriodFit(period.name, period.partial, period.posts, None, {}, str(error))


def periods_task(
    workspace: Workspace,
    progress: Progress,
    *,
    dataset: str,
    model: str,
    settings: Mapping[str, Any],
    preparation: Mapping[str, Any],
    period: str,
    topic_counts: Sequence[int],
) -> str:
    """The job behind 'Fit each period': one saved set, with a run for each period."""
    posts, preparing = workspace.dataset(dataset), Preparation().changed(preparation)
    fits = fit_periods(posts, model, settings, preparing, period, topic_counts, progress, workspace.cache)
    return save_periods(workspace, Subset.chosen(posts, preparing), period, fits)
