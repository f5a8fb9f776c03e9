"""Plotly figures as files for paper, drawn by matplotlib: Plotly's own way, Kaleido, needs Chrome.

Only what our figures use is drawn. Any other trace or property raises `Undrawable`, so that none is lost unseen.
"""

from __future__ import annotations

from typing import Literal

import plotly.graph_objects as go


def picture(figure: go.Figure, kind: Literal["svg", "png"], dpi: int = 600) -> bytes:
    """Dark on white, and 180 mm wide. An SVG's letters are outlines, so that it needs no font."""
    from topiclab.export.pictures.sheet import drawn

    return drawn(figure, kind, dpi)
