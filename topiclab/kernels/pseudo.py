"""Collapsed Gibbs sampling for the pseudo-document topic models, PTM and SPTM.

Each post belongs to one of P pseudo-documents, which has M_l posts and N_lk tokens in topic k:

    p(l_d = l)  ∝ (M_l + λ) · Π_k rise(N_lk + α_lk, n_dk) / rise(N_l + Σ_k α_lk, N_d)
    p(z_di = k) ∝ (N_lk + α_lk) · (n_kw + β) / (n_k + Vβ)

In PTM α_lk = α. In SPTM α_lk = b_lk · α + α0, and the switches b_lk are drawn too. The second line is LDA with the
pseudo-documents as its documents, so the LDA sampler draws it.
"""

from __future__ import annotations

import math

import numpy as np
from numba import njit

from topiclab.corpus import Corpus
from topiclab.kernels.lda import LdaSampler, Tokens
from topiclab.kernels.threads import in_blocks

_WEAK_ALPHA = 1e-7
_STARTING_SWEEPS = 100
_FACTORS_PER_RESCALE = 8  # so many, each at least 1e-7 in 1e9, stay within the range of a float64


class PseudoSampler:
    """One Markov chain over each token's topic, each post's pseudo-document and, if `sparse`, the switches.

    Topics are redrawn in every sweep, and the rest in every `regroup_every`-th. `spread` is λ, `weak_alpha` α0.
    """

    def __init__(
        self,
        posts: Corpus | Tokens,
        n_topics: int,
        n_pseudo: int,
        *,
        alpha: float,
        beta: float,
        spread: float,
        seed: int,
        regroup_every: int = 1,
        sparse: bool = False,
        weak_alpha: float = _WEAK_ALPHA,
    ) -> None:
        self._posts = posts
        self._alpha, self._beta, self._spread = alpha, beta, spread
        self._sparse, self._weak_alpha = sparse, weak_alpha if sparse else 0.0
        self._regroup_every, self._sweeps = regroup_every, 0
        self._rng = np.random.default_rng(seed)
        topics, self.homes = self._start(n_topics, n_pseudo)
        """l_d, (D,)."""
        self.switches = np.ones((n_topics, n_pseudo), bool)
        """b_lk, (K, P)."""
        self._pool(topics)

    def _start(self, n_topics: int, n_pseudo: int) -> tuple[np.ndarray, np.ndarray]:
        """Topics from a short LDA on the posts, and pseudo-documents of posts with the same leading topic.

        Random pseudo-documents mix all topics evenly, and the chain needs many hundreds of sweeps to leave that state.
        """
        seed = int(self._rng.integers(2**63))
        lda = LdaSampler(self._posts, n_topics, alpha=0.1, beta=0.1, seed=seed)
        for _ in range(_STARTING_SWEEPS):
            lda.sweep()
        leading = lda.post_counts().argmax(axis=1)
        places = np.argsort(np.argsort(leading + self._rng.random(len(leading)), kind="stable"))
        return lda.token_topics(), places * n_pseudo // len(leading)

    def sweep(self) -> None:
        if self._sweeps and self._sweeps % self._regroup_every == 0:
            topics, counts = self.token_topics(), self._counts()
            if self._sparse:
                _draw_switches(self.switches, counts, self._alpha, self._weak_alpha, self._rng)
            _draw_homes(self._posts.starts, topics, self.homes, counts + self._priors(), self._sizes(), self._rng)
            self._pool(topics)
        self.lda.sweep()
        self._sweeps += 1

    def _pool(self, topics: np.ndarray) -> None:
        """Join each pseudo-document's posts into one document for the LDA sampler."""
        n_topics, n_pseudo = self.switches.shape
        lengths, homes = np.diff(self._posts.starts), self.homes.astype(np.min_scalar_type(n_pseudo))
        self._order = np.argsort(np.repeat(homes, lengths), kind="stable")  # a radix sort, for so small a type
        starts = np.append(0, np.bincount(homes, lengths, n_pseudo).cumsum()).astype(np.int64)
        pooled = Tokens(self._posts.words[self._order], starts, self._posts.n_words)
        alpha, seed = self._priors().T, int(self._rng.integers(2**63))
        self.lda = LdaSampler(
            pooled, n_topics, alpha=alpha, beta=self._beta, seed=seed, first_topics=topics[self._order]
        )

    def _priors(self) -> np.ndarray:
        return self.switches * self._alpha + self._weak_alpha

    def _counts(self) -> np.ndarray:
        return np.ascontiguousarray(self.lda.post_counts().T)

    def _sizes(self) -> np.ndarray:
        return np.bincount(self.homes, minlength=self.switches.shape[1]) + self._spread

    def token_topics(self) -> np.ndarray:
        topics = np.empty(len(self._order), np.int32)
        topics[self._order] = self.lda.token_topics()
        return topics

    def pseudo_documents(self) -> tuple[np.ndarray, np.ndarray]:
        """θ_lk, (K, occupied), and M_l + λ, (occupied,), of the pseudo-documents that hold posts."""
        occupied = np.unique(self.homes)
        counts = (self._counts() + self._priors())[:, occupied]
        return counts / counts.sum(axis=0), self._sizes()[occupied]

    def log_likelihood(self) -> float:
        """log p(words, topics, pseudo-documents, switches) per token."""
        from scipy.special import betaln, gammaln

        sizes, (n_topics, n_pseudo) = self._sizes(), self.switches.shape
        rest = (gammaln(sizes) - gammaln(self._spread)).sum() + gammaln(n_pseudo * self._spread) - gammaln(sizes.sum())
        if self._sparse:
            on = self.switches.sum(axis=0)
            rest += betaln(1 + on, 1 + n_topics - on).sum()
        return self.lda.log_likelihood() + float(rest) / len(self._order)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _draw_homes(
    starts: np.ndarray,
    topics: np.ndarray,
    homes: np.ndarray,
    counts: np.ndarray,
    sizes: np.ndarray,
    rng: np.random.Generator,
) -> None:
    """Redraw each post's pseudo-document. `counts` is N_lk + α_lk, (K, P), and `sizes` M_l + λ.

    The rising products are multiplied out for all pseudo-documents at once, which needs no logarithm.
    """
    n_topics, n_pseudo = counts.shape
    totals = counts.sum(axis=0)
    mass, below, seen = np.empty(n_pseudo), np.empty(n_pseudo), np.zeros(n_topics)
    for post in range(len(homes)):
        begin, end, home = starts[post], starts[post + 1], homes[post]
        for token in range(begin, end):
            counts[topics[token], home] -= 1
        totals[home] -= end - begin
        sizes[home] -= 1

        total = 1.0
        for place in range(n_pseudo):
            mass[place], below[place] = sizes[place], 1.0
        for token in range(begin, end):
            row, repeats, step = counts[topics[token]], seen[topics[token]], float(token - begin)
            for place in range(n_pseudo):
                mass[place] *= row[place] + repeats
                below[place] *= totals[place] + step
            seen[topics[token]] += 1
            if token == end - 1 or (token - begin + 1) % _FACTORS_PER_RESCALE == 0:
                scale, total = 1 / total, 0.0
                for place in range(n_pseudo):
                    mass[place] *= scale / below[place]
                    below[place] = 1.0
                    total += mass[place]

        left = rng.random() * total
        for place in range(n_pseudo):
            left -= mass[place]
            if left < 0:
                home = place
                break
        homes[post] = home
        for token in range(begin, end):
            counts[topics[token], home] += 1
            seen[topics[token]] = 0
        totals[home] += end - begin
        sizes[home] += 1


