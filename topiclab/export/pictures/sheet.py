"""Laying a figure out. Nothing is cut off or scrolls: long names wrap, and the picture grows to hold them."""

from __future__ import annotations

import io
import threading
from collections import defaultdict
from typing import Any

import matplotlib.style
import numpy as np
import plotly.graph_objects as go
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.offsetbox import AnnotationBbox
from matplotlib.transforms import Bbox, Transform, blended_transform_factory

from topiclab.charts.style import COLORS
from topiclab.export.pictures.axis import Axis
from topiclab.export.pictures.lettering import (
    INK,
    LINE_HEIGHT,
    SIZE,
    SPACING,
    families,
    text_box,
    unmarked,
    width_of,
    wrapped,
)
from topiclab.export.pictures.properties import POINTS, Properties, rgba
from topiclab.export.pictures.traces import Trace, draw_bars, draw_heat_map, draw_scatter

# In pixels, 96 to the inch.
_WIDTH, _EDGE, _AROUND_PLOTS, _TALLEST_MAP, _LEGEND_KEY, _LONGEST_SIDE = 680, 4, 74, 460, 48, 16_000
_EVENT_WIDTH = 0.35 * _WIDTH
_STYLE = {
    "font.size": POINTS * SIZE,
    "text.parse_math": False,
    "axes.facecolor": "none",
    "axes.axisbelow": True,
    "axes.titley": 1,
    "axes.labelpad": 6,
    "grid.color": "#e6e8eb",
    "lines.scale_dashes": False,
    "hatch.linewidth": 0.8,
    "svg.hashsalt": "topiclab",
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.labelcolor", "ytick.labelcolor"], INK),
    **dict.fromkeys(["xtick.major.size", "ytick.major.size", "xtick.minor.size", "ytick.minor.size"], 0),
    **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
}
_IN_TURN = threading.Lock()
"""matplotlib has one style for all threads."""


def drawn(figure: go.Figure, kind: str, dpi: int) -> bytes:
    with _IN_TURN, matplotlib.style.context(["default", {**_STYLE, "font.family": families()}]):
        sheet, file = Sheet(figure), io.BytesIO()
        dots = min(dpi, _LONGEST_SIDE / sheet.bounds.height)
        options: Any = {"pil_kwargs": {"compress_level": 3}} if kind == "png" else {"metadata": {"Date": None}}
        sheet.figure.savefig(file, format=kind, dpi=dots, bbox_inches=sheet.bounds, **options)
        return file.getvalue()


