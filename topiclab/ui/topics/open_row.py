"""Which row of the list is open. At most one is, until the page is left."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from topiclab.language.translate import t
from topiclab.ui.shell.browser import scroll_to
from topiclab.ui.shell.tab import this_tab

OPENER_WIDTH = 62


def new_row(row: str) -> DeltaGenerator:
    """It holds all that is in the row, and rows.css breaks it into lines: each further container would cost time."""
    return st.container(key=f"row-{row}", horizontal=True, vertical_alignment="center", gap="xsmall")


def opener(item: str, row: str) -> bool:
    """The button of a row of the run `item`. Returns whether that row is open."""
    is_open = this_tab().on_page.get("open_row") == (item, row)
    label = t("Close") if is_open else t("Open")
    act = partial(this_tab().on_page.update, open_row=None) if is_open else partial(turn_to_row, item, row)
    st.button(label, f"opener.{row}", on_click=act, width=OPENER_WIDTH)
    return is_open


def turn_to_row(item: str, row: str, opened: bool = True) -> None:
    this_tab().on_page.update(open_row=(item, row) if opened else None, drawn_posts=0, row_to_show=row, rows_wait=False)


def bring_row_into_view() -> None:
    """A row that closes above it would else take it out of the window."""
    if row := this_tab().on_page.pop("row_to_show", None):
        scroll_to(f"row-{row}")
