import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from topiclab.features.emotions.scoring import score_texts
from topiclab.features.emotions.words import clearest_first, words_behind, words_by_post, words_of_category
from topiclab.reading import read_frame
from topiclab.text.lexicon import Entry, Lexicon
from topiclab.workflow.emotions import find_emotions

LEXICON = Lexicon("test", (Entry("glad", "joy", 6, 1), Entry("fun", "joy", 2, 1), Entry("sad", "sadness", 5, -1)))
TEXTS = ["glad glad fun", "plain", "not glad", "glad but a long story " + "of words " * 30, "sad"]


@pytest.fixture(scope="module")
def scores():
    return score_texts(pa.array(TEXTS), LEXICON)


def test_words_behind_an_emotion_with_their_share_of_its_score(scores):
    assert words_behind(scores).to_numpy().tolist() == [
        ["joy", "glad", False, 2, 18, 0.9],
        ["joy", "fun", False, 1, 2, 0.1],
        ["sadness", "sad", False, 1, 5, 0.625],
        ["sadness", "glad", True, 1, 3, 0.375],
    ]
    first = words_behind(scores, np.arange(5) == 0, ["joy"], limit=1)
    assert first[["word", "score"]].to_numpy().tolist() == [["glad", 12]]
    assert words_behind(scores, np.zeros(5, bool)).empty


def test_the_words_of_a_polarity_share_one_total():
    lexicon = Lexicon("test", (Entry("sad", "sadness", 2, -1), Entry("mad", "anger", 6, -1)))
    words = words_of_category(score_texts(pa.array(["sad", "mad"]), lexicon), np.ones(2, bool), "negative")
    assert words[["word", "share"]].to_numpy().tolist() == [["mad", 0.75], ["sad", 0.25]]


def test_words_by_post(scores):
    assert list(words_by_post(scores))[:3] == ["glad (joy), glad (joy), fun (joy)", "", "¬glad (sadness)"]
    assert list(words_by_post(scores, np.array([4, 1, 3]))) == ["sad (sadness)", "", "glad (joy)"]
    assert list(words_by_post(scores, np.array([], int))) == []


def test_posts_behind_a_polarity_come_clearest_first(scores):
    found = find_emotions(read_frame(pd.DataFrame({"text": TEXTS})), LEXICON)
    lengths = np.array([len(text) for text in TEXTS])
    assert clearest_first(scores, found.polarities.posts_in(["positive"]), lengths).tolist() == [0, 3]
    assert clearest_first(scores, found.labels.posts_in(["sadness"]), lengths).tolist() == [4, 2]