class Sheet:
    """A Plotly figure as a matplotlib one, of which `bounds`, in inches, holds all."""

    def __init__(self, source: go.Figure) -> None:
        self._parts: list[Properties] = []
        self._given = source.layout.to_plotly_json()
        self._layout = self._read("layout", {k: v for k, v in self._given.items() if k[1:5] != "axis"})
        self._layout.skip("template", "margin")
        self.figure = Figure((_WIDTH / 96, 1), dpi=96)
        self._renderer = FigureCanvasAgg(self.figure).get_renderer()
        self._paper = self.figure.add_axes((0, 0, 1, 1))
        self._paper.set_axis_off()
        self._axes: dict[str, Axis] = {}
        self.plots: dict[tuple[str, str], Axes] = {}
        traces = [self._trace(place, trace.to_plotly_json()) for place, trace in enumerate(source.data)]
        keys = self._draw(traces or [self._trace(0, {"type": "scatter"})])
        self._add_shapes()
        self._fit_plots()
        self._add_annotations()
        self._bounds = self._paper.bbox.frozen()
        for plot in self.figure.axes:
            self._hold(plot)
        for trace in traces:
            if trace.kind == "heatmap":
                _fit_numbers(trace.plot)
                self._add_scale(trace)
        self._add_legend(keys)
        self._add_title()
        whole = Bbox.union([self._bounds.padded(_EDGE), Bbox([[0, self._bounds.y0], [_WIDTH, self._bounds.y1]])])
        self.bounds = Bbox(whole.get_points() / 96)
        for part in self._parts:
            part.check_all_read()

    def _read(self, owner: str, values: dict[str, Any]) -> Properties:
        self._parts.append(Properties(owner, values))
        return self._parts[-1]

    def _axis(self, name: str) -> Axis:
        if name not in self._axes:
            self._axes[name] = Axis(name, self._read(name, self._given.get(f"{name[0]}axis{name[1:]}", {})))
        return self._axes[name]

    def _trace(self, place: int, values: dict[str, Any]) -> Trace:
        own, colors = self._read(values["type"], values), self._layout("colorway", COLORS)
        own.choice("type", dict.fromkeys(["scatter", "scattergl", "bar", "heatmap"]))
        x, y = own("xaxis", "x"), own("yaxis", "y")
        if (x, y) not in self.plots:
            shared = {"sharex": self._plot_on(x) or self._plot_on(self._axis(x).own("matches"))}
            self.plots[x, y] = self.figure.add_axes((0, 0, 1, 1), **shared, sharey=self._plot_on(y))
        # As in Plotly, lines lie over all bars.
        layer = place + (1000 if values["type"] == "bar" else 2000)
        return Trace(own, self.plots[x, y], self._axis(x), self._axis(y), colors[place % len(colors)], layer)

    def _plot_on(self, axis: str | None) -> Any:
        return next((plot for pair, plot in self.plots.items() if axis in pair), None)

    def _draw(self, traces: list[Trace]) -> list[tuple[Any, str]]:
        """Returns the legend's keys and names."""
        layout, keys = self._layout, []
        bars = layout.choice("barmode", {mode: mode for mode in ("group", "overlay", "stack", "relative")}, "group")
        are_dots_grouped = layout.choice("scattermode", {"overlay": False, "group": True}, "overlay")
        filled, stacks = 1 - layout("bargap", 0.2), defaultdict[Axes, dict](dict)
        for trace in traces:
            name, is_listed, is_bar = trace.own("name"), trace.own("showlegend", True), trace.kind == "bar"
            if trace.kind == "heatmap":
                draw_heat_map(trace)
                continue
            shift = width = 0.0
            if is_bar or are_dots_grouped:
                alike = [other for other in traces if other.plot is trace.plot and other.kind == trace.kind]
                beside = alike if bars == "group" or not is_bar else [trace]
                width = filled * _least_gap(alike) / len(beside)
                shift = width * (beside.index(trace) - (len(beside) - 1) / 2)
            if is_bar:
                stack = stacks[trace.plot] if bars in ("stack", "relative") else None
                key = draw_bars(trace, shift, width, stack, bars == "relative")
            else:
                key = draw_scatter(trace, shift)
            keys += [(key, unmarked(name))] if name and is_listed else []
        return keys if layout("showlegend", len(traces) > 1) else []

    def _fit_plots(self) -> None:
        """The plots get the width that the labels beside them leave."""
        height = self._layout("height", 450) - _AROUND_PLOTS
        is_map = self._axis("y").own.choice("scaleanchor", {None: False, "x": True})
        if names := self._axis("y").named_ticks():
            lines = max(name.count("\n") + 1 for name in names.values())
            height = max(height, len(names) * (lines * LINE_HEIGHT + 2))
        height = min(height, _TALLEST_MAP) if is_map else height
        self.figure.set_figheight(height / 96)
        self._place_plots(0, _WIDTH)
        for name, axis in self._axes.items():
            if (plot := self._plot_on(name)) and not axis.own("matches"):
                axis.set_range(plot, plot.bbox.width if axis.letter == "x" else plot.bbox.height)
        self._set_ticks("y")
        sides = [plot.yaxis.get_tightbbox(self._renderer) for plot in self.plots.values()]
        reach = Bbox.union([self._paper.bbox, *filter(None, sides)])
        self._place_plots(max(-reach.x0, 20) + _EDGE, _WIDTH - max(reach.x1 - _WIDTH, 24) - _EDGE)
        if is_map:
            _equal_scales(self.plots["x", "y"])
        self._set_ticks("x")

    def _place_plots(self, left: float, right: float) -> None:
        paper = Bbox([[left / _WIDTH, 0], [right / _WIDTH, 1]])
        self._paper.set_position(paper)
        for (x, y), plot in self.plots.items():
            under = self._axis(self._axis(y).own("overlaying", y))
            domain = np.transpose([self._axis(x).own("domain", (0, 1)), under.own("domain", (0, 1))])
            plot.set_position(Bbox(paper.p0 + domain * paper.size))

    def _set_ticks(self, letter: str) -> None:
        for (x, y), plot in self.plots.items():
            name, other, pixels = (x, y, plot.bbox.width) if letter == "x" else (y, x, plot.bbox.height)
            first = next(pair[letter == "x"] for pair in self.plots if name in pair)
            self._axis(name).set_ticks(plot, pixels, self._axis(name).own("anchor", first) == other)

    def _located(self, own: Properties, letter: str, *names: str) -> tuple[Any, Transform]:
        """The places of an annotation or a shape along x or y, and what they are measured in."""
        values, (axis, _, is_share) = [own(name) for name in names], own(f"{letter}ref", letter).partition(" ")
        if axis == "paper" or is_share:
            return values, (self._plot_on(axis) or self._paper).transAxes
        own.meaning("on a log axis", self._axis(axis).kind == "log" and len(names) == 1, {False: ""})
        places, plot = self._axis(axis).places(values), self._plot_on(axis)
        plot.update_datalim(np.column_stack([places, places]), updatex=letter == "x", updatey=letter == "y")
        return places, plot.transData

    def _add_shapes(self) -> None:
        for values in self._layout("shapes", ()):
            own = self._read("shape", values)
            own.choice("type", {"line": ""})
            (x, across), (y, up) = self._located(own, "x", "x0", "x1"), self._located(own, "y", "y0", "y1")
            where = blended_transform_factory(across, up)
            self._paper.add_artist(Line2D(x, y, transform=where, clip_on=False, **own.line(INK)))

    def _add_annotations(self) -> None:
        """An event's label is shortened on a screen. Its `name` has it whole, and such labels take turns in rows."""
        notes = [self._read("annotation", values) for values in self._layout("annotations", ())]
        events = [wrapped(unmarked(own("name")), _EVENT_WIDTH) for own in notes if own("name")]
        lines = max((event.count("\n") + 1 for event in events), default=1)
        self._paper.set_zorder(3)
        for own in notes:
            own.choice("showarrow", {False: ""}, True)
            ((x,), across), ((y,), up) = self._located(own, "x", "x"), self._located(own, "y", "y")
            text, width, rows = own("text"), float(_WIDTH), 1
            if own("name"):
                text, width, rows = own("name"), _EVENT_WIDTH, lines
            corner = (
                own.choice("xanchor", {"left": 0, "center": 0.5, "right": 1}, "center"),
                own.choice("yanchor", {"bottom": 0, "middle": 0.5, "top": 1}, "middle"),
            )
            shift = np.array([own("xshift", 0), own("yshift", 0) * rows]) + _EDGE * (0.5 - np.array(corner))
            align = own("align", own("xanchor", "center"))
            note = AnnotationBbox(
                text_box(text, width, own("font.size", SIZE), rgba(own("font.color", INK)), align),
                (x, y),
                tuple(POINTS * shift),
                xycoords=blended_transform_factory(across, up),
                boxcoords="offset points",
                box_alignment=corner,
                pad=0.15,
                annotation_clip=False,
                bboxprops={"fc": rgba(own("bgcolor", "none")), "ec": rgba(own("bordercolor", "none")), "lw": POINTS},
            )
            self._paper.add_artist(note)

    def _add_scale(self, trace: Trace) -> None:
        """A heat map's, beneath all else."""
        own, paper, height = trace.own, self._paper.bbox, self.figure.bbox.height
        own.skip(*(f"colorbar.{name}" for name in ("orientation", "y", "yanchor", "thickness", "len", "title.side")))
        place = (paper.x0 + 0.2 * paper.width) / _WIDTH, (self._bounds.y0 - 22) / height
        plot = self.figure.add_axes((*place, 0.6 * paper.width / _WIDTH, 10 / height))
        self.figure.colorbar(trace.plot.collections[0], plot, orientation="horizontal").outline.set_visible(False)
        scale = {"title.text": own("colorbar.title.text", ""), "tickformat": own("colorbar.tickformat")}
        Axis("x", Properties("colorbar", scale)).set_ticks(plot, plot.bbox.width, True)
        self._hold(plot)

    def _add_legend(self, keys: list[tuple[Any, str]]) -> None:
        is_below = self._layout("legend.y", 1) <= 0
        placing = "x", "xanchor", "yanchor", "yref", "orientation", "maxheight", "itemsizing", "traceorder"
        self._layout.skip(*(f"legend.{name}" for name in placing))
        if not keys:
            return
        names = [wrapped(name, _WIDTH - 2 * _LEGEND_KEY) for _, name in keys]
        widths = [width_of(name) + _LEGEND_KEY for name in names]
        columns = len(keys) if sum(widths) < _WIDTH - _LEGEND_KEY else max(1, int((_WIDTH - 2 * _EDGE) / max(widths)))
        height = self.figure.bbox.height
        legend = self.figure.legend(
            [key for key, _ in keys],
            names,
            loc="upper center" if is_below else "lower center",
            bbox_to_anchor=(0.5, (self._bounds.y0 if is_below else self._bounds.y1) / height),
            ncols=columns,
            frameon=False,
            borderpad=0,
            handlelength=1.8,
            handletextpad=0.5,
            columnspacing=1.4,
            labelspacing=0.3,
        )
        for text in legend.texts:
            text.set_linespacing(SPACING)
        self._hold(legend)

    def _add_title(self) -> None:
        text, size = self._layout("title.text"), self._layout("title.font.size", SIZE + 2)
        self._layout.skip("title.x", "title.y", "title.yanchor", "title.pad")
        if text:
            box = text_box(text, _WIDTH - 2 * _EDGE, size, INK, "left")
            corner = _EDGE / _WIDTH, (self._bounds.y1 + _EDGE) / self.figure.bbox.height
            title = AnnotationBbox(
                box, corner, xycoords=self.figure.transFigure, box_alignment=(0, 0), frameon=False, pad=0
            )
            self._hold(self.figure.add_artist(title))

    def _hold(self, artist: Any) -> None:
        self._bounds = Bbox.union([self._bounds, artist.get_tightbbox(self._renderer)])


def _least_gap(traces: list[Trace]) -> float:
    places = np.unique(np.concatenate([trace.points()[trace.lies] for trace in traces]))
    gaps = np.diff(places[np.isfinite(places)])
    return float(gaps.min()) if len(gaps) else 1


def _fit_numbers(plot: Axes) -> None:
    """Those on a heat map shrink to its cells."""
    cell = plot.bbox.width / abs(plot.viewLim.width) - 3
    widest = max([cell, *(width_of(text.get_text()) for text in plot.texts)])
    for text in plot.texts:
        text.set_fontsize(POINTS * SIZE * cell / widest)


def _equal_scales(plot: Axes) -> None:
    view, size = plot.viewLim.frozen(), np.array(plot.bbox.size)
    wider = view.expanded(*((view.size / size).max() * size / view.size))
    plot.set(xlim=wider.intervalx, ylim=wider.intervaly)
