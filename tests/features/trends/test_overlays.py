import numpy as np
import pandas as pd
import pytest

from topiclab.charts.shares import share_panels, shares_over_time
from topiclab.charts.style import Look
from topiclab.errors import InputError
from topiclab.features.trends import overlays
from topiclab.features.trends.overlay_charts import add_events, add_series, time_span
from topiclab.labels import Labels
from topiclab.periods import split_periods
from topiclab.reading import read_frame
from topiclab.store.workspace import Workspace


def monthly_chart():
    posts = read_frame(pd.DataFrame({"text": "a post", "time": ["2020-01-10", "2020-02-10", "2020-03-10"]}))
    table = Labels(posts, "topic", ["a"], np.zeros(3, int)).shares(split_periods(posts.times, "month"))
    figure = shares_over_time(table, {"a": Look("a", "#2b7bba")}, banded="a")
    return figure, time_span(figure, table)


def events_of(**labels):
    return pd.DataFrame({"date": pd.to_datetime(list(labels.values())), "label": list(labels)})


def series_of(*times):
    return overlays.Series("<i>cases</i>", pd.DataFrame({"time": pd.to_datetime(times), "value": range(len(times))}))


def test_events_are_drawn_only_within_the_chart_and_as_text():
    figure, span = monthly_chart()
    events = events_of(before="2019-12-31", last="2020-03-31", after="2020-04-01", **{"<b>": "2020-01-01"})
    assert add_events(figure, events, span) == 2
    assert [shape.x0[:10] for shape in figure.layout.shapes] == ["2020-01-01", "2020-03-31"]
    assert [label.text for label in figure.layout.annotations] == ["&lt;b&gt;", "last"]


def test_a_monthly_series_lines_up_with_monthly_points_on_its_own_axis():
    figure, span = monthly_chart()
    assert add_series(figure, series_of("2019-12-01", "2020-01-01", "2020-02-01", "2020-03-01"), span) == 3
    assert list(pd.to_datetime(figure.data[-1].x)) == list(pd.to_datetime(figure.data[1].x))
    assert (figure.data[-1].yaxis, figure.layout.yaxis3.overlaying) == ("y3", "y")
    assert figure.data[-1].name == "&lt;i&gt;cases&lt;/i&gt;"


def test_every_small_panel_gets_the_events_and_the_series():
    posts = read_frame(pd.DataFrame({"text": "a post", "time": ["2020-01-10", "2020-03-10"] * 4}))
    table = Labels(posts, "topic", list("abcd"), np.arange(8) // 2).shares(split_periods(posts.times, "month"))
    figure = share_panels(table, {name: Look(name, "#2b7bba") for name in "abcd"})
    lines = [(trace.xaxis, trace.yaxis) for trace in figure.data if trace.name]
    add_events(figure, events_of(storm="2020-02-01"), span := time_span(figure, table))
    add_series(figure, series_of("2020-01-01", "2020-02-01"), span)
    assert [shape.xref for shape in figure.layout.shapes] == ["x", "x2"]
    laid_over = [(trace.xaxis, figure.layout[f"yaxis{trace.yaxis[1:]}"].overlaying) for trace in figure.data[-4:]]
    assert laid_over == lines and len(set(lines)) == 4


def test_a_series_of_other_years_adds_nothing():
    figure, span = monthly_chart()
    assert (add_series(figure, series_of("2010-01-05"), span), len(figure.data)) == (0, 3)


def test_the_span_of_a_figure_without_a_table():
    assert time_span(monthly_chart()[0]) == (pd.Timestamp("2020-01-16"), pd.Timestamp("2020-03-17"))


def test_overlays_are_kept_in_the_workspace(tmp_path):
    workspace = Workspace.open(tmp_path)
    assert overlays.load_events(workspace).empty and overlays.shown_series(workspace) is None
    overlays.add_events(workspace, [("2020-04-08", "later"), ("2020/1/23", "sooner")])
    item = overlays.add_series(workspace, series_of("2020-01-01", "2020-01-02"))
    with pytest.raises(InputError, match="event's date must be"):
        overlays.add_events(workspace, [("", "when")])

    reopened = Workspace.open(tmp_path)
    assert overlays.load_events(reopened)["label"].tolist() == ["sooner", "later"]
    assert overlays.shown_series(reopened).points["value"].tolist() == [0, 1]
    reopened.delete("series", item)
    assert overlays.shown_series(reopened) is None
