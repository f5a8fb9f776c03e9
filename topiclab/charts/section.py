"""What a feature adds to the report."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go


class Exhibit(NamedTuple):
    name: str
    """Unique in a study, and fit to name a file."""
    figure: go.Figure | None
    """None for a table, which its section's template shows in its own way."""
    data: pd.DataFrame
    caption: str = ""


class Section(NamedTuple):
    name: str
    title: str
    exhibits: Sequence[Exhibit] = ()
    template: str | None = None
    """Its path in the package. It reads `facts`, and places the exhibits. Without one, they are the whole section."""
    facts: Mapping[str, Any] = {}
    methods: Sequence[str] = ()
    findings: Sequence[str] = ()
    """Its few main results, with which the report opens."""
    clouds: Mapping[str, Mapping[str, float]] = {}
    """The words and weights of each, by a name like an exhibit's."""


def table_exhibit(name: str, data: pd.DataFrame) -> Exhibit:
    return Exhibit(name, None, data)
