import io
import warnings
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from PIL import Image

from topiclab.charts.plots import word_bars
from topiclab.charts.style import FIRST_ON_TOP, new_figure, plain
from topiclab.export.pictures import picture, sheet
from topiclab.export.pictures.properties import Undrawable

RED, BLUE, GREEN = "#ff0000", "#0000ff", "#00ff00"


@pytest.fixture
def look(monkeypatch):
    """Draws a figure. What it returns tells the picture's colour at a point of the data, and its ticks."""
    made, original = [], sheet.Sheet
    monkeypatch.setattr(sheet, "Sheet", lambda figure: made.append(original(figure)) or made[-1])

    class Look:
        def __init__(self, figure):
            self.image, self.sheet = Image.open(io.BytesIO(picture(figure, "png", 96))).convert("RGB"), made[-1]
            self.plot = self.sheet.plots["x", "y"]

        def at(self, x, y, axes=("x", "y")):
            across, up = self.sheet.plots[axes].transData.transform((x, y)) - 96 * self.sheet.bounds.p0
            return "#" + bytes(self.image.getpixel((int(across), int(self.image.height - up)))).hex()

        def ticks(self, letter):
            labels = getattr(self.plot, f"get_{letter}ticklabels")()
            return {label.get_text(): label.get_position()[letter == "y"] for label in labels}

    return Look


def day(text):
    return (pd.Timestamp(text) - pd.Timestamp(0)) / pd.Timedelta(days=1)


@pytest.mark.parametrize(
    "change",
    [
        lambda figure: figure.add_pie(values=[1, 2]),
        lambda figure: figure.update_traces(line_shape="hv"),
        lambda figure: figure.update_traces(marker_symbol="hourglass"),
        lambda figure: figure.update_traces(marker_color=[1, 2]),
        lambda figure: figure.update_traces(fill="tonexty"),
        lambda figure: figure.update_traces(opacity=0.5),
        lambda figure: figure.update_traces(mode="text", text=["<i>a</i>", "b"]),
        lambda figure: figure.update_xaxes(categoryorder="total ascending"),
        lambda figure: figure.update_yaxes(tickformat=".2e"),
        lambda figure: figure.update_layout(barnorm="percent"),
        lambda figure: figure.update_layout(legend_title_text="Kinds"),
        lambda figure: figure.add_vrect(1, 2),
        lambda figure: figure.add_annotation(x=1, y=1, text="with an arrow"),
        lambda figure: figure.add_heatmap(x=[0.5, 3], y=[0, 1], z=[1, 2], colorscale=[(0, RED), (1, BLUE)]),
    ],
)
def test_what_would_not_be_drawn_is_refused(change):
    figure = new_figure().add_scatter(x=[1, 2], y=[1, 2], hovertext=["a", "b"])
    with pytest.raises(Undrawable):
        picture(change(figure), "svg")


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("stack", {(1.9, 0): RED, (2.1, 0): BLUE, (4.9, 0): BLUE, (5.1, 0.2): "#ffffff"}),
        ("relative", {(4.9, 0): BLUE, (0.5, 1): RED, (-0.9, 1): BLUE}),
        ("group", {(1.9, -0.2): RED, (2.1, -0.2): "#ffffff", (2.9, 0.2): BLUE, (-0.9, 1.2): BLUE}),
    ],
)
def test_bars_reach_their_values(look, mode, expected):
    figure = new_figure(barmode=mode, yaxis=FIRST_ON_TOP)
    figure.add_bar(x=np.array([2, 1]), y=["a", "b"], orientation="h", marker_color=RED)
    figure.add_bar(x=np.array([-1, 3]), y=["b", "a"], orientation="h", marker_color=BLUE)
    seen = look(go.Figure(figure.to_dict()))
    assert {point: seen.at(*point) for point in expected} == expected
    assert seen.ticks("y") == {"a": 0, "b": 1} and seen.plot.yaxis_inverted()


def test_intervals_gaps_dates_and_a_second_axis_are_where_the_data_say(look):
    figure = new_figure(
        xaxis={"ticklabelmode": "period"},
        yaxis={"tickformat": ".0%", "range": [0, 0.025]},
        yaxis2={"overlaying": "y", "side": "right", "showgrid": False},
    )
    dates = pd.to_datetime(["2020-01-16", "2020-02-15", "2020-03-16", "2020-04-16"])
    bars = {"array": [0.008, 0, 0, 0], "arrayminus": [0.003, 0, 0, 0], "color": BLUE, "thickness": 5}
    figure.add_scatter(x=dates, y=[0.011, 0.011, None, 0.011], line={"color": RED, "width": 5}, error_y=bars)
    figure.add_scatter(x=dates, y=[100, 110, 900, 120], yaxis="y2", mode="markers", marker_color=GREEN)
    seen, first = look(figure), day("2020-01-16")
    assert [seen.at(day(date), 0.011) for date in ("2020-02-01", "2020-03-01")] == [RED, "#ffffff"]
    assert [seen.at(first, y) == BLUE for y in (0.0075, 0.0085, 0.0185, 0.0195)] == [False, True, True, False]
    assert seen.at(day("2020-03-16"), 900, ("x", "y2")) == GREEN
    assert seen.ticks("y")["1.5%"] == pytest.approx(0.015)
    assert all(0 < place - day(label) < 1 for label, place in seen.ticks("x").items())


@pytest.mark.parametrize("cells", [{"z": [[0, 1, 1], [1, None, 0]]}, {"x": [2, 0, 1], "y": [1, 0, 0], "z": [0, 0, 1]}])
def test_a_heat_map_is_not_turned(look, cells):
    seen = look(new_figure().add_heatmap(**cells, colorscale=[(0, RED), (1, BLUE)]))
    assert [seen.at(x, y + 0.1) for x, y in [(0, 0), (1, 0), (2, 1), (1, 1)]] == [RED, BLUE, RED, "#ffffff"]


def test_users_text_stays_text_and_none_is_cut_off(look):
    names = ["$x^2$ \\frac", "<b>&amp;</b>", "_under", "a--b\x00\x1b-->", "疫情 🦠", "很长的名字" * 30]
    figure = word_bars(dict.fromkeys(names, 1)).update_traces(name=plain(names[2])).update_layout(showlegend=True)
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Glyph")
        seen = look(figure)
    assert [name.replace("\n", "") for name in seen.ticks("y")] == [*names[:3], "a--b  -->", "疫情 [microbe]", names[5]]
    assert [text.get_text() for text in seen.sheet.figure.legends[0].texts] == ["_under"]
    pixels = np.array(seen.image)
    assert min(pixels[[0, -1]].min(), pixels[:, [0, -1]].min()) == 255
    tags = {part.tag.partition("}")[2] for part in ElementTree.fromstring(picture(figure, "svg")).iter()}
    assert "path" in tags and not tags & {"text", "b"}


def test_a_picture_has_its_printed_size_and_is_the_same_on_any_thread_and_in_any_style():
    figure = word_bars({"雨": 2, "wind": 1})
    image = Image.open(io.BytesIO(picture(figure, "png")))
    assert 25.4 * image.width / image.info["dpi"][0] == pytest.approx(180, abs=1) and image.width > 4200
    alone = picture(figure, "svg")
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}), ThreadPoolExecutor(3) as pool:
        assert set(pool.map(picture, [figure] * 3, ["svg"] * 3)) == {alone}
