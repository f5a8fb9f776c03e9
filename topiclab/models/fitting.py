"""From a prepared corpus to a scored run, with any model."""

from __future__ import annotations

import dataclasses
import platform
import sys
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.language.message import Message
from topiclab.models import make_model
from topiclab.models.base import Model
from topiclab.naming import with_names
from topiclab.progress import SILENT, Progress
from topiclab.result import NO_TOPIC, TopicResult
from topiclab.run import OUTLIER, Run, RunInfo
from topiclab.scores.evaluator import perplexity, split_held_out
from topiclab.scores.scoring import Scoring, usual_scores
from topiclab.stopwatch import timed
from topiclab.text import Preparation
from topiclab.text.languages import language_notes
from topiclab.version import __version__

_LIBRARIES = (
    "numpy scipy pandas numba rjieba jieba sklearn gensim torch onnxruntime sentence_transformers umap bertopic"
)


def fit_prepared(
    dataset: Dataset,
    corpus: Corpus,
    model_name: str,
    settings: Mapping[str, Any],
    preparation: Preparation,
    scoring: Scoring = Scoring(),
    progress: Progress = SILENT,
    seconds: Mapping[str, float] | None = None,
) -> Run:
    """Fit and score a corpus that `preparation` made from `dataset`."""
    model, seconds = make_model(model_name, settings), dict(seconds or {})
    split = 0.5 if scoring.perplexity else 0.97
    with timed(seconds, "fit"):
        result = with_names(fit_corpus(model, corpus, progress.part(0, split)), corpus)
    with timed(seconds, "score"):
        progress(split, "Scoring the topics")
        scores = usual_scores(dataset, corpus, result, scoring.label_column)
        if scoring.perplexity:
            scores["perplexity"] = held_out_perplexity(model, corpus, progress.part(split, 1), result.n_topics)
    info = RunInfo(
        model=model_name,
        settings=model.narrowed_to(corpus).as_dict(),
        preparation=preparation.as_dict(),
        dataset=dataset.name,
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        topics=result.n_topics,
        posts=len(dataset),
        rows=_account(dataset, corpus, result),
        scores=scores,
        seconds=seconds,
        versions=_versions(),
        notes=(*dataset.sample_notes, *result.notes, *language_notes(corpus.texts)),
    )
    return Run(info, dataset, corpus, result)


def fit_corpus(model: Model, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
    """Fit on the distinct posts, give each copy its original's topics, and number the topics by size."""
    # BLAS sums in an order that depends on its threads. Models use ours instead, on fixed blocks.
    with threadpool_limits(1, "blas"):
        return with_copies(model.fit(corpus.distinct, progress), corpus).by_size()


def with_copies(result: TopicResult, corpus: Corpus) -> TopicResult:
    """A result of the distinct posts, for all of them."""
    if corpus.distinct is corpus:
        return result
    place = np.searchsorted(corpus.distinct.rows, corpus.rows[corpus.originals])
    return dataclasses.replace(result, post_topic=result.post_topic[place])


def held_out_perplexity(model: Model, corpus: Corpus, progress: Progress = SILENT, found: int | None = None) -> float:
    """Every model and seed is scored on the same tenth of the distinct posts.

    A model that chooses its number of topics is held to the number that it `found` in all the posts.
    """
    fitted, held_out = split_held_out(corpus.distinct)
    model = model.changed({"topics": model.topics or found})
    return perplexity(fit_corpus(model, fitted, progress).topic_word, fitted, held_out)


def _account(dataset: Dataset, corpus: Corpus, result: TopicResult) -> dict[str, int]:
    copies, has_topic = ~corpus.is_original, result.labels != NO_TOPIC
    fates: dict[str, Any] = {
        Message("given a topic"): (has_topic & ~copies).sum(),
        Message("given the topic of a post that it repeats"): (has_topic & copies).sum(),
        OUTLIER: (~has_topic).sum(),
        **{reason: len(rows) for reason, rows in corpus.left_out.items()},
        **dataset.not_held,
        **dataset.skipped_fates,
    }
    return {fate: int(count) for fate, count in fates.items() if count}


def _versions() -> dict[str, str]:
    loaded = {name: getattr(sys.modules.get(name), "__version__", None) for name in _LIBRARIES.split()}
    known = {name: str(version) for name, version in loaded.items() if version}
    return {"topiclab": __version__, "python": platform.python_version(), **known}
