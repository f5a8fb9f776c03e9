"""Sampling one window of an online model."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from topiclab.corpus import Corpus
from topiclab.kernels.lda import LdaSampler, Tokens
from topiclab.language.message import Message
from topiclab.models.online.priors import WindowFit, over_words
from topiclab.models.online.sentiment import Evidence
from topiclab.progress import Progress
from topiclab.scores.pairing import topic_similarity

_TRIAL_SHARE = 0.15


@dataclass(frozen=True, eq=False)
class Window:
    """Some posts of a corpus over a vocabulary of their own, and the fit of the window before."""

    corpus: Corpus
    posts: np.ndarray
    last: WindowFit | None

    @cached_property
    def part(self) -> Corpus:
        return self.corpus.select(self.posts)

    @cached_property
    def words(self) -> np.ndarray:
        return np.flatnonzero(self.part.word_counts)

    @cached_property
    def tokens(self) -> np.ndarray:
        return (np.cumsum(self.part.word_counts > 0) - 1).astype(np.int32)[self.part.words]

    @cached_property
    def arriving_counts(self) -> np.ndarray:
        """(V,): each word's count in the posts that were not in the window before."""
        arrives = np.isin(self.posts, self.last.posts if self.last else [], invert=True)
        return np.bincount(self.tokens[np.repeat(arrives, self.part.lengths)], minlength=len(self.words))

    @cached_property
    def log_growth(self) -> np.ndarray:
        """(V,): the log of each word's count in the arriving posts over what the window before would predict."""
        if self.last is None:
            return np.zeros(len(self.words))
        now, before = self.arriving_counts, self.last.word_counts.sum(axis=0, keepdims=True)
        expected = over_words(before, self.last.words, self.words)[0] * now.sum() / before.sum()
        # One occurrence is added on the scale of the smaller sample, so that a lone word is no surge.
        doubt = max(now.sum() / before.sum(), 1)
        return np.log((now + doubt) / (expected + doubt))

    def growth_of(self, evidence: Evidence) -> np.ndarray:
        """(K,): how many times commoner each topic's top words have become, as a geometric mean.

        A word's weight is its φ times the share of its occurrences that are in arriving posts, so that a theme which
        leaves does not hide one which comes.
        """
        if self.last is None:
            return np.full(len(evidence.words), np.nan)
        top = np.searchsorted(self.words, evidence.words)
        weights = evidence.chances * self.arriving_counts[top] / self.part.word_counts[self.words[top]]
        return np.exp((self.log_growth[top] * weights).sum(axis=1) / np.maximum(weights.sum(axis=1), 1e-12))

    def sample(
        self, topics: int, alpha: np.ndarray | float, beta: np.ndarray | float, sweeps: int, seed: int, report: Progress
    ) -> WindowFit:
        """Gibbs LDA under these priors, from the likelier of two starts.

        One start is random. In the other, the topic that would be missed least makes room for the posts whose words
        have grown most: from a random start alone, a new theme often stays stuck to an old topic.
        """
        starts = [None] if self.last is None or topics == 1 else [None, self._making_room(seed)]
        posts = Tokens(self.tokens, self.part.starts, len(self.words))
        samplers = [
            LdaSampler(posts, topics, alpha=alpha, beta=beta, seed=seed, first_topics=first) for first in starts
        ]
        for done in range(1, sweeps + 1):
            for sampler in samplers:
                sampler.sweep()
            if len(samplers) > 1 and done >= sweeps * _TRIAL_SHARE:
                samplers = [max(samplers, key=LdaSampler.log_likelihood)]
            report(done / sweeps, Message("Sampling topics, window by window"))
        return WindowFit(self.posts, self.words, samplers[0].word_counts(), samplers[0].post_counts(), beta, alpha)

    def _making_room(self, seed: int) -> np.ndarray:
        assert self.last is not None
        by_word, by_post = self.last.word_counts, self.last.post_counts.T
        alike = np.maximum(topic_similarity(by_word, by_word), topic_similarity(by_post, by_post))
        np.fill_diagonal(alike, 0)
        freed = np.argmin(by_word.sum(axis=1) * (1 - alike.max(axis=1)))

        counts = over_words(by_word, self.last.words, self.words) + 1e-3
        counts[freed] = 0
        steps = np.cumsum(counts / counts.sum(axis=0), axis=0).T + np.arange(len(self.words))[:, None]
        draws = self.tokens + np.random.default_rng(seed).random(len(self.tokens))
        topics = (np.searchsorted(steps.ravel(), draws) - self.tokens * len(counts)).clip(0, len(counts) - 1)

        growth = np.add.reduceat(self.log_growth[self.tokens], self.part.starts[:-1]) / np.sqrt(self.part.lengths)
        chosen = np.zeros(len(self.posts), bool)
        chosen[np.argsort(-growth, kind="stable")[: len(self.posts) // (2 * len(counts)) + 1]] = True
        topics[np.repeat(chosen, self.part.lengths)] = freed
        return topics
