import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from topiclab.features.emotions import tables
from topiclab.features.emotions.scoring import score_texts
from topiclab.labels import share_table
from topiclab.text.lexicon import Entry, Lexicon

LEXICON = Lexicon("test", (Entry("glad", "joy", 6, 1), Entry("fun", "joy", 2, 1), Entry("sad", "sadness", 5, -1)))
TEXTS = ["glad glad fun", "plain", "not glad", "glad but a long story " + "of words " * 30, "sad"]


@pytest.fixture(scope="module")
def scores():
    return score_texts(pa.array(TEXTS), LEXICON)


def test_words_behind_an_emotion_with_their_share_of_its_score(scores):
    assert tables.words_behind(scores).to_numpy().tolist() == [
        ["joy", "glad", False, 2, 18, 0.9],
        ["joy", "fun", False, 1, 2, 0.1],
        ["sadness", "sad", False, 1, 5, 0.625],
        ["sadness", "glad", True, 1, 3, 0.375],
    ]
    first = tables.words_behind(scores, np.arange(5) == 0, ["joy"], limit=1)
    assert first[["word", "score"]].to_numpy().tolist() == [["glad", 12]]
    assert tables.words_behind(scores, np.zeros(5, bool)).empty


def test_the_words_of_a_polarity_share_one_total():
    lexicon = Lexicon("test", (Entry("sad", "sadness", 2, -1), Entry("mad", "anger", 6, -1)))
    words = tables.words_of_category(score_texts(pa.array(["sad", "mad"]), lexicon), np.ones(2, bool), "negative")
    assert words[["word", "share"]].to_numpy().tolist() == [["mad", 0.75], ["sad", 0.25]]


def test_words_by_post(scores):
    assert list(tables.words_by_post(scores))[:3] == ["glad (joy), glad (joy), fun (joy)", "", "¬glad (sadness)"]
    assert list(tables.words_by_post(scores, np.array([4, 1, 3]))) == ["sad (sadness)", "", "glad (joy)"]
    assert list(tables.words_by_post(scores, np.array([], int))) == []


def test_posts_behind_a_polarity_come_clearest_first(scores):
    lengths = np.array([len(text) for text in TEXTS])
    assert tables.clearest_first(scores, tables.posts_in(scores, "positive"), lengths).tolist() == [0, 3]
    assert tables.clearest_first(scores, tables.posts_in(scores, "sadness"), lengths).tolist() == [4, 2]


def _difference(hits, sizes):
    of_post = np.concatenate([np.arange(size) >= hit for hit, size in zip(hits, sizes, strict=True)]).astype(int)
    shares = share_table(pd.DataFrame({"group": ["a", "b"]}), np.repeat([0, 1], sizes), ["yes", "no"], of_post)
    return tables.difference(shares, "group", "a", "b").iloc[0]


def test_difference_on_a_worked_case():
    # Wilson: 56/70 lies in (0.6918, 0.8770), and 48/80 in (0.4905, 0.7004).
    gap = _difference([56, 48], [70, 80])
    assert gap[["difference", "low", "high"]].tolist() == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)


def test_the_interval_of_a_difference_covers_the_truth_19_times_in_20():
    rng = np.random.default_rng(0)
    gaps = (_difference(rng.binomial([60, 200], [0.3, 0.1]), [60, 200]) for _ in range(300))
    assert 0.92 <= np.mean([gap["low"] <= 0.2 <= gap["high"] for gap in gaps]) <= 0.98
