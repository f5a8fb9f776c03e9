import numpy as np
import pytest

import topiclab
from topiclab.features.coding.checks import CANNOT_TELL, COLUMN, JUDGES, Answers, Checks, Scheme, dealing_order
from topiclab.features.coding.learning import Start, teach
from topiclab.features.coding.post_features import post_features
from topiclab.features.coding.randomness import flaw_of

SCHEME, SIZE = Scheme("s", "Sides", ["a", "b", "c"]), 3000
EVERY = np.ones(SIZE, bool)


@pytest.fixture(scope="module")
def posts(planted_posts):
    frame = planted_posts(SIZE, topics=6, length=3)
    frame["group"] = np.random.default_rng(1).choice(["x", "y", "z"], SIZE)
    return topiclab.read(frame, text_column="text", time_column="time", group_column="group")


@pytest.fixture(scope="module")
def said(posts):
    return np.array([0, 0, 0, 1, 1, 2])[posts.table["planted"].astype(int)]


def column(rows, said, **facts):
    return Answers(COLUMN, "mine", sorted(map(int, rows)), said[np.sort(rows)].tolist(), **facts)


def taught(posts, answers, start=None):
    return teach(posts, EVERY, lambda: post_features(posts, True), "code", Checks(SCHEME, [answers]), start)


def some(mask, count=150, seed=0):
    return np.random.default_rng(seed).permutation(np.flatnonzero(mask))[:count]


def scorer(said, right):
    guesses = np.where(
        np.random.default_rng(2).random(SIZE) < right, said, np.random.default_rng(3).integers(3, size=SIZE)
    )
    return Start(guesses, lambda: right * np.eye(3)[guesses] + (1 - right) / 3)


def test_planted_categories_are_learned(posts, said):
    labels = taught(posts, column(some(EVERY), said))
    assert np.mean(labels.of_post == said) > 0.95


def test_a_category_that_one_word_settles_is_learned(planted_posts):
    frame = planted_posts(SIZE, topics=6, length=20)
    said = (np.random.default_rng(5).random(SIZE) < 0.1).astype(int)
    frame.loc[said == 1, "text"] += " refund"
    labels = taught(topiclab.read(frame, text_column="text"), column(some(EVERY), said))
    assert np.mean(labels.of_post == said) > 0.99


def test_a_checked_post_is_guessed_without_its_answer(posts):
    noise = np.random.default_rng(5).integers(3, size=SIZE)
    evidence = taught(posts, column(some(EVERY, 400), noise)).evidence
    assert np.mean(evidence.guesses[evidence.sample] == noise[evidence.sample]) < 0.4


@pytest.mark.parametrize("count", [5, 30, 100])
def test_teaching_hardly_harms_a_scorer_that_cannot_be_bettered(posts, count):
    noise = np.random.default_rng(5).choice(3, SIZE, p=[0.5, 0.3, 0.2])
    start = scorer(noise, 0.6)
    found = [taught(posts, column(some(EVERY, count, seed), noise), start).evidence for seed in range(8)]
    assert np.mean([evidence.guesses == noise for evidence in found]) >= np.mean(start.labels == noise) - 0.02
    assert {evidence.corrects for evidence in found} == {count >= 30}


def picks(posts, said):
    word = posts.texts.iloc[0].split()[0]
    return {
        "lie together": np.arange(150),
        "some groups": some(posts.groups == "x"),
        "some word": some(posts.texts.str.contains(word), 60),
        "own labels": some(scorer(said, 0.3).labels == 2),
        "equal numbers": np.concatenate([some(said == category, 40) for category in range(3)]),
        "for their category": np.union1d(some(said == 2, 100), some(EVERY, 100, 1)),
    }


def test_picked_rows_are_named_so_and_move_no_share_far(posts, said):
    start = scorer(said, 0.3)
    for flaw, rows in picks(posts, said).items():
        labels = taught(posts, column(rows, said), start)
        assert flaw in labels.evidence.notes[0]
        assert set(labels.shares()["basis"]) == {"unchecked"}
        assert np.abs(np.bincount(labels.evidence.guesses) - np.bincount(start.labels)).max() < 0.02 * SIZE
        assert np.mean(labels.of_post == said) >= np.mean(start.labels == said)


def test_one_period_is_no_random_sample_even_in_a_shuffled_file(posts, said):
    assert "some days" in flaw_of(
        column(np.arange(150), said, is_shuffled=True), posts, EVERY, post_features(posts, True), None
    )


def test_random_and_evenly_spaced_rows_pass(posts, said):
    samples = [np.arange(0, SIZE, 20), *(some(EVERY, count, seed) for count in (40, 300, 2900) for seed in range(40))]
    flaws = [flaw_of(column(rows, said), posts, EVERY, post_features(posts, True), said) for rows in samples]
    assert not flaws[0] and sum(map(bool, flaws)) <= 1


def test_the_dealing_order_never_changes():
    assert dealing_order(np.ones(8, bool)).tolist() == [2, 4, 6, 5, 1, 7, 0, 3]


def test_most_judges_decide_and_lots_break_ties_evenly():
    given = Answers(JUDGES, "", [0, 0, 0, 1, 1, 2], [2, 1, 2, CANNOT_TELL, 0, CANNOT_TELL])
    assert Checks(SCHEME, [given]).settled(4).tolist() == [2, 0, CANNOT_TELL, -1]
    tied = Answers(JUDGES, "", [*range(1000)] * 2, [0] * 1000 + [1] * 1000)
    assert Checks(SCHEME, [tied]).settled(1000).mean() == pytest.approx(0.5, abs=0.05)
