"""Posts are stretches of the cycle 0 1 2 … 39 0 1 …, so order alone tells the side and the distance of a word."""

import functools

import numpy as np
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.models.ps_wetm.skipgram import keep_chances, noise_table, train_skipgram
from topiclab.progress import SILENT

CYCLE = 40


@functools.cache
def trained(shuffled=False, positions=True):
    """The vectors, and the row of each word of the cycle."""
    rng = np.random.default_rng(0)
    posts = (rng.integers(CYCLE, size=(2000, 1)) + np.arange(8)) % CYCLE
    corpus = corpus_from_tokens((rng.permuted(posts, axis=1) if shuffled else posts).astype(str).tolist())
    nothing = np.zeros((CYCLE, 0), np.int32)
    settings = {"width": 32, "window": 3, "positions": positions, "tokens": 400_000, "seed": 0}
    rows = np.array([corpus.vocabulary.index(str(word)) for word in range(CYCLE)])
    return train_skipgram(corpus, nothing, progress=SILENT, **settings), rows


def side_accuracy(vectors, rows):
    scores = {
        step: (vectors.inputs[rows] * vectors.sides[np.roll(rows, -step)]).sum(1) for step in (-3, -2, -1, 1, 2, 3)
    }
    return np.mean([(score > 0) == (step > 0) for step, score in scores.items()])


def test_the_side_is_predicted_only_where_order_carries_it():
    assert side_accuracy(*trained()) > 0.95
    assert 0.35 < side_accuracy(*trained(shuffled=True)) < 0.65


@pytest.mark.parametrize("step", [-3, -2, -1, 1, 2, 3])
def test_each_distance_has_its_own_matrix_for_both_sides(step):
    vectors, rows = trained()
    scores = np.einsum("wj,wmj->wm", vectors.inputs[rows], vectors.outputs[np.roll(rows, -step)])
    assert (scores.argmax(axis=1) + 1 == abs(step)).mean() > 0.95
    assert scores[:, abs(step) - 1].mean() > 0 > np.delete(scores, abs(step) - 1, axis=1).mean()


def test_without_position_sensitivity_there_is_one_matrix_and_no_side():
    vectors, rows = trained(positions=False)
    assert vectors.outputs.shape[1] == 1 and vectors.sides is None
    near, far = ((vectors.inputs[rows] * vectors.outputs[np.roll(rows, step), 0]).sum(1) for step in (2, 10))
    assert (near > far).all()


def test_an_added_word_learns_the_contexts_of_the_word_that_brings_it():
    rng = np.random.default_rng(0)
    posts = [[f"{post % 2}-{word}" for word in rng.integers(20, size=6)] for post in range(1000)]
    corpus = corpus_from_tokens([*posts, ["lone"]])
    added = np.full((corpus.n_words, 1), -1, np.int32)
    lone, bringer, kin, stranger = map(corpus.vocabulary.index, ("lone", "0-0", "0-1", "1-1"))
    added[bringer] = lone
    vectors = train_skipgram(
        corpus, added, width=16, window=2, positions=False, tokens=200_000, seed=0, progress=SILENT
    )
    scores = vectors.outputs[:, 0] @ vectors.inputs[lone]
    assert scores[kin] > scores[stranger] + 2


def test_negatives_and_subsampling_follow_word2vec():
    corpus = corpus_from_tokens([["a"] * 9983 + ["b"] * 16 + ["c"]])
    shares = np.bincount(noise_table(corpus)) / len(noise_table(corpus))
    np.testing.assert_allclose(shares[1:] / shares[0], np.array([8, 1]) / 9983**0.75, rtol=0.01)
    np.testing.assert_allclose(keep_chances(corpus), [0.0327, 1, 1], atol=1e-4)
