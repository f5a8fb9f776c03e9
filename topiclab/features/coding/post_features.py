"""What teaching sees of a post."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from topiclab.dataset import Dataset, kept_with_dataset
from topiclab.errors import InputError
from topiclab.models.fusion.features import learn_features, with_characters, word_parts
from topiclab.progress import SILENT, Progress
from topiclab.store.cache import cached
from topiclab.text import Preparation, prepare
from topiclab.vectors.posts import DIMENSIONS, PostSpace

_CSR = "data", "indices", "indptr"


@dataclass(frozen=True, eq=False)
class PostFeatures:
    """A row of length 1 for every row of the dataset, or of zeros for a post without words."""

    vectors: np.ndarray
    words: sparse.csr_array
    """Weighted by rarity."""


@kept_with_dataset
def post_features(dataset: Dataset, reposted_text: bool, progress: Progress = SILENT) -> PostFeatures:
    """The slow part of teaching. The user's preparation has no say, so that it cannot change a checked share."""

    def work() -> dict[str, Any]:
        found = _learned(dataset, reposted_text, progress)
        return {"vectors": found.vectors, **{name: getattr(found.words, name) for name in (*_CSR, "shape")}}

    kept = cached(dataset.cache, "features", dataset.text_array, [reposted_text], work)
    return PostFeatures(kept["vectors"], sparse.csr_array(tuple(kept[name] for name in _CSR), tuple(kept["shape"])))


def _learned(dataset: Dataset, reposted_text: bool, progress: Progress) -> PostFeatures:
    preparation = Preparation(
        reposts="chain" if reposted_text else "own",
        one_character_words="all",
        emoticons=True,
        built_in_stop_words=False,
        duplicates="keep",
        floods=False,
        phrases=False,
    )
    try:
        corpus = prepare(dataset, preparation, progress.part(0, 0.6))
    except InputError:  # No post has a word.
        return PostFeatures(np.zeros((len(dataset), 1), np.float32), sparse.csr_array((len(dataset), 1), dtype="f4"))
    learned = learn_features(corpus)
    pieces = with_characters(word_parts(corpus, learned), corpus, learned)
    with threadpool_limits(1, "blas"):
        vectors = PostSpace.learn(corpus, pieces, DIMENSIONS)[1]
    holds = (pieces > 0).astype(np.float32)
    words = holds @ sparse.diags_array(np.log1p(len(corpus) / (1 + holds.sum(axis=0))))
    lengths = np.sqrt(words.power(2).sum(axis=1))
    places = corpus.rows, np.arange(len(corpus))
    to_rows = sparse.csr_array((np.ones(len(corpus), np.float32), places), (len(dataset), len(corpus)))
    return PostFeatures(to_rows @ vectors, (to_rows @ sparse.diags_array(1 / lengths) @ words).astype(np.float32))
