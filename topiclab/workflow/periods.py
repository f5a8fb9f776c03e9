"""Fitting each period on its own, with any model."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.features.experiments.grid import Trial, each_period
from topiclab.features.experiments.periods import TOPIC_COUNTS, PeriodFit, fit_period, save_periods
from topiclab.features.experiments.runner import Experiment, Posts
from topiclab.models import make_model
from topiclab.progress import SILENT, Progress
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
    done, failures = np.cumsum([0, *(own.posts for own in filled)]), []
    with Experiment(cache) as experiment:
        for place, own in enumerate(filled):
            part, report = own.of(dataset), progress.part(*done[place : place + 2] / done[-1])
            try:
                posts = Posts(prepare(part, preparation, report.part(0, 0.1), cache), part, preparation)
                run, choice = fit_period(experiment, trial, posts, topic_counts, report.part(0.1, 1))
                fit = PeriodFit(own.name, own.partial, own.posts, run, choice)
            except InputError as error:
                failures.append(fit := PeriodFit(own.name, own.partial, own.posts, None, {}, str(error)))
            yield fit
    if len(failures) == len(filled):
        fullest = max(failures, key=lambda fit: fit.posts)
        raise InputError("No period could be fitted. In the fullest, {period}: {why_not}").format(
            period=fullest.period, why_not=fullest.why_not
        )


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
