"""A category's shares over time, as a line small enough for a row of a list."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.charts.shares import FEWEST_POSTS, period_middles

_WIDTH, _HEIGHT, _MARGIN = 120, 30, 2


def drawn_periods(shares: pd.DataFrame) -> pd.DataFrame:
    """The rows of `Labels.shares` by period that a small line shows."""
    return shares[shares["total"] >= FEWEST_POSTS]


def sparkline(shares: pd.DataFrame, ink: str) -> str:
    """An SVG of one category's `drawn_periods`, from 0 to its highest share, over the band of its 95% intervals."""
    days = period_middles(shares).to_numpy("datetime64[s]").astype(float)
    x = _MARGIN + (_WIDTH - 2 * _MARGIN) * (days - days[0]) / max(days[-1] - days[0], 1)
    scale = (_HEIGHT - 2 * _MARGIN) / (shares["share"].max() or 1)
    y = {name: _HEIGHT - _MARGIN - scale * shares[name].to_numpy() for name in ("share", "low", "high")}

    def points(name: str, places: np.ndarray) -> str:
        return " ".join(f"{x[place]:.1f},{y[name][place]:.1f}" for place in places)

    follows = shares["start"].to_numpy()[1:] - shares["end"].to_numpy()[:-1] == np.timedelta64(1, "D")
    pieces = np.split(np.arange(len(shares)), np.flatnonzero(~follows) + 1)
    band = "".join(f"M{points('high', piece)} {points('low', piece[::-1])}z" for piece in pieces)
    line = "".join(f"M{points('share', piece)}h0" for piece in pieces)  # h0 makes a dot of a period alone
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}">'
        f'<path d="M0 {_HEIGHT - _MARGIN}H{_WIDTH}" stroke="gray" stroke-opacity=".3"/>'
        f'<path d="{band}" fill="{ink}" fill-opacity=".16"/>'
        f'<path d="{line}" fill="none" stroke="{ink}" stroke-width="1.6" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'
    )
