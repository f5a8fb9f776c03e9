"""PS-WETM: text extension, then word vectors, self-attention and topic vectors trained together, then LDA."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from topiclab.corpus import Corpus
from topiclab.models.base import Entry, Model, topics_param
from topiclab.models.chain import beta_param, sweeps_param
from topiclab.models.extension import Extension, added_similarity_param, added_words_param
from topiclab.models.ps_wetm.gibbs import post_shares
from topiclab.models.ps_wetm.reader import Reader
from topiclab.models.ps_wetm.stages import Stages, stage_seconds
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import Progress
from topiclab.result import TopicResult
from topiclab.settings import param


@dataclass(frozen=True, kw_only=True)
class PSWETM(Model):
    """The joint-training topic model of Qin, Zhang, Hu and Li (2025)."""

    topics: int = topics_param(20)
    added_words: int = added_words_param(3)
    added_similarity: float = added_similarity_param()
    position_sensitivity: bool = param(
        True, "Position sensitivity", help="Learn how far from a word, and on which side, its context words stand."
    )
    attention: bool = param(True, "Self-attention", help="Let each word's vector draw on the other words of its post.")
    joint_training: bool = param(
        True, "Joint training", help="Without it, the posts' weights stay as clustering their mean vectors left them."
    )
    dimensions: int = param(96, "Dimensions", help="The length of the word vectors.", range=(2, 1000))
    context_words: int = param(
        5, "Context words", help="How many words on each side of a word are its context.", range=(1, 10)
    )
    training: float = param(
        1.0,
        "Amount of training",
        help="2 trains the word vectors and the joint stage twice as long.",
        range=(0.01, 20.0),
    )
    sparsity: float = param(
        0.1, "Sparsity", help="λ times the number of topics. Higher gives each post fewer topics.", range=(0.0, 100.0)
    )
    prior_weight: float = param(
        10.0, "Weight of the post's vector", help="How many words it is worth in the LDA stage.", range=(0.0, 1000.0)
    )
    beta: float = beta_param(0.01)
    sweeps: int = sweeps_param(100)

    def fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        return Stages(corpus).fit(self, progress)

    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        extension, weights = Extension(result.arrays["added_words"]), Reader.of(result).post_weights(corpus)
        return post_shares(corpus, extension, weights, self.prior_weight, result.by_topic["extended_topic_word"])

    def libraries(self) -> tuple[str, ...]:
        return ("torch",) if self.joint_training else ()

    def check_arrays(self, saved: SavedArrays) -> None:
        Extension.check(saved)
        Reader.check(saved)

    def rough_seconds(self, posts: int, tokens: int) -> float:
        return sum(stage_seconds(self, tokens).values())


ENTRIES = [
    Entry("ps-wetm", "Lengthens short posts with related words, and learns from word order. Slower.", PSWETM(), 110)
]
