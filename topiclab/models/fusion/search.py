"""One search for Fusion's topics: start from too many, resample, merge the most alike, and let the centres settle.

    p(z_d = k) ∝ (m_k + α) · Π_w rise(n_kw + β_w, c_dw) / rise(n_k + Σβ, N_d) · exp(κ · cos(e_d, μ_k))

e_d is the post's unit vector and μ_k the mean of its topic's.
"""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from topiclab.kernels.merging import merge_topics
from topiclab.kernels.mixture import MixtureSampler
from topiclab.kernels.nearest import greatest_rows
from topiclab.kernels.threads import in_blocks
from topiclab.models.fusion.scorer import Learner
from topiclab.result import sum_by_label
from topiclab.vectors.cooccurrence import thinned
from topiclab.vectors.sphere import centres_of, kmeans, nearest_centre, unit

_SMALLEST = 0.02
_SHARPNESS, _COOLING_STEPS = 15, 20
_AT_REST, _OVERSHOOT = 1e-5, 0.7
_MOST_WORDS, _LONGEST_POST = 10_000, 20
"""These bound the work on each post."""
_JOINS_SEEDS = 0.3


@dataclass(frozen=True, eq=False)
class Search:
    """Posts as features and as unit vectors, with the settings of the conditional."""

    features: sparse.csr_array
    vectors: np.ndarray
    alpha: float
    beta: np.ndarray
    kappa: float
    rng: np.random.Generator

    @classmethod
    def of(cls, learner: Learner, rng: np.random.Generator) -> Search:
        """Posts in two languages are searched by their vectors alone, since their words would part the languages."""
        posts, common = learner.posts, np.sort(np.argsort(-learner.prior, kind="stable")[:_MOST_WORDS])
        features, beta = thinned(posts.features[:, common], _LONGEST_POST, rng), learner.prior[common]
        if posts.languages.any():
            features, beta = sparse.csr_array((len(posts.vectors), 1), dtype=np.float32), np.ones(1)
        return cls(features, learner.on_main_axes, learner.alpha, beta, learner.kappa, rng)

    def sample(self, size: int) -> np.ndarray:
        return np.sort(self.rng.permutation(len(self.vectors))[:size])

    def among(self, posts: np.ndarray) -> Search:
        if len(posts) == len(self.vectors):
            return self
        return dataclasses.replace(self, features=self.features[posts], vectors=self.vectors[posts])

    def extended(self, sample: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Labels for all posts, from those of a sample."""
        if len(sample) == len(self.vectors):
            return labels
        return nearest_centre(self.vectors, centres_of(self.vectors[sample], labels, labels.max() + 1))

    def settle(self, labels: np.ndarray, sweeps: int) -> np.ndarray:
        """Resample, and dissolve the topics that are left with hardly a post."""
        sampler = self._sampler(labels)

        def pull(posts: slice) -> np.ndarray:
            return self.vectors[posts] @ centres.T

        for sweep in range(sweeps):
            centres = self.kappa * centres_of(self.vectors, sampler.labels, len(sampler.sizes))
            sampler.sweep(pull, greedy=sweep == sweeps - 1)
        return self.without_crumbs(sampler.labels)

    def without_crumbs(self, labels: np.ndarray, protected: int = 0) -> np.ndarray:
        sizes = np.bincount(labels)
        kept = sizes >= max(_SMALLEST * len(labels) / np.count_nonzero(sizes), 1)
        kept[:protected] = True
        renumbered, loose = (np.cumsum(kept) - 1)[labels], ~kept[labels]
        if loose.any():
            renumbered[loose] = nearest_centre(self.vectors[loose], centres_of(self.vectors, labels, len(sizes))[kept])
        return renumbered

    def resized(self, labels: np.ndarray, goal: int) -> np.ndarray:
        """`goal` topics, by merging the most alike or halving the loosest; fewer if posts cannot be told apart."""
        count = labels.max() + 1
        if count > goal:
            sampler, sums = self._sampler(labels), sum_by_label(self.vectors, labels, count)
            merged = merge_topics(sampler.word_topic.T, sampler.sizes, sums, goal, beta=self.beta, kappa=self.kappa)
            return merged[labels]
        labels = labels.copy()
        spreads = np.bincount(labels) - np.linalg.norm(sum_by_label(self.vectors, labels, count), axis=1)
        while len(spreads) < goal and spreads.max() > 1e-3:
            loosest = int(spreads.argmax())
            posts = np.flatnonzero(labels == loosest)
            halves = kmeans(self.vectors[posts], 2, self.rng)
            spreads[loosest] = 0
            if 0 < halves.sum() < len(posts):
                labels[posts[halves == 1]] = len(spreads)
                both = np.bincount(halves) - np.linalg.norm(sum_by_label(self.vectors[posts], halves, 2), axis=1)
                spreads[loosest] = both[0]
                spreads = np.append(spreads, both[1])
        return labels

    def around_seeds(self, labels: np.ndarray, seeded: np.ndarray) -> np.ndarray:
        """As many topics as before, of which the first are made of the posts that hold their seed words.

        A topic in which such posts are common joins them whole.
        """
        goal, n_seeded = labels.max() + 1, seeded.shape[1]
        shares = sum_by_label(seeded.astype(float), labels, goal) / np.maximum(np.bincount(labels), 1)[:, None]
        new = np.where(shares.max(axis=1) >= _JOINS_SEEDS, shares.argmax(axis=1), -1)[labels]
        for topic in np.argsort(-seeded.sum(axis=0), kind="stable"):  # the rarest seeds last, so that they keep posts
            new[seeded[:, topic]] = topic
        rest = np.flatnonzero(new < 0)
        if goal > n_seeded and len(rest):
            new[rest] = n_seeded + self.among(rest).resized(
                np.unique(labels[rest], return_inverse=True)[1], goal - n_seeded
            )
        elif len(rest):
            new[rest] = nearest_centre(self.vectors[rest], centres_of(self.vectors[new >= 0], new[new >= 0], n_seeded))
        return new

    def find(self, topics: int) -> np.ndarray:
        labels = self.resized(self.start(max(topics, min(2 * topics + 20, len(self.vectors) // 4))), topics)
        return self.resized(self._cooled(labels), topics)

    def start(self, topics: int) -> np.ndarray:
        return self.settle(kmeans(self.vectors, min(topics, len(self.vectors)), self.rng, rounds=3), 2)

    def _sampler(self, labels: np.ndarray) -> MixtureSampler:
        seed = int(self.rng.integers(2**32))
        return MixtureSampler(self.features, labels, labels.max() + 1, alpha=self.alpha, beta=self.beta, seed=seed)

    def _cooled(self, labels: np.ndarray) -> np.ndarray:
        """Soft k-means, in which centres slide past the small bumps where a hard search stops."""
        centres, sizes = centres_of(self.vectors, labels, labels.max() + 1), np.bincount(labels).astype(np.float32)

        def pulled(posts: slice) -> np.ndarray:
            """Each topic's sum of vectors, and then its size."""
            shares = np.exp(_SHARPNESS * centres @ self.vectors[posts].T)
            shares /= weights @ shares
            return weights[:, None] * np.column_stack([shares @ self.vectors[posts], shares.sum(axis=1)])

        for _ in range(_COOLING_STEPS):
            weights = sizes + np.float32(self.alpha)
            sums = np.sum(in_blocks(pulled, len(labels)), axis=0)
            before, centres, sizes = centres, unit(sums[:, :-1]), sums[:, -1]
            if sizes @ ((centres - before) ** 2).sum(axis=1) < _AT_REST * len(labels):
                break
            centres = unit(centres + _OVERSHOOT * (centres - before))
        scores = _SHARPNESS * before @ self.vectors.T + np.log(weights)[:, None]
        return np.unique(greatest_rows(scores), return_inverse=True)[1]
