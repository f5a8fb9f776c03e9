"""Fitting a grid: one resumable job, in which a fit that fails does not stop the others."""

from __future__ import annotations

import contextlib
import dataclasses
import hashlib
import json
import logging
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.executor import Failure, Locally, cache_here, is_on_cluster, on_cluster, run_tasks
from topiclab.features.experiments.grid import Trial, check_size
from topiclab.features.experiments.stability import first_words
from topiclab.features.experiments.store import Comparison
from topiclab.models.base import Model
from topiclab.models.clustering.diagnostics import cluster_scores, lexical_diversity
from topiclab.models.counts.word_source import WordVectorModel
from topiclab.periods import split_periods
from topiclab.progress import SILENT, Progress
from topiclab.result import NO_TOPIC, TopicResult
from topiclab.run import RunInfo
from topiclab.scores.evaluator import category_utility
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare
from topiclab.version import __version__
from topiclab.workflow.fit import Scoring, fit_prepared, held_out_perplexity, known_categories

_WORTH_A_POOL = 20
"""Rough seconds of work, under which starting processes costs more than it saves."""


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
    if period:
        trials = _for_each_period(trials, prepare(dataset, preparation, cache=workspace.cache), period)
    check_size(len(trials))
    posts, fits = workspace.add_dataset(dataset), []
    for trial in trials:
        corpus = _digest(__version__, posts, preparation.changed(trial.preparation).as_dict())
        key = _digest(corpus, trial.model, trial.settings, scoring.as_dict(), _named_files(trial.make()))
        fits.append({"key": key, "corpus": corpus, "trial": dataclasses.asdict(trial)})
    plan = {"fits": fits, "preparation": preparation.as_dict(), "scoring": scoring.as_dict(), "preset": preset}
    facts = {
        "dataset": dataset.name,
        "created": datetime.now().astimezone().isoformat(),
        "undated": int(np.isnat(dataset.times).sum()) if period else 0,
    }
    return Comparison.create(workspace, _digest(plan), dataset, plan | facts)


def run_comparison(comparison: Comparison, progress: Progress = SILENT) -> None:
    """Make the fits that are missing, those that failed before among them. Each is saved as it ends."""
    plan, failures = comparison.plan, dict[str, str]()
    comparison.set_failures(failures)
    missing = [fit for fit in plan["fits"] if comparison.result(fit["key"]) is None]
    corpora = _corpora(comparison, plan["fits"], progress.part(0, 0.03))
    todo = {}
    for fit in missing:
        if isinstance(corpus := corpora[fit["corpus"]], Failure):
            failures[fit["key"]] = corpus.message
        elif not comparison.is_done(fit["key"]) and not comparison.borrow_fit(fit["key"]):
            todo[fit["key"]] = Trial(**fit["trial"]), fit["corpus"]
    comparison.set_failures(failures)
    needed = {key for _, key in todo.values()}
    ready = {key: corpus for key, corpus in corpora.items() if key in needed and isinstance(corpus, Corpus)}
    # A seed at a time, so that a comparison that is cut short has every model at least once.
    keys = sorted(todo, key=lambda key: todo[key][0].settings["seed"])
    tasks, scoring = [todo[key] for key in keys], Scoring().changed(plan["scoring"])
    start = _encode_beforehand(tasks, ready, progress)

    costs = [rough_seconds(trial, len(ready[key]), len(ready[key].words), scoring.perplexity) for trial, key in tasks]
    bare = {key: dataclasses.replace(corpus) for key, corpus in ready.items()}  # without what they have cached
    shared = _only_labels(comparison.dataset, scoring.label_column), bare, plan["preparation"], scoring
    fitting = progress.part(start, 1)
    for place, output in run_tasks(_fit, shared, tasks, fitting, "Fitting", costs=costs, locally=where(sum(costs))):
        if isinstance(output, Failure):
            if output.trace:
                logging.getLogger(__name__).error(output.trace)
            failures[keys[place]] = output.message
            comparison.set_failures(failures)
        else:
            comparison.add_fit(keys[place], *output, first_words(output[1], ready[tasks[place][1]].vocabulary))


def rough_seconds(trial: Trial, posts: int, tokens: int, perplexity: bool) -> float:
    return 0.2 + trial.make().rough_seconds(posts, tokens) * (1 + perplexity)


def where(seconds: float) -> Locally:
    return "processes" if seconds > _WORTH_A_POOL else "in turn"


def compare_task(
    workspace: Workspace,
    progress: Progress,
    *,
    dataset: str,
    trials: Sequence[Mapping[str, Any]],
    preparation: Mapping[str, Any],
    scoring: Mapping[str, Any],
    period: str | None = None,
    preset: str | None = None,
    scheduler: str | None = None,
) -> str:
    """The job behind the Compare button."""
    with on_cluster(scheduler):
        progress(0, "Preparing the text")
        comparison = plan_comparison(
            workspace,
            workspace.dataset(dataset),
            [Trial(**trial) for trial in trials],
            Preparation().changed(preparation),
            Scoring().changed(scoring),
            period,
            preset,
        )
        return resume_task(workspace, progress, comparison=comparison.item)


