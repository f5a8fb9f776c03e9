"""Text extension: each word of a post is followed by its nearest words, for any model that works from counts.

The model sees the longer posts. What it reports is counted again in the words that people wrote.
"""

from __future__ import annotations

import dataclasses
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.kernels.threads import in_blocks
from topiclab.language.message import Message
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.models.base import Model, require_posts
from topiclab.models.chain import convergence
from topiclab.models.diagnostics import ExtensionView, Part, Section
from topiclab.models.saved_arrays import SavedArrays
from topiclab.models.seeds import seeded_topics
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult, counts_by_label, row_shares
from topiclab.run import Run
from topiclab.settings import param
from topiclab.vectors.words import nearest_words, train_word_vectors, training_seconds

NO_WORD = -1
# Only common words are added, which keeps the search linear in the vocabulary.
_MOST_CANDIDATES = 20_000
_MOST_ADDED = 10
_SMOOTHING = 0.01


def added_words_param(default: int) -> Any:
    return param(
        default,
        "Added words",
        help="Text extension: follow each word by this many of its nearest words. The model learns from them, but "
        "word lists, scores and counts hold only what people wrote.",
        range=(0, _MOST_ADDED),
    )


def added_similarity_param() -> Any:
    return param(
        0.0,
        "Similarity of added words",
        help="A word is added only if its cosine to the written word is above this.",
        range=(0.0, 1.0),
    )


@dataclass(frozen=True, eq=False)
class Extension:
    """The words that each word brings: int32, (V, k), nearest first, with NO_WORD in the places left empty."""

    added: np.ndarray

    @staticmethod
    def check(saved: SavedArrays) -> None:
        added = saved.positions("added_words", saved.words, None, least=NO_WORD, below=saved.words)
        saved.require(added.dtype == np.int32 and added.shape[1] <= _MOST_ADDED, "added_words")
        saved.weights("extended_topic_word", saved.topics, saved.words)

    def apply(self, corpus: Corpus) -> tuple[Corpus, np.ndarray]:
        """The extended posts, and which of their tokens were written."""
        groups = np.column_stack([np.arange(corpus.n_words, dtype=np.int32), self.added])
        sizes = (groups != NO_WORD).sum(axis=1)[corpus.words]
        places = np.concatenate([[0], np.cumsum(sizes)])
        words = groups[corpus.words].ravel()
        written, opens_sentence = np.zeros((2, places[-1]), bool)
        written[places[:-1]], opens_sentence[places[:-1]] = True, corpus.opens_sentence
        longer = {"words": words[words != NO_WORD], "starts": places[corpus.starts], "opens_sentence": opens_sentence}
        return dataclasses.replace(corpus, **longer), written

    def links(self) -> sparse.csr_array:
        """(V, V): 1 where the row's word brings the column's."""
        words, places = np.nonzero(self.added != NO_WORD)
        ones, size = np.ones(len(words), np.float32), len(self.added)
        return sparse.csr_array((ones, (words, self.added[words, places])), (size, size))

    def of_post(self, corpus: Corpus, post: int) -> list[tuple[str, list[str]]]:
        """Each written word of the post, with the words that follow it."""
        return [
            (corpus.vocabulary[word], [corpus.vocabulary[other] for other in self.added[word] if other != NO_WORD])
            for word in corpus.words[corpus.starts[post] : corpus.starts[post + 1]]
        ]


def learn_extension(
    corpus: Corpus, count: int, least_similarity: float, seed: int, progress: Progress
) -> tuple[Extension, pd.DataFrame]:
    """From word2vec on these posts. The table lists each `word`, an `added` word and their `cosine`."""
    vectors = train_word_vectors(corpus, progress.part(0, 0.8), seed=seed)
    progress(0.8, "Finding nearest words")
    candidates = np.argsort(-corpus.word_counts, kind="stable")[:_MOST_CANDIDATES]
    nearest, cosines = nearest_words(vectors, count, among=candidates)
    kept, names = cosines > least_similarity, np.array(corpus.vocabulary, object)
    table = pd.DataFrame({"word": names[np.nonzero(kept)[0]], "added": names[nearest[kept]], "cosine": cosines[kept]})
    return Extension(np.where(kept, nearest, np.int32(NO_WORD))), table.astype({"word": "str", "added": "str"})


