"""A run from Python, with no import but topiclab."""

import numpy as np
import pandas as pd
import pytest

import topiclab


@pytest.fixture(scope="module")
def run(planted_posts):
    return topiclab.fit(planted_posts(400), "lda", topics=4, sweeps=30)


def test_edits_make_a_new_run_that_can_be_saved(run, tmp_path):
    before, numbers = run.posts(), run.summary()["topic"].to_numpy()
    edited = run.merge(*numbers[1:3]).split(1).rename({2: "Two"}).group({"All": numbers[:2]}).hide(4)
    topiclab.save(edited, tmp_path / "run")
    loaded = topiclab.load(tmp_path / "run")
    assert loaded.numbers == [1, 2, 5] and loaded.themes[:2] == ["All", "All"]
    assert (loaded.posts()["topic_name"] == "Two").equals(before["topic"].isin([2, 3]).astype(bool))
    assert run.posts().equals(before) and len(run.at_level(2).summary()) == 2
    for wrong in (lambda: run.rename({9: "x"}), lambda: run.merge([1, 2]), lambda: run.shares(by="nothing")):
        with pytest.raises(topiclab.InputError):
            wrong()


def test_shares_are_those_of_the_posts(run):
    posts = run.posts()
    for shares, bins, column in (
        (run.shares(period="month"), posts["time"].str[:7], "period"),
        (run.shares(by="planted"), posts["planted"], "group"),
    ):
        expected = pd.crosstab(bins, posts["topic"], normalize="index")
        np.testing.assert_allclose(shares.pivot(index=column, columns="topic", values="share"), expected)


def test_findings_figures_and_the_report(run, tmp_path):
    assert len(run.trends(period="month").table) == 4 and len(run.effects(by=["planted"]).table) == 16
    figures = run.figures(by=["planted"])
    assert set(run.figures()) < set(figures) <= set(run.tables(by=["planted"]))
    run.rename({1: "My own name"}).report(tmp_path / "report.html", title="A title", codes=["planted"])
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "My own name" in page and "A title" in page and "planted" in page


def test_a_notebook_shows_the_topics_with_names_as_text(run):
    page = run.rename({1: "<script>"})._repr_html_()
    assert "&lt;script&gt;" in page and "<script>" not in page and page.count("<tr>") == 5
    assert repr(run) == "<Run: 4 topics of lda in 400 posts>"
