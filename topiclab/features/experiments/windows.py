"""Scoring the models that follow topics through time, window by window."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any, cast

import numpy as np
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.features.experiments.grid import Trial
from topiclab.features.experiments.runner import Posts
from topiclab.models import make_model, registry
from topiclab.models.online.model import OnlineLDA
from topiclab.models.online.priors import over_words
from topiclab.models.online.sliding import Windows, posts_between
from topiclab.progress import Progress
from topiclab.scores.evaluator import perplexity, split_held_out

ONLINE_MODELS = tuple(name for name, entry in registry().items() if entry.defaults.has_windows)


def online_variant(name: str, settings: Mapping[str, Any]) -> OnlineLDA:
    """The named model with the settings of any of the three. Only priors from sentiment need word vectors to fit."""
    usual, shared = cast(OnlineLDA, make_model(name, {})), dict(settings)
    if {shared.pop("carry", "sentiment"), usual.carry} != {"sentiment"}:
        shared.pop("nearest_for_sentiment", None)
    return usual.changed(shared)


def held_out_windows(model: OnlineLDA, corpus: Corpus) -> tuple[Windows, Corpus, Corpus]:
    """The windows that have posts left to fit, those posts, and the tenth that the seed holds out."""
    windows = model.windows(corpus.distinct)
    fitted, held_out = split_held_out(corpus.distinct, model.seed)
    has_posts = [len(posts_between(fitted.times, row.start, row.end)) > 0 for row in windows.table.itertuples()]
    return dataclasses.replace(windows, table=windows.table[has_posts]), fitted, held_out


def score_windows(trial: Trial, posts: Posts, progress: Progress) -> list[dict[str, Any]]:
    """The measure: `held_out`, `c` and `perplexity` for each of the `held_out_windows`."""
    model, rows = cast(OnlineLDA, trial.make()), []
    windows, fitted, held_out = held_out_windows(model, posts.corpus)
    with threadpool_limits(1, "blas"):
        for window, step in zip(windows.table.itertuples(), model.steps(fitted, windows, progress), strict=True):
            scored = held_out.select(posts_between(held_out.times, window.start, window.end))
            topic_word = over_words(step.fit.topic_word(), step.fit.words, np.arange(fitted.n_words))
            score = perplexity(topic_word, fitted.select(step.fit.posts), scored) if len(scored) else np.nan
            rows.append({"held_out": len(scored), "c": float(step.contribution), "perplexity": score})
    return rows
