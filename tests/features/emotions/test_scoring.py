import random

import numpy as np
import pyarrow as pa
import pytest

from topiclab.features.emotions.scoring import LABELS, POLARITY_LABELS, score_texts
from topiclab.text import tokenising
from topiclab.text.lexicon import EMOTIONS, Entry, Lexicon, built_in_lexicon

BUILT_IN_ALONE = built_in_lexicon().read_by("lexicon")


def score(*texts, lexicon=None):
    return score_texts(pa.array(texts, pa.large_string()), lexicon or BUILT_IN_ALONE)


def felt(text, lexicon=None):
    row = score(text, lexicon=lexicon).scores[0]
    return {emotion: value for emotion, value in zip(EMOTIONS, row.tolist(), strict=True) if value}


def lexicon_of(*entries):
    return Lexicon("test", tuple(Entry(word, emotion, intensity, 0) for word, emotion, intensity in entries))


SMALL = lexicon_of(
    ("happy", "joy", 5), ("开心", "joy", 5), ("sad", "sadness", 3), ("害怕", "fear", 7), ("好", "love", 3)
)


@pytest.mark.parametrize("lexicon", [None, SMALL])
@pytest.mark.parametrize(
    "text",
    [
        *("not happy", "I am NOT very happy", "I don't feel happy", "I don’t think I'm happy", "dont feel so happy"),
        *("never happy", "no longer happy", "not at all happy", "not happy or excited", "not a happy man"),
        *(
            "不开心",
            "我今天不太开心",
            "一点也不开心",
            "不是很开心",
            "没有那么开心",
            "不觉得开心",
            "开心不起来",
            "不開心",
        ),
        *("没什么好开心的", "开心个屁", "别开心", "我 不 太 开心"),
    ],
)
def test_negated_joy_adds_no_joy(text, lexicon):
    assert "joy" not in felt(text, lexicon)


@pytest.mark.parametrize(
    "text",
    [
        *("Not tired, happy!", "not rich but happy", "No I'm happy", "not only happy", "never been so happy"),
        *(
            "不上班真开心",
            "特别开心",
            "非常开心",
            "无比开心",
            "不是不开心",
            "不得不开心",
            "不，开心",
            "从来没有这么开心过",
        ),
    ],
)
def test_a_negation_of_something_else_leaves_joy(text):
    assert felt(text, SMALL).get("joy", 0) >= 5


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("happy happy sad", {"joy": 10, "sadness": 3}),
        ("very happy", {"joy": 7}),
        ("a bit happy", {"joy": 3}),
        ("extremely, happy", {"joy": 5}),
        ("开心极了", {"joy": 9}),
        ("好开心", {"joy": 7}),
        ("天气 好", {"love": 3}),
        ("so very extremely happy", {"joy": 12.5}),
        ("not happy", {"sadness": 2.5}),
        ("not very happy", {"sadness": 2.5}),
        ("不害怕 not sad", {}),
        ("HAPPYYYY ｈａｐｐｙ #happy saaaad", {"joy": 15, "sadness": 3}),
        ("unhappy happy2 saddle", {}),
        ("開心", {"joy": 5}),
    ],
)
def test_worked_scores(text, expected):
    assert felt(text, SMALL) == expected


@pytest.mark.parametrize("lexicon", [None, SMALL])
@pytest.mark.parametrize(
    "text",
    [
        *("买了开心果", "好像下雨了", "展开心理咨询", "看《开心》", "#开心时刻#", "天气预报", "靠自己", "我去超市"),
        *("新增666例", "如下：（一）", "1,666.5", "病毒 疫情 cancer", "", " "),
    ],
)
def test_words_that_only_look_like_emotions(text, lexicon):
    assert felt(text, lexicon) == {}


@pytest.mark.parametrize(
    ("text", "label"),
    [
        *[("[泪]", "sadness"), ("😡", "anger"), ("❤️", "love"), ("👍🏽", "love"), ("ok :)", "joy"), ("不😂", "joy")],
        *[("靠！", "anger"), ("幸福感", "joy"), ("非常感谢", "love"), ("令人感动", "love"), ("666啊", "love")],
        *[("she worries", "fear"), ("heart-wrenching", "sadness"), ("hugging", "love"), ("蓝瘦香菇", "sadness")],
        *[("damn", "anger"), ("damn good", "love"), ("so fucking happy", "joy"), ("happy hour", "none")],
    ],
)
def test_built_in_labels(text, label):
    assert LABELS[score(text).labels[0]] == label


def test_of_equal_scores_the_last_mentioned_wins_and_sets_the_polarity():
    lexicon = lexicon_of(("up", "joy", 5), ("down", "anger", 5), ("odd", "surprise", 5))
    scores = score("up down", "down up", "odd", "plain", lexicon=lexicon)
    assert [LABELS[label] for label in scores.labels] == ["anger", "joy", "surprise", "none"]
    assert [POLARITY_LABELS[code] for code in scores.polarities] == ["negative", "positive", "neutral", "neutral"]


def test_a_word_with_two_emotions_adds_to_both():
    assert felt("惊喜", lexicon_of(("惊喜", "joy", 7), ("惊喜", "surprise", 5))) == {"joy": 7, "surprise": 5}


def test_a_muted_phrase_does_not_expose_its_parts():
    lexicon = lexicon_of(("good luck", "love", 5), ("good", "joy", 3)).muting(["good luck"])
    assert felt("good luck", lexicon) == {}
    assert felt("good", lexicon) == {"joy": 3}


def test_a_negation_that_the_lexicon_lists_still_negates():
    lexicon = lexicon_of(("never", "sadness", 1), ("happy", "joy", 5))
    assert felt("never very happy", lexicon) == {"sadness": 2.5}


def test_no_posts_and_no_entries():
    assert score().scores.shape == (0, 7)
    assert felt("happy", Lexicon("empty", ())) == {}


def test_a_post_scores_the_same_alone_and_in_any_batch(monkeypatch):
    pieces = [
        *"不很好太别了死 ，#《》\0\x01[]:(6",
        "not",
        "so",
        "or",
        "damn",
        "开",
        "心",
        "happy",
        "[泪]",
        "😂",
        "極",
        "aaa",
    ]
    draw = random.Random(0)
    texts = ["".join(draw.choices(pieces, k=draw.randrange(12))) for _ in range(600)]
    alone = np.concatenate([score(text).scores for text in texts])
    assert alone.any(axis=1).sum() > 100
    assert np.array_equal(score(*texts).scores, alone)
    monkeypatch.setattr(tokenising, "BATCH_BYTES", 500)
    monkeypatch.setenv("TOPICLAB_THREADS", "3")
    assert np.array_equal(score(*texts).scores, alone)


def test_cached_scores_follow_the_lexicon_and_equal_fresh_ones(tmp_path):
    texts, built_in = pa.array(["so happy today", "好难过", "a tram"] * 400, pa.large_string()), built_in_lexicon()
    for lexicon in (built_in, built_in.muting(["happy"]), built_in.read_by("lexicon")):
        fresh, _, kept = (score_texts(texts, lexicon, cache=cache) for cache in (None, tmp_path, tmp_path))
        np.testing.assert_equal(vars(kept), vars(fresh))
    assert len(list(tmp_path.rglob("*.npz"))) == 3
