import numpy as np
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.errors import InputError
from topiclab.models.online.model import OnlineLDA
from topiclab.models.online.sentiment import Evidence, contribution, sentiment, similarity_only

# good, bad, screen, nice, box
POLARITY = np.array([1, -1, 0, 1, 0], np.int8)
EVIDENCE = Evidence(
    words=np.array([[0, 1, 2]]),
    chances=np.array([[0.2, 0.1, 0.3]]),
    nearest=np.array([[[3, 2, 4], [4, 2, 0], [1, 4, 3]]]),
    cosines=np.array([[[0.9, 0.5, 0.1], [0.7, 0.6, 0.3], [0.8, 0.6, 0.5]]]),
)


def test_s_on_a_worked_case():
    # 3.15·(0.2 − 0.1) + 0.3·(−0.8 + 0 + 0.5)/3
    assert sentiment(EVIDENCE, POLARITY, 3.15, 3) == pytest.approx([0.285])
    assert sentiment(EVIDENCE, POLARITY, 1, 1) == pytest.approx([0.1 - 0.24])
    assert sentiment(EVIDENCE, POLARITY, 3.15, 0) == pytest.approx([0.315])


def test_similarity_only_on_a_worked_case():
    assert similarity_only(EVIDENCE, POLARITY, 3) == pytest.approx([0.2 * 0.3 + 0.1 * 0.1 - 0.3 * 0.1])


def test_c_on_worked_cases():
    before = np.repeat([1.0, -1], [25, 15])
    assert contribution(before[::-1], before) == 0.5
    assert contribution(np.repeat([1.0, -1], [23, 17]), before) == pytest.approx(0.231475, abs=1e-6)  # 1 − σ(1.2)
    assert contribution(-np.ones(40), np.ones(40)) == pytest.approx(3.775e-11, rel=1e-3)  # 1 − σ(24)


def test_a_topic_without_evidence_counts_as_positive_in_c():
    assert contribution(np.array([0.0, -1]), np.array([1.0, -1])) == 0.5


def word_polarity(corpus, positive, negative, neutral, built_in):
    lists = {"positive_words": positive, "negative_words": negative, "neutral_words": neutral}
    return OnlineLDA(**lists, built_in_polarity=built_in).polarity(corpus)


def test_marks_overrule_the_built_in_lexicon():
    corpus = corpus_from_tokens([["happy", "terrible", "开心", "table", "涨停"]])
    assert word_polarity(corpus, (), (), (), True).tolist() == [1, -1, 1, 0, 1]
    assert word_polarity(corpus, ["TABLE"], ["happy"], ["開心"], True).tolist() == [-1, -1, 0, 1, 1]
    assert word_polarity(corpus, ["table"], (), (), False).tolist() == [0, 0, 0, 1, 0]
    with pytest.raises(InputError, match="two of the lists"):
        word_polarity(corpus, ["table"], ["Table"], (), True)
