import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from topiclab.dataset import Dataset
from topiclab.labels import Labels, wilson_interval
from topiclab.periods import split_periods

POSTS = Dataset(
    "posts",
    pd.DataFrame({"text": "post", "group": ["east", "west", "west", "west", ""]}, dtype="str"),
    "text",
    np.array(["2024-03-31T23:59", "NaT", "2023-12-15", "2024-01-01", "2024-03-01"], "datetime64[s]"),
    np.zeros(5),
    group_column="group",
)
LETTERS = Labels(POSTS, "letter", ["a", "b"], np.array([0, 0, 1, -1, 1]))


def test_a_post_without_a_category_is_in_no_total():
    assert LETTERS.shares()[["category", "count", "total"]].to_numpy().tolist() == [["a", 2, 4], ["b", 2, 4]]
    assert list(LETTERS.named()) == ["a", "a", "b", "", "b"]
    assert LETTERS.posts_in(["b"]).tolist() == [False, False, True, False, True]


def test_a_period_without_labelled_posts_has_no_shares():
    months = split_periods(POSTS.times, "month")
    assert LETTERS.shares(months)["share"].tolist() == pytest.approx([0, 1, *[np.nan] * 4, 0.5, 0.5], nan_ok=True)
    assert LETTERS.difference(months, "2024-03", "2023-12")["difference"].tolist() == [0.5, -0.5]


def test_groups_come_largest_first_and_cross_with_other_labels():
    table = LETTERS.shares(Labels.of_groups(POSTS))[["group", "category", "count", "total"]]
    assert table.to_numpy().tolist() == [
        ["west", "a", 1, 2],
        ["west", "b", 1, 2],
        ["east", "a", 1, 1],
        ["east", "b", 0, 1],
    ]
    assert Labels.of_groups(POSTS, most=1).of_post.tolist() == [-1, 0, 0, 0, -1]
    assert Labels.of_groups(POSTS).shares(LETTERS)["letter"].tolist() == ["a", "a", "b", "b"]


@pytest.mark.parametrize(("count", "total"), [(0, 10), (3, 17), (50, 50)])
def test_wilson_interval_agrees_with_scipy(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    assert wilson_interval(np.array(count), np.array(total)) == pytest.approx(tuple(expected), abs=1e-6)


def _difference(hits, sizes):
    of_post = np.concatenate([np.arange(size) >= hit for hit, size in zip(hits, sizes, strict=True)]).astype(int)
    posts = Dataset("posts", pd.DataFrame({"text": of_post}), "text", np.zeros(len(of_post), "M8[s]"), of_post * 0)
    groups = Labels(posts, "group", ["a", "b"], np.repeat([0, 1], sizes))
    return Labels(posts, "answer", ["yes", "no"], of_post).difference(groups, "a", "b").iloc[0]


def test_difference_on_a_worked_case():
    # Wilson: 56/70 lies in (0.6918, 0.8770), and 48/80 in (0.4905, 0.7004).
    gap = _difference([56, 48], [70, 80])
    assert gap[["difference", "low", "high"]].tolist() == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)


def test_the_interval_of_a_difference_covers_the_truth_19_times_in_20():
    rng = np.random.default_rng(0)
    gaps = (_difference(rng.binomial([60, 200], [0.3, 0.1]), [60, 200]) for _ in range(300))
    assert 0.92 <= np.mean([gap["low"] <= 0.2 <= gap["high"] for gap in gaps]) <= 0.98
