"""Finding copies and near copies, in time linear in the text.

A post's features are its words and its pairs of consecutive words. MinHash with banding proposes earlier posts that
may be similar, and the true Jaccard similarity decides. A post is compared with originals only, so similarity cannot
drift along a chain of copies.
"""

from __future__ import annotations

import numpy as np
from numba import njit

from topiclab.kernels.threads import in_blocks
from topiclab.text.tokens import Tokens

FEWEST_WORDS = 6
"""In a post with fewer different words, one changed word may change the subject."""
BANDS, ROWS = 21, 3
"""Two posts with similarity s share a band with probability 1 − (1 − s³)²¹: 0.994 at 0.6."""
_HASHES = 64
_POSTS_PER_TASK = 8192


def fingerprints(tokens: Tokens) -> np.ndarray:
    """A number for each post that depends on its words and their order alone; 0 if it has none."""
    return _fingerprints(tokens.ids, tokens.starts)


def exact_originals(tokens: Tokens) -> np.ndarray:
    """For each post, the first with the same words in the same order."""
    _, firsts, groups = np.unique(fingerprints(tokens), return_index=True, return_inverse=True)
    return firsts[groups]


def near_originals(tokens: Tokens, originals: np.ndarray, similarity: float) -> np.ndarray:
    """`originals`, in which posts that are at least this similar to an earlier original now point to it."""
    posts = np.flatnonzero((originals == np.arange(len(tokens))) & (tokens.lengths >= FEWEST_WORDS))
    multipliers = np.random.default_rng(0).integers(0, 2**32, _HASHES, np.uint32) | np.uint32(1)
    signatures = np.empty((len(posts), _HASHES), np.uint16)
    ids, starts = tokens.ids, tokens.starts
    in_blocks(lambda task: _sign(ids, starts, posts[task], multipliers, signatures[task]), len(posts), _POSTS_PER_TASK)
    buckets = np.full((BANDS, 1 << (2 * len(posts) + 64).bit_length()), -1, np.int32)
    table = np.empty(1 << int(8 * tokens.lengths.max(initial=1)).bit_length(), np.uint64)
    nearest = np.arange(len(tokens))
    _link(ids, starts, posts, signatures, similarity, buckets, table, np.empty(len(table), np.uint8), nearest)
    return nearest[originals]


@njit(cache=True, nogil=True)
def _mix(value: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64: one to one, and every bit of the input moves every bit of the output."""
    value = (value ^ value >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    value = (value ^ value >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return value ^ value >> np.uint64(31)


@njit(cache=True, nogil=True)
def _feature(ids: np.ndarray, start: int, number: int) -> np.uint64:
    """Feature 2i of a post is its word i, and feature 2i + 1 the pair that starts there. Never 0."""
    at = start + number // 2
    second = ids[at + 1] + 1 if number % 2 else 0
    return _mix(np.uint64(second << 32 | ids[at] + 1))


@njit(cache=True, nogil=True)
def _fingerprints(ids: np.ndarray, starts: np.ndarray) -> np.ndarray:
    prints = np.zeros(len(starts) - 1, np.uint64)
    for post in range(len(prints)):
        for at in range(starts[post], starts[post + 1]):
            prints[post] = _mix(prints[post] + np.uint64(ids[at] + 1))
    return prints


@njit(cache=True, nogil=True)
def _sign(
    ids: np.ndarray, starts: np.ndarray, posts: np.ndarray, multipliers: np.ndarray, signatures: np.ndarray
) -> None:
    least = np.empty(len(multipliers), np.uint32)
    for row, post in enumerate(posts):
        least.fill(0xFFFFFFFF)
        for number in range(2 * (starts[post + 1] - starts[post]) - 1):
            feature = np.uint32(_feature(ids, starts[post], number))
            for column in range(len(multipliers)):
                least[column] = min(least[column], np.uint32(feature * multipliers[column]))
        for column in range(len(multipliers)):
            signatures[row, column] = least[column] & 0xFFFF


@njit(cache=True, nogil=True)
def _jaccard(ids: np.ndarray, starts: np.ndarray, one: int, other: int, table: np.ndarray, held: np.ndarray) -> float:
    """Shared features over all features, by an open-addressing table; 0 if either post has too few different words."""
    size = 16
    while size < 4 * (starts[one + 1] - starts[one] + starts[other + 1] - starts[other]):
        size *= 2
    table[:size] = 0
    union = shared = 0
    for side, post in enumerate((one, other)):
        words = 0
        for number in range(2 * (starts[post + 1] - starts[post]) - 1):
            feature = _feature(ids, starts[post], number)
            slot = np.int64(feature >> np.uint64(32)) & size - 1
            while table[slot] and table[slot] != feature:
                slot = slot + 1 & size - 1
            if not table[slot]:
                table[slot] = feature
                union += 1
            elif held[slot] == side:
                continue
            else:
                shared += 1
            held[slot] = side
            words += number % 2 == 0
        if words < FEWEST_WORDS:
            return 0.0
    return shared / union


@njit(cache=True, nogil=True)
def _link(
    ids: np.ndarray,
    starts: np.ndarray,
    posts: np.ndarray,
    signatures: np.ndarray,
    similarity: float,
    buckets: np.ndarray,
    table: np.ndarray,
    held: np.ndarray,
    nearest: np.ndarray,
) -> None:
    """Point `nearest` from each near copy to its original. A bucket remembers the latest original that fell in it."""
    slots = np.empty(BANDS, np.int64)
    # Three standard errors under the threshold: signatures that agree less are not worth an exact comparison.
    fewest_agreeing = (similarity - 0.19) * _HASHES
    for row, post in enumerate(posts):
        for band in range(BANDS):
            key = 0
            for column in range(band * ROWS, (band + 1) * ROWS):
                key = key << 16 | signatures[row, column]
            slots[band] = np.int64(_mix(np.uint64(key)) >> np.uint64(1)) & buckets.shape[1] - 1
        rejected = -1
        for band in range(BANDS):
            other = buckets[band, slots[band]]
            if other < 0 or other == rejected:
                continue
            agreeing = 0
            for column in range(_HASHES):
                agreeing += signatures[row, column] == signatures[other, column]
            if agreeing >= fewest_agreeing and _jaccard(ids, starts, post, posts[other], table, held) >= similarity:
                nearest[post] = posts[other]
                break
            rejected = other
        if nearest[post] == post:
            for band in range(BANDS):
                buckets[band, slots[band]] = row
