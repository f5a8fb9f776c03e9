from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from topiclab.charts.shares import share_panels, shares_over_time, stacked_shares, total_bars, with_short_names
from topiclab.charts.style import Look
from topiclab.correction import Evidence
from topiclab.labels import Labels
from topiclab.periods import split_periods
from topiclab.reading import read_frame

LOOKS = {"common": Look("<b>common", "#2b7bba"), "rare": Look("rare", "#e8822a")}


def monthly():
    """Two months in which 2% of the posts are rare, then one stray post that is."""
    posts = read_frame(pd.DataFrame({"text": "a post", "time": ["2020-01-10", "2020-02-10"] * 500 + ["2020-03-10"]}))
    labels = Labels(posts, "code", list(LOOKS), (np.arange(1001) >= 980).astype(int))
    return labels, split_periods(posts.times, "month")


def test_neither_a_large_category_nor_a_stray_post_flattens_a_panel():
    labels, months = monthly()
    figure = share_panels(labels.shares(months), LOOKS)
    rare, stray = figure.select_traces({"name": "rare"})
    assert figure.layout.yaxis.range[1] > 0.98 and 0.02 < figure.layout.yaxis2.range[1] < 0.05
    assert rare.y == pytest.approx([0.02, 0.02, np.nan], nan_ok=True)
    assert (stray.mode, list(stray.y), list(stray.marker.symbol)) == ("markers", [1], ["circle-open"])
    assert figure.layout.annotations[0].text == "<b>&lt;b&gt;common</b>"


def test_a_panel_holds_the_whole_band_of_its_peak():
    times = [f"2020-{month:02}-10" for month in range(1, 9) for _ in range(40)]
    posts = read_frame(pd.DataFrame({"text": "a post", "time": times}))
    labels = Labels(posts, "code", list(LOOKS), (np.arange(320) < 10).astype(int))
    figure = share_panels(labels.shares(split_periods(posts.times, "month")), LOOKS)
    assert figure.layout.yaxis2.range[1] == pytest.approx(1.08 * 0.4019, abs=1e-3)  # Wilson's interval of 10 in 40


def test_lines_drawn_together_have_one_band_at_most():
    labels, months = monthly()

    def bands(**options):
        figure = shares_over_time(labels.shares(months), LOOKS, **options)
        return [band.legendgroup for band in figure.select_traces({"fill": "toself"})]

    assert (bands(), bands(banded="rare"), bands(banded="rare", counts=True)) == ([], ["rare"], [])


def test_names_that_are_alike_when_shortened_keep_their_own_bars():
    labels, _ = monthly()
    groups = Labels(labels.dataset, "group", [f"<a> name that is long {n}" for n in "12"], np.arange(1001) % 2)
    figure = with_short_names(stacked_shares(labels.shares(groups), LOOKS, "group"), groups.names)
    assert list(figure.layout.yaxis.tickvals) == list(figure.data[0].y) and len(set(figure.data[0].y)) == 2
    assert set(figure.layout.yaxis.ticktext) == {"&lt;a&gt; name that is …"}


def test_periods_among_some_posts_count_only_those():
    labels, months = monthly()
    table = labels.shares(months.among(np.arange(1001) % 2 == 0))
    assert table[table["category"] == "rare"][["posts", "count"]].to_numpy().tolist() == [[500, 10], [0, 0], [1, 1]]


def test_a_corrected_share_is_not_passed_off_as_a_count():
    labels, months = monthly()
    guesses, sample = labels.of_post, np.arange(0, 200, 2)  # all from January, and half of them rare
    answers = np.full(len(guesses), -1)
    answers[sample] = np.arange(100) % 2
    unchecked = replace(labels, evidence=Evidence(guesses, answers))
    checked = replace(labels, evidence=Evidence(guesses, answers, sample, np.eye(2)[guesses]))
    before, after = (total_bars(own.shares(), LOOKS) for own in (unchecked, checked))
    assert before.layout.xaxis.title.text.endswith("unchecked") and after.layout.xaxis.title.text.endswith("corrected")
    assert (before.data[0].y[1], after.data[0].y[1]) == ("rare  21", "rare")
    january, february, _ = stacked_shares(checked.shares(months), LOOKS, "period").data[1].hovertext
    assert "Corrected by 100 checks<br>10 of 500 posts have this label" in january and "2.0%" not in january
    assert "borrows the overall correction" in february
