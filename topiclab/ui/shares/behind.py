"""The posts behind a point of a chart."""

from __future__ import annotations

import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np
import streamlit as st

from topiclab.charts.style import Looks
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.periods import Periods
from topiclab.ui.shares.subject import Subject
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.browser import is_phone, scroll_to
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import literal
from topiclab.ui.widgets.controls import page_of
from topiclab.ui.widgets.downloads import small_download

_POSTS_A_PAGE = 5


def clickable() -> dict[str, Any]:
    """The options of a chart for `show_behind`. On a phone, a chart that takes clicks keeps the page from scrolling."""
    return {} if is_phone() else {"on_select": "rerun", "selection_mode": "points"}


def show_behind(
    subject: Subject, labels: Labels, event: Any, key: str, by: Periods | Labels | None = None, heading: str = ""
) -> None:
    """`event` is the answer of a chart whose posts are divided `by` periods, topics or groups, called `heading`."""
    key = f"{key}.{state.dataset_id()}.behind"
    category, posts = pick_cell(labels, subject.looks(labels.names), event, key, (t(subject.heading), heading), by)
    with subject.room_for_posts(posts, category, key):
        _show_posts(subject, labels, posts, key)


def pick_cell(
    labels: Labels,
    looks: Looks,
    event: Any,
    key: str,
    headings: tuple[str, str],
    by: Periods | Labels | None,
    at_first: Mapping[str, str] = {},
) -> tuple[str, np.ndarray]:
    """The category that was clicked or chosen, and a mask of its posts in that bin; by default in `at_first`'s."""
    with st.container(key=(anchor := f"behind-{zlib.crc32(key.encode())}")):
        st.subheader(t("What is behind it"))
    clicked = event.selection.points if clickable() else ()
    click = next((point["customdata"][:2] for point in clicked if _names_a_cell(point)), None)
    if click and click != st.session_state.get(key):
        kept(f"{key}.place").save(click[0])
        kept(f"{key}.category").save(click[1])
        scroll_to(anchor)
    st.session_state[key] = click
    with st.container(horizontal=True):
        names = {name: look.title for name, look in looks.items()}
        category = inputs.select(headings[0], names, kept(f"{key}.category"), width=300)
        posts = labels.posts_in([category])
        if by is not None:
            places = {"": t("All"), **{name: name for name in by.names}}
            place = inputs.select(headings[1], places, kept(f"{key}.place", at_first.get(category, "")), width=300)
            posts &= by.of_post == by.names.index(place) if place else by.of_post >= 0
    return category, posts


def download_posts(subject: Subject, posts: np.ndarray, label: str, key: str) -> None:
    """The table is built only on a click."""
    small_download(label, lambda: subject.result.posts(posts), f"{subject.name}_posts.csv", mime="text/csv", key=key)


def _names_a_cell(point: Any) -> bool:
    """Bars of post counts and overlaid series can be clicked too."""
    cell = point.get("customdata")
    return isinstance(cell, list) and len(cell) > 1


def _show_posts(subject: Subject, labels: Labels, posts: np.ndarray, key: str) -> None:
    dataset, rows = labels.dataset, subject.clearest_first(labels, posts)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption(t("{count:,} posts, the clearest first.", count=len(rows)))
        shown = rows[page_of(len(rows), _POSTS_A_PAGE, f"{key}.page")]
        download_posts(subject, posts, t("These posts"), f"{key}.csv")
    for row, reason in zip(shown, subject.reasons(shown), strict=True):
        text, when = dataset.texts.iloc[row], dataset.times[row]
        is_checked = labels.evidence is not None and labels.evidence.answers[row] >= 0
        facts = ["" if np.isnat(when) else str(when)[:10], t("Checked by people") if is_checked else reason]
        with st.container(border=True, height=220 if len(text) > 500 else "content"):
            if any(facts):
                st.caption(literal(" · ".join(filter(None, facts))))
            st.text(text)