@njit(cache=True, nogil=True)
def _draw_switches(
    switches: np.ndarray, counts: np.ndarray, alpha: float, weak: float, rng: np.random.Generator
) -> None:
    """Redraw every switch, with S others of its pseudo-document on, under a uniform prior on the share that is on.

    p(b_lk = 1) ∝ (1 + S) · rise(α + α0, N_lk) / rise((S + 1)·α + K·α0, N_l)
    p(b_lk = 0) ∝ (K − S) · rise(α0, N_lk) / rise(S·α + K·α0, N_l)
    """
    n_topics, n_pseudo = counts.shape
    for home in range(n_pseudo):
        on, total = switches[:, home].sum(), counts[:, home].sum()
        for k in range(n_topics):
            on -= switches[k, home]
            mass = on * alpha + n_topics * weak
            log_odds = math.log((1 + on) / (n_topics - on))
            log_odds += _log_rise(alpha + weak, counts[k, home]) - _log_rise(weak, counts[k, home])
            log_odds += _log_rise(mass, total) - _log_rise(mass + alpha, total)
            switches[k, home] = rng.random() * (1 + math.exp(min(-log_odds, 700.0))) < 1
            on += switches[k, home]


@njit(inline="always")
def _log_rise(start: float, steps: float) -> float:
    return math.lgamma(start + steps) - math.lgamma(start) if steps else 0.0


def pseudo_fold_in(
    words: np.ndarray, starts: np.ndarray, topic_word: np.ndarray, pseudo_topic: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """(D, K): the expected share of each post's tokens in each topic, under fixed φ, θ (K, P) and sizes (P,).

    p(l | post) ∝ size_l · Π_i Σ_k θ_lk φ_kw_i          share_k = mean_i Σ_l p(l | post) · θ_lk φ_kw_i / Σ_j θ_lj φ_jw_i
    """
    by_word = np.ascontiguousarray(topic_word.T, np.float32)
    by_word = by_word / by_word.max(axis=1, keepdims=True)
    theta, prior = np.ascontiguousarray(pseudo_topic, np.float32), sizes / sizes.sum()
    shares = np.zeros((len(starts) - 1, len(topic_word)), np.float32)
    in_blocks(lambda posts: _fold_in(words, starts[posts.start :], by_word, theta, prior, shares[posts]), len(shares))
    return shares / shares.sum(axis=1, keepdims=True)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _fold_in(
    words: np.ndarray, starts: np.ndarray, by_word: np.ndarray, theta: np.ndarray, prior: np.ndarray, out: np.ndarray
) -> None:
    n_topics, n_pseudo = theta.shape
    belief, chance = np.empty(n_pseudo), np.empty(n_pseudo, np.float32)
    for post in range(len(out)):
        belief[:] = prior
        for token in range(starts[post], starts[post + 1]):
            _word_chances(by_word[words[token]], theta, chance)
            total = 0.0
            for place in range(n_pseudo):
                belief[place] *= chance[place]
                total += belief[place]
            belief *= 1 / total
        for token in range(starts[post], starts[post + 1]):
            _word_chances(by_word[words[token]], theta, chance)
            for place in range(n_pseudo):
                chance[place] = np.float32(belief[place]) / chance[place]
            for k in range(n_topics):
                pull = np.float32(0)
                for place in range(n_pseudo):
                    pull += chance[place] * theta[k, place]
                out[post, k] += pull * by_word[words[token], k]


@njit(inline="always")
def _word_chances(in_topics: np.ndarray, theta: np.ndarray, chance: np.ndarray) -> None:
    chance[:] = 0
    for k in range(len(theta)):
        weight = in_topics[k]
        for place in range(len(chance)):
            chance[place] += weight * theta[k, place]
