"""Charts, tables and clouds, shown the same way on every page."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from topiclab.charts.clouds import Inked, cloud_png, cloud_svg, ink_of, printed_cloud_png
from topiclab.charts.library_labels import plotly_wording
from topiclab.language.translate import t
from topiclab.ui.shell.browser import is_phone
from topiclab.ui.widgets.downloads import download_csv, download_image, small_download

_COVERING_THE_LEGEND = "zoomIn2d", "zoomOut2d", "autoScale2d"


def show_chart(
    figure: go.Figure,
    key: str,
    how_to_read: str,
    data: pd.DataFrame | None = None,
    more_buttons: Callable[[], None] | None = None,
    **options: Any,
) -> Any:
    """A chart, a sentence or two on how to read it, and its image and data to download. `key` names the files."""
    config = {
        "displaylogo": False,
        # Plotly's own image would have the app's theme, and Chinese only where the system has a font for it.
        "modeBarButtonsToRemove": ["toImage", "lasso2d", "select2d", "sendChartToCloud", *_COVERING_THE_LEGEND],
        "showSendToCloud": False,
        **plotly_wording(),
    }
    if is_phone():  # A finger on it must scroll the page.
        figure.update_layout(dragmode=False)
        config["displayModeBar"] = False
    event = st.plotly_chart(figure, key=key, config=config, **options)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        explain(how_to_read)
        with st.container(horizontal=True, vertical_alignment="center", width="content"):
            download_image(lambda: figure, key)
            if data is not None:
                download_csv(data, key)
            if more_buttons:
                more_buttons()
    return event


def explain(how_to_read: str) -> None:
    st.caption(t("**How to read this.** {text}", text=how_to_read))


def show_table(table: pd.DataFrame, columns: Mapping[str, Any], **options: Any) -> None:
    """These columns of the table, each with its title or its `st.column_config`."""
    st.dataframe(table[list(columns)], hide_index=True, column_config=columns, **options)


def show_cloud(weights: Mapping[str, float], scale: int = 2, **size: int) -> None:
    """A cloud, with its image and data to download. `scale` and `size` are those of `cloud_png`."""
    if not (image := _cloud(dict(weights), ink_of(weights), scale=scale, **size)):
        st.caption(t("No words to show."))
        return
    st.image(image, width="stretch")
    files: dict[str, tuple[str, Callable[[], Any]]] = {
        "png": ("PNG", partial(printed_cloud_png, weights, **size)),
        "svg": ("SVG", partial(cloud_svg, weights, with_font=True, **size)),
        "csv": (t("Data"), lambda: pd.DataFrame(weights.items(), columns=["word", "weight"])),
    }
    with st.container(horizontal=True, horizontal_alignment="right"):
        for ending, (label, make) in files.items():
            # Two clouds of a page can be alike, and these buttons keep no state: any unused key will do.
            small_download(label, make, f"cloud.{ending}", key=uuid.uuid4().hex)


@st.cache_data(max_entries=400, show_spinner=False)
def _cloud(weights: dict[str, float], ink: str, **size: int) -> bytes | None:
    return cloud_png(Inked(weights, ink), **size)
