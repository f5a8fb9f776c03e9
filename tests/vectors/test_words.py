import os
import subprocess
import sys
from pathlib import Path

import numpy as np

from tests.corpora import corpus_from_tokens
from topiclab.vectors.sphere import unit
from topiclab.vectors.words import WordTrainer, nearest_words, train_word_vectors


def themed_posts(themes, posts=900, seed=0):
    rng = np.random.default_rng(seed)
    return [[f"{themes[post % len(themes)]}{word}" for word in rng.integers(30, size=8)] for post in range(posts)]


def test_neighbours_of_trained_vectors_share_a_theme():
    corpus = corpus_from_tokens(themed_posts("abc"))
    neighbours, _ = nearest_words(train_word_vectors(corpus, width=16), 5)
    themes = np.array([word[0] for word in corpus.vocabulary])
    assert (themes[neighbours] == themes[:, None]).all()


def test_later_posts_add_their_words():
    corpus = corpus_from_tokens(themed_posts("ab") + themed_posts("cd"))
    themes = np.array([word[0] for word in corpus.vocabulary])
    trainer = WordTrainer(corpus.n_words, width=16)
    assert not trainer.vectors().any()
    trainer.learn(corpus.select(np.arange(900)))
    assert set(themes[trainer.vectors().any(axis=1)]) == {"a", "b"}
    trainer.learn(corpus.select(np.arange(900, 1800)))
    assert (themes[nearest_words(trainer.vectors(), 3)[0]] == themes[:, None]).all()


def test_training_repeats_in_a_fresh_process():
    script = (
        "from tests.corpora import corpus_from_tokens; from topiclab.vectors.words import train_word_vectors;"
        "posts = [[str(post * step % 97) for step in range(1, 9)] for post in range(1500)];"
        "print(train_word_vectors(corpus_from_tokens(posts), width=4).tobytes().hex())"
    )
    root = Path(__file__).parents[2]
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], cwd=root, env=os.environ | {"PYTHONHASHSEED": salt})
        for salt in "12"
    }
    assert len(outputs) == 1


def test_nearest_words_agree_with_sorting_all_cosines():
    vectors = unit(np.random.default_rng(0).normal(size=(2500, 8)))
    similar = vectors @ vectors.T
    np.fill_diagonal(similar, -2)
    neighbours, cosines = nearest_words(vectors, 4)
    np.testing.assert_allclose(cosines, -np.sort(-similar, axis=1)[:, :4], atol=1e-6)
    np.testing.assert_allclose(np.take_along_axis(similar, neighbours, axis=1), cosines, atol=1e-6)


def test_places_without_a_neighbour_hold_the_word_itself():
    vectors = np.array([[1, 0], [0, 0], [0.6, 0.8], [-1, 0]], np.float32)
    neighbours, cosines = nearest_words(vectors, 3)
    assert neighbours.tolist() == [[2, 3, 0], [1, 1, 1], [0, 3, 2], [2, 0, 3]]
    np.testing.assert_allclose(cosines[:2], [[0.6, -1, 0], [0, 0, 0]])
    assert nearest_words(vectors, 1, of=np.array([0]), among=np.array([1, 3]))[0].tolist() == [[3]]
