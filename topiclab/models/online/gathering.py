"""The windows of an online model as one result, and the topics of posts under it."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.kernels.fold_in import fold_in
from topiclab.language.message import Message
from topiclab.models.online.lines import Lines
from topiclab.models.online.priors import WindowFit
from topiclab.models.online.sentiment import SCORED_WORDS, Evidence
from topiclab.models.online.sliding import Windows, last_window, posts_between
from topiclab.models.saved_arrays import SavedArrays
from topiclab.result import TopicResult, row_shares

SURGE_GROWTH = 3.0
"""Chance alone gives growths of up to about 2.5."""


class Step(NamedTuple):
    """All that is known of one window once it is fitted."""

    fit: WindowFit
    evidence: Evidence
    sentiment: np.ndarray
    growth: np.ndarray
    contribution: float
    pilot_positive: float


class Gathering:
    """Keeps of each window only what the result needs. Topic k of window i is row i·K + k of every table and array."""

    def __init__(self, corpus: Corpus, windows: Windows, least_similarity: float) -> None:
        self._corpus, self._windows = corpus, windows
        self._lines = Lines(corpus.n_words, least_similarity)
        self._counts: list[sparse.csr_array] = []
        self._evidence: list[Evidence] = []
        self._topics: list[pd.DataFrame] = []
        self._facts: list[dict[str, float]] = []

    def add(self, step: Step) -> None:
        known, surges = len(self._lines), step.growth >= SURGE_GROWTH
        lines, similarity = self._lines.extend(step.fit, surges)
        opens, stayed = lines >= known, np.isin(lines + 1, self._topics[-1]["topic"] if known else [])
        status = np.select(
            [opens & (known == 0), opens & surges, opens, surges, stayed],
            ["first", "new", "regrouped", "surges", "continues"],
            "returns",
        )
        vocabulary = self._corpus.vocabulary
        words = [
            ", ".join(vocabulary[word] for word in words[chances > 0])
            for words, chances in zip(step.evidence.words, step.evidence.chances, strict=True)
        ]
        topics = pd.DataFrame({"window": len(self._topics) + 1, "topic": lines + 1, "status": status})
        self._topics.append(
            topics.assign(similarity=similarity, growth=step.growth, sentiment=step.sentiment, words=words)
        )
        signs = {"positive": step.sentiment > 0, "negative": step.sentiment < 0, "no_evidence": step.sentiment == 0}
        facts = {"words": len(step.fit.words), **{sign: holds.sum() for sign, holds in signs.items()}}
        facts |= {"pilot_not_negative": step.pilot_positive, "c": step.contribution, "new": (status == "new").sum()}
        self._facts.append(facts)
        local = sparse.csr_array(step.fit.word_counts.astype(np.int32))
        shape = len(lines), self._corpus.n_words
        self._counts.append(sparse.csr_array((local.data, step.fit.words[local.indices], local.indptr), shape))
        self._evidence.append(step.evidence)

    def result(self, alpha: float, beta: float, polarity: np.ndarray) -> TopicResult:
        corpus, windows, pooled = self._corpus, self._windows.table, self._lines.counts
        topics, counts = pd.concat(self._topics, ignore_index=True), sparse.vstack(self._counts, "csr")
        topic_word = row_shares(pooled + beta)
        evidence = zip(Evidence._fields, zip(*self._evidence, strict=True), strict=True)
        result = TopicResult.ranked_by(
            topic_word * (pooled > 0),
            topic_word=topic_word,
            post_topic=np.zeros((0, len(pooled))),
            by_topic={"parts": np.arange(1, len(pooled) + 1)[:, None] == topics["topic"].to_numpy()},
            arrays={
                "window_days": windows[["start", "end"]].to_numpy("datetime64[s]"),
                "window_counts": counts.data,
                "window_words": counts.indices.astype(np.int32),
                "window_rows": counts.indptr.astype(np.int32),
                "polarity": polarity,
                **{f"evidence_{name}": np.concatenate(parts) for name, parts in evidence},
            },
            notes=tuple(self._notes()),
        )
        posts = []
        for place, window in enumerate(windows.itertuples()):
            held = corpus.counts[posts_between(corpus.times, window.start, window.end)]
            shares = fold_in(held, _window_topics(result, place, beta)[0], alpha)
            posts.append(np.bincount(shares.argmax(axis=1), minlength=shares.shape[1]))
        topics.insert(2, "posts", np.concatenate(posts))
        tables = {"windows": windows.join(pd.DataFrame(self._facts)), "window_topics": topics}
        return dataclasses.replace(result, post_topic=post_shares(result, corpus, alpha, beta), tables=tables)

    def _notes(self) -> Iterator[str]:
        windows, times = self._windows, self._corpus.times
        length, topics = Message(windows.slice_length), len(self._topics[0])
        yield Message(
            "Slices: {slice_length}. Windows: {windows:,}. Topics in each window: {topics:,}. Topics in all: "
            "{lines:,}, since a topic unlike every earlier one gets a number of its own."
        ).format(slice_length=length, windows=len(windows), topics=topics, lines=len(self._lines))
        if len(windows) == 1:
            yield Message("One window shows no change. Choose shorter slices, fewer slices a window, or fewer topics.")
        if windows.passed_over:
            note = Message("Windows passed over, for too few posts or no new ones: {passed_over:,}.")
            yield note.format(passed_over=windows.passed_over)
        days = windows.table[["start", "end"]].to_numpy("datetime64[s]")
        if unheld := (last_window(times, *days.T) < 0).sum():
            yield Message(
                "Distinct posts in no window: {unheld:,}, of which {undated:,} have no date. They took no part "
                "in the fit, and got their topics from the words of all windows together."
            ).format(unheld=unheld, undated=np.isnat(times).sum())


def window_counts(result: TopicResult) -> sparse.csr_array:
    """n_kw, (windows · K, V), with a row for each row of the table `window_topics`."""
    counts, words, rows = (result.arrays[f"window_{part}"] for part in ("counts", "words", "rows"))
    return sparse.csr_array((counts, words, rows), (len(rows) - 1, result.topic_word.shape[1]))


def check_windows(saved: SavedArrays) -> None:
    days = saved.array("window_days", "M", len(saved.tables["windows"]), 2)
    rows = saved.array("parts", "b", saved.topics, len(saved.tables["window_topics"])).shape[1]
    saved.require(len(days) and rows and rows % len(days) == 0 and not np.isnat(days).any(), "window_days")
    entries = len(saved.weights("window_counts", None))
    saved.positions("window_words", entries, below=saved.words)
    saved.starts("window_rows", rows, entries)
    saved.positions("polarity", saved.words, least=-1, below=2)
    saved.positions("evidence_words", rows, SCORED_WORDS, below=saved.words)
    saved.weights("evidence_chances", rows, SCORED_WORDS)
    nearest = saved.positions("evidence_nearest", rows, SCORED_WORDS, None, below=saved.words)
    saved.numbers("evidence_cosines", *nearest.shape)


def post_shares(result: TopicResult, corpus: Corpus, alpha: float, beta: float) -> np.ndarray:
    """(D, lines): each post's shares under the last window that holds its date, or else under the pooled topics."""
    window_of = last_window(corpus.times, *result.arrays["window_days"].T)
    shares = np.zeros((len(corpus), result.n_topics), np.float32)
    for window in np.unique(window_of):
        posts = np.flatnonzero(window_of == window)
        if window < 0:
            shares[posts] = fold_in(corpus.counts[posts], result.topic_word, alpha)
        else:
            topic_word, lines = _window_topics(result, window, beta)
            for line, share in zip(lines, fold_in(corpus.counts[posts], topic_word, alpha).T, strict=True):
                shares[posts, line] += share
    return shares


def _window_topics(result: TopicResult, window: int, beta: float) -> tuple[np.ndarray, np.ndarray]:
    """A window's (K, V) topics, each smoothed with its line so that words of other windows count too; and the lines."""
    all_counts = window_counts(result)
    size = all_counts.shape[0] // len(result.arrays["window_days"])
    rows = slice(window * size, (window + 1) * size)
    counts, lines = all_counts[rows].toarray(), result.by_topic["parts"][:, rows].argmax(axis=0)
    smoothed = counts + beta * np.count_nonzero(counts.any(axis=0)) * result.topic_word[lines]
    return row_shares(smoothed), lines
