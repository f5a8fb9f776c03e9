"""Drawing lines and dots, bars, and heat maps."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection, QuadMesh
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.transforms import offset_copy

from topiclab.export.pictures.axis import Axis
from topiclab.export.pictures.lettering import INK, SIZE, unmarked
from topiclab.export.pictures.properties import POINTS, Properties, rgba

_SHAPES = {"circle": "o", "square": "s", "diamond": "D", "triangle-up": "^", "triangle-down": "v"}
_SHAPES |= {"cross": "P", "x": "X", "star": "*"}
_TEXT_PLACES = {"middle center": ("center", "center", 0, 0), "top left": ("right", "bottom", -3, 2)}
_MILLISECONDS_A_DAY = 86_400_000


@dataclass(eq=False)
class Trace:
    own: Properties
    plot: Axes
    x: Axis
    y: Axis
    color: str
    """Its turn's, for a trace that names none."""
    layer: int

    def __post_init__(self) -> None:
        self.kind = self.own("type")
        self.lies = self.own.choice("orientation", {"v": False, "h": True}, "v")

    def points(self) -> tuple[np.ndarray, np.ndarray]:
        return self.x.places(self.own("x", ())), self.y.places(self.own("y", ()))


def draw_scatter(trace: Trace, shift: float) -> Any:
    """`shift` sets it beside the others of its group. Returns its key for the legend."""
    own, plot, (x, y) = trace.own, trace.plot, trace.points()
    x, y = (x, y + shift) if trace.lies else (x + shift, y)
    modes = own("mode", "lines+markers" if len(x) < 20 else "lines").split("+")
    marker_color = own("marker.color", own("line.color", trace.color))
    color = marker_color if isinstance(marker_color, str) else trace.color
    line, key = own.line(color), Line2D([], [], linestyle="")
    if "lines" in modes:
        (drawn,) = plot.plot(x, y, **line, zorder=trace.layer)
        key.update_from(drawn)
    if "markers" in modes:
        key.set(**_draw_markers(trace, x, y, marker_color))
    else:
        own.skip("marker", "cliponaxis")
    if "text" in modes:
        _draw_texts(trace, x, y)
    else:
        own.skip("text")
    _draw_errors(trace, x, y, color)
    if not own.choice("fill", {None: False, "toself": True}):
        return key
    corners = np.column_stack([x, y])
    pieces = np.split(corners, np.flatnonzero(np.isnan(x + y)))
    style: dict[str, Any] = {"facecolor": rgba(own("fillcolor")), "linewidth": 0}
    outlines = [piece[~np.isnan(piece).any(axis=1)] for piece in pieces]
    plot.add_collection(PolyCollection([outline for outline in outlines if len(outline)], **style, zorder=trace.layer))
    return Patch(**style)


def _draw_markers(trace: Trace, x: np.ndarray, y: np.ndarray, color: Any) -> dict[str, Any]:
    """Returns the style of the commonest, for the legend."""
    own, key = trace.own, {}
    usual = {"size": 6, "symbol": "circle", "opacity": 1, "line.width": 0}
    sizes, symbols, opacities, widths = (np.broadcast_to(own(f"marker.{k}", v), len(x)) for k, v in usual.items())
    inks, edges = _colors(color, len(x)), _colors(own("marker.line.color", "#444"), len(x))
    inks[:, 3] *= opacities * own("opacity", 1) if own("mode") == "markers" else opacities
    is_clipped = own("cliponaxis", True)
    is_shown = np.isfinite(x + y) & (is_clipped | trace.x.holds(x) & trace.y.holds(y))
    for axis in (trace.x, trace.y):
        axis.widest_marker = max(axis.widest_marker, sizes.max(initial=0))
    for symbol in pd.Series(symbols).value_counts(ascending=True).index:
        shape, is_open = own.meaning("symbol", symbol.removesuffix("-open"), _SHAPES), symbol.endswith("-open")
        faces, rims = (np.zeros_like(inks), inks) if is_open else (inks, edges)
        rows, first = (symbols == symbol) & is_shown, np.argmax(symbols == symbol)
        trace.plot.scatter(
            x[rows],
            y[rows],
            (POINTS * sizes[rows]) ** 2,
            marker=shape,
            facecolors=faces[rows],
            edgecolors=rims[rows],
            linewidths=POINTS * np.maximum(widths[rows], 1.2 * is_open),
            clip_on=is_clipped,
            zorder=trace.layer,
        )
        key = {"marker": shape, "markersize": 5, "mfc": faces[first], "mec": rims[first], "mew": float(is_open)}
    return key