@dataclass(frozen=True, kw_only=True)
class CountModel(Model):
    """A model that can be fitted on extended text. It writes the private methods, which need not know."""

    added_words: int = added_words_param(0)
    added_similarity: float = added_similarity_param()
    if TYPE_CHECKING:
        topics: int = 0

    @abstractmethod
    def _fit(self, corpus: Corpus, progress: Progress) -> TopicResult: ...

    @abstractmethod
    def _assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray: ...

    @abstractmethod
    def _rough_seconds(self, posts: int, tokens: int) -> float: ...

    @abstractmethod
    def _methods(self) -> str: ...

    def word_ranking(self, counts: np.ndarray) -> np.ndarray:
        """The weights that rank each topic's words, from (K, V) counts of written words."""
        return counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)

    def fit(self, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
        require_posts(corpus, self.topics)
        if not self.added_words:
            return self._fit(corpus, progress)
        split = training_seconds(len(corpus.words)) / self.rough_seconds(len(corpus), len(corpus.words))
        settings = self.added_words, self.added_similarity, self.seed
        extension, table = learn_extension(corpus, *settings, progress.part(0, split))
        extended, _ = extension.apply(corpus)
        result = self._fit(extended, progress.part(split, 1))
        counts = written_counts(corpus, result)
        own = (counts >= 0.5) | (counts_by_label(corpus, result.labels, result.n_topics) > 0)
        return TopicResult.ranked_by(
            self.word_ranking(counts) * own,
            topic_word=row_shares(counts + _SMOOTHING),
            post_topic=result.post_topic,
            by_topic={**result.by_topic, "extended_topic_word": result.topic_word},
            arrays={**result.arrays, "added_words": extension.added},
            tables={"extension": table, **result.tables},
            notes=(*result.notes, extension_note(corpus, extended)),
        )

    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        if self.added_words:
            corpus, _ = Extension(result.arrays["added_words"]).apply(corpus)
            result = dataclasses.replace(result, topic_word=result.by_topic["extended_topic_word"])
        return self._assign(result, corpus)

    def rough_seconds(self, posts: int, tokens: int) -> float:
        learning = training_seconds(tokens) if self.added_words else 0
        return learning + self._rough_seconds(posts, tokens * (1 + self.added_words))

    def methods(self) -> str:
        return paragraph([self._methods(), extension_methods(self.added_words)])

    def _check_arrays(self, saved: SavedArrays) -> None:
        if self.added_words:
            Extension.check(saved)

    def diagnostics(self, run: Run) -> Iterator[Part]:
        yield from added_words(run)
        yield from seeded_topics(run)
        yield from convergence(run)


def written_counts(corpus: Corpus, result: TopicResult) -> np.ndarray:
    """(K, V): each written token shared among the topics in proportion to θ_dk · φ_kw."""
    by_word = np.ascontiguousarray(result.topic_word.T) + np.float32(1e-12)
    entries = corpus.counts.tocoo()

    def chances(part: slice) -> np.ndarray:
        return np.einsum("ik,ik->i", result.post_topic[entries.row[part]], by_word[entries.col[part]])

    totals = np.concatenate(in_blocks(chances, entries.nnz, 20_000)).astype(np.float64)
    scaled = np.divide(entries.data, totals, out=np.zeros(entries.nnz), where=totals > 0)
    return (by_word * (sparse.coo_array((scaled, entries.coords), entries.shape).T @ result.post_topic)).T


def extension_note(corpus: Corpus, extended: Corpus) -> str:
    return Message(
        "Text extension took the mean post from {before:.1f} to {after:.1f} words. Word lists, scores "
        "and counts hold only the written ones."
    ).format(before=corpus.lengths.mean(), after=extended.lengths.mean())


def extension_methods(added: int) -> str:
    text = t(
        "For fitting, each word was followed by up to {added} of its nearest words by word vector; scores and "
        "counts use only the words that were written.",
        added=added,
    )
    return text if added else ""


def added_words(run: Run) -> Iterator[Part]:
    if "extension" in run.result.tables:
        yield Section(t("Text extension"), [ExtensionView()])
