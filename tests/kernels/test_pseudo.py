import itertools
from collections import Counter
from math import factorial, prod

import numpy as np
import pytest

from topiclab.kernels.lda import Tokens
from topiclab.kernels.pseudo import PseudoSampler, _draw_homes, pseudo_fold_in

WORDS, STARTS, POST_OF = np.array([0, 0, 1, 0], np.int32), np.array([0, 2, 3, 4]), (0, 0, 1, 2)
ALPHA, BETA, SPREAD, WEAK = 0.7, 0.3, 0.4, 0.1


def polya(draws, priors):
    """The chance of a sequence of draws from an urn, one draw at a time."""
    urn, chance = list(priors), 1.0
    for draw in draws:
        chance *= urn[draw] / sum(urn)
        urn[draw] += 1
    return chance


def joint(topics, homes, switches, sparse):
    chance = polya(homes, [SPREAD] * 2)
    for k in range(2):
        chance *= polya([w for w, z in zip(WORDS, topics, strict=True) if z == k], [BETA] * 2)
    for home, on in enumerate(switches):
        drawn = [z for z, post in zip(topics, POST_OF, strict=True) if homes[post] == home]
        chance *= polya(drawn, [b * ALPHA + WEAK * sparse for b in on])
        if sparse:
            chance *= factorial(sum(on)) * factorial(2 - sum(on)) / factorial(3)
    return chance


def summaries(topics, homes, switches):
    """What does not depend on how topics and pseudo-documents are numbered."""
    together = tuple(z == topics[0] for z in topics), tuple(home == homes[0] for home in homes)
    first = switches[homes[0]]
    return [("groups", together), ("switches", first[topics[0]], first[1 - topics[0]], sum(switches[1 - homes[0]]))]


@pytest.mark.parametrize("sparse", [False, True])
def test_the_chain_visits_states_as_often_as_enumeration_says(sparse):
    pairs = list(itertools.product((0, 1), repeat=2))
    states = itertools.product(
        itertools.product((0, 1), repeat=4),
        itertools.product((0, 1), repeat=3),
        itertools.product(pairs if sparse else [(1, 1)], repeat=2),
    )
    chances = {state: joint(*state, sparse) for state in states}
    exact, total = Counter(), sum(chances.values())
    for state, chance in chances.items():
        exact.update(dict.fromkeys(summaries(*state), chance / total))

    sampler = PseudoSampler(
        Tokens(WORDS, STARTS, 2), 2, 2, alpha=ALPHA, beta=BETA, spread=SPREAD, seed=0, sparse=sparse, weak_alpha=WEAK
    )
    seen, sweeps = Counter(), 10_000
    for sweep in range(sweeps):
        sampler.sweep()
        state = tuple(sampler.token_topics()), tuple(sampler.homes), tuple(map(tuple, sampler.switches.T.astype(int)))
        seen.update(summaries(*state))
        if sweep < 30:
            assert 4 * sampler.log_likelihood() == pytest.approx(np.log(chances[state]), abs=1e-5)
    for summary, chance in exact.items():
        assert seen[summary] / sweeps == pytest.approx(chance, abs=5 * (chance * (1 - chance) / sweeps) ** 0.5 + 1e-3)


def test_a_long_post_draws_its_home_by_the_formula():
    topics = np.array([0, 1] * 10 + [0], np.int32)
    others, sizes = np.array([[4.1, 9.1, 0.6], [5.1, 3.1, 0.6]]), np.array([2.5, 1.5, 3.5])
    expected = np.array([size * polya(topics, others[:, home]) for home, size in enumerate(sizes)])
    rng, drawn = np.random.default_rng(0), []
    for _ in range(4000):
        homes, counts = np.array([0]), others + np.array([[11, 0, 0], [10, 0, 0]])
        _draw_homes(np.array([0, 21]), topics, homes, counts, sizes + np.array([1, 0, 0]), rng)
        drawn.append(homes[0])
    np.testing.assert_allclose(np.bincount(drawn) / 4000, expected / expected.sum(), atol=0.025)


def test_shares_of_a_new_post_are_the_expectation_over_all_assignments():
    rng = np.random.default_rng(0)
    phi, theta, sizes = rng.dirichlet([1] * 4, 3), rng.dirichlet([0.5] * 3, 2).T, np.array([3.0, 1.0])
    words, expected = np.array([2, 0, 2], np.int32), np.zeros(3)
    for home, topics in itertools.product(range(2), itertools.product(range(3), repeat=3)):
        chance = sizes[home] * prod(theta[k, home] * phi[k, w] for k, w in zip(topics, words, strict=True))
        expected += chance * np.bincount(topics, minlength=3)
    shares = pseudo_fold_in(words, np.array([0, 3]), phi, theta, sizes)
    np.testing.assert_allclose(shares[0], expected / expected.sum(), atol=1e-5)
