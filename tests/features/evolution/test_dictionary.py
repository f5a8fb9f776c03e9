import numpy as np
import pytest

from topiclab.features.evolution.dictionary import accuracy_table, best_setting, lists_of, marks_of, proposed_words
from topiclab.models.online.sentiment import Evidence

VOCABULARY = ("good", "bad", "screen", "battery", "unused")
POLARITY = np.array([1, -1, 0, 0, 0], np.int8)
# Topic 0 is good and screen (near bad); topic 1 is good and battery (near bad).
EVIDENCE = Evidence(
    words=np.array([[0, 2], [0, 3]]),
    chances=np.array([[0.2, 0.2], [0.1, 0.4]]),
    nearest=np.array([[[2], [1]], [[2], [1]]]),
    cosines=np.array([[[0.5], [0.9]], [[0.5], [0.5]]]),
)


def test_top_words_and_their_nearest_are_proposed():
    table = proposed_words(EVIDENCE, VOCABULARY)
    assert table["word"].tolist() == ["battery", "bad", "screen", "good"]
    assert table["weight"].tolist() == pytest.approx([0.4, 0.38, 0.35, 0.3])
    assert (table["topics"].tolist(), table["near"].tolist()) == ([1, 0, 1, 2], ["", "screen", "", ""])


def test_accuracy_on_a_worked_case():
    # S is 0.2·w_h − 0.18 and 0.1·w_h − 0.2, so both are right from 0.9 up to, but not at, 2.
    table = accuracy_table(EVIDENCE, POLARITY, {0: 1, 1: -1})
    right = table[table["accuracy"] == 1]
    assert (set(right["scoring"]), right["weight"].min(), right["weight"].max()) == ({"combined"}, 0.9, 1.95)
    assert table.loc[table["scoring"] != "combined", "accuracy"].tolist() == [0.5, 0.5]
    assert best_setting(table, 3.15, 3) == (1.95, 1)


def test_marks_become_settings_and_back():
    marks = {"涨停": 1, "割肉": -1, "病毒": 0}
    assert marks_of(lists_of(marks)) == marks
