"""Whether the filled rows of a column are plainly no random sample."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from topiclab.dataset import Dataset
from topiclab.features.coding.checks import Answers
from topiclab.features.coding.post_features import PostFeatures
from topiclab.language.message import Message

_PLAINLY = 1e-4
"""For each of some ten tests, so that about one random sample in a thousand is refused."""
_STRETCHES = 10
_MOST_COMPARED = 5000

_BY_ROW = Message("they lie together in the file; if you shuffled its rows first, say so (--shuffled)")
_BY_TIME = Message("some days have too many of them")
_BY_GROUP = Message("some groups have too many of them")
_BY_GUESS = Message("they follow the scorer's own labels")
_BY_LENGTH = Message("they are longer or shorter than the others")
_BY_WORD = Message("some word is far more common or rare in them than in the others")
_BY_ANSWER = Message("they seem to be picked for their category")
_EQUAL = Message("the categories have equal numbers of them")


def flaw_of(
    answers: Answers, dataset: Dataset, posts: np.ndarray, features: PostFeatures, guesses: np.ndarray | None
) -> str:
    """How the answered rows differ from the other posts of the mask, to follow a colon; "" if they do not."""
    said = np.full(len(dataset), -1)
    said[answers.rows] = np.maximum(answers.categories, -1)
    filled = np.isin(np.arange(len(dataset)), answers.rows)[posts]
    if filled.all() or not filled.any():
        return ""
    chances: dict[str, float] = {}
    for flaw, kinds in _kinds_of_post(dataset, posts, guesses, answers):
        chances[flaw] = min(chances.get(flaw, 1), _least_chance(np.bincount(kinds, filled), np.bincount(kinds), filled))
    words, rows = features.words[posts] > 0, np.flatnonzero(posts & (said >= 0))
    chances[_BY_WORD] = _least_chance(words[filled].sum(axis=0), words.sum(axis=0), filled)
    chances[_BY_ANSWER] = _chance_of_leaning(features.vectors, posts, rows, said[rows])
    # Two categories of one size do come out equal now and then, so the posts must look picked as well.
    looks_picked = min(chances[_BY_ANSWER], chances.get(_BY_GUESS, 1)) < 0.1
    if _chance_of_equal(np.bincount(said[said >= 0])) < (0.2 if looks_picked else 0.02):
        return _EQUAL
    # Whatever picked the posts shows in other tests too, but most strongly in its own.
    flaw = min(chances, key=chances.__getitem__)
    return flaw if chances[flaw] < _PLAINLY else ""


def _kinds_of_post(
    dataset: Dataset, posts: np.ndarray, guesses: np.ndarray | None, answers: Answers
) -> Iterator[tuple[str, np.ndarray]]:
    """Ways to divide the posts, none of which a random sample follows."""
    if dataset.groups is not None:
        groups, names = pd.factorize(dataset.groups[posts])
        is_the_column = len(names) > 2 and np.array_equal(
            np.flatnonzero(dataset.groups.str.strip() != ""), answers.rows
        )
        if not is_the_column:
            yield _BY_GROUP, groups
    if dataset.is_dated:
        days = dataset.times[posts].astype("datetime64[D]").astype(np.int64)
        yield from ((_BY_TIME, kinds) for kinds in (_stretches(days, _STRETCHES), pd.factorize(days)[0]))
    if not answers.is_shuffled:
        places = np.arange(posts.sum())
        yield from ((_BY_ROW, kinds) for kinds in (_stretches(places, _STRETCHES), places // 20))
    if guesses is not None:
        yield _BY_GUESS, guesses[posts]
    yield _BY_LENGTH, _stretches(pc.utf8_length(dataset.text_array).to_numpy()[posts], 4)


def _stretches(values: np.ndarray, count: int) -> np.ndarray:
    return np.searchsorted(np.quantile(values, np.arange(1, count) / count, method="lower"), values)


def _least_chance(found: np.ndarray, sizes: np.ndarray, filled: np.ndarray) -> float:
    """Of a count as far out as the most surprising kind of post has, allowing for the number of kinds."""
    from scipy import special

    found, sizes = found[sizes > 2].astype(int), sizes[sizes > 2]
    tails = np.minimum(special.bdtr(found, sizes, filled.mean()), special.bdtrc(found - 1, sizes, filled.mean()))
    return float(2 * len(sizes) * tails.min()) if len(sizes) else 1.0


def _chance_of_leaning(vectors: np.ndarray, posts: np.ndarray, rows: np.ndarray, said: np.ndarray) -> float:
    """That a random sample lies as far from all posts, along what sets one of its categories apart."""
    common = np.flatnonzero(np.bincount(said) >= 10)
    if not len(common) or len(set(said)) < 2:
        return 1.0
    members = (said[:, None] == common).astype(np.float32)
    directions = vectors[rows].T @ (members - members.mean(axis=0))
    everyone = np.flatnonzero(posts)
    compared = vectors[everyone[:: len(everyone) // _MOST_COMPARED + 1]] @ directions
    gaps = (vectors[rows].mean(axis=0) - posts.astype(np.float32) @ vectors / len(everyone)) @ directions
    z = np.abs(gaps) / (compared.std(axis=0) + 1e-9) * np.sqrt(len(rows))
    return len(common) * math.erfc(z.max() / 2**0.5)


def _chance_of_equal(counts: np.ndarray) -> float:
    """That the largest categories tie as they do, were they truly of one size. Rare ones may have run out."""
    tied = int(np.sum(counts == counts.max(initial=0)))
    if tied < max(2, np.count_nonzero(counts) * 0.6) or counts.max() < 5:
        return 1.0
    return float(np.sqrt(tied) * (2 * np.pi * counts.max()) ** ((1 - tied) / 2))
