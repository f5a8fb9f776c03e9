"""A cluster's keywords: PDR's reweighting, MMR's choice, and Top2Vec's nearest words."""

from __future__ import annotations

from collections.abc import Callable, Iterable

import numpy as np

from topiclab.corpus import Corpus
from topiclab.result import leading_words
from topiclab.text.word_forms import base_form, base_forms

KEYWORDS = 10
FREQUENT_SHARE = 0.1
_CANDIDATES = 30
_OWN_LIFT = 7
_CENTROID_CANDIDATES = 150

WordVectors = Callable[[np.ndarray], np.ndarray]
"""From word numbers to their unit vectors."""


def frequent_words(corpus: Corpus) -> np.ndarray:
    """The commonest tenth of the words in use, commonest first."""
    counts = corpus.word_counts
    return np.argsort(-counts, kind="stable")[: int(np.ceil(FREQUENT_SHARE * np.count_nonzero(counts)))]


def find_words(corpus: Corpus, wanted: Iterable[str]) -> dict[str, int]:
    """Those of the user's words that are in the vocabulary, in any case, spacing and form, with their numbers."""

    def key(word: str) -> str:
        return "".join(word.casefold().replace("_", " ").split())

    numbers = {key(word): number for number, word in reversed(list(enumerate(corpus.vocabulary)))}
    numbers = {key(base): number for number, base in enumerate(base_forms(corpus))} | numbers
    found = {word: numbers.get(key(word), numbers.get(key(base_form(word.casefold())))) for word in wanted}
    return {word: number for word, number in found.items() if number is not None}


def pdr_factors(counts: np.ndarray, frequent: np.ndarray, formula: str, decay: float) -> np.ndarray:
    """(K, frequent words): what their weights are multiplied by, from the topics' (K, V) counts.

    printed   exp(−decay · rank)
    inverted  1 − exp(−decay · rank)
    shared    1 − exp(−decay · rank) · (1 − own_kw)

    own_kw rises from 0, where topic k uses w no more than the other topics do, to 1 at seven times as much.
    """
    closeness_to_top = np.exp(-decay * np.arange(1, len(frequent) + 1))
    if formula != "shared":
        factors = closeness_to_top if formula == "printed" else 1 - closeness_to_top
        return np.broadcast_to(factors, (len(counts), len(frequent)))
    sizes, here = counts.sum(axis=1, keepdims=True), counts[:, frequent]
    elsewhere = (here.sum(axis=0) - here) / np.maximum(sizes.sum() - sizes, 1)
    lift = here / np.maximum(sizes, 1) / np.maximum(elsewhere, 1e-12)
    return 1 - closeness_to_top * (1 - np.clip((lift - 1) / (_OWN_LIFT - 1), 0, 1))


def nearness_to_centroids(weights: np.ndarray, centroids: np.ndarray, vectors_of: WordVectors) -> np.ndarray:
    """(K, V): (1 + cosine) / 2 between each centroid and the 150 words that its topic weighs most; 0 for the rest."""
    nearness = np.zeros_like(weights)
    for topic, (words, vectors) in enumerate(_candidates(weights, _CENTROID_CANDIDATES, vectors_of)):
        nearness[topic, words] = (1 + vectors @ centroids[topic]) / 2
    return nearness


def varied(weights: np.ndarray, relevance: float, vectors_of: WordVectors) -> np.ndarray:
    """The weights, changed so that MMR's ten keywords rank first. A word passed over is lowered to just below them."""
    if relevance == 1:
        return weights
    weights = weights.copy()
    for row, (words, vectors) in zip(weights, _candidates(weights, _CANDIDATES, vectors_of), strict=True):
        if len(words) > KEYWORDS:
            chosen = words[mmr(row[words] / row[words[0]], vectors @ vectors.T, relevance, KEYWORDS)]
            kept = row[chosen]
            np.minimum(row, np.nextafter(kept.min(), np.float32(0)), out=row)
            row[chosen] = kept
    return weights


def mmr(to_topic: np.ndarray, between: np.ndarray, relevance: float, count: int) -> list[int]:
    """Take next the word with the highest λ·sim(word, topic) − (1 − λ)·max sim(word, chosen)."""
    chosen = [int(to_topic.argmax())]
    while len(chosen) < count:
        scores = relevance * to_topic - (1 - relevance) * between[chosen].max(axis=0)
        scores[chosen] = -np.inf
        chosen.append(int(scores.argmax()))
    return chosen


def _candidates(weights: np.ndarray, limit: int, vectors_of: WordVectors) -> list[tuple[np.ndarray, np.ndarray]]:
    """Each topic's heaviest words with their vectors, which are asked for all at once."""
    tops = leading_words(weights, limit)
    used = np.unique(np.concatenate(tops))
    vectors = vectors_of(used)
    return [(words, vectors[np.searchsorted(used, words)]) for words in tops]
