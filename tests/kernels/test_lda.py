from math import lgamma

import numpy as np
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.kernels.fold_in import fold_in
from topiclab.kernels.lda import LdaSampler, Tokens

WORDS, STARTS, POSTS = np.array([0, 0, 1, 1, 2], np.int32), np.array([0, 3, 5]), [0, 0, 0, 1, 1]


def log_joint(topics, alpha, beta, words=WORDS, posts=POSTS):
    def draws(counts, prior):
        cells = sum(lgamma(count + mass) - lgamma(mass) for count, mass in zip(counts, prior, strict=True))
        return cells + lgamma(sum(prior)) - lgamma(sum(prior) + sum(counts))

    by_post, by_topic = np.zeros(alpha.shape), np.zeros(beta.shape)
    for post, word, topic in zip(posts, words, topics, strict=True):
        by_post[post, topic] += 1
        by_topic[topic, word] += 1
    return sum(map(draws, by_post, alpha)) + sum(map(draws, by_topic, beta))


def stepper(sampler):
    return lambda: (sampler.sweep(), sampler.token_topics())[1]


@pytest.mark.parametrize(
    ("alpha", "beta"),
    [(0.4, 0.3), (np.array([[0.2, 1.5], [0.9, 0.3]]), np.array([[0.1, 0.5, 2.0], [1.0, 0.2, 0.4]]))],
)
def test_chain_matches_exact_posterior(check_against_enumeration, alpha, beta):
    sampler = LdaSampler(Tokens(WORDS, STARTS, 3), 2, alpha=alpha, beta=beta, seed=1)
    priors = np.broadcast_to(alpha, (2, 2)), np.broadcast_to(beta, (2, 3))
    check_against_enumeration(lambda topics: log_joint(topics, *priors), 2, 5, stepper(sampler))
    assert sampler.log_likelihood() * 5 == pytest.approx(log_joint(sampler.token_topics(), *priors), rel=1e-5)


def test_chain_is_exact_with_topics_in_several_blocks(check_against_enumeration):
    alpha, beta = np.linspace(0.05, 0.6, 11)[None], np.full((11, 2), 0.5)
    words = np.array([0, 1], np.int32)
    sampler = LdaSampler(Tokens(words, np.array([0, 2]), 2), 11, alpha=alpha, beta=0.5, seed=2)
    check_against_enumeration(
        lambda topics: log_joint(topics, alpha, beta, words, [0, 0]), 11, 2, stepper(sampler), 50_000
    )


@pytest.mark.parametrize("n_topics", [1, 3, 8, 9, 24, 100])
@pytest.mark.parametrize("shards", [1, 2])
def test_lone_tokens_are_drawn_by_their_priors_in_every_lane_and_block(n_topics, shards):
    # Each post is one token, and β drowns the counts, so p(k) ∝ α_k · β_kw / Σ_v β_kv.
    rng = np.random.default_rng(n_topics)
    alpha, beta = rng.uniform(0.1, 2, (2, n_topics)), rng.uniform(1e8, 1e9, (n_topics, 2))
    words, kinds = rng.integers(2, size=(2, 20_000))
    posts = Tokens(words, np.arange(len(words) + 1), 2)
    step = stepper(LdaSampler(posts, n_topics, alpha=alpha[kinds], beta=beta, seed=0, shards=shards))
    drawn = np.array([step() for _ in range(10)])
    for word, kind in np.ndindex(2, 2):
        seen = np.bincount(drawn[:, (words == word) & (kinds == kind)].ravel(), minlength=n_topics)
        chances = alpha[kind] * beta[:, word] / beta.sum(axis=1)
        expected = seen.sum() * chances / chances.sum()
        assert (np.abs(seen - expected) < 5 * np.sqrt(expected)).all()


def test_halving_weights_and_priors_changes_nothing(check_against_enumeration):
    sampler = LdaSampler(Tokens(WORDS, STARTS, 3), 2, alpha=0.2, beta=0.15, seed=3, weights=np.full(5, 0.5))
    priors = np.full((2, 2), 0.4), np.full((2, 3), 0.3)
    check_against_enumeration(lambda topics: log_joint(topics, *priors), 2, 5, stepper(sampler))


def test_shards_reach_the_single_shard_likelihood(planted_posts):
    corpus = corpus_from_tokens(planted_posts(3000, 6, length=20)["text"].str.split().tolist())

    def reached(shards):
        best = -np.inf
        for seed in range(3):
            sampler = LdaSampler(corpus, 6, alpha=0.1, beta=0.01, seed=seed, shards=shards)
            for _ in range(100):
                sampler.sweep()
            assert np.array_equal(sampler.word_counts().sum(axis=0), corpus.word_counts)
            assert np.array_equal(sampler.post_counts().sum(axis=1), corpus.lengths)
            best = max(best, sampler.log_likelihood())
        return best

    alone = reached(1)
    assert reached(2) == pytest.approx(alone, rel=0.005)
    assert reached(8) == pytest.approx(alone, rel=0.005)


def test_threads_do_not_change_the_draws(planted_posts, monkeypatch):
    corpus = corpus_from_tokens(planted_posts(500, 6, length=20)["text"].str.split().tolist())
    weights = np.random.default_rng(0).uniform(0.1, 2, len(corpus.words))

    def drawn(threads):
        monkeypatch.setenv("TOPICLAB_THREADS", threads)
        step = stepper(LdaSampler(corpus, 20, alpha=0.1, beta=0.01, seed=0, weights=weights, shards=4))
        return [step() for _ in range(30)]

    np.testing.assert_array_equal(drawn("1"), drawn("3"))


def test_fold_in_on_a_worked_case():
    # The topics share no word, so θ is (counts + α) / (N + Kα).
    corpus = corpus_from_tokens([["a", "a", "a", "b"]])
    assert fold_in(corpus.counts, np.eye(2), 0.5)[0] == pytest.approx([3.5 / 5, 1.5 / 5])
