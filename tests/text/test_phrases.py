import numpy as np
import pyarrow as pa
import pytest

from topiclab.text import Preparation, phrases, prepare
from topiclab.text.inspection import phrase_table
from topiclab.text.sequences import BARRIER, INSIDE, Patterns
from topiclab.text.tokenising import Tokeniser


def planted(term, count=20, posts=400):
    """Posts of random filler, the first `count` of which hold the term."""
    rng = np.random.default_rng(0)
    filler = [" ".join(f"w{number}x" for number in rng.integers(0, 300, 6)) for _ in range(posts)]
    return [f"{text} {term}" if number < count else text for number, text in enumerate(filler)]


def found(corpus):
    return list(phrase_table(corpus)["phrase"])


def tokens_of(*texts):
    return Tokeniser.of(Preparation())(pa.array(texts, pa.large_string()))


@pytest.mark.parametrize(
    "term", ["融资融券", "砸盘", "量子稀土基金", "sierra leone", "vitamin k", "w底", "alpha beta gamma delta"]
)
def test_a_planted_term_is_found_and_nothing_else(dataset_of, term):
    corpus = prepare(dataset_of(planted(term)))
    assert found(corpus) == [term]
    assert corpus.word_counts[corpus.vocabulary.index(term)] == 20


@pytest.mark.parametrize("words", ["的节奏", "融资，融券", "sierra. leone", "sierra of leone"])
def test_only_compact_phrases_without_filler_are_found(dataset_of, words):
    assert found(prepare(dataset_of(planted(words)))) == []


def test_copies_give_no_support(dataset_of):
    assert found(prepare(dataset_of(planted("", 0) + ["sierra leone"] * 50))) == []


def test_support_and_confidence_on_a_worked_case():
    tokens = tokens_of(*["bird flu"] * 6, *["flu"] * 18, *["other words. " * 20] * 10)
    [phrase] = phrases.mine(tokens, tokens.words.to_numpy(zero_copy_only=False) != "words", 5, 0.5)
    # bird → flu holds in 6 of 6 posts, and flu → bird in 6 of 24.
    assert (phrase.text, phrase.support, phrase.confidence) == ("bird flu", 6, pytest.approx((1 * 0.25) ** 0.5))


def test_p_support_on_a_worked_case():
    tokens = tokens_of(
        "battery life. battery life again. life",  # life: 1
        "battery life, and life itself",  # the sentence holds the longer phrase
        "battery. battery and battery! battery life",  # battery: 2
        "battery charger and battery",  # another longer phrase
        "battery charger. battery charger. battery",  # battery: 3
        "long battery life. long battery life. long battery life",
    )
    mined = [("battery", "life"), ("battery", "charger"), ("long", "battery", "life")]
    supports = phrases.p_supports(phrases.join(tokens, mined), mined)
    assert supports == {"battery": 3, "life": 1, "charger": 0, "long": 0, "long battery": 0, "battery life": 4}
    kept, pruned = phrases.prune(tokens, [phrases.Phrase(parts, 1, 1.0) for parts in mined], struck=())
    assert {phrase.parts for phrase in kept} == set(mined)
    assert pruned == ["charger", "life", "long"]


@pytest.mark.parametrize(("alone", "expected"), [(2, ["alpha beta gamma"]), (3, ["alpha beta gamma", "alpha beta"])])
def test_a_phrase_inside_a_longer_one_needs_three_sentences_of_its_own(dataset_of, alone, expected):
    posts = planted("alpha beta gamma") + [f"alpha beta, w{number}x" for number in range(alone)]
    assert found(prepare(dataset_of(posts))) == expected


def test_a_struck_phrase_falls_apart(dataset_of):
    posts = dataset_of(planted("融资融券"))
    for settings in ({"struck_phrases": ("融资融券",)}, {"phrases": False}):
        corpus = prepare(posts, Preparation(**settings))
        assert found(corpus) == []
        assert corpus.tokens(0)[-2:] == ["融资", "融券"]


def test_longest_matches_agree_with_a_plain_search():
    rng = np.random.default_rng(1)
    for _ in range(100):
        items, joints = rng.integers(0, 3, 30).astype(np.int32), rng.choice(3, 30, p=[0.7, 0.2, 0.1]).astype(np.uint8)
        patterns = list({tuple(rng.integers(0, 4, rng.integers(1, 4)).tolist()) for _ in range(6)})
        expected, at = [], 0
        while at < 30:
            ends = [
                end
                for end in range(at + 1, 31)
                if tuple(items[at:end]) in patterns
                and BARRIER not in joints[at + 1 : end]
                and INSIDE not in (joints[at], *joints[end : end + 1])
            ]
            expected += [(at, end, patterns.index(tuple(items[at:end]))) for end in ends[-1:]]
            at = max(ends, default=at + 1)
        assert list(zip(*Patterns(patterns, 100).longest_matches(items, joints), strict=True)) == expected
