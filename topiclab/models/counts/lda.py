"""Latent Dirichlet allocation."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from topiclab.corpus import Corpus
from topiclab.kernels.fold_in import fold_in
from topiclab.kernels.lda import LdaSampler
from topiclab.language.message import Message
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.models.base import Entry, topics_param
from topiclab.models.chain import alpha_param, beta_param, run_chain, sweeps_param
from topiclab.models.extension import CountModel
from topiclab.models.methods import LDA_CITED, chain_methods
from topiclab.models.seeds import Seeds, find_seeds, seed_methods, seed_words_param, seeded_posts
from topiclab.progress import Progress
from topiclab.result import TopicResult, row_shares


@dataclass(frozen=True, kw_only=True)
class LDA(CountModel):
    """Latent Dirichlet allocation by collapsed Gibbs sampling (Griffiths and Steyvers, 2004)."""

    topics: int = topics_param(20)
    alpha: float = alpha_param(0.1)
    beta: float = beta_param(0.01)
    sweeps: int = sweeps_param(500)
    seed_words: tuple[str, ...] = seed_words_param()

    def sampler(self, corpus: Corpus, weights: np.ndarray | None = None) -> LdaSampler:
        return LdaSampler(corpus, self.topics, alpha=self.alpha, beta=self.beta, seed=self.seed, weights=weights)

    def _fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        seeds = find_seeds(self.seed_words, corpus, self.topics)
        sampler = self._seeded_sampler(corpus, seeds) if len(seeds) else self.sampler(corpus)
        trace = run_chain(sampler, self.sweeps, progress.part(0, 0.95))
        topic_word = row_shares(sampler.word_counts() + self.beta).astype(np.float32)
        return TopicResult.ranked_by(
            topic_word * (sampler.word_counts() > 0),
            topic_word=topic_word,
            post_topic=fold_in(corpus.counts, topic_word, self.alpha),
            tables={**seeds.tables, "convergence": trace},
            notes=seeds.notes,
        )

    def _seeded_sampler(self, corpus: Corpus, seeds: Seeds) -> LdaSampler:
        """A seed's prior in its topic is its count in the corpus, and the posts that hold it start in that topic."""
        beta = np.full((self.topics, corpus.n_words), self.beta)
        beta[: len(seeds)] += seeds.words * corpus.word_counts
        held = seeded_posts(corpus, seeds.words)
        of_token = np.repeat(np.where(held.any(axis=1), held.argmax(axis=1), -1), corpus.lengths)
        at_random = np.random.default_rng(self.seed).integers(self.topics, size=len(of_token))
        first = np.where(of_token < 0, at_random, of_token)
        return LdaSampler(corpus, self.topics, alpha=self.alpha, beta=beta, seed=self.seed, first_topics=first)

    def _assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        return fold_in(corpus.counts, result.topic_word, self.alpha)

    def _rough_seconds(self, posts: int, tokens: int) -> float:
        return 0.5 + tokens * self.sweeps * (8 + self.topics / 8) * 1e-9

    def _methods(self) -> str:
        return lda_methods(chain_methods(self.sweeps, self.alpha, self.beta))

    def methods(self) -> str:
        return paragraph([super().methods(), seed_methods(self.seed_words)])


def lda_methods(chain: str) -> str:
    return t(
        "Topics were found with {lda}, fitted by collapsed Gibbs sampling (Griffiths & Steyvers, 2004) with {chain}.",
        lda=LDA_CITED,
        chain=chain,
    )


ENTRIES = [
    Entry(
        "lda", Message("The classic that reviewers know. A post can mix topics, so it suits longer posts."), LDA(), 20
    )
]
