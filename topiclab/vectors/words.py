"""Vectors for a corpus's words, and each word's nearest words.

Vectors are float32, (V, width). A row has length 1, or is all 0 for a word that has no vector.
"""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa

from topiclab.corpus import Corpus
from topiclab.kernels.threads import in_blocks
from topiclab.progress import SILENT, Progress
from topiclab.vectors.sphere import unit

TOKENS_TO_TRAIN_ON = 4_000_000
_MOST_EPOCHS = 30
_LONGEST_SENTENCE = 10_000  # gensim drops what follows
_COSINES_AT_ONCE = 4_000_000


class WordTrainer:
    """Skip-gram by gensim, which can go on learning from later posts over the same vocabulary.

    It has one worker, as gensim's result otherwise depends on how its threads happen to interleave.
    """

    def __init__(self, n_words: int, *, width: int = 100, seed: int = 0) -> None:
        from gensim.models import Word2Vec

        self._n_words = n_words
        self._rng = np.random.default_rng(seed)
        self._model: Any = Word2Vec(vector_size=width, window=5, negative=5, sg=1, min_count=1, workers=1, seed=seed)

    def learn(self, corpus: Corpus, progress: Progress = SILENT, budget: int = TOKENS_TO_TRAIN_ON) -> None:
        """Train on about `budget` tokens: up to 30 passes over few posts, or one over a random sample of very many."""
        if not len(corpus):
            return
        progress(0, "Learning word vectors")
        # Shuffled, since files are often sorted by time or category and the last posts would count for most.
        posts = self._rng.permutation(len(corpus))
        sample = corpus.select(posts[: np.searchsorted(np.cumsum(corpus.lengths[posts]), budget) + 1])
        epochs = min(max(round(budget / len(sample.words)), 1), _MOST_EPOCHS)
        counts = {str(word): count for word, count in enumerate(sample.word_counts.tolist()) if count}
        self._model.build_vocab_from_freq(counts, update=len(self._model.wv) > 0)
        names = np.array([str(word) for word in range(self._n_words)], object)
        tokens = names[sample.words].tolist()
        cuts = np.union1d(sample.starts, np.arange(0, len(tokens), _LONGEST_SENTENCE)).tolist()
        sentences = [tokens[start:end] for start, end in pairwise(cuts)]
        rates = np.linspace(0.025, 0.0001, epochs + 1).tolist()
        for epoch in range(epochs):
            self._model.train(
                sentences, total_words=len(tokens), epochs=1, start_alpha=rates[epoch], end_alpha=rates[epoch + 1]
            )
            progress((epoch + 1) / epochs, "Learning word vectors")

    def vectors(self) -> np.ndarray:
        """The vectors so far. Words that were never met have none."""
        vectors = np.zeros((self._n_words, self._model.vector_size), np.float32)
        vectors[[int(name) for name in self._model.wv.index_to_key]] = self._model.wv.vectors
        return centred(vectors)


def train_word_vectors(corpus: Corpus, progress: Progress = SILENT, **settings: int) -> np.ndarray:
    """Skip-gram vectors from these posts alone. `settings` are those of `WordTrainer`."""
    trainer = WordTrainer(corpus.n_words, **settings)
    trainer.learn(corpus, progress)
    return trainer.vectors()


def training_seconds(tokens: int) -> float:
    """About how long `train_word_vectors` takes, with gensim's import."""
    return 1 + min(tokens * _MOST_EPOCHS, TOKENS_TO_TRAIN_ON) * 2.5e-6


def encode_words(corpus: Corpus, encoder: str, progress: Progress = SILENT) -> np.ndarray:
    """Each word of the vocabulary as a sentence encoder reads it alone."""
    from topiclab.vectors.encoder import encode

    return centred(encode(pa.array(corpus.vocabulary, pa.large_string()), encoder, corpus.cache, progress))


def centred(vectors: np.ndarray) -> np.ndarray:
    """Without the direction that all words share, which makes any two of them look alike."""
    vectors = unit(vectors)
    known = vectors.any(axis=1)
    if known.sum() > 1:
        vectors[known] -= vectors[known].mean(axis=0)
    return unit(vectors)


def nearest_words(
    vectors: np.ndarray, count: int, of: np.ndarray | None = None, among: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """For the words numbered `of`, the `count` nearest other words `among` those given, and their cosines.

    Both default to all words. Both results are (len(of), count), nearest first. A word without a vector neither has
    nor is a neighbour. A place that stays empty holds the word itself, with a cosine of 0.
    """
    known = np.count_nonzero(vectors, axis=1) > 0
    asked = np.arange(len(vectors)) if of is None else np.asarray(of, np.int64)
    candidates = np.flatnonzero(known) if among is None else np.intersect1d(np.flatnonzero(known), among)
    neighbours = np.repeat(asked[:, None], count, axis=1).astype(np.int32)
    cosines = np.zeros(neighbours.shape, np.float32)
    found = min(count, len(candidates))
    if found == 0:
        return neighbours, cosines
    pool = np.ascontiguousarray(vectors[candidates].T)

    def search(block: slice) -> None:
        words = asked[block]
        similar = vectors[words] @ pool
        place = np.searchsorted(candidates, words).clip(max=len(candidates) - 1)
        itself = np.flatnonzero(candidates[place] == words)
        similar[itself, place[itself]] = -np.inf
        rows = np.arange(len(words))
        for rank in range(found):  # for a few neighbours, quicker than a partition
            best = similar.argmax(axis=1)
            real = known[words] & np.isfinite(similar[rows, best])
            neighbours[block, rank] = np.where(real, candidates[best], words)
            cosines[block, rank] = np.where(real, similar[rows, best], 0)
            similar[rows, best] = -np.inf

    in_blocks(search, len(asked), max(_COSINES_AT_ONCE // len(candidates), 16))
    return neighbours, cosines
