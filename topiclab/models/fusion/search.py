"""Finding Fusion's topics: start from too many, then merge them step by step, resampling after each step."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.kernels.merging import merge_topics
from topiclab.kernels.mixture import MixtureSampler
from topiclab.kernels.polya import log_polya
from topiclab.models.fusion.count import LEAST_INFORMATION
from topiclab.progress import Progress
from topiclab.result import sum_by_label
from topiclab.vectors.sphere import centres_of, kmeans, nearest_centre, separation

_MOST_CANDIDATES = 300
_POSTS_PER_CANDIDATE = 10
_STEP = 0.8
_EVERY_COUNT_BELOW = 26
_SMALLEST = 0.02
_JOINS_SEEDS = 0.3
SEED_PULL = 20


@dataclass(frozen=True, eq=False)
class Search:
    """Posts as features and as unit vectors, with the settings of the conditional."""

    features: sparse.csr_array
    vectors: np.ndarray
    alpha: float
    beta: np.ndarray
    kappa: float
    rng: np.random.Generator
    seeded: np.ndarray | None = None
    """bool, (D, at most K): the post holds a seed word of that topic."""

    def among(self, posts: np.ndarray) -> Search:
        return dataclasses.replace(self, features=self.features[posts], vectors=self.vectors[posts])

    def sampler(self, labels: np.ndarray) -> MixtureSampler:
        seed = int(self.rng.integers(2**32))
        count = max(labels.max() + 1, 0 if self.seeded is None else self.seeded.shape[1])
        return MixtureSampler(self.features, labels, count, alpha=self.alpha, beta=self.beta, seed=seed)

    def sweep(self, sampler: MixtureSampler, *, greedy: bool = False) -> None:
        pulls = self.kappa * centres_of(self.vectors, sampler.labels, len(sampler.sizes))
        sampler.sweep(partial(self._pull, pulls), greedy=greedy)

    def settle(self, labels: np.ndarray, sweeps: int) -> np.ndarray:
        """Resample, and dissolve the topics that are left with hardly a post."""
        sampler = self.sampler(labels)
        for sweep in range(sweeps):
            self.sweep(sampler, greedy=sweep == sweeps - 1)
        return self.without_crumbs(sampler.labels)

    def without_crumbs(self, labels: np.ndarray) -> np.ndarray:
        sizes = np.bincount(labels)
        kept = sizes >= max(_SMALLEST * len(labels) / np.count_nonzero(sizes), 1)
        kept[: 0 if self.seeded is None else self.seeded.shape[1]] = True
        renumbered, loose = (np.cumsum(kept) - 1)[labels], ~kept[labels]
        if loose.any():
            renumbered[loose] = nearest_centre(self.vectors[loose], centres_of(self.vectors, labels, len(sizes))[kept])
        return renumbered

    def resized(self, labels: np.ndarray, goal: int) -> np.ndarray:
        """`goal` topics, by merging the most alike or halving the loosest; fewer if posts cannot be told apart."""
        count = labels.max() + 1
        if count > goal:
            sampler, sums = self.sampler(labels), sum_by_label(self.vectors, labels, count)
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

    def find(self, topics: int, progress: Progress) -> np.ndarray:
        labels = self._start(max(topics, min(2 * topics + 20, len(self.vectors) // 4)))
        progress(0.8, "Merging topics")
        return self.resized(labels, topics)

    def survey(self, progress: Progress) -> tuple[list[np.ndarray], pd.DataFrame]:
        """The labels on the way from many topics to few, and the evidence for each, fewest first.

        `information` is the log-likelihood gained over a single topic, per post.
        """
        labels = self._start(int(np.clip(len(self.vectors) // _POSTS_PER_CANDIDATE, 3, _MOST_CANDIDATES)))
        one_topic = log_polya(self.features.sum(axis=0)[None], self.beta)
        rows: list[tuple[int, float, float]] = []
        candidates, most, too_few = [], -np.inf, 0
        while True:
            count = labels.max() + 1
            progress(0.3 + 0.7 * min(len(rows) / 35, 1), "Choosing the number of topics")
            information = (log_polya(self.sampler(labels).word_topic.T, self.beta) - one_topic) / len(labels)
            apart = separation(self.vectors, labels, centres_of(self.vectors, labels, count)) if count > 1 else 0.0
            candidates.append(labels)
            rows.append((count, information, apart))
            most = max(most, information)
            too_few += most > 0 and information < LEAST_INFORMATION * most
            if count <= 2 or too_few == 3:
                return candidates[::-1], pd.DataFrame(rows[::-1], columns=["topics", "information", "separation"])
            fewer = count - 1 if count <= _EVERY_COUNT_BELOW else int(count * _STEP)
            labels = self.settle(self.resized(labels, fewer), 1)

    def _start(self, topics: int) -> np.ndarray:
        return self.settle(kmeans(self.vectors, min(topics, len(self.vectors)), self.rng), 3)

    def _pull(self, centres: np.ndarray, posts: slice) -> np.ndarray:
        pulls = self.vectors[posts] @ centres.T
        if self.seeded is not None:
            pulls[:, : self.seeded.shape[1]] += SEED_PULL * self.seeded[posts]
        return pulls
