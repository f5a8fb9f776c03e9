"""Categories' shares over time, as lines small enough for the rows of a list."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import pandas as pd

from topiclab.periods import FEWEST_POSTS, period_middles, period_stops

_MARGIN = 2


def drawn_periods(shares: pd.DataFrame) -> pd.DataFrame:
    """The rows of `Labels.shares` by period that a small line shows."""
    return shares[(shares["total"] >= FEWEST_POSTS) & shares["share"].notna()]


def sparklines(shares: pd.DataFrame, inks: Mapping[str, str], size: tuple[int, int] = (120, 30)) -> dict[str, str]:
    """An SVG for each category of `inks`, from the `drawn_periods` of all."""
    periods = shares.drop_duplicates("start")
    days = period_middles(periods).to_numpy("datetime64[s]").astype(float)
    x = _MARGIN + (size[0] - 2 * _MARGIN) * (days - days[0]) / max(days[-1] - days[0], 1)
    follows = periods["start"].to_numpy()[1:] == period_stops(periods).to_numpy()[:-1]
    pieces = np.split(np.arange(len(periods)), np.flatnonzero(~follows) + 1)
    values, rows = shares[["share", "low", "high"]].to_numpy(), shares.groupby("category").indices
    return {category: _sparkline(x, values[rows[category]], pieces, ink, *size) for category, ink in inks.items()}


def _sparkline(x: np.ndarray, values: np.ndarray, pieces: list[np.ndarray], ink: str, width: int, height: int) -> str:
    """From 0 to the highest share, over the band of the 95% intervals. `pieces` are the runs of periods with no gap."""
    share, low, high = height - _MARGIN - (height - 2 * _MARGIN) / (values[:, 0].max() or 1) * values.T

    def points(y: np.ndarray, places: np.ndarray) -> str:
        return " ".join(map("{:.1f},{:.1f}".format, x[places].tolist(), y[places].tolist()))

    band = "".join(f"M{points(high, piece)} {points(low, piece[::-1])}z" for piece in pieces)
    line = "".join(f"M{points(share, piece)}h0" for piece in pieces)  # h0 makes a dot of a period alone
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" preserveAspectRatio="none">'
        f'<path d="M0 {height - _MARGIN}H{width}" stroke="gray" stroke-opacity=".3"/>'
        f'<path d="{band}" fill="{ink}" fill-opacity=".16"/>'
        f'<path d="{line}" fill="none" stroke="{ink}" stroke-width="1.6" stroke-linecap="round" '
        'stroke-linejoin="round"/></svg>'
    )
