"""Event markers and an outside series, laid over a figure whose x axis is time."""

from __future__ import annotations

import textwrap
from itertools import count

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import LEGEND_ABOVE, plain
from topiclab.features.trends.overlays import Series
from topiclab.periods import period_stops

Span = tuple[pd.Timestamp, pd.Timestamp]

_DAY = pd.Timedelta(days=1)
_INK = "#77808a"
_LABEL_LENGTH = 24
_LABEL_ROWS, _ROW_HEIGHT = 4, 19


def time_span(figure: go.Figure, data: pd.DataFrame | None = None) -> Span | None:
    """From the start of the figure's first day to the end of its last; by `data`'s start and end, if it has them."""
    if data is not None and {"start", "end"} <= set(data.columns):
        return (data["start"].min(), period_stops(data).max()) if data["start"].notna().any() else None
    times = pd.Series(pd.to_datetime([x for trace in figure.data if trace.x is not None for x in trace.x]))
    return (times.min().normalize(), times.max().normalize() + _DAY) if times.notna().any() else None


def add_events(figure: go.Figure, events: pd.DataFrame, span: Span) -> int:
    """A line at noon of each event's day. Returns how many are in the span, and so drawn."""
    inside = events[events["date"].between(span[0].normalize(), span[1], inclusive="left")]
    shapes, labels = list[dict](), list[dict]()
    for day, own in inside.groupby("date")["label"]:
        noon, text = (day + _DAY / 2).isoformat(), "; ".join(own)
        line = {"color": _INK, "width": 1, "dash": "dash"}
        shape = {"type": "line", "x0": noon, "x1": noon, "y0": 0, "y1": 1, "yref": "paper", "line": line}
        shapes += [{**shape, "xref": axis} for axis in dict.fromkeys(axes["xaxis"] for axes in _panels(figure))]
        labels.append(
            {
                "x": noon,
                "y": 1,
                "yref": "paper",
                "xanchor": "right" if day - span[0] > 0.5 * (span[1] - span[0]) else "left",
                "yanchor": "top",
                "yshift": -_ROW_HEIGHT * (len(labels) % _LABEL_ROWS),
                "bgcolor": "rgba(240,242,244,0.85)",
                "showarrow": False,
                "font": {"size": 12, "color": "#30363c"},
                "text": plain(text if len(text) <= _LABEL_LENGTH else text[: _LABEL_LENGTH - 1] + "…") or " ",
                "name": plain(text),  # whole, for print
                "hovertext": "<br>".join([f"{day:%Y-%m-%d}", *map(plain, textwrap.wrap(text, 50, max_lines=8))]),
            }
        )
    figure.layout.shapes += tuple(shapes)
    figure.layout.annotations += tuple(labels)
    if figure.layout.meta:
        _make_room_above(figure, _ROW_HEIGHT * min(len(labels), _LABEL_ROWS))
    return len(inside)


def _panels(figure: go.Figure) -> list[dict[str, str]]:
    """The axes of each panel of `share_panels`. Any other figure is one panel."""
    return figure.layout.meta["panels"] if figure.layout.meta else [{"xaxis": "x", "yaxis": "y"}]


def _make_room_above(figure: go.Figure, pixels: int) -> None:
    """Labels would hide a small panel."""
    figure.layout.height += pixels
    for axis in figure.select_yaxes(lambda axis: axis.domain is not None):
        axis.domain = [end * (1 - pixels / figure.layout.height) for end in axis.domain]


def add_series(figure: go.Figure, series: Series, span: Span) -> int:
    """In each panel, a line with its own axis at the right. Returns how many points are in the span, and so drawn."""
    points = series.points.assign(middle=_middles(series.points["time"]))
    points = points[points["middle"].between(*span, inclusive="left") | points["time"].between(*span, inclusive="left")]
    if points.empty:
        return 0
    panels, taken = _panels(figure), figure.layout.to_plotly_json()
    unused = (number for number in count(2) if f"yaxis{number}" not in taken)
    for axes, axis in zip(panels, unused, strict=False):
        figure.layout[f"yaxis{axis}"] = {
            **({"nticks": 3} if figure.layout.meta else {"title": plain(series.name)}),
            "overlaying": axes["yaxis"],
            "anchor": axes["xaxis"],
            "side": "right",
            "showticklabels": axes["xaxis"] == panels[-1]["xaxis"],
            "showgrid": False,
            "zeroline": False,
            "tickmode": "auto",
            "automargin": True,
        }
        figure.add_scatter(
            x=points["middle"],
            y=points["value"],
            xaxis=axes["xaxis"],
            yaxis=f"y{axis}",
            name=plain(series.name),
            legendgroup="outside series",
            mode="lines+markers" if len(points) < 40 else "lines",
            line={"color": _INK, "width": 1.3},
            marker_symbol="diamond",
            text=points["time"].astype("str"),
            hovertemplate="%{text}: %{y:,}<extra>%{fullData.name}</extra>",
            showlegend=axes == panels[0],
        )
    if figure.layout.legend.orientation is None:
        figure.layout.legend.update(LEGEND_ABOVE)
    return len(points)


def _middles(times: pd.Series) -> pd.Series:
    """The charts put a period's point at its middle. At its start, a monthly series would seem to lead them."""
    if (times != times.dt.normalize()).any():
        return times
    months = np.gcd.reduce(np.diff(times.dt.year * 12 + times.dt.month), initial=0)
    if not months or not (times.dt.day == 1).all():
        return times + _DAY / 2
    return times + (times + pd.DateOffset(months=int(months) if months in (3, 12) else 1) - times) / 2
