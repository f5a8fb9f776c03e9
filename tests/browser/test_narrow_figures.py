"""A figure for one column of a paper shows every name whole."""

import re
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import topiclab
from topiclab.charts.font import font_face
from topiclab.charts.shares import share_panels, shares_by_group, shares_over_time, stacked_shares
from topiclab.charts.style import Look, color
from topiclab.export.figures import on_paper
from topiclab.export.pages import plotly_script, script
from topiclab.features.trends.overlay_charts import add_events, time_span
from topiclab.labels import Labels
from topiclab.periods import split_periods

NAMES = [
    "1. Complaints about the cost of prescription drugs & insurance <among> older patients",
    "2. 关于武汉封城期间医疗物资短缺与社区志愿者互助的讨论和求助信息",
    "3. " + "Pneumonoultramicroscopicsilicovolcanoconiosis" * 2,
    *(f"{number}. vaccine · hospital · emergency" for number in range(4, 13)),
]
EDGES = ("left", "right"), ("top", "bottom")
SHOW = """async ([figure, millimetres]) => {
  document.querySelector("main").innerHTML = (await figureSvg(figure, millimetres)).text;
  const boxes = (kind) => [...document.querySelectorAll(kind)].map((text) => text.getBoundingClientRect().toJSON());
  const names = [...document.querySelectorAll(".legendtext, .ytick text")].map((text) => text.textContent);
  const texts = [".legendtext", ".ytick text", ".annotation-text"].map(boxes);
  return [boxes("main > svg")[0], boxes(".legend .bg")[0], ...texts, names];
}"""


def posts():
    frame = pd.DataFrame({"text": "a post", "time": pd.date_range("2020-01-01", periods=144).astype(str)})
    return topiclab.read(frame, text_column="text")


def figures():
    dataset, rows = posts(), np.arange(144)
    labels, groups = Labels(dataset, "topic", NAMES, rows % 12), Labels(dataset, "group", NAMES, rows // 12)
    looks = {name: Look(name, color(place)) for place, name in enumerate(NAMES)}
    few = dict(list(looks.items())[:3])
    over_time = shares_over_time(labels.shares(split_periods(dataset.times, "month")), looks)
    days = pd.to_datetime(["2020-03-10", "2020-04-10"])
    add_events(over_time, pd.DataFrame({"date": days, "label": NAMES[:2]}), time_span(over_time))
    yield over_time
    yield shares_by_group(labels.shares(groups), few)
    yield stacked_shares(labels.shares(groups), few, "group")


def is_inside(box, outer):
    return all(box[low] >= outer[low] - 1 and box[high] <= outer[high] + 1 for low, high in EDGES)


@pytest.fixture
def page(page):
    page.set_content(f'<style id="font">{font_face("".join(NAMES) + "Share of posts All 0%")}</style><main></main>')
    page.add_script_tag(path=plotly_script())
    page.add_script_tag(content=script("saving.js"))
    return page


@pytest.mark.parametrize("names", [NAMES[:4], ["joy", "love", "surprise", "sadness", "complaints about refunds"]])
def test_the_titles_of_small_panels_stay_inside_the_figure(page, names):
    dataset = posts()
    table = Labels(dataset, "code", names, np.arange(144) % len(names)).shares(split_periods(dataset.times, "month"))
    figure = share_panels(table, {name: Look(name, color(0)) for name in names})
    whole, _, _, ticks, titles, _ = page.evaluate(SHOW, [on_paper(figure), 90])
    assert len(titles) == len(names) + 1 and all(is_inside(box, whole) for box in (*titles, *ticks))


def test_long_names_are_whole_and_apart(page):
    for figure in figures():
        whole, legend, entries, ticks, events, shown = page.evaluate(SHOW, [on_paper(figure), 90])
        assert all(is_inside(box, whole) for box in (legend, *ticks, *events)) and all(
            is_inside(box, legend) for box in entries
        )
        assert {re.sub(r"\s", "", name) for name in NAMES} <= {re.sub(r"\s", "", name) for name in shown}
        rows = sorted((box["top"], box["bottom"]) for box in ticks)
        assert all(above[1] <= below[0] + 2 for above, below in pairwise(rows))
