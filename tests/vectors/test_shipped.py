import numpy as np
import pytest

from topiclab.vectors.shipped import VECTORS, WORDS, shipped_vectors
from topiclab.vectors.sphere import unit


def test_each_word_is_nearest_to_its_translation():
    pairs = {"flood": "洪水", "hospital": "医院", "cat": "猫", "stocks": "股票", "school": "学校", "rain": "下雨"}
    cosines = unit(shipped_vectors(list(pairs))) @ unit(shipped_vectors(list(pairs.values()))).T
    assert cosines.argmax(axis=1).tolist() == list(range(len(pairs)))


def test_other_words_are_made_of_their_pieces():
    flood, storm, joined, shouted, nothing = shipped_vectors(["flood", "storm", "floodstorm", "FLOOD", "@@"])
    assert joined == pytest.approx((flood + storm) / 2)
    assert (shouted == flood).all()
    assert not nothing.any()
    assert shipped_vectors(["@@"]).shape == (1, len(flood))


def test_they_are_small_and_are_those_that_saved_runs_rely_on():
    assert VECTORS.stat().st_size + WORDS.stat().st_size < 25e6
    assert (len(WORDS.read_text("utf-8").split()), int(np.load(VECTORS).sum(dtype=int))) == (96_288, 12332)
