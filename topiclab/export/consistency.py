"""Checking that the parts of someone else's run agree, before compiled code indexes one with another."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.models import model_of
from topiclab.naming import MOST_NAME_WORDS
from topiclab.result import NO_WORD, TopicResult
from topiclab.run import Run
from topiclab.text import Preparation


def check_consistent(run: Run) -> None:
    """Raises InputError with the part or the setting that is wrong."""
    _check_dataset(run.dataset)
    _check_corpus(run.corpus, len(run.dataset))
    _check_result(run.result, run.corpus, len(run.dataset))
    _check_info(run)


def _require(holds: Any, part: str) -> None:
    if not holds:
        raise InputError("its {part} do not agree with the rest").format(part=part)


def _is(array: np.ndarray, dtype: str, *shape: int) -> bool:
    return array.dtype == np.dtype(dtype) and array.shape == shape


def _are_positions(array: np.ndarray, length: int) -> bool:
    return array.dtype.kind == "i" and bool(((array >= 0) & (array < length)).all())


def _are_weights(array: np.ndarray, *shape: int) -> bool:
    return _is(array, "float32", *shape) and bool(np.isfinite(array).all() and (array >= 0).all())


def _all(kind: Any, values: Iterable[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)


def _are_counts(counts: Mapping[str, Any]) -> bool:
    return _all(int, counts.values()) and min(counts.values(), default=0) >= 0


def _check_dataset(dataset: Dataset) -> None:
    table, others = dataset.table, (dataset.time_column, dataset.group_column, dataset.author_column)
    roles = {dataset.text_column, *filter(None, others)}
    _require(table.columns.is_unique and roles <= set(table.columns), "columns")
    _require(table.index.equals(pd.RangeIndex(len(table))), "rows")
    _require(all(dtype == "str" for dtype in table.dtypes) and not table.isna().any(axis=None), "cells")
    for name in table:
        pa.array(table[name]).validate(full=True)
    _require(_is(dataset.times, "datetime64[s]", len(table)) and dataset.utc_offsets.shape == (len(table),), "times")
    _require(_all(str, [dataset.name, *dataset.notes]) and _are_counts(dataset.skipped), "notes")
    _require(_are_counts(dataset.not_held), "counts")


def _check_corpus(corpus: Corpus, n_rows: int) -> None:
    posts, tokens = len(corpus), len(corpus.words)
    _require(_all(str, corpus.vocabulary) and len(set(corpus.vocabulary)) == corpus.n_words, "vocabulary's words")
    _require(_is(corpus.words, "int32", tokens) and _are_positions(corpus.words, corpus.n_words), "words")
    _require(posts and _is(corpus.starts, "int64", posts + 1) and _are_positions(corpus.starts, tokens + 1), "posts")
    _require(corpus.starts[0] == 0 and corpus.starts[-1] == tokens and (corpus.lengths > 0).all(), "posts")
    _require(_is(corpus.opens_sentence, "bool", tokens) and _is(corpus.times, "datetime64[s]", posts), "posts")
    _require(corpus.unknown is None or (_is(corpus.unknown, "int64", posts) and corpus.unknown.min() >= 0), "posts")
    texts = corpus.texts
    _require(texts.type == pa.large_string() and len(texts) == posts and not texts.null_count, Message("cleaned texts"))
    texts.validate(full=True)
    _require(corpus.originals.shape == (posts,) and _are_positions(corpus.originals, posts), "duplicates")
    _require(corpus.is_original[corpus.originals].all(), "duplicates")
    every_row = np.sort(np.concatenate([corpus.rows, *corpus.left_out.values()]))
    _require(corpus.rows.shape == (posts,) and (np.diff(corpus.rows) > 0).all(), "rows")
    _require(every_row.dtype.kind == "i" and np.array_equal(every_row, np.arange(n_rows)), "rows")
    learned = corpus.learned
    parts = [part for phrase in learned.get("phrases", ()) for part in (phrase["phrase"], *phrase["parts"])]
    _require(_all(str, [*corpus.left_out, *parts]), "words")
    _require(isinstance(learned.get("flood_copies", 0), int), "duplicates")
    _require(_all(str, [*learned.get("pruned", ()), *learned.get("keys", {}).values()]), "words")


def _check_result(result: TopicResult, corpus: Corpus, n_rows: int) -> None:
    topics, words = result.n_topics, result.top_words
    _require(topics and _are_weights(result.topic_word, topics, corpus.n_words), "topics")
    _require(_are_weights(result.post_topic, len(corpus), topics), "shares")
    sums = result.post_topic.sum(axis=1)
    _require(((sums == 0) | (abs(sums - 1) < 0.01)).all(), "shares")
    _require(words.ndim == 2 and len(words) == topics and words.size, Message("ranked words"))
    _require(_are_positions(words, corpus.n_words), Message("ranked words"))
    _require(_are_weights(result.top_weights, *words.shape), Message("ranked words"))
    if (names := result.name_words) is not None:
        _require(_is(names, "int32", topics, MOST_NAME_WORDS), Message("ranked words"))
        _require(_are_positions(names[names != NO_WORD], corpus.n_words), Message("ranked words"))
    _require(all(array.shape[:1] == (topics,) for array in result.by_topic.values()), "model's arrays")
    _require(_all(str, result.notes), "notes")
    for table in result.tables.values():
        for column, length in {"topic": topics + 1, "row": n_rows}.items():
            _require(column not in table or table[column].between(0, length - 1).all(), "diagnostics")


def _check_info(run: Run) -> None:
    info = run.info
    _require(_all(str, [info.model, info.dataset, *info.notes, *info.versions.values()]), "notes")
    datetime.fromisoformat(info.created)
    _require((info.topics, info.posts) == (run.result.n_topics, len(run.dataset)) and _are_counts(info.rows), "counts")
    _require(_all(int, [info.topics, info.posts, info.settings["seed"]]), "counts")
    others = *run.dataset.skipped.values(), *run.dataset.not_held.values()
    _require(sum(info.rows.values()) == len(run.dataset) + sum(others), "counts")
    _require(_all(numbers.Real | None, info.scores.values()) and _all(numbers.Real, info.seconds.values()), "scores")
    model_of(info).check_arrays(run.result)
    Preparation().changed(info.preparation)
