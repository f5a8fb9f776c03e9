"""LDA whose topics also draw on word vectors. Our own design, after the idea of WETM."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from topiclab.corpus import Corpus
from topiclab.kernels.fold_in import fold_in
from topiclab.kernels.lda import LdaSampler
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.models.base import Entry, topics_param
from topiclab.models.chain import alpha_param, beta_param, run_chain, sweeps_param
from topiclab.models.counts.word_source import WordVectorModel
from topiclab.models.methods import LDA_CITED, chain_methods
from topiclab.progress import Progress
from topiclab.result import TopicResult
from topiclab.settings import param
from topiclab.vectors.sphere import unit

_SWEEPS_PER_ROUND = 20


@dataclass(frozen=True, kw_only=True)
class WETM(WordVectorModel):
    """Gibbs LDA in which a word's prior leans to the topics that its vector is close to.

    β_kw = β + weight · softmax_k(sharpness · cos(v_w, t_k)), where t_k is the mean vector of topic k's tokens.
    """

    topics: int = topics_param(20)
    alpha: float = alpha_param(0.1)
    beta: float = beta_param(0.01)
    vector_weight: float = param(
        10.0, "Weight of word vectors", help="How many occurrences a word's vector is worth.", range=(0.0, 1000.0)
    )
    sharpness: float = param(
        10.0, "Sharpness", help="Higher gives more of that weight to the one nearest topic.", range=(0.0, 100.0)
    )
    sweeps: int = sweeps_param(500)

    def _fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        tokens = len(corpus.words)
        split = 0.98 * self.vector_seconds(tokens) / self._rough_seconds(len(corpus), tokens)
        vectors, note = self.vectors(corpus, progress.part(0, split))
        rng, even = np.random.default_rng(self.seed), self.beta + self.vector_weight / self.topics
        sampler = LdaSampler(corpus, self.topics, alpha=self.alpha, beta=even, seed=int(rng.integers(2**63)))

        def renew_priors(done: int) -> None:
            if done % _SWEEPS_PER_ROUND == 0 and done < self.sweeps:
                priors = self.word_priors(sampler.word_counts(), vectors)
                sampler.restart(priors, np.random.default_rng(rng.integers(2**63)))

        trace = run_chain(sampler, self.sweeps, progress.part(split, 0.98), renew_priors)
        topic_word = sampler.topic_word().astype(np.float32)
        return TopicResult.ranked_by(
            self.word_ranking(sampler.word_counts()),
            topic_word=topic_word,
            post_topic=fold_in(corpus.counts, topic_word, self.alpha),
            tables={"convergence": trace},
            notes=(note,),
        )

    def word_priors(self, counts: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """β_kw, (K, V), from the counts n_kw. A word without a vector has β alone."""
        closeness = self.sharpness * (unit(counts.astype(np.float32) @ vectors) @ vectors.T).astype(np.float64)
        leaning = np.exp(closeness - closeness.max(axis=0))
        return self.beta + self.vector_weight * vectors.any(axis=1) * leaning / leaning.sum(axis=0)

    def _assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        return fold_in(corpus.counts, result.topic_word, self.alpha)

    def _rough_seconds(self, posts: int, tokens: int) -> float:
        return self.vector_seconds(tokens) + tokens * self.sweeps * (16 + self.topics / 8) * 1e-9

    def _methods(self) -> str:
        return t(
            "Topics were found with topiclab's own design after the abstract of WETM, which is not that model itself: "
            "{lda} in which a word's prior leans to the topics that its vector is close to ({chain}). Word vectors "
            "{source}.",
            lda=LDA_CITED,
            chain=chain_methods(self.sweeps, self.alpha, self.beta),
            source=self._source_methods(),
        )


ENTRIES = [
    Entry("wetm-like", Message("LDA helped by word vectors, which place the words that are seldom used."), WETM(), 90)
]
