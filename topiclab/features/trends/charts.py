"""Small panels of what rose, fell or peaked."""

from __future__ import annotations

import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.shares import share_panels
from topiclab.charts.style import Looks
from topiclab.features.trends.result import Trends
from topiclab.language.translate import t


def change_panels(trends: Trends, changes: pd.DataFrame, looks: Looks, columns: int | None = None) -> go.Figure:
    """A panel for each of these rows of `trends.changes`, under its sentence."""
    remarks = dict(zip(changes["category"], map(t, changes["sentence"]), strict=True))
    return share_panels(trends.shares, {name: looks[name] for name in remarks}, columns=columns, remarks=remarks)


def break_marks(trends: Trends) -> pd.DataFrame:
    """date and label, as events are given."""
    return pd.DataFrame({"date": trends.breaks["date"], "label": "⚠ " + trends.breaks["name"].astype("str")})
