"""Random posts, and the posts without a topic."""

import numpy as np
import pandas as pd

import topiclab
from topiclab.features.topics.samples import in_random_order, posts_without_topic
from topiclab.text import reasons


def test_the_first_posts_come_from_all_over_the_file_and_outlast_a_merge():
    rows = np.arange(30_000)
    order = in_random_order(rows % 3 == 0)
    assert sorted(order) == rows[::3].tolist()
    assert np.abs(np.bincount(order[:1000] // 6000) - 200).max() < 40
    merged = in_random_order(rows % 3 < 2)
    assert np.array_equal(merged[merged % 3 == 0], order)


def test_posts_outside_the_subset_are_not_counted_as_without_a_topic(planted_posts):
    links = pd.DataFrame({"text": ["http://example.org"] * 3, "time": ["2024-01-05", "2024-03-05", "2024-03-06"]})
    posts = pd.concat([links, planted_posts(100)]).drop(columns="planted")
    without = posts_without_topic(topiclab.fit(posts, "lda", topics=2, sweeps=2, from_date="2024-02"))
    assert {reason: np.flatnonzero(mask).tolist() for reason, mask in without.items()} == {reasons.NO_WORDS: [1, 2]}
