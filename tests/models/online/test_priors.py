import numpy as np
import pytest

from topiclab.models.online.priors import WindowFit, carried_alpha, carried_beta, history_beta

LAST = WindowFit(
    posts=np.array([0, 1, 2]),
    words=np.array([0, 1, 2]),
    word_counts=np.array([[3.0, 1, 0], [0, 0, 4]]),
    post_counts=np.array([[2.0, 0], [2, 1], [0, 3]]),
    beta=0.5,
    alpha=0.25,
)


def test_word_prior_on_a_worked_case():
    # Word 0 leaves and word 7 comes: ñ = [[1.5, 0.5, 0.5], [0.5, 4.5, 0.5]], Σñ = 8, K·V·β0 = 3.
    beta = carried_beta(LAST, np.array([1, 2, 7]), 0.5, contribution=0.4)
    assert beta == pytest.approx(np.array([[0.525, 0.375, 0.375], [0.375, 0.975, 0.375]]))
    assert beta.sum() == pytest.approx(2 * 3 * 0.5)


def test_post_prior_on_a_worked_case():
    # Post 0 leaves and post 3 comes: ñ = [[2.25, 1.25], [0.25, 3.25]], Σñ = 7, D_old·K·α0 = 1.
    alpha = carried_alpha(LAST, np.array([1, 2, 3]), 0.25)
    assert alpha == pytest.approx(np.array([[9 / 28, 5 / 28], [1 / 28, 13 / 28], [0.25, 0.25]]))
    assert alpha[:2].sum() == pytest.approx(2 * 2 * 0.25)


def test_no_post_stays():
    assert (carried_alpha(LAST, np.array([5, 6]), 0.25) == 0.25).all()


def test_olda_prior_on_a_worked_case():
    def fit(counts):
        return WindowFit(np.array([0]), np.array([0, 1]), np.array([counts]), np.ones((1, 1)), 0.0, 1.0)

    # (1·[1, 0] + 2·[0.25, 0.75]) / 3 = [0.5, 0.5], over three words.
    beta = history_beta([fit([4.0, 0]), fit([1.0, 3])], np.array([0, 1, 5]), 0.1, contribution=0.5)
    assert beta == pytest.approx(np.array([[0.125, 0.125, 0.05]]))


@pytest.mark.parametrize("seed", range(10))
def test_both_sums_hold_from_window_to_window(seed):
    rng = np.random.default_rng(seed)
    topics, last = rng.integers(1, 9), None
    for window in range(5):
        posts, words = np.arange(window * 4, window * 4 + 11), np.unique(rng.integers(40, size=25))
        alpha, beta = 0.625, 0.01
        if last:
            alpha, beta = carried_alpha(last, posts, 0.625), carried_beta(last, words, 0.01, rng.random())
            assert beta.sum() == pytest.approx(topics * len(words) * 0.01)
            assert alpha[:7].sum() == pytest.approx(7 * topics * 0.625)
            assert (alpha[7:] == 0.625).all()
        counts = rng.poisson(2.0, (topics, len(words))).astype(float)
        last = WindowFit(posts, words, counts, rng.poisson(2.0, (11, topics)).astype(float), beta, alpha)
