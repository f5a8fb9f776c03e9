"""A map of values by area, drawn as plain polygons. Plotly's own maps fetch data from the network."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np
import plotly.graph_objects as go
from plotly.colors import sample_colorscale

from topiclab.charts.style import new_figure, plain
from topiclab.features.places.geojson import Areas
from topiclab.language.translate import t

Scale = Literal["equal steps", "equal counts", "powers of ten"]

CLASSES = 6
_GRID = 2000
_NO_VALUE = "#d5d9dd"
_GAP = np.full((1, 2), np.nan)


class Outline(NamedTuple):
    points: np.ndarray
    """(points, 2), with a row of NaN after each ring. Outer rings run one way and holes the other."""
    centre: np.ndarray


def outlines_of(areas: Areas) -> list[Outline]:
    """The areas on a plane 2,000 units across, thinned to whole units. Degrees get the middle latitude's scale."""
    points = np.concatenate([polygon[0] for polygons in areas.polygons for polygon in polygons])
    in_degrees = (np.abs(points) <= (361, 91)).all()
    # A country that lies across the date line is kept in one piece.
    wraps = in_degrees and np.ptp(points[:, 0] % 360) + 60 < np.ptp(points[:, 0])
    stretch = np.cos(np.radians(min(abs(points[:, 1].max() + points[:, 1].min()) / 2, 80))) if in_degrees else 1

    def flat(ring: np.ndarray) -> np.ndarray:
        return np.c_[(ring[:, 0] % 360 if wraps else ring[:, 0]) * stretch, ring[:, 1]]

    corner, size = flat(points).min(axis=0), np.ptp(flat(points), axis=0).max() or 1
    outlines = []
    for polygons in areas.polygons:
        rings = [
            _wound((flat(ring) - corner) * _GRID / size, hole=place > 0)
            for polygon in polygons
            for place, ring in enumerate(polygon)
        ]
        largest = max(rings, key=_signed_area)
        # A speck of an island is dropped, but never the whole of an area.
        kept = [thin for ring in rings if len(thin := _thinned(ring)) > 3] or [largest]
        outlines.append(Outline(np.concatenate([part for ring in kept for part in (ring, _GAP)]), _inside(largest)))
    return outlines


def _signed_area(ring: np.ndarray) -> float:
    return float(ring[:-1, 0] @ ring[1:, 1] - ring[1:, 0] @ ring[:-1, 1]) / 2


def _wound(ring: np.ndarray, hole: bool) -> np.ndarray:
    closed = np.concatenate([ring, ring[:1]])
    return closed[::-1] if (_signed_area(closed) > 0) == hole else closed


def _thinned(ring: np.ndarray) -> np.ndarray:
    snapped = ring.round()
    return snapped[np.r_[True, np.diff(snapped, axis=0).any(axis=1)]]


def _inside(ring: np.ndarray) -> np.ndarray:
    """The middle of the widest stretch at half height. The centroid of a curved area can lie in its neighbour."""
    height = (ring[:, 1].min() + ring[:, 1].max()) / 2
    crosses = (ring[:-1, 1] > height) != (ring[1:, 1] > height)
    first, second = ring[:-1][crosses], ring[1:][crosses]
    share = (height - first[:, 1]) / (second[:, 1] - first[:, 1])
    stretches = np.sort(first[:, 0] + share * (second[:, 0] - first[:, 0])).reshape(-1, 2)
    return np.array([stretches[np.diff(stretches).argmax()].mean(), height]) if len(stretches) else ring[0]


def suitable_scale(values: np.ndarray) -> Scale:
    """Powers of ten where a few large values would leave all others in the lowest class."""
    positive = values[values > 0]
    skewed = values.min() >= 0 and len(positive) > 0 and positive.max() > 30 * np.median(positive)
    return "powers of ten" if skewed else "equal steps"


def class_breaks(values: np.ndarray, scale: Scale) -> np.ndarray:
    """Round values, ascending, at each of which a new class begins."""
    low, high = values.min(), values.max()
    if low == high:
        return np.empty(0)
    if scale == "powers of ten" and high > 0:
        top = int(np.floor(np.log10(high)))
        breaks = 10.0 ** np.arange(max(np.floor(np.log10(values[values > 0].min())), top - CLASSES), top + 1)
    elif scale == "equal counts":
        breaks = np.quantile(values, np.arange(1, CLASSES) / CLASSES, method="higher")
    else:
        rough = (high - low) / CLASSES
        steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 2.5, 5, 10])
        step = steps[min(np.searchsorted(steps, rough), 4)]
        breaks = np.array([float(f"{n * step:.12g}") for n in np.arange(np.ceil(low / step), high // step + 1)])
    return np.unique(breaks[(breaks > low) & (breaks <= high)])


def class_names(breaks: np.ndarray, values: np.ndarray) -> list[str]:
    """Each class's range. A class holds its lower end, and not its upper."""
    edges, whole = [values.min(), *breaks], bool((values % 1 == 0).all() and (breaks % 1 == 0).all())
    names = [_range(low, high - 1) if whole else f"{_number(low)} – < {_number(high)}" for low, high in pairwise(edges)]
    return [*names, _range(edges[-1], values.max())]


def _range(low: float, high: float) -> str:
    return _number(low) if low == high else f"{_number(low)} – {_number(high)}"


def _number(value: float) -> str:
    return f"{value + 0.0:,.12g}"


def value_map(
    outlines: Sequence[Outline],
    names: Sequence[str],
    values: Mapping[str, float],
    breaks: np.ndarray,
    all_values: np.ndarray,
    title: str,
    show_names: bool = False,
) -> go.Figure:
    """`values` are one date's, by name. The classes are those of all dates, so that a colour keeps its meaning."""
    hidden = {"visible": False}
    figure = new_figure(
        640,
        xaxis=hidden,
        yaxis={**hidden, "scaleanchor": "x"},
        legend={"title": plain(title), "itemclick": False, "itemdoubleclick": False},
        hovermode="closest",
        hoverdistance=80,
    )
    classes = np.array([np.searchsorted(breaks, values[name], "right") if name in values else -1 for name in names])
    shades = sample_colorscale("YlOrRd", np.linspace(0.05, 0.95, len(breaks) + 1))
    legend = [*enumerate(zip(class_names(breaks, all_values), shades, strict=True))][::-1]
    for place, (name, shade) in [*legend, (-1, (t("No value"), _NO_VALUE))]:
        points = np.concatenate([_GAP, *(outlines[area].points for area in np.flatnonzero(classes == place).tolist())])
        figure.add_scatter(
            x=points[:, 0].astype(np.float32),
            y=points[:, 1].astype(np.float32),
            name=plain(name),
            mode="lines",
            fill="toself",
            fillcolor=shade,
            line={"color": "#6d747b", "width": 0.5, "simplify": False},
            hoverinfo="skip",
        )
    centres = np.array([outline.centre for outline in outlines])
    figure.add_scatter(
        x=centres[:, 0],
        y=centres[:, 1],
        mode="text" if show_names else "markers",
        marker_opacity=0,
        text=[plain(name) for name in names],
        textfont={"color": np.where(classes > 0.6 * len(breaks), "white", "#222"), "size": 11},
        hovertext=[f"{plain(name)}: {_number(values[name]) if name in values else t('No value')}" for name in names],
        hoverinfo="text",
        showlegend=False,
    )
    return figure
