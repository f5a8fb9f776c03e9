import itertools
from collections import Counter

import numpy as np
import pytest


@pytest.fixture
def check_against_enumeration():
    def check(log_joint, choices, places, step, draws=30_000, tolerance=0.03):
        """A chain's states, from `step()`, must be spread as exp(log_joint) is over all `choices` ** `places`."""
        states = list(itertools.product(range(choices), repeat=places))
        exact = np.exp([log_joint(state) for state in states])
        seen = Counter(tuple(step()) for _ in range(draws))
        distance = np.abs(exact / exact.sum() - np.array([seen[state] for state in states]) / draws).sum() / 2
        assert distance < tolerance
        assert np.abs(exact / exact.sum() - 1 / len(states)).sum() / 2 > 4 * tolerance, "too even to tell anything"

    return check
