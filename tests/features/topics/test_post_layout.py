"""The map of posts."""

import numpy as np
import pytest

import topiclab
from topiclab.charts.post_map import post_map
from topiclab.edits import Edit
from topiclab.features.topics.post_layout import mapped_posts, post_layout
from topiclab.workflow.edits import edited_run

MARKUP = '<a href="x">$1$</a>'


@pytest.fixture(scope="module")
def run(planted_posts):
    posts = planted_posts(300)
    return topiclab.fit(posts.assign(text=MARKUP + " " + posts["text"]), "lda", topics=4, sweeps=1)


def test_planted_subjects_lie_apart_although_the_fit_missed_them(run):
    layout = post_layout(run.corpus)
    places, planted = layout[["x", "y"]].to_numpy(), run.dataset.table["planted"].to_numpy()[layout["row"]]
    nearest = np.linalg.norm(places[:, None] - places, axis=2).argsort(axis=1)[:, 1]
    assert (planted[nearest] == planted).mean() > 0.95
    assert layout.equals(post_layout(run.corpus))


def test_dots_follow_edits_and_show_text_as_text(run):
    edited = edited_run(run, [Edit("hide", (1,)), Edit("rename", (3,), MARKUP)])
    posts = mapped_posts(edited, post_layout(run.corpus))
    figure = post_map(posts, edited)
    assert [len(dots.x) for dots in figure.data] == run.result.sizes.tolist()
    assert [dots.name.split()[0] for dots in figure.data] == ["No", "2.", "3.", "4."]
    assert not [text for dots in figure.data for text in (dots.name, *dots.text) if "<a" in text or "$" in text]


def test_the_fewest_posts_are_mapped_and_fewer_refused(run):
    assert np.isfinite(post_layout(run.corpus.select(np.arange(20)))).all(axis=None)
    with pytest.raises(topiclab.InputError, match="has 19"):
        post_layout(run.corpus.select(np.arange(19)))
