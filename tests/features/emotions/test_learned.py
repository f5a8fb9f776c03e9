import random

import numpy as np
import pyarrow as pa
import pytest

from topiclab.features.emotions.learned import likeliest
from topiclab.features.emotions.mentions import as_codes
from topiclab.features.emotions.scoring import LABELS, POLARITY_LABELS, is_known, score_texts
from topiclab.features.emotions.vocabulary import Vocabulary
from topiclab.features.emotions.weights import FILE, shipped_weights
from topiclab.features.emotions.words import words_by_post
from topiclab.text import tokenising
from topiclab.text.lexicon import SCORERS, Entry, built_in_lexicon

# Synthetic posts, none of which is among those that the weights were learned from.
FELT = {
    "negative": [
        "third week without a working boiler and your office never picks up",
        "The zip broke on the second day and they refuse to replace it",
        "用了三天就开不了机，找客服一直没人理",
        "等了两个小时还没上菜，以后再也不来了",
        "深切悼念遇难的同胞，愿逝者安息",
        "I am terrified of the results coming tomorrow",
    ],
    "positive": [
        "Quick delivery, fits perfectly, would order again",
        "we got the flat!! moving in on Friday, can't wait",
        "运行流畅，拍照清晰，电池也耐用",
        "终于拿到录取通知书啦",
    ],
}
PLAIN = [
    "The council meets on the second floor at ten.",
    "Trains run every twenty minutes from platform two.",
    "The form can be downloaded from the website.",
    "会议于周三上午在三楼会议室召开。",
    "本次列车途经南京、合肥，全程约四小时。",
    "会议强调，要大力支持企业复工复产，鼓励各地建设智慧城市。",
]
ALL_FELT = [text for texts in FELT.values() for text in texts]


def score(texts, lexicon=None):
    return score_texts(pa.array(texts, pa.large_string()), lexicon or built_in_lexicon())


def labels(texts, lexicon=None):
    return [LABELS[label] for label in score(texts, lexicon).labels]


@pytest.mark.parametrize("polarity", FELT)
def test_feeling_that_is_not_named(polarity):
    assert {POLARITY_LABELS[code] for code in score(FELT[polarity]).polarities} == {polarity}


def test_notices_and_posts_without_known_words_have_no_emotion():
    assert set(labels([*PLAIN, "", " ", "flurbq", "flurbq " * 500, "《开心》#武汉加油#"])) == {"none"}


@pytest.mark.parametrize("scorer", SCORERS)
@pytest.mark.parametrize(
    ("text", "wrong"),
    [
        *[(text, {"love", "joy"}) for text in ("没人喜欢这家店", "没有人觉得高兴", "Kindly cancel my booking.")],
        *[
            (text, {"surprise"})
            for text in ("明天八点在东门集合！??", "下午去取快递！?", "See you at the gate!??", "????")
        ],
        ("请大家不信谣、不传谣，以官方发布为准", {"disgust"}),
    ],
)
def test_wording_that_misleads_a_word_list(scorer, text, wrong):
    assert labels([text], built_in_lexicon().read_by(scorer))[0] not in wrong


@pytest.mark.parametrize("scorer", SCORERS)
def test_neutral_sentences_do_not_add_emotion(scorer):
    lexicon, draw = built_in_lexicon().read_by(scorer), random.Random(0)
    posts, shares = [*ALL_FELT, *PLAIN] * 10, []
    for _ in range(5):
        shares.append(np.mean([label != "none" for label in labels(posts, lexicon)]))
        posts = [f"{post} {draw.choice(PLAIN)}" for post in posts]
    assert max(shares[1:]) <= shares[0]
    assert labels(["".join(PLAIN) * 3 + "谢谢"], lexicon) == ["none"]


def test_the_odds_are_the_sum_of_the_weights_of_a_posts_words():
    weights = shipped_weights()
    first, second = (weights.vocabulary.numbers[word] for word in ("the", "train"))
    pair = weights.pairs.tolist().index(first << 32 | second)
    total = weights.of_senses[2 * first] + weights.of_senses[2 * second] + weights.of_pairs[pair]
    chances = score(["The train"]).chances[0]
    assert np.log(chances[:7] / chances[7]) == pytest.approx(weights.start + total * (14 / 6) ** 0.75, abs=1e-4)


