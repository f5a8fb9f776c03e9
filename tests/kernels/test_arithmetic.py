"""The kernels that stand in for numpy and scipy, against those."""

import numpy as np
import pytest
from scipy import sparse, special

from topiclab.kernels.nearest import TRIES, greatest_rows, spread_seeds
from topiclab.kernels.pmi import positive_pmi
from topiclab.kernels.products import Strips, squares_of, times, times_both, turned
from topiclab.kernels.softmax import softmax


def close(found, expected):
    return found.shape == expected.shape and np.allclose(found, expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("width", [1, 31, 32, 33, 70])
def test_products(width):
    rng = np.random.default_rng(width)
    rows, dense = rng.poisson(0.3, (51, 20)), rng.normal(size=(20, width)).astype(np.float32)
    held = sparse.csr_array(rows)
    assert close(times(held, dense), rows @ dense) and close(turned(rows.astype(np.float32), dense), rows @ dense)
    assert close(times_both(held.T.tocsr(), held, dense), rows.T @ rows @ dense)
    assert close(Strips(dense).weighted_by_dense(rows), rows @ dense) and close(squares_of(dense), dense.T @ dense)


def test_a_row_of_a_product_is_the_same_in_any_company():
    rng = np.random.default_rng(0)
    rows, strips = rng.normal(size=(9, 50)), Strips(rng.normal(size=(50, 40)))
    held = sparse.csr_array(rows)
    for row in range(9):
        assert np.array_equal(strips.weighted_by_dense(rows[[row]])[0], strips.weighted_by_dense(rows)[row])
        assert np.array_equal(strips.weighted_by(held, slice(row, row + 1))[0], strips.weighted_by(held)[row])


def test_a_product_of_the_wrong_shapes_is_refused():
    with pytest.raises(ValueError, match="do not fit"):
        times(sparse.csr_array(np.ones((2, 5))), np.ones((4, 3)))


def test_softmax():
    scores = np.random.default_rng(0).normal(1000, 30, (40, 19)).astype(np.float32)
    assert close(softmax(scores, 7), special.softmax(scores.astype(float) / 7, axis=1))


def test_the_first_of_equal_scores_is_greatest():
    scores = np.random.default_rng(0).integers(-3, 3, (6, 100)).astype(np.float32)
    assert np.array_equal(greatest_rows(scores), scores.argmax(axis=0))


def test_seeds_fall_one_in_each_cluster():
    rng = np.random.default_rng(0)
    clusters = rng.permutation(np.repeat(range(6), [300, 100, 30, 10, 3, 1]))
    seeds = spread_seeds(np.eye(6, dtype=np.float32)[clusters], rng.random((5, TRIES)))
    assert sorted(clusters[seeds]) == list(range(6))


def test_positive_pmi():
    rng = np.random.default_rng(0)
    rows, columns = rng.random((60, 30)) < 0.1, rng.random((60, 12)) < 0.3
    row_logs, column_logs = rng.normal(size=30).astype(np.float32), rng.normal(size=12).astype(np.float32)
    together = rows.T.astype(int) @ columns
    expected = np.log(np.maximum(together / np.exp(row_logs[:, None] + column_logs), 1))
    assert close(positive_pmi(*map(sparse.csr_array, (rows, columns)), row_logs, column_logs).toarray(), expected)
