"""One axis of a Plotly figure: where values lie on it, its range and its ticks."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes

from topiclab.export.pictures.lettering import LINE_HEIGHT, SIZE, SPACING, unmarked, width_of, wrapped
from topiclab.export.pictures.properties import POINTS, Properties, rgba

_EPOCH, _DAY = pd.Timestamp(0), pd.Timedelta(days=1)
_DATE_STEPS = {"h": (1, 3, 6, 12), "D": (1, 2, 3, 4, 7, 14), "MS": (1, 2, 3, 6), "YS": (1, 2, 5, 10, 20, 50, 100)}
_DATE_FORMATS = {"h": "%H:%M\n%Y-%m-%d", "D": "%Y-%m-%d", "MS": "%Y-%m", "YS": "%Y"}
_DAYS = {"h": 1 / 24, "D": 1, "MS": 30.4, "YS": 365.25}
_ARE_PERCENT = {None: False, ",": False, "d": False, ".0%": True, ".1%": True, ".1~%": True, ".2~%": True}
_LONGEST_NAME = 300  # pixels


class Axis:
    """Dates lie at their days since 1970, and categories at 0, 1, … in the order in which they came."""

    def __init__(self, name: str, properties: Properties) -> None:
        self.letter, self.own = name[0], properties
        self.kind = properties.choice("type", {kind: kind for kind in (None, "linear", "log", "date", "category")})
        self.categories: dict[str, int] = {}
        self.widest_marker, self.has_grid = 0.0, self.letter == "y"
        self._range = properties("range")

    def places(self, values: Any) -> np.ndarray:
        series = pd.Series(values)
        if self.kind is None and series.notna().any():
            kinds = {"string": "category", "datetime": "date", "datetime64": "date", "date": "date"}
            self.kind = kinds.get(pd.api.types.infer_dtype(series.dropna()), "linear")
        if self.kind == "date":
            series = (pd.to_datetime(series, format="ISO8601").dt.tz_localize(None) - _EPOCH) / _DAY
        elif self.kind == "category":
            series = series.map(lambda name: self.categories.setdefault(str(name), len(self.categories)), "ignore")
        return series.to_numpy(float, na_value=np.nan)

    def holds(self, places: np.ndarray) -> np.ndarray:
        low, high = sorted(self._given_range() or (-np.inf, np.inf))
        return (low <= places) & (places <= high)

    def named_ticks(self) -> dict[float, str] | None:
        """Unless they are left to us."""
        if (values := self.own("tickvals")) is not None:
            texts = self.own("ticktext")
            names = zip(self.places(values), map(self._number, values) if texts is None else texts, strict=True)
        elif self.kind == "category":
            self.own.choice("dtick", {1: "every name"}, 1)
            names = zip(self.categories.values(), self.categories, strict=True)
        else:
            return None
        return {place: wrapped(unmarked(name), _LONGEST_NAME) for place, name in names}

    def set_range(self, plot: Axes, pixels: float) -> None:
        if self.kind == "log":
            plot.set(**{f"{self.letter}scale": "log"})
        if limits := self._given_range():
            pass
        elif self.categories:
            limits = [-0.5, len(self.categories) - 0.5]
        else:
            room = self.widest_marker / 2 / max(pixels - self.widest_marker, 1)
            plot.set(**{f"{self.letter}margin": room + (0.01 if self.kind == "date" else 0.04)})
            limits = list(getattr(plot, f"get_{self.letter}lim")())
        if self.own.choice("rangemode", {"normal": False, "tozero": True}, "normal") and self._range is None:
            lowest = getattr(plot.dataLim, f"{self.letter}min")
            limits = [0 if lowest >= 0 else limits[0], max(limits[1], 0)]
        is_reversed = self.own.choice("autorange", {None: False, "reversed": True})
        plot.set(**{f"{self.letter}lim": limits[::-1] if is_reversed else limits})

    def set_ticks(self, plot: Axes, pixels: float, is_anchor: bool) -> None:
        """Of the plots that share an axis, only its anchor shows the labels."""
        own, axis = self.own, getattr(plot, f"{self.letter}axis")
        own.skip("automargin", "autotickangles", "tickangle", "ticklabeloverflow", "title.standoff", "constrain")
        own.choice("tickmode", {"auto": "as the rest says"}, "auto")
        side = own("side", "bottom" if self.letter == "x" else "left")
        axis.set_ticks_position(side)
        axis.set_label_position(side)
        is_shown, has_labels, title = own("visible", True), own("showticklabels", True), own("title.text", "")
        size, gap = POINTS * own("tickfont.size", SIZE), POINTS * (4 + own("ticklabelstandoff", 0))
        axis.set_tick_params(labelsize=size, pad=gap, **{f"label{side}": is_anchor and has_labels})
        axis.set_label_text(wrapped(unmarked(title), max(pixels, 150)) if is_anchor else "")
        axis.set_visible(is_shown)
        low, high = sorted(axis.get_view_interval())
        if (names := self.named_ticks()) is not None:
            self._set_names(axis, names, pixels, side)
        elif self.kind == "date":
            self._set_dates(axis, low, high, pixels)
            axis.set_tick_params(which="minor", length=3 * is_anchor)
        else:
            self._set_numbers(axis, pixels)
        self._rule(plot, axis, is_shown, low <= 0 <= high)

    def _rule(self, plot: Axes, axis: Any, is_shown: bool, has_zero: bool) -> None:
        own, line = self.own, plot.axvline if self.letter == "x" else plot.axhline
        is_between = own.choice("tickson", {"labels": False, "boundaries": True}, "labels")
        if is_between:
            axis.set_ticks(np.arange(len(self.categories) - 1) + 0.5, minor=True)
        if own("showgrid", self.has_grid):
            axis.grid(True, "minor" if is_between else "major")
        color = rgba(own("zerolinecolor", "#b9bfc6"))
        if own("zeroline", self.kind == "linear") and is_shown and has_zero:
            line(0, color=color, linewidth=POINTS, zorder=0.6, clip_on=False)

    def _given_range(self) -> list[float] | None:
        if self._range is None:
            return None
        ends = self.places(self._range) if self.kind == "date" else np.array(self._range, float)
        return list(10**ends if self.kind == "log" else ends)

    def _number(self, value: float, _: object = None) -> str:
        """With all the digits that it has, so that no tick is rounded to another's value."""
        is_percent = self.own.choice("tickformat", _ARE_PERCENT)
        text = f"{round(value * 100 if is_percent else value, 10):z,.12g}".replace("-", "−")
        return text + "%" * is_percent + self.own("ticksuffix", "")

    def _set_numbers(self, axis: Any, pixels: float) -> None:
        most = self.own("nticks", max(3, min(9, int(pixels / (70 if self.letter == "x" else 40)))))
        if self.kind == "log":
            axis.set_major_locator(
                ticker.LogLocator(subs=(1, 2, 5) if np.ptp(np.log10(axis.get_view_interval())) < 3 else (1,))
            )
            axis.set_minor_locator(ticker.NullLocator())
        elif step := self.own("dtick"):
            axis.set_major_locator(ticker.MultipleLocator(step))
        else:
            are_whole = self.own("tickformat") in (",", "d")
            axis.set_major_locator(ticker.MaxNLocator(most, steps=[1, 2, 5, 10], integer=are_whole))
        self._number(0)  # refuses an unknown format now, and not while matplotlib draws
        axis.set_major_formatter(self._number)

    def _set_names(self, axis: Any, names: dict[float, str], pixels: float, side: str) -> None:
        """Along x they slant if they would touch, and if they still would, only some are shown."""
        places, style, step = list(names), {}, 1
        if self.letter == "x" and len(places) > 1:
            scaled = axis.get_transform().transform([*axis.get_view_interval(), *sorted(places)])
            room = pixels * np.diff(scaled[2:]) / abs(scaled[1] - scaled[0])
            widths = np.array([width_of(names[place]) for place in sorted(places)])
            if ((widths[1:] + widths[:-1]) / 2 + 4 > room).any():
                angle = 45 if room.min() > 1.3 * LINE_HEIGHT else 90
                ha = "left" if side == "top" else "right"
                style = {"rotation": angle, "ha": ha, "va": "center", "rotation_mode": "anchor"}
                step = int(np.ceil(SIZE / room.min())) if self.kind == "category" else 1
        axis.set_ticks(places[::step], list(names.values())[::step], linespacing=SPACING, **style)
        axis.set_minor_locator(ticker.NullLocator())

    def _set_dates(self, axis: Any, low: float, high: float, pixels: float) -> None:
        """In figures, which read in any language. A mark is at a year's, month's or day's start."""
        self.own.skip("tick0", "dtick", "tickformat")
        unit, step = next(
            (
                (unit, step)
                for unit, steps in _DATE_STEPS.items()
                for step in steps
                if pixels * step * _DAYS[unit] / (high - low) > 12 + width_of(f"{_EPOCH:{_DATE_FORMATS[unit]}}")
            ),
            ("YS", 200),
        )
        first, last = _EPOCH + low * _DAY, _EPOCH + high * _DAY
        since = first.to_period("Y" if unit in ("MS", "YS") else "W").start_time
        since = since.replace(year=since.year // step * step) if unit == "YS" else since
        starts = pd.date_range(since, last, freq=f"{step}{unit}")
        marks = ((starts - _EPOCH) / _DAY).to_numpy()
        is_period = self.own.choice("ticklabelmode", {"instant": False, "period": True}, "instant")
        places = marks + (_DAYS[unit] / 2 if is_period and unit != "h" else 0)
        inside = (low <= places) & (places <= high)
        axis.remove_overlapping_locs = False
        axis.set_ticks(places[inside], starts[inside].strftime(_DATE_FORMATS[unit]), linespacing=SPACING)
        axis.set_ticks(marks[marks >= low], minor=True)
