"""Reading a Plotly figure so that nothing in it goes unread."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from matplotlib.colors import to_rgba

POINTS = 72 / 96
"""In a pixel. Plotly gives sizes in pixels, and matplotlib takes points."""
_DASHES = {"solid": "-", "dot": (0, (1.5, 2)), "dash": (0, (5, 4))}
_ONLY_ON_SCREEN = re.compile(r"[xy]?hover.*|customdata|fixedrange|legendgroup|meta\b.*|uirevision|dragmode|clickmode")


class Undrawable(NotImplementedError):
    """A figure uses something that this package has yet to learn."""


class Properties:
    """Those of a trace, a layout or a part of one, by dotted name. Reading one ticks it off."""

    def __init__(self, owner: str, values: Mapping[str, Any]) -> None:
        self._owner, self._values = owner, dict(_flat(values))
        self._unread = {name for name in self._values if not _ONLY_ON_SCREEN.fullmatch(name)}

    def __call__(self, name: str, usual: Any = None) -> Any:
        self._unread.discard(name)
        return self._values.get(name, usual)

    def choice(self, name: str, meanings: Mapping[Any, Any], usual: Any = None) -> Any:
        return self.meaning(name, self(name, usual), meanings)

    def meaning(self, name: str, value: Any, meanings: Mapping[Any, Any]) -> Any:
        if value not in meanings:
            raise Undrawable(f"{self._owner}: {name} = {value!r}")
        return meanings[value]

    def line(self, color: Any) -> dict[str, Any]:
        """As matplotlib's `Line2D` takes it."""
        dashes, width = self.choice("line.dash", _DASHES, "solid"), POINTS * self("line.width", 2)
        return {"color": rgba(self("line.color", color)), "linewidth": width, "linestyle": dashes if width else ""}

    def skip(self, *names: str) -> None:
        """These, and all within them, need no drawing."""
        self._unread = {own for own in self._unread if not any(f"{own}.".startswith(f"{name}.") for name in names)}

    def check_all_read(self) -> None:
        if self._unread:
            raise Undrawable(f"{self._owner}: {', '.join(sorted(self._unread))}")


def rgba(color: Any) -> tuple[float, float, float, float]:
    if not isinstance(color, str):
        raise Undrawable(f"colour {color!r}")
    if not color.startswith("rgba("):
        return to_rgba(color)
    red, green, blue, opacity = map(float, color[5:-1].split(","))
    return red / 255, green / 255, blue / 255, opacity


def _flat(values: Mapping[str, Any], before: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in values.items():
        if isinstance(value, Mapping) and "bdata" in value:  # how a copied figure holds an array
            numbers = np.frombuffer(base64.b64decode(value["bdata"]), value["dtype"])
            yield before + name, numbers.reshape([int(side) for side in value.get("shape", "-1").split(",")])
        elif isinstance(value, Mapping):
            yield from _flat(value, f"{before}{name}.")
        else:
            yield before + name, value
