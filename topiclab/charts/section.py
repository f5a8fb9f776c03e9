"""What a feature adds to the report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go


class Exhibit(NamedTuple):
    name: str
    figure: go.Figure
    data: pd.DataFrame
    caption: str
    has_intervals: bool = True


class Section(NamedTuple):
    name: str
    title: str
    exhibits: Sequence[Exhibit] = ()
    template: str | None = None
    """Its path in the package. It reads `facts`, and places the exhibits. Without one, they are the whole section."""
    facts: Mapping[str, Any] = {}
    methods: Sequence[str] = ()
