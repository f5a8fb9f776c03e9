"""A comparison: a grid of trials that is saved for good, in which a fit that fails does not stop the others."""

from __future__ import annotations

import dataclasses
import itertools
import logging
from collections.abc import Sequence

import numpy as np

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.executor import Failure
from topiclab.features.experiments.grid import Trial, check_size, each_period
from topiclab.features.experiments.runner import Posts, digest, run_trials, trial_key, whole_fit
from topiclab.features.experiments.store import Comparison, Fitted
from topiclab.language.message import Message
from topiclab.models.fitting import held_out_perplexity
from topiclab.progress import SILENT, Progress
from topiclab.scores.scoring import Scoring, further_scores, known_categories
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare
from topiclab.text.subset import Subset
from topiclab.text.word_rules import keeping
from topiclab.version import __version__


def plan_comparison(
    workspace: Workspace,
    dataset: Dataset,
    trials: Sequence[Trial],
    preparation: Preparation = Preparation(),
    scoring: Scoring = Scoring(perplexity=True),
    period: str | None = None,
    preset: str | None = None,
) -> Comparison:
    """Save what is to be fitted. The same plan again is the same comparison, with the fits that it has so far.

    With a `period`, such as "year", each period's posts are prepared and fitted on their own.
    """
    known_categories(dataset, scoring.label_column)
    # For all models alike, or their scores would be of different words.
    preparation = keeping(preparation, sorted({word for trial in trials for word in trial.make().wanted_words()}))
    periods = each_period(Subset.chosen(dataset, preparation), period) if period else [None]
    check_size(len(periods) * len(trials))
    dataset_id, fits = workspace.add_dataset(dataset), []
    for own, trial in itertools.product(periods, trials):
        corpus_key = digest(__version__, dataset_id, preparation.changed(trial.preparation).as_dict(), *own or ())
        trial = dataclasses.replace(trial, period=own.name if own else "")
        fit = {"key": trial_key(corpus_key, trial, scoring), "corpus": corpus_key, "trial": dataclasses.asdict(trial)}
        fits.append(fit | {"period": own} if own else fit)
    plan = {"fits": fits, "preparation": preparation.as_dict(), "scoring": scoring.as_dict(), "preset": preset}
    return Comparison.create(workspace, digest(plan), dataset, plan)


def run_comparison(comparison: Comparison, progress: Progress = SILENT) -> None:
    """Make the fits that are missing, those that failed before among them."""
    comparison.set_failures(failures := {})
    prepared, todo = _prepared(comparison, progress.part(0, 0.03)), {}
    # A seed at a time, so that a comparison that is cut short has every model at least once.
    for fit in sorted(comparison.plan["fits"], key=lambda fit: fit["trial"]["settings"]["seed"]):
        key, own = fit["key"], prepared[fit["corpus"]]
        if comparison.outcome(key):
            continue
        if isinstance(own, Failure):
            failures[key] = own.message
        elif not comparison.borrow_fit(key):
            todo[key] = Trial(**fit["trial"]), own
    comparison.set_failures(failures)
    for key, outcome in run_trials(comparison, compared_fit, todo, progress.part(0.03, 1), "Fitting"):
        if isinstance(outcome, Failure):
            if outcome.trace:
                logging.getLogger(__name__).error(outcome.trace)
            failures[key] = outcome.message
            comparison.set_failures(failures)


def compared_fit(trial: Trial, posts: Posts, progress: Progress) -> Fitted:
    """The measure with every score. A fit whose perplexity cannot be had is still kept."""
    model, split = trial.make(), 0.5 if posts.scoring.perplexity else 1
    info, words, result = whole_fit(trial, posts, progress.part(0, split))
    scores, notes = {**info.scores, **further_scores(posts.corpus, result), **model.scores(result)}, info.notes
    if posts.scoring.perplexity:
        try:
            scores["perplexity"] = held_out_perplexity(model, posts.corpus, progress.part(split, 1), result.n_topics)
        except InputError as error:
            notes += (Message("There is no held-out perplexity. {error}").format(error=error),)
    known = {name: None if value is None or np.isnan(value) else value for name, value in scores.items()}
    return Fitted(dataclasses.replace(info, scores=known, notes=notes), words, result)


def _prepared(comparison: Comparison, progress: Progress) -> dict[str, Posts | Failure]:
    """By the digest of their corpus."""
    plan, prepared = comparison.plan, dict[str, Posts | Failure]()
    fits = {fit["corpus"]: fit for fit in plan["fits"]}
    for key, fit in fits.items():
        progress(len(prepared) / len(fits), "Preparing the text")
        preparation = Preparation().changed(plan["preparation"] | fit["trial"]["preparation"])
        dataset = comparison.dataset_of(fit)
        if (corpus := comparison.corpus(key)) is None:
            try:
                corpus = prepare(dataset, preparation, cache=comparison.cache)
            except InputError as error:
                prepared[key] = Failure(str(error))
                continue
            comparison.add_corpus(key, corpus)
        prepared[key] = Posts(corpus, dataset, preparation, Scoring().changed(plan["scoring"]))
    return prepared
