"""From posts to a run."""

from __future__ import annotations

import dataclasses
import platform
import sys
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.models import make_model
from topiclab.models.base import Model
from topiclab.models.extension import fit_model, model_seconds
from topiclab.progress import SILENT, Progress
from topiclab.result import NO_TOPIC, TopicResult
from topiclab.run import OUTLIER, Run, RunInfo
from topiclab.scores.evaluator import nmi, perplexity, score_topics, split_held_out
from topiclab.settings import Settings, param
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare
from topiclab.text.subset import was_excluded
from topiclab.vectors.libraries import require
from topiclab.version import __version__

_LIBRARIES = (
    "numpy scipy pandas numba rjieba jieba sklearn gensim torch onnxruntime sentence_transformers umap bertopic"
)


@dataclasses.dataclass(frozen=True, kw_only=True)
class Scoring(Settings):
    """The scores that are worked out only when asked for."""

    perplexity: bool = param(
        False, "Held-out perplexity", help="Fit a second time on nine tenths of the posts, and score the other tenth."
    )
    label_column: str | None = param(
        None, "Column of known categories", help="Score how well the topics agree with this column (NMI)."
    )


def fit_dataset(
    dataset: Dataset,
    model_name: str,
    settings: Mapping[str, Any],
    preparation: Preparation,
    scoring: Scoring = Scoring(),
    progress: Progress = SILENT,
    cache: Path | None = None,
    seconds: Mapping[str, float] | None = None,
) -> Run:
    """Prepare, fit and score. `seconds` holds the stages that the caller has timed already."""
    model = make_model(model_name, settings)
    require(*model.libraries())
    known_categories(dataset, scoring.label_column)
    seconds = dict(seconds or {})
    posts, tokens = rough_size(dataset)
    preparing = 0.3 + tokens * 8e-7
    split = preparing / (preparing + model_seconds(model, posts, tokens) * (1 + scoring.perplexity))
    with timed(seconds, "prepare"):
        corpus = prepare(dataset, preparation, progress.part(0, split), cache)
    return fit_prepared(dataset, corpus, model_name, settings, preparation, scoring, progress.part(split, 1), seconds)


def rough_size(dataset: Dataset) -> tuple[int, int]:
    """Posts and tokens, before preparation: about 12 bytes of UTF-8 yield one token, in Chinese and in English."""
    sample = dataset.texts.iloc[:: len(dataset) // 500 + 1]
    return len(dataset), len("".join(sample).encode()) * len(dataset) // max(len(sample), 1) // 12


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
        result = fit_corpus(model, corpus, progress.part(0, split))
    with timed(seconds, "score"):
        progress(split, "Scoring the topics")
        scores = score_topics(result, corpus)
        if scoring.label_column is not None:
            scores["nmi"] = agreement(dataset, corpus, result, scoring.label_column)
        if scoring.perplexity:
            same_size = model.changed({"topics": result.n_topics}) if getattr(model, "topics", 0) is None else model
            scores["perplexity"] = held_out_perplexity(same_size, corpus, progress.part(split, 1))
    info = RunInfo(
        model=model_name,
        settings=model.as_dict(),
        preparation=preparation.as_dict(),
        dataset=dataset.name,
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        topics=result.n_topics,
        posts=len(dataset),
        rows=_account(dataset, corpus, result),
        scores=scores,
        seconds=seconds,
        versions=_versions(),
        notes=result.notes,
    )
    return Run(info, dataset, corpus, result)


def fit_corpus(model: Model, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
    """Fit on the distinct posts, give each copy its original's topics, and number the topics by size."""
    # BLAS sums in an order that depends on its threads. Models use ours instead, on fixed blocks.
    with threadpool_limits(1, "blas"):
        result = fit_model(model, corpus.distinct, progress)
    if corpus.distinct is not corpus:
        place = np.searchsorted(corpus.distinct.rows, corpus.rows[corpus.originals])
        result = dataclasses.replace(result, post_topic=result.post_topic[place])
    return result.by_size()


def held_out_perplexity(model: Model, corpus: Corpus, progress: Progress = SILENT) -> float:
    """Every model and seed is scored on the same tenth of the distinct posts."""
    fitted, held_out = split_held_out(corpus.distinct)
    return perplexity(fit_corpus(model, fitted, progress).topic_word, fitted, held_out)


def known_categories(dataset: Dataset, column: str | None) -> np.ndarray | None:
    if column is not None and column not in dataset.table:
        raise InputError(f"There is no column '{column}'. The columns are: {', '.join(dataset.table)}.")
    return None if column is None else dataset.table[column].str.strip().to_numpy()


def agreement(dataset: Dataset, corpus: Corpus, result: TopicResult, column: str) -> float | None:
    """NMI over the posts that have a known category and were not set aside. Those without a topic are one class."""
    labels = np.full(len(dataset), NO_TOPIC)
    labels[corpus.rows] = result.labels
    known = known_categories(dataset, column)
    assert known is not None
    counted = known != ""
    for reason, rows in corpus.left_out.items():
        counted[rows] &= not was_excluded(reason)
    return nmi(known[counted], labels[counted]) if counted.any() else None


def fit_task(
    workspace: Workspace,
    progress: Progress,
    *,
    dataset: str,
    model: str,
    settings: Mapping[str, Any],
    preparation: Mapping[str, Any],
    scoring: Mapping[str, Any] | None = None,
) -> str:
    """The job behind the Fit button: fit a saved dataset, save the run and make it the current one."""
    run = fit_dataset(
        workspace.dataset(dataset),
        model,
        settings,
        Preparation().changed(preparation),
        Scoring().changed(scoring or {}),
        progress,
        workspace.cache,
    )
    item = workspace.add_run(run)
    workspace.remember(run=item)
    return item


@contextmanager
def timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[stage] = round(time.perf_counter() - start, 3)


def _account(dataset: Dataset, corpus: Corpus, result: TopicResult) -> dict[str, int]:
    copies, has_topic = ~corpus.is_original, result.labels != NO_TOPIC
    fates = {
        "given a topic": (has_topic & ~copies).sum(),
        "given the topic of a post that it repeats": (has_topic & copies).sum(),
        OUTLIER: (~has_topic).sum(),
        **{reason: len(rows) for reason, rows in corpus.left_out.items()},
        **{f"not a post: {reason}": count for reason, count in dataset.skipped.items()},
    }
    return {fate: int(count) for fate, count in fates.items() if count}


def _versions() -> dict[str, str]:
    loaded = {name: getattr(sys.modules.get(name), "__version__", None) for name in _LIBRARIES.split()}
    known = {name: str(version) for name, version in loaded.items() if version}
    return {"topiclab": __version__, "python": platform.python_version(), **known}
