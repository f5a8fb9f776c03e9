from itertools import permutations

import numpy as np
import pytest

from topiclab.scores.pairing import best_pairs, topic_similarity


def test_similarity_on_a_worked_case():
    first, second = np.array([[1.0, 1, 0], [0, 0, 0]]), np.array([[2.0, 2, 0], [0, 1, 1], [0, 0, 5]])
    assert topic_similarity(first, second) == pytest.approx(np.array([[1, 0.5, 0], [0, 0, 0]]))


def test_shuffled_topics_find_their_originals():
    rng = np.random.default_rng(0)
    topics, order = rng.dirichlet(np.full(200, 0.05), 12), rng.permutation(12)
    matching = best_pairs(topic_similarity(topics[order], topics + rng.random(topics.shape) / 1000))
    assert matching.second.tolist() == order.tolist()


@pytest.mark.parametrize("seed", range(5))
def test_no_other_pairing_has_a_greater_total(seed):
    similarity = np.random.default_rng(seed).random((4, 6))
    best = max(similarity[range(4), columns].sum() for columns in permutations(range(6), 4))
    assert best_pairs(similarity).similarity.sum() == pytest.approx(best)


def test_weak_pairs_do_not_displace_a_strong_one():
    matching = best_pairs(np.array([[0.6, 0.4], [0.4, 0.0]]), least=0.5)
    assert (matching.first.tolist(), matching.second.tolist()) == ([0], [0])