def _draw_texts(trace: Trace, x: np.ndarray, y: np.ndarray) -> None:
    ha, va, right, up = trace.own.choice("textposition", _TEXT_PLACES, "middle center")
    moved = offset_copy(trace.plot.transData, trace.plot.get_figure(root=True), right, up, "points")
    style = {"ha": ha, "va": va, "size": POINTS * trace.own("textfont.size", SIZE), "zorder": trace.layer}
    for across, above, text in zip(x, y, trace.own("text"), strict=True):
        if np.isfinite(across + above):
            trace.plot.text(across, above, unmarked(text), transform=moved, in_layout=False, **style)


def _draw_errors(trace: Trace, x: np.ndarray, y: np.ndarray, color: str) -> None:
    for letter, middles in (("x", x), ("y", y)):
        own, name = trace.own, f"error_{letter}"
        if (above := own(f"{name}.array")) is None:
            continue
        low, high = middles - np.array(own(f"{name}.arrayminus", above), float), middles + np.array(above, float)
        ink, thickness = rgba(own(f"{name}.color", color)), POINTS * own(f"{name}.thickness", 1.5)
        # From the interval's own middle, since matplotlib refuses an estimate that lies outside it.
        spans: dict[str, Any] = {"x": x, "y": y, letter: (low + high) / 2, f"{letter}err": abs(high - low) / 2}
        caps = {"capsize": POINTS * own(f"{name}.width", 4), "capthick": thickness}
        layer = trace.layer + (0.5 if trace.kind == "bar" else -0.5)
        if np.isfinite(low + high).any():
            trace.plot.errorbar(**spans, **caps, fmt="none", ecolor=ink, elinewidth=thickness, zorder=layer)


def draw_bars(trace: Trace, shift: float, width: float, stacks: dict[Any, float] | None, by_sign: bool) -> Any:
    """`stacks` has the height reached so far at each place, if bars are stacked. Returns its key for the legend."""
    own, (x, y) = trace.own, trace.points()
    places, lengths, along = (y, x, trace.y) if trace.lies else (x, y, trace.x)
    along.has_grid = False
    starts = np.full(len(places), float(own("base", 0)))
    if stacks is not None:
        for row, (place, length) in enumerate(zip(places, np.nan_to_num(lengths), strict=True)):
            stack = place, by_sign and length < 0
            starts[row] = stacks.get(stack, 0)
            stacks[stack] = starts[row] + length
    if own("width") is not None:
        width = np.array(own("width"), float) / (_MILLISECONDS_A_DAY if along.kind == "date" else 1)
    near, far, ends = places + shift - width / 2, places + shift + width / 2, starts + lengths
    corners = np.array([(near, starts), (near, ends), (far, ends), (far, starts)]).transpose(2, 0, 1)
    colors = _colors(own("marker.color", trace.color), len(places))
    patterns = np.broadcast_to(own("marker.pattern.shape", ""), len(places))
    for pattern in sorted(set(patterns)):
        rows, hatch = (patterns == pattern) & np.isfinite(ends), own.meaning("pattern", pattern, {"": "", "/": "////"})
        inks = {"facecolors": "none" if hatch else colors[rows], "edgecolors": colors[rows], "hatch": hatch}
        outlines = corners[rows, :, :: -1 if trace.lies else 1]
        bars = PolyCollection(list(outlines), **inks, linewidths=0.4 * bool(hatch), zorder=trace.layer, snap=False)
        (bars.sticky_edges.x if trace.lies else bars.sticky_edges.y).append(0)
        trace.plot.add_collection(bars)
    _draw_errors(trace, *((ends, places + shift) if trace.lies else (places + shift, ends)), INK)
    return Patch(facecolor=colors[0] if len(colors) else "none")


def draw_heat_map(trace: Trace) -> QuadMesh:
    """Of a table, or of a list of cells. Its cells are a unit apart."""
    own, (x, y), z = trace.own, trace.points(), np.array(trace.own("z"), float)
    own.skip("text", "xgap", "ygap")
    if z.ndim == 2:
        x, y = np.meshgrid(x if len(x) else np.arange(z.shape[1]), y if len(y) else np.arange(z.shape[0]))
    own.meaning("cells at whole places", bool((x % 1 == 0).all() and (y % 1 == 0).all()), {True: ""})
    cells = np.full((int(y.max(initial=0)) + 1, int(x.max(initial=0)) + 1), np.nan)
    cells[y.astype(int), x.astype(int)] = z
    scale = LinearSegmentedColormap.from_list("", [(place, rgba(color)) for place, color in own("colorscale")], 255)
    edges = [np.arange(count + 1) - 0.5 for count in cells.shape[::-1]]
    gaps: dict[str, Any] = {"edgecolors": "white", "linewidth": POINTS if max(cells.shape) < 100 else 0}
    return trace.plot.pcolormesh(*edges, cells, cmap=scale, vmin=own("zmin"), vmax=own("zmax"), **gaps)


def _colors(colors: Any, count: int) -> np.ndarray:
    return np.array([rgba(colors)] * count if isinstance(colors, str) else [*map(rgba, colors)]).reshape(count, 4)
