import dataclasses
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import topiclab
from topiclab.features.judging.items import Answer
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.text.subset import Subset
from topiclab.workflow import coding
from topiclab.workflow.coding import CANNOT_TELL, EMOTION_SCHEME
from topiclab.workflow.emotions import find_emotions
from topiclab.workflow.judging import StudyDesign, create_study, open_study


@pytest.fixture(scope="module")
def posts(planted_posts):
    frame = planted_posts(400, topics=2)
    frame.loc[::10, "text"] = "//@someone: passed on"
    return topiclab.read(frame, text_column="text", time_column="time", group_column="none")


@pytest.fixture
def workspace():
    return Workspace.open()


def check(workspace, subset, scheme, count):
    for row in coding.next_posts(workspace, subset, scheme, count):
        coding.record(workspace, subset.dataset, scheme, row, int(subset.dataset.table["planted"].iloc[row]))


def evidence(workspace, subset, scheme):
    checks = coding.checks_of(workspace, subset.dataset, scheme)
    return (
        find_emotions(subset, checks=checks) if scheme == EMOTION_SCHEME else coding.code_posts(subset, checks)
    ).labels.evidence


def test_checks_outlast_renaming_another_group_column_and_each_other(workspace, posts):
    scheme = coding.add_scheme(workspace, posts, "Sides", ["for", "against"])
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda row: coding.record(workspace, posts, scheme, row, row % 2), range(12)))
    coding.rename_category(workspace, posts, scheme, 0, "in favour")
    coding.add_category(workspace, posts, scheme, "neither")
    coding.record(workspace, posts, scheme, 3, 2)
    saved = coding.checks_of(Workspace.open(), dataclasses.replace(posts, group_column="planted"), scheme)
    assert saved.scheme.categories == ["in favour", "against", "neither"]
    assert saved.settled(400)[:13].tolist() == [0, 1, 0, 2, *[0, 1] * 4, -1]
    assert coding.undo(workspace, posts, scheme) == 3
    for fault in (["a"], ["a", " A "]):
        with pytest.raises(topiclab.InputError):
            coding.add_scheme(workspace, posts, "Other", fault)
    coding.delete_scheme(workspace, posts, scheme)
    with pytest.raises(topiclab.InputError, match="deleted"):
        coding.record(workspace, posts, scheme, 0, 0)


def test_a_post_without_words_is_not_dealt_and_one_that_cannot_be_told_is_counted(workspace, posts):
    rows = coding.next_posts(workspace, Subset(posts), EMOTION_SCHEME, 400)
    assert sorted(rows) == [row for row in range(400) if row % 10]
    coding.record(workspace, posts, EMOTION_SCHEME, rows[0], CANNOT_TELL)
    check(workspace, Subset(posts), EMOTION_SCHEME, 30)
    found = evidence(workspace, Subset(posts), EMOTION_SCHEME)
    assert (found.cannot_tell, found.sample.tolist(), found.corrects) == (1, rows[1:31], True)


def test_checks_of_a_narrower_subset_teach_but_do_not_correct_until_the_gaps_are_checked(workspace, posts):
    scheme = coding.add_scheme(workspace, posts, "Sides", ["for", "against"])
    january, everything = Subset.chosen(posts, Preparation(to_date="2024-01-31")), Subset(posts)
    check(workspace, january, scheme, 40)
    assert evidence(workspace, january, scheme).corrects
    found = evidence(workspace, everything, scheme)
    assert not found.corrects and "narrower subset" in found.notes[0]
    assert np.mean((found.guesses == posts.table["planted"].astype(int))[np.arange(400) % 10 > 0]) > 0.95
    check(workspace, everything, scheme, 60)
    sample = evidence(workspace, everything, scheme).sample
    assert 60 < len(sample) < 100 and january.holds[sample].mean() < 0.4


def test_a_few_checks_give_codes_no_narrow_interval(workspace, posts):
    scheme = coding.add_scheme(workspace, posts, "Sides", ["for", "against"])
    assert coding.code_posts(posts, coding.checks_of(workspace, posts, scheme)).totals()["total"].tolist() == [0, 0]
    check(workspace, Subset(posts), scheme, 3)
    totals = coding.code_posts(posts, coding.checks_of(workspace, posts, scheme)).totals()
    assert set(totals["basis"]) == {"unchecked"} and (totals["high"] - totals["low"]).min() > 0.5


def test_the_judges_answers_are_checks_of_the_posts_that_they_were_drawn_from(workspace, posts):
    early = Subset.chosen(posts, Preparation(to_date="2024-02-29"))
    study = open_study(workspace, create_study(workspace, [], StudyDesign(judges=3, emotion_posts=40), posts=early))
    first, *others = study.judges()
    study.record(first, dict.fromkeys(range(40), Answer(0)))
    for judge in others:
        study.record(judge, {0: Answer(None), **dict.fromkeys(range(1, 40), Answer(6))})
    found = evidence(workspace, early, EMOTION_SCHEME)
    assert found.corrects and sorted(found.answers[found.sample]) == [0, *[6] * 39]
    assert not evidence(workspace, Subset(posts), EMOTION_SCHEME).corrects
    study.set_counted(first, False)
    assert evidence(workspace, early, EMOTION_SCHEME).cannot_tell == 1
    other = dataclasses.replace(posts, table=posts.table[::-1])
    assert not coding.checks_of(workspace, other)
