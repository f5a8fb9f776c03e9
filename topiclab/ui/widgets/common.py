"""Charts, tables, clouds, tabs, choices and downloads, shown the same way on every page."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from topiclab.charts.clouds import cloud_png, cloud_svg, printed_cloud_png
from topiclab.charts.library_labels import plotly_wording
from topiclab.export.figures import print_page
from topiclab.export.tables import csv_bytes
from topiclab.features.topics.map_figure import map_figure, map_table
from topiclab.language.translate import t
from topiclab.periods import PERIODS, Periods, split_periods, suitable_period
from topiclab.run import Run
from topiclab.ui.shell.plain import show_errors

Option = TypeVar("Option")

_cloud = st.cache_data(max_entries=400, show_spinner=False)(cloud_png)


def show_chart(figure: go.Figure, key: str, how_to_read: str, data: pd.DataFrame | None = None, **options: Any) -> Any:
    """A chart, a sentence or two on how to read it, and its image and data to download. `key` names the files."""
    config = {
        "displaylogo": False,
        # Plotly's own image would have the app's theme, and Chinese only where the system has a font for it.
        "modeBarButtonsToRemove": ["toImage", "lasso2d", "select2d", "sendChartToCloud"],
        "showSendToCloud": False,
        **plotly_wording(),
    }
    event = st.plotly_chart(figure, key=key, config=config, **options)
    with st.container(horizontal=True, vertical_alignment="top"):
        explain(how_to_read)
        download_image(lambda: figure, key)
        if data is not None:
            download_csv(data, key)
    return event


def download_image(figure: Callable[[], go.Figure], name: str) -> None:
    """A menu that saves a figure for print. The figure is asked for only when the menu is opened."""
    with st.container(width="content"):
        _image_menu(figure, name)


@st.fragment
def _image_menu(figure: Callable[[], go.Figure], name: str) -> None:
    menu = st.popover(t("Image"), type="tertiary", icon=":material/image:", key=f"{name}.image", on_change="rerun")
    # The menu opens on the side that has room for it, so it needs its size before it has its content.
    with menu.container(width=520, height=410, border=False), show_errors():
        if menu.open:
            st.iframe(print_page(figure(), name), height=400)
        else:
            st.caption(t("Drawing the image…"))


def explain(how_to_read: str) -> None:
    st.caption(t("**How to read this.** {text}", text=how_to_read))


def show_table(table: pd.DataFrame, columns: Mapping[str, Any], **options: Any) -> None:
    """These columns of the table, each with its title or its `st.column_config`."""
    st.dataframe(table[list(columns)], hide_index=True, column_config=columns, **options)


def download(label: str, make: Callable[[], pd.DataFrame | bytes | str], file: str, **options: Any) -> None:
    """A button whose file is made on the click. A table is saved as CSV."""

    def content() -> bytes | str:
        return csv_bytes(made) if isinstance(made := make(), pd.DataFrame) else made

    st.download_button(label, content, file, on_click="ignore", **options)


small_download = partial(download, type="tertiary", icon=":material/download:")


def download_csv(table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str | None = None) -> None:
    """A function in place of the table is called on the click."""
    make = table if callable(table) else lambda: table
    small_download(label or t("Data"), make, f"{name}.csv", mime="text/csv", key=f"{name}.csv")


def show_cloud(weights: Mapping[str, float], scale: int = 2, **size: int) -> None:
    """A cloud, with its image and data to download. `scale` and `size` are those of `cloud_png`."""
    if not (image := _cloud(dict(weights), scale=scale, **size)):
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


def download_map(run: Run) -> None:
    """The intertopic map's image and data. Call it in a horizontal container."""
    download_image(lambda: map_figure(map_table(run)), "intertopic_map")
    download_csv(partial(map_table, run), "intertopic_map")


def show_tabs(views: Mapping[str, Callable[..., None]], key: str, *arguments: Any) -> None:
    """Tabs of which only the open one is computed. Each view is called with `arguments`."""
    for tab, view in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab, show_errors():
                view(*arguments)


def pick_one(label: str, titles: Mapping[Option, str], default: Option, key: str | None = None) -> Option:
    """A row of buttons, of which one is always pressed."""
    return st.segmented_control(
        label, list(titles), default=default, required=True, format_func=titles.__getitem__, key=key
    )


def pick_many(label: str, options: Iterable[Option], *arguments: Any, **more: Any) -> list[Option]:
    """`st.multiselect`, whose own placeholder is always English."""
    return st.multiselect(label, list(options), *arguments, placeholder=t("Choose options"), **more)


def page_of(length: int, size: int, key: str) -> slice:
    """A control to page through a long list, if it needs one."""
    starts = range(0, length, size)
    if len(starts) < 2:
        return slice(0, size)
    label = t("Page, of {pages:,}", pages=len(starts))
    start = starts[st.number_input(label, 1, len(starts), key=f"{key}.{length}", width=180) - 1]
    return slice(start, start + size)


def pick_period(times: np.ndarray, key: str) -> str:
    """A control for the kind of period, whose answer `split_periods` takes."""
    names = [t("Day"), t("Week"), t("Month"), t("Two months"), t("Quarter"), t("Year"), t("Custom")]
    titles = dict(zip((*PERIODS, "custom"), names, strict=True))
    period = pick_one(t("Period"), titles, suitable_period(times), key)
    if period != "custom":
        return period
    label = t("A length such as 10 days, or the days on which new periods begin, such as 2020-01-23, 2020-04-08")
    return st.text_input(label, "10 days", key=f"{key}.custom").strip()


def pick_periods(times: np.ndarray, key: str) -> Periods:
    periods = split_periods(times, pick_period(times, key))
    if undated := int((periods.of_post < 0).sum()):
        st.caption(t("{count:,} posts have no date, and are in no period.", count=undated))
    return periods
