"""The last stage: LDA on the extended text, with each post's prior and each token's first topic from the vectors."""

from __future__ import annotations

import numpy as np

from topiclab.corpus import Corpus
from topiclab.kernels.fold_in import fold_in
from topiclab.kernels.threads import in_blocks
from topiclab.models.extension import Extension
from topiclab.result import row_shares

_LEAST_PRIOR = 0.01


def added_weight(extension: Extension) -> float:
    """Together, a word's added words count as much as the word."""
    return 1 / max(extension.added.shape[1], 1)


def softmax(weights: np.ndarray) -> np.ndarray:
    """Of each row. SciPy's would slow the start of every command by its import."""
    return row_shares(np.exp(weights - weights.max(axis=1, keepdims=True)))


def post_priors(post_weights: np.ndarray, prior_weight: float) -> np.ndarray:
    """α_d, (D, K)."""
    return prior_weight * softmax(post_weights) + _LEAST_PRIOR


def first_topics(corpus: Corpus, post_weights: np.ndarray, word_weights: np.ndarray) -> np.ndarray:
    """For each token, the topic that its context vector, word plus post, weighs most."""
    posts = np.repeat(np.arange(len(corpus), dtype=np.int32), corpus.lengths)

    def best(tokens: slice) -> np.ndarray:
        return (post_weights[posts[tokens]] + word_weights[corpus.words[tokens]]).argmax(axis=1).astype(np.uint16)

    return np.concatenate(in_blocks(best, len(posts), 20_000))


def post_shares(
    corpus: Corpus, extension: Extension, post_weights: np.ndarray, prior_weight: float, topic_word: np.ndarray
) -> np.ndarray:
    """θ, (D, K), of fitted and of new posts alike, under the topics of the extended text."""
    written = corpus.counts.astype(np.float32)
    counts = written + (written @ extension.links()) * np.float32(added_weight(extension))
    counts.sort_indices()
    return fold_in(counts, topic_word, post_priors(post_weights, prior_weight))