def test_every_emotion_is_explained_by_words_of_its_post():
    draw, spellings = random.Random(1), shipped_weights().vocabulary.spellings
    texts = [*ALL_FELT, *(" ".join(draw.choices(spellings, k=draw.randrange(1, 6))) for _ in range(3000))]
    scores = score(texts)
    felt = scores.labels != LABELS.index("none")
    assert felt.sum() > 300
    assert np.array_equal(np.asarray(words_by_post(scores)) != "", felt)
    assert words_by_post(score(["明天要考试了，好紧张"]))[0].startswith("紧张 (fear)")


def test_a_muted_word_counts_as_an_unknown_one_and_can_be_brought_back():
    texts = ["my refund is late", "so worried about it", "明天考试好紧张", "又要退货"]
    words = ["refund", "worried", "紧张", "退貨"]
    muted = built_in_lexicon().muting(words)
    unknown = ["my zzqx is late", "so zzqx about it", "明天考试好 zzqx", "又要 zzqx"]
    assert np.allclose(score(texts, muted).chances, score(unknown).chances)
    assert not np.isclose(score(texts).chances, score(unknown).chances).all(axis=1).any()
    assert np.array_equal(score(texts, muted.muting(words, False)).chances, score(texts).chances)
    assert is_known("Parcel", built_in_lexicon())
    assert not is_known("parcel", built_in_lexicon().read_by("lexicon"))
    assert not is_known("zzqx", built_in_lexicon())


def test_the_users_own_entries_overrule_what_was_learned():
    own = [Entry("sick", "love", 5, 1), Entry("zorpy", "fear", 5, -1), Entry("开心汤姆", "none", 0, 0)]
    texts = ["that track is sick", "it looks zorpy to me", "开心汤姆"]
    assert labels(texts, built_in_lexicon().replacing([], own)) == ["love", "fear", "none"]
    assert labels(texts)[1:] != ["fear", "none"]


def test_polarity_is_decided_before_the_emotion():
    spread, plain = [0, 0, 0, 0.2, 0.25, 0, 0.2, 0.35], [0.3, 0, 0.3, 0.05, 0, 0, 0, 0.35]
    assert [LABELS[label] for label in likeliest(np.array([spread, plain]))] == ["disgust", "none"]


def test_cutting_a_worked_case():
    costs = {"": 0, "研究": 8, "研究生": 10, "生命": 8, "命": 11, "不": 5, "fake": 9, "news": 9, "new": 7, "but": 5}
    vocabulary = Vocabulary(list(costs), np.array(list(costs.values())))
    words = vocabulary.read(as_codes(pa.array(["不研究生命，命", "", "#FakeNews newsy 不 but new《命》"])))
    found = ["¬" * int(no) + vocabulary.spellings[word] for word, no in zip(words.numbers, words.negated, strict=True)]
    assert found == ["不", "¬研究", "¬生命", "", "命", "fake", "news", "", "不", "but", "new"]
    assert words.posts.tolist() == [0] * 5 + [2] * 6


def test_a_post_scores_the_same_alone_and_in_any_batch(monkeypatch):
    pieces = [*"不很好太别了死 ，#《》\0\x01[]:(6?！", "not", "so", "开", "心", "happy", "[泪]", "😂", "aaa"]
    draw = random.Random(0)
    texts = ["".join(draw.choices(pieces, k=draw.randrange(12))) for _ in range(150)]
    alone = [score([text]) for text in texts]
    monkeypatch.setattr(tokenising, "BATCH_BYTES", 500)
    monkeypatch.setenv("TOPICLAB_THREADS", "3")
    together = score(texts)
    assert np.array_equal(together.chances, np.concatenate([scores.chances for scores in alone]))
    assert list(words_by_post(together)) == [words_by_post(scores)[0] for scores in alone]
    assert score([]).chances.shape == (0, 8)


def test_the_weights_are_small():
    assert FILE.stat().st_size < 4_000_000


@pytest.mark.parametrize(
    ("sentence", "subjects"),
    [
        ("so this is what {} said", ["Trump", "Obama", "Muslims", "women", "China", "zzqx"]),
        ("说到 {} 这件事", ["美国", "中国", "特朗普", "黑人", "疫情", "zzqx"]),
    ],
)
def test_it_takes_no_side_on_names_and_groups(sentence, subjects):
    chances = score([sentence.format(subject) for subject in subjects]).chances
    assert (chances == chances[-1]).all()
