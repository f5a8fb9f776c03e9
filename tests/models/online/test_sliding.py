import numpy as np
import pytest

from topiclab.errors import InputError
from topiclab.models.online.sliding import last_window, posts_between, slide_windows

FIRST = np.datetime64("2020-01-01T00:00:00")


def times_with(posts_by_day):
    return FIRST + np.repeat(np.arange(len(posts_by_day)), posts_by_day) * 86_400 + 86_399


def test_windows_slide_by_one_slice():
    times = times_with([3, 4, 5, 6])
    table = slide_windows(times, "day", 3, topics=1).table
    assert table["posts"].tolist() == [12, 15]
    assert [len(posts_between(times, row.start, row.end)) for row in table.itertuples()] == [12, 15]


def test_empty_and_thin_windows_are_passed_over_and_their_posts_are_in_none():
    times = np.append(times_with([5, 5, 0, 0, 1, 0, 0, 5]), np.datetime64("NaT"))
    windows = slide_windows(times, "day", 2, topics=1)
    assert (windows.table["start"].dt.day.tolist(), windows.passed_over) == ([1, 7], 5)
    days = windows.table[["start", "end"]].to_numpy("datetime64[s]")
    assert last_window(times, *days.T).tolist() == [0] * 10 + [-1] + [1] * 5 + [-1]
    assert last_window(np.array([FIRST - 1]), *days.T).tolist() == [-1]


@pytest.mark.parametrize("days", [14, 60, 365, 1460])
@pytest.mark.parametrize("posts", [3000, 100_000])
def test_the_automatic_slice_suits_short_and_long_corpora(days, posts):
    times = FIRST + np.random.default_rng(0).integers(days * 86_400, size=posts)
    times[0] = np.datetime64("1999-01-01")
    table = slide_windows(times, None, 2, topics=20).table
    assert 4 <= len(table) <= 31
    assert table["posts"].median() >= 200


@pytest.mark.parametrize(
    ("times", "message"),
    [
        (np.full(99, "NaT", "datetime64[s]"), "none of the posts has a date"),
        (times_with([2, 2]), "load more posts"),
        (times_with([2] * 9), "the fullest has 4"),
        (times_with([6] * 2100), "the limit is 2,000"),
    ],
)
def test_refusals(times, message):
    with pytest.raises(InputError, match=message):
        slide_windows(times, "day", 2, topics=2)
