"""Naming topics by a few words that between them cover most of their posts."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.result import NO_WORD, TopicResult, holdings, leading_words, log_lift, marking_weights, overall_shares

NAME_WORDS, MOST_NAME_WORDS = 3, 5
"""A name gets a fourth word if three cover under half of the posts, and more while another topic has the same."""
CANDIDATES = 20
_COVERED = 0.2
"""What a post still counts for once the name covers it, so that a frequent word can beat a rare one that adds a few."""
_AMPLE_LIFT = 2.0
"""Past this `log_lift` a word is specific enough, and more of it counts for little."""
_FEW_POSTS, _FEW_POSTS_WORTH = 0.1, 0.2
"""A word in under a tenth of the posts, however specific, names a corner of the topic."""


def with_names(result: TopicResult, corpus: Corpus) -> TopicResult:
    """The result with `name_words`. They come from the topics' posts, however the model ranks its words."""
    marking = leading_words(marking_weights(corpus, result.labels, result.n_topics), CANDIDATES)
    # A topic can be the largest of no post.
    candidates = [own if len(own) else ranked for own, ranked in zip(marking, result.word_lists(), strict=True)]
    words = np.full((result.n_topics, MOST_NAME_WORDS), NO_WORD, np.int32)
    for row, name in zip(words, choose_names(corpus, result.labels, dict(enumerate(candidates))).values(), strict=True):
        row[: len(name)] = name
    return dataclasses.replace(result, name_words=words)


def choose_names(
    corpus: Corpus, labels: np.ndarray, candidates: dict[int, np.ndarray], taken: Collection[Sequence[int]] = ()
) -> dict[int, list[int]]:
    """For each of these labels, the words of its name, from its candidates. Copies count, as in a topic's size."""
    holds, used, names = holdings(corpus), set(map(frozenset, taken)), {}
    overall = overall_shares(corpus)
    for label, words in candidates.items():
        own = holds[np.flatnonzero(labels == label)][:, words]
        columns = _without_repeats(_in_order_of_use(own, overall[words]), [corpus.vocabulary[word] for word in words])
        ordered, length = words[columns].tolist(), _length(own[:, columns[:NAME_WORDS]])
        while frozenset(ordered[:length]) in used and length < MOST_NAME_WORDS:
            length += 1
        names[label] = ordered[:length]
        used.add(frozenset(names[label]))
    return names


def first_words(result: TopicResult, fitted: TopicResult) -> list[list[int]]:
    """The names of a fit that was saved without any: each topic's first words that few of its other topics have."""
    topics_of_word = np.bincount(np.concatenate(fitted.word_lists()), minlength=fitted.topic_word.shape[1])
    is_common = topics_of_word > max(fitted.n_topics / 3, 3)
    return [sorted(words.tolist(), key=is_common.__getitem__)[:NAME_WORDS] for words in result.word_lists()]


def _in_order_of_use(holds: sparse.csr_array, overall: np.ndarray) -> Iterator[int]:
    """The columns of (posts, words), each the one that adds most posts, discounted if it is common everywhere."""
    shares = holds.sum(axis=0) / max(holds.shape[0], 1)
    lift, by_word = log_lift(shares, overall), holds.T.tocsr()
    worth = np.minimum(lift, _AMPLE_LIFT + lift / 20)
    worth[shares < _FEW_POSTS] *= _FEW_POSTS_WORTH
    weights, order = np.ones(holds.shape[0], np.float32), list[int]()
    for _ in range(len(overall)):
        gains = (by_word @ weights) * worth
        gains[order] = -1
        order.append(best := int(gains.argmax()))
        yield best
        weights[by_word.indices[by_word.indptr[best] : by_word.indptr[best + 1]]] = _COVERED


def _length(holds: sparse.csr_array) -> int:
    """Of a name whose first words these posts hold. One that covers most of them needs no word of a few."""
    if 2 * np.count_nonzero(holds.sum(axis=1)) < max(holds.shape[0], 1):
        return NAME_WORDS + (holds.shape[0] > 0)
    return 1 + int(np.flatnonzero(holds.sum(axis=0) >= _FEW_POSTS / 2 * holds.shape[0])[-1])


def _without_repeats(words: Iterable[int], vocabulary: Sequence[str]) -> list[int]:
    """After "weight loss", neither "weight" nor "weight loss surgery"; after 病例, not 确诊病例."""
    kept: dict[int, str] = {}
    for word in words:
        text = f" {vocabulary[word]} " if vocabulary[word].isascii() else vocabulary[word]
        if not any(text in other or other in text for other in kept.values()):
            kept[word] = text
        if len(kept) == MOST_NAME_WORDS:
            break
    return list(kept)
