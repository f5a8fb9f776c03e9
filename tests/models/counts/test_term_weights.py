import numpy as np
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.models.counts.term_weights import bdc, category_utility, term_weights
from topiclab.models.counts.weight_charts import raised_and_lowered, repeated_words
from topiclab.models.counts.weighted_lda import WeightedLDA
from topiclab.progress import SILENT

CORPUS = corpus_from_tokens([["all", "a", "a"], ["all", "a"], ["all", "b"], ["all"]])


def test_category_utility_of_a_worked_case():
    utility = dict(zip(CORPUS.vocabulary, category_utility(CORPUS, np.array([0, 0, 5, 5])), strict=True))
    assert utility == pytest.approx({"all": 0, "a": (1 - 1 / 4) ** 2, "b": (1 / 4 - 1 / 16) ** 2})


def test_bdc_of_a_worked_case():
    entropy_in_bits = 0.811278  # of (3/4, 1/4)
    assert bdc(np.array([[0.2, 0.5, 0.3, 0], [0.2, 0, 0.1, 0.7]])) == pytest.approx(
        [0, 1, 1 - entropy_in_bits, 1], 1e-5
    )


def test_weights_are_squared_ranks_and_the_mean_token_weighs_one():
    scores, weights = term_weights("tf-idf", CORPUS, None)
    assert scores == pytest.approx([0, 3 * np.log(2), np.log(4)])
    assert weights == pytest.approx(np.array([1, 9, 4]) * 8 / (4 * 1 + 3 * 9 + 4))


def test_words_that_are_everywhere_are_lowered_and_leave_the_topics():
    rng = np.random.default_rng(0)
    posts = [["<b>news", *(f"{post % 4}-{word}" for word in rng.integers(12, size=5))] for post in range(400)]
    table = (
        WeightedLDA(topics=4, pilot_sweeps=60, sweeps=60).fit(corpus_from_tokens(posts), SILENT).tables["word_weights"]
    )
    general = table.set_index("word").loc["<b>news"]
    assert general["weight"] == table["weight"].min() < 0.1
    assert general["topics_in_pilot"] == 4
    assert general["topics_now"] <= 2
    assert "&lt;b&gt;news" in raised_and_lowered(table).data[1].y
    assert repeated_words(table).data[0].y[0] == "&lt;b&gt;news"
