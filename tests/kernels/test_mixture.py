import itertools
from math import lgamma

import numpy as np
import pytest
from scipy import sparse

from topiclab.kernels.merging import merge_topics
from topiclab.kernels.mixture import MixtureSampler, posterior
from topiclab.kernels.polya import log_polya_by_label

COUNTS = np.array([[2, 1, 0], [0, 1, 1], [1, 0, 0], [0, 0, 3]])
PULLS = np.array([[0.0, 1.0], [0.5, 0.0], [0.0, 0.0], [0.3, -0.4]])
ALPHA, BETA = 0.7, np.array([0.4, 0.9, 0.6])


def log_words(counts, beta=BETA):
    cells = sum(lgamma(count + mass) - lgamma(mass) for count, mass in zip(counts, beta, strict=True))
    return cells + lgamma(beta.sum()) - lgamma(beta.sum() + counts.sum())


def log_joint(labels):
    labels = np.array(labels)
    topics = sum(lgamma((labels == k).sum() + ALPHA) + log_words(COUNTS[labels == k].sum(axis=0)) for k in range(2))
    return topics + PULLS[range(4), labels].sum()


def test_chain_with_a_pull_matches_exact_posterior(check_against_enumeration):
    sampler = MixtureSampler(sparse.csr_array(COUNTS), np.zeros(4, int), 2, alpha=ALPHA, beta=BETA, seed=0)
    check_against_enumeration(log_joint, 2, 4, lambda: (sampler.sweep(PULLS.__getitem__), sampler.labels)[1], 20_000)


def test_posterior_of_a_new_post_is_the_ratio_of_joints():
    fitted = np.array([COUNTS[0] + COUNTS[2], COUNTS[1]])
    new = sparse.csr_array(COUNTS[3:])
    shares = posterior(new, fitted, np.array([2, 1]), alpha=ALPHA, beta=BETA, pull=lambda _: PULLS[3:])
    joints = np.exp([log_joint([0, 1, 0, k]) for k in range(2)])
    assert shares[0] == pytest.approx(joints / joints.sum(), rel=1e-5)


def test_a_very_long_post_does_not_underflow():
    fitted = np.array([[500.0, 1, 1], [1, 1, 500]])
    shares = posterior(sparse.csr_array([[0, 2000, 3000]]), fitted, np.ones(2), alpha=ALPHA, beta=BETA)
    assert shares[0] == pytest.approx([0, 1])


def test_shards_keep_the_counts_true():
    rng = np.random.default_rng(0)
    counts = sparse.csr_array(rng.poisson(0.3, (500, 40)))
    sampler = MixtureSampler(counts, rng.integers(5, size=500), 5, alpha=0.1, beta=0.1, seed=0, shards=4)
    for _ in range(5):
        sampler.sweep()
    assert np.array_equal(sampler.word_topic, counts.T @ np.eye(5)[sampler.labels])
    assert np.array_equal(sampler.sizes, np.bincount(sampler.labels, minlength=5))


def test_the_likelihood_of_a_labelling_needs_no_table_of_counts():
    rng = np.random.default_rng(0)
    counts, labels, beta = rng.poisson(0.7, (400, 9)), rng.choice([0, 1, 3], 400), rng.random(9)
    expected = sum(log_words(counts[labels == label].sum(0), beta) for label in range(4))
    assert log_polya_by_label(sparse.csr_array(counts.T), labels, beta) == pytest.approx(expected)


@pytest.mark.parametrize("seed", range(10))
def test_merging_equals_a_search_over_all_pairs(seed):
    rng = np.random.default_rng(seed)
    counts, beta = rng.poisson(rng.gamma(0.5, 1 + seed, (16, 12))), rng.random(12)
    sizes, sums = rng.integers(1, 9, 16), rng.normal(size=(16, 3))

    def worth(group):
        return (
            log_words(counts[group].sum(0), beta) + lgamma(sizes[group].sum()) + 2 * np.linalg.norm(sums[group].sum(0))
        )

    groups = [[topic] for topic in range(16)]
    while len(groups) > 3:
        a, b = max(itertools.combinations(groups, 2), key=lambda p: worth(p[0] + p[1]) - worth(p[0]) - worth(p[1]))
        groups = [group for group in groups if group not in (a, b)] + [sorted(a + b)]
    merged = merge_topics(counts, sizes, sums, 3, beta=beta, kappa=2.0)
    assert sorted(np.flatnonzero(merged == k).tolist() for k in range(3)) == sorted(groups)
