import numpy as np
import pytest

import topiclab
from tests.streams import labels_of
from topiclab.features.effects.columns import Groups, read_column, read_outcome, usable_columns
from topiclab.features.effects.words import words_by_group
from topiclab.labels import Labels
from topiclab.progress import SILENT
from topiclab.text import Preparation, prepare


def dataset(**columns):
    return labels_of([0] * len(next(iter(columns.values()))), **columns).dataset


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "12", "", "N/A"], [1234, 12, None, None]),
        (["1.2万", "10万+", "3k", "0"], [12_000, 100_000, 3000, 0]),
        (["4,5", "3,25", "2"], [4.5, 3.25, 2]),
        (["5 stars", "1 star", "4.0 out of 5 stars", "3/5", "2星"], [5, 1, 4, 3, 2]),
        (["★★★☆☆", "★☆☆☆☆"], [3, 1]),
        (["True", "false", "yes"], [1, 0, 1]),
        (["-3", "5.0", "5", "12%", "７", "8", "lots"], [-3, 5, 5, 12, 7, 8, None]),
    ],
)
def test_numbers_are_read_as_people_save_them(cells, numbers):
    column = read_outcome(dataset(x=cells), "x")
    assert [column.values[place] if place >= 0 else None for place in column.of_post] == numbers


def test_a_few_numbers_are_groups_and_many_can_be_fifths():
    posts = dataset(stars=["5", "1.0", "1", "3"] * 25, age=np.arange(100))
    assert read_column(posts, "stars").names == ["5", "1", "3"]
    assert read_column(posts, "stars", "numbers").values.tolist() == [1, 3, 5]
    assert read_column(posts, "age", "groups").names == ["0 – 19", "20 – 39", "40 – 59", "60 – 79", "80 – 99"]


def test_groups_that_look_like_numbers_keep_their_names():
    posts = dataset(verified=["yes", "no"] * 20, age=["18+", "65+"] * 20, user_id=np.arange(40) // 2)
    assert [read_column(posts, name).names[:2] for name in ("verified", "age")] == [["yes", "no"], ["18+", "65+"]]
    assert isinstance(read_column(posts, "user_id"), Groups)


def test_ids_and_text_are_not_offered():
    rows = np.arange(60)
    more = {"tweet": 10**17 + rows, "id": rows, "link": [f"a/{row}" for row in rows], "same": ["x"] * 60}
    posts = dataset(likes=rows**2, paid=rows % 2, group=[*"ab"] * 30, **more)
    assert list(usable_columns(posts).items()) == [("group", False), ("likes", True), ("paid", True)]
    with pytest.raises(topiclab.InputError, match="a value of its own"):
        read_column(posts, "tweet")


def test_a_groups_words_are_those_within_the_topic_and_a_flood_counts_once():
    others = ["zq" + first + second for first in "bcdfg" for second in "hjklmn"]
    texts = [f"virus {word} {other} {other}x {other}z" for word in ("border", "vaccine") for other in others]
    texts += ["virus lottery winner"] * 50 + [f"football goal {other}" for other in others]
    posts = topiclab.read(texts)
    groups = Labels(posts, "group", ["a", "b"], np.repeat([0, 1], [30, 110]))
    words = words_by_group(prepare(posts, Preparation(), SILENT), np.arange(140) < 110, groups)
    assert words[["group", "word"]].to_numpy().tolist() == [["a", "border"], ["b", "vaccine"]]
