"""Position-sensitive skip-gram: one output matrix for each distance, shared by left and right, and one for the side.

p(c is j words from w) = σ(u_w · O_jc)          p(c is to the right of w) = σ(u_w · s_c)
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numba import njit

from topiclab.corpus import Corpus
from topiclab.kernels.random_bits import next_bits
from topiclab.progress import Progress

NEGATIVES = 5
ADDED_SHARE = 0.5
"""How often one of a word's added words stands in for it: together they count as much as the word."""
_FIRST_RATE = 0.025
_LAST_RATE = _FIRST_RATE * 1e-4
_SUBSAMPLING = 1e-3
_TOKENS_A_CALL = 100_000
_NOISE_TABLE = 2**18
_TIED_SHARE = 0.6


@dataclass(frozen=True, eq=False)
class WordVectors:
    """All float32."""

    inputs: np.ndarray
    """u, (V, width)."""
    outputs: np.ndarray
    """O, (V, distances, width). Without position sensitivity all distances share one matrix: (V, 1, width)."""
    sides: np.ndarray | None
    """s, (V, width)."""


def keep_chances(corpus: Corpus) -> np.ndarray:
    """(V,): word2vec's chance that a token of a frequent word is used."""
    ratio = _SUBSAMPLING * len(corpus.words) / np.maximum(corpus.word_counts, 1)
    return np.minimum(np.sqrt(ratio) + ratio, 1).astype(np.float32)


def noise_table(corpus: Corpus) -> np.ndarray:
    """Words in proportion to their counts to the power 0.75. An even draw from it is a negative."""
    running = np.cumsum(corpus.word_counts**0.75)
    return np.searchsorted(running, (np.arange(_NOISE_TABLE) + 0.5) * running[-1] / _NOISE_TABLE).astype(np.int32)


def train_skipgram(
    corpus: Corpus,
    added: np.ndarray,
    *,
    width: int,
    window: int,
    positions: bool,
    tokens: int,
    seed: int,
    progress: Progress,
) -> WordVectors:
    """Train on about `tokens` tokens. `added` is the (V, k) text extension: an added word stands in for its word.

    The distances' matrices are tied at first, since on few posts each alone would see too little.
    """
    rng = np.random.default_rng(seed)
    inputs = (rng.random((corpus.n_words, width), np.float32) - 0.5) / np.float32(width)
    inputs[corpus.word_counts == 0] = 0
    outputs, sides = np.zeros((corpus.n_words, 1, width), np.float32), np.zeros_like(inputs)
    keep, noise = keep_chances(corpus), noise_table(corpus)
    passes = -(-tokens // len(corpus.words))
    posts = np.concatenate([rng.permutation(len(corpus)) for _ in range(passes)])
    calls = max(tokens // _TOKENS_A_CALL, 20)
    cuts = np.searchsorted(np.cumsum(corpus.lengths[posts]), np.linspace(0, tokens, calls + 1))
    cuts[-1] += 1
    rates = np.linspace(_FIRST_RATE, _LAST_RATE, calls + 1)
    for call in range(calls):
        progress(call / calls, "Learning position-sensitive word vectors")
        untied = positions and call >= round(_TIED_SHARE * calls)
        if untied and outputs.shape[1] < window:
            outputs = np.repeat(outputs, window, axis=1)
        some, stream = posts[cuts[call] : cuts[call + 1]], np.uint64(rng.integers(2**63))
        text, vectors = (corpus.words, corpus.starts, added), (inputs, outputs, sides)
        _train(some, *text, keep, noise, *vectors, window, untied, rates[call], rates[call + 1], stream)
    return WordVectors(inputs, outputs, sides if positions else None)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _train(
    posts: np.ndarray,
    words: np.ndarray,
    starts: np.ndarray,
    added: np.ndarray,
    keep: np.ndarray,
    noise: np.ndarray,
    inputs: np.ndarray,
    outputs: np.ndarray,
    sides: np.ndarray,
    window: int,
    judge_sides: bool,
    first_rate: float,
    last_rate: float,
    stream: np.uint64,
) -> None:
    """Stochastic gradient descent over these posts, in place.

    Subsampled words leave a gap, so that distances stay true. A word's contexts at one distance share their negatives.
    """
    width, planes = inputs.shape[1], outputs.shape[1]
    rows = outputs.reshape(-1, width)
    change = np.empty(width, np.float32)
    for done, post in enumerate(posts):
        rate = np.float32(first_rate + (last_rate - first_rate) * done / len(posts))
        used = words[starts[post] : starts[post + 1]].copy()
        for place in range(len(used)):
            stream, draw = _next(stream)
            if draw < ADDED_SHARE and added.shape[1]:
                other = added[used[place], int(draw / ADDED_SHARE * added.shape[1])]
                used[place] = used[place] if other < 0 else other
            stream, draw = _next(stream)
            if draw >= keep[used[place]]:
                used[place] = -1
        for place, word in enumerate(used):
            if word < 0:
                continue
            for distance in range(1, window + 1):
                plane, contexts = min(distance, planes) - 1, 0
                change[:] = 0
                for near in (place - distance, place + distance):
                    if 0 <= near < len(used) and used[near] >= 0:
                        contexts += 1
                        _learn(inputs, word, rows, used[near] * planes + plane, np.float32(1), rate, change)
                        if judge_sides:
                            _learn(inputs, word, sides, used[near], np.float32(near > place), rate, change)
                for _ in range(NEGATIVES if contexts else 0):
                    stream, draw = _next(stream)
                    row = noise[int(draw * len(noise))] * planes + plane
                    _learn(inputs, word, rows, row, np.float32(0), rate * np.float32(contexts), change)
                for axis in range(width):
                    inputs[word, axis] += change[axis]


@njit(inline="always")
def _next(stream: np.uint64) -> tuple[np.uint64, float]:
    """The stream's next state, and a number in [0, 1)."""
    stream, bits = next_bits(stream, 24)
    return stream, np.int32(bits) * 2.0**-24


@njit(inline="always")
def _learn(
    inputs: np.ndarray, word: int, rows: np.ndarray, row: int, truth: np.float32, rate: np.float32, change: np.ndarray
) -> None:
    """One logistic step on rows[row]. The step for inputs[word] is added to `change`."""
    mine, other, score = np.uint64(word), np.uint64(row), np.float32(0)
    for axis in range(len(change)):
        score += inputs[mine, axis] * rows[other, axis]
    step = rate * (truth - np.float32(1) / (np.float32(1) + np.exp(min(-score, np.float32(30)))))
    for axis in range(len(change)):
        change[axis] += step * rows[other, axis]
        rows[other, axis] += step * inputs[mine, axis]
