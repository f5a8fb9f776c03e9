"""The three online models side by side."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.models import make_model
from topiclab.models.online.model import OnlineLDA
from topiclab.models.online.priors import over_words
from topiclab.models.online.sliding import posts_between
from topiclab.progress import SILENT, Progress
from topiclab.scores.evaluator import perplexity, split_held_out
from topiclab.store.damage import read_or_discard
from topiclab.store.files import written_aside
from topiclab.store.runs import read_table
from topiclab.store.workspace import Workspace

ONLINE_MODELS = ("olda", "online-lda", "psolda")


def online_variant(name: str, settings: Mapping[str, Any]) -> OnlineLDA:
    """The named model with the settings of any of the three. Only PSOLDA needs word vectors to fit."""
    shared = {key: value for key, value in settings.items() if key != "carry"}
    if name != "psolda" or settings.get("carry", "sentiment") != "sentiment":
        shared.pop("nearest_for_sentiment", None)
    model = make_model(name, shared)
    assert isinstance(model, OnlineLDA)
    return model


def perplexity_by_window(
    corpus: Corpus,
    settings: Mapping[str, Any],
    progress: Progress = SILENT,
    models: Sequence[str] = ONLINE_MODELS,
) -> pd.DataFrame:
    """A row per model and window: model, window, start, end, posts, held_out (posts), c and perplexity.

    The seed holds out one tenth of the distinct posts. They are the same for every model, and stay out of every
    window and of the word vectors. Perplexity is NaN in a window that has none of them.
    """
    variants = {name: online_variant(name, settings) for name in models}
    first = variants[models[0]]
    windows = first.windows(corpus.distinct)
    fitted, held_out = split_held_out(corpus.distinct, first.seed)
    has_posts = [len(posts_between(fitted.times, row.start, row.end)) > 0 for row in windows.table.itertuples()]
    windows = dataclasses.replace(windows, table=windows.table[has_posts])
    seconds = np.cumsum([0] + [model.rough_seconds(len(fitted), len(fitted.words)) for model in variants.values()])
    rows = []
    with threadpool_limits(1, "blas"):
        for place, (name, model) in enumerate(variants.items()):
            steps = model.steps(fitted, windows, progress.part(*seconds[place : place + 2] / seconds[-1]))
            for window, step in zip(windows.table.to_dict("records"), steps, strict=True):
                scored = held_out.select(posts_between(held_out.times, window["start"], window["end"]))
                topic_word = over_words(step.fit.topic_word(), step.fit.words, np.arange(corpus.n_words))
                score = perplexity(topic_word, fitted.select(step.fit.posts), scored) if len(scored) else np.nan
                rows.append(
                    {"model": name, **window, "held_out": len(scored), "c": step.contribution, "perplexity": score}
                )
    return pd.DataFrame(rows)


def side_by_side_task(workspace: Workspace, progress: Progress, *, run: str) -> None:
    """The job behind the Evolution page's comparison. The table is kept in the run's folder, and goes with it."""
    saved = workspace.run(run)
    table = perplexity_by_window(saved.corpus, saved.info.settings, progress)
    if workspace.folder("runs", run).exists():
        with written_aside(workspace.folder("runs", run) / "side_by_side.parquet") as aside:
            table.to_parquet(aside)


def saved_side_by_side(workspace: Workspace, run: str) -> pd.DataFrame | None:
    path = workspace.folder("runs", run) / "side_by_side.parquet"
    return read_or_discard(path, read_table)
