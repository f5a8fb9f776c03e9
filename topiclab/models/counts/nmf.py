"""Non-negative matrix factorisation."""

from __future__ import annotations

import warnings
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.kernels.least_squares import non_negative_loadings
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.models.base import EMPTY_TOPICS, Entry, topics_param
from topiclab.models.extension import CountModel
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import Progress
from topiclab.result import TopicResult, row_shares
from topiclab.settings import param


@dataclass(frozen=True, kw_only=True)
class NMF(CountModel):
    """scikit-learn's NMF, by coordinate descent, on TF-IDF rows of length 1."""

    has_likelihood = False

    topics: int = topics_param(20)
    iterations: int = param(
        200, "Most iterations", help="The fit stops here if it has not settled before.", range=(1, 10_000)
    )

    def _fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        progress(0, "Factorising")
        holders = np.bincount(corpus.counts.indices, minlength=corpus.n_words)
        idf = np.log((1 + len(corpus)) / (1 + holders)) + 1
        parts, settled = self._factorise(_tf_idf(corpus, idf))
        parts = parts[parts.any(axis=1)] * (holders > 0)
        topic_word = row_shares(parts).astype(np.float32)
        progress(0.95, "Labelling posts")
        dropped = self.topics - len(parts)
        notes: tuple[str, ...] = (EMPTY_TOPICS.format(dropped=dropped, topics=self.topics),) if dropped else ()
        if not settled:
            unsettled = Message("The fit had not settled after {iterations} iterations. More may change the topics.")
            notes = (*notes, unsettled.format(iterations=self.iterations))
        shares = _shares(corpus, idf, topic_word)
        return TopicResult.ranked_by(
            topic_word, topic_word=topic_word, post_topic=shares, arrays={"idf": idf}, notes=notes
        )

    def _factorise(self, posts: sparse.csr_array) -> tuple[np.ndarray, bool]:
        from sklearn import decomposition
        from sklearn.exceptions import ConvergenceWarning

        start = "nndsvda" if self.topics <= min(posts.shape) else "random"
        solver = decomposition.NMF(self.topics, init=start, max_iter=self.iterations, random_state=self.seed)
        # Limited again, since the import may have loaded SciPy's own BLAS.
        with threadpool_limits(1, "blas"), warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            solver.fit(posts)
        return solver.components_, solver.n_iter_ < self.iterations

    def _assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        return _shares(corpus, result.arrays["idf"], result.topic_word)

    def _check_arrays(self, saved: SavedArrays) -> None:
        super()._check_arrays(saved)
        saved.weights("idf", saved.words)

    def _rough_seconds(self, posts: int, tokens: int) -> float:
        return 1 + self.iterations * self.topics * (posts * self.topics + tokens) * 0.25e-9

    def _methods(self) -> str:
        return t(
            "Topics were found by non-negative matrix factorisation (Lee & Seung, 1999) of the posts' TF-IDF vectors, "
            "by coordinate descent in at most {iterations:,} iterations.",
            iterations=self.iterations,
        )


def _tf_idf(corpus: Corpus, idf: np.ndarray) -> sparse.csr_array:
    counts = corpus.counts
    values = counts.data * idf[counts.indices]
    sizes = np.diff(counts.indptr)
    posts = np.repeat(np.arange(len(corpus)), sizes)
    values /= np.sqrt(np.bincount(posts, values**2))[posts]
    return sparse.csr_array((values.astype(np.float32), counts.indices.copy(), counts.indptr.copy()), counts.shape)


def _shares(corpus: Corpus, idf: np.ndarray, topic_word: np.ndarray) -> np.ndarray:
    """Each topic's share of the weight that the topics explain. A post that shares no word with any gets none."""
    loadings = non_negative_loadings(_tf_idf(corpus, idf), topic_word)
    explained = loadings.sum(axis=1, keepdims=True)
    return loadings / np.where(explained > 0, explained, 1)


ENTRIES = [
    Entry("nmf", Message("A quick, steady baseline from linear algebra. Topics form round keywords."), NMF(), 100)
]