def resume_task(workspace: Workspace, progress: Progress, *, comparison: str, scheduler: str | None = None) -> str:
    workspace.remember(comparison=comparison)
    with on_cluster(scheduler):
        run_comparison(Comparison(workspace, comparison), progress)
    return comparison


def _fit(
    shared: tuple[Dataset, Mapping[str, Corpus], Mapping[str, Any], Scoring],
    task: tuple[Trial, str],
    progress: Progress,
) -> tuple[RunInfo, TopicResult]:
    (dataset, corpora, preparation, scoring), (trial, key) = shared, task
    corpus, model = dataclasses.replace(corpora[key], cache=cache_here(corpora[key].cache)), trial.make()
    _encode_posts(model, corpus, SILENT)
    split = 0.5 if scoring.perplexity else 1
    run = fit_prepared(
        dataset,
        corpus,
        trial.model,
        trial.settings,
        Preparation().changed({**preparation, **trial.preparation}),
        scoring.changed({"perplexity": False}),
        progress.part(0, split),
    )
    result, notes = run.result, run.info.notes
    scores = {
        **run.info.scores,
        "category_utility": category_utility(corpus.distinct, result.labels[corpus.is_original]),
        "lexical_diversity": lexical_diversity(result, corpus),
        "outlier_share": float(np.mean(result.labels == NO_TOPIC)),
        **cluster_scores(result),
    }
    if scoring.perplexity:
        same_size = model if trial.settings.get("topics", 1) else model.changed({"topics": result.n_topics})
        try:
            scores["perplexity"] = held_out_perplexity(same_size, corpus, progress.part(split, 1))
        except InputError as error:
            notes += (f"There is no held-out perplexity. {error}",)
    known = {name: None if value is None or np.isnan(value) else value for name, value in scores.items()}
    return dataclasses.replace(run.info, scores=known, notes=notes), result


def _for_each_period(trials: Sequence[Trial], corpus: Corpus, period: str) -> list[Trial]:
    """A period is the preparation's subset from its first post's day to its last's, which `fit` can repeat."""
    periods = split_periods(corpus.times, period)
    filled = periods.table[periods.table["posts"] > 0]
    check_size(len(filled) * len(trials))
    repeated = []
    for number, name in filled["period"].items():
        days = corpus.times[periods.of_post == number].astype("datetime64[D]")
        dates = {"from_date": str(days.min()), "to_date": str(days.max())}
        repeated += [dataclasses.replace(x, period=name, preparation={**x.preparation, **dates}) for x in trials]
    return repeated


def _corpora(
    comparison: Comparison, fits: Sequence[Mapping[str, Any]], progress: Progress
) -> dict[str, Corpus | Failure]:
    changes = {fit["corpus"]: fit["trial"]["preparation"] for fit in fits}
    corpora: dict[str, Corpus | Failure] = {}
    for key, own in changes.items():
        progress(len(corpora) / len(changes), "Preparing the text")
        if (corpus := comparison.corpus(key)) is None:
            preparation = Preparation().changed({**comparison.plan["preparation"], **own})
            try:
                corpus = prepare(comparison.dataset, preparation, cache=comparison.workspace.cache)
            except InputError as error:
                corpora[key] = Failure(str(error))
                continue
            comparison.add_corpus(key, corpus)
        corpora[key] = corpus
    return corpora


def _encode_beforehand(tasks: Sequence[tuple[Trial, str]], corpora: Mapping[str, Corpus], progress: Progress) -> float:
    """Fill the cache once, or each process of the pool would encode the same posts. Returns the progress made."""
    needed = {(_post_encoder(model := trial.make()), key): model for trial, key in tasks}
    needed = {pair: model for pair, model in needed.items() if pair[0] and not is_on_cluster()}
    if not needed:
        return 0.03

    done = np.linspace(0.03, 0.3, len(needed) + 1)
    for place, ((_, key), model) in enumerate(needed.items()):
        with contextlib.suppress(InputError):  # each fit that needs this encoder will say the same
            _encode_posts(model, corpora[key], progress.part(done[place], done[place + 1]))
    return 0.3


def _post_encoder(model: Model) -> str | None:
    return None if isinstance(model, WordVectorModel) else getattr(model, "encoder", None)


def _encode_posts(model: Model, corpus: Corpus, progress: Progress) -> None:
    """Before the clock starts, so that the first fit to use an encoder does not look slower than the next."""
    if encoder := _post_encoder(model):
        from topiclab.vectors.encoder import encode

        encode(corpus.distinct.texts, encoder, corpus.cache, progress)


def _only_labels(dataset: Dataset, column: str | None) -> Dataset:
    """The user's other columns have no reason to travel."""
    return dataclasses.replace(dataset, table=dataset.table[[] if column is None else [column]])


def _named_files(model: Model) -> list[tuple[int, int]]:
    """A fit from a file that has changed since is another fit."""
    names = [getattr(model, setting.name) for setting in model.describe() if setting.source == "file"]
    paths = [Path(name).expanduser() for name in names if name]
    return [(path.stat().st_size, path.stat().st_mtime_ns) for path in paths if path.is_file()]


def _digest(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:20]
