"""Buttons that save a table or a figure."""

from __future__ import annotations

import uuid
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from topiclab.export.figures import print_page
from topiclab.export.latex import latex_table
from topiclab.export.tables import csv_bytes
from topiclab.features.topics.intertopic import map_figure, map_table
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.shell.browser import pressed_at_once
from topiclab.ui.shell.plain import show_errors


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


Make = Callable[[], pd.DataFrame | bytes | str]


def download(label: str, make: Make, file: str, **options: Any) -> None:
    """A button whose file is made by the run that the click starts, and so follows all that was entered before it."""
    if st.button(label, **options):
        with show_errors():
            with st.spinner(t("Making the file…")):
                content = _content(make)
            with pressed_at_once():
                st.download_button(file, content, file, on_click="ignore", key=uuid.uuid4().hex)


def small_download(label: str, make: Make, file: str, **options: Any) -> None:
    """For what the page shows, as it shows it. The file is made on the click, with no run."""
    looks: dict[str, Any] = {"type": "tertiary", "icon": ":material/download:"}
    st.download_button(label, partial(_content, make), file, on_click="ignore", **looks, **options)


def _content(make: Make) -> bytes | str:
    return csv_bytes(made) if isinstance(made := make(), pd.DataFrame) else made


def download_csv(table: pd.DataFrame | Callable[[], pd.DataFrame], name: str, label: str | None = None) -> None:
    """A function in place of the table is called on the click."""
    make = table if callable(table) else lambda: table
    small_download(label or t("Data"), make, f"{name}.csv", mime="text/csv", key=f"{name}.csv")


def download_map(run: Run) -> None:
    """The intertopic map's image and data. Call it in a horizontal container."""
    download_image(lambda: map_figure(map_table(run)), "intertopic_map")
    download_csv(partial(map_table, run), "intertopic_map")


def download_table(
    numbers: pd.DataFrame, printed: pd.DataFrame, name: str, left: Sequence[str], notes: Sequence[str] = ()
) -> None:
    """All its numbers, and a version for a paper."""
    download_csv(numbers, name, "CSV")
    latex = partial(latex_table, printed, left, notes)
    small_download("LaTeX", latex, f"{name}.tex", mime="application/x-tex", key=f"{name}.tex")
