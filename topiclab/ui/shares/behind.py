"""The posts behind a point of a chart."""

from __future__ import annotations

from typing import Any

import numpy as np
import streamlit as st

from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.periods import Periods
from topiclab.ui.shares.subject import Subject
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.browser import is_phone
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
    st.subheader(t("What is behind it"))
    key = f"{key}.{state.dataset_id()}.behind"
    clicked = event.selection.points if clickable() else ()
    click = next((point["customdata"][:2] for point in clicked if _names_a_cell(point)), None)
    if click and click != st.session_state.get(key):
        kept(f"{key}.place").save(click[0])
        kept(f"{key}.category").save(click[1])
    st.session_state[key] = click
    with st.container(horizontal=True):
        names = {name: look.title for name, look in subject.looks(labels.names).items()}
        category = inputs.select(t(subject.heading), names, kept(f"{key}.category"), width=220)
        posts = labels.posts_in([category])
        if by is not None:
            places: dict[str | None, str] = {None: t("All"), **{name: name for name in by.names}}
            place = inputs.select(heading, places, kept(f"{key}.place"), width=360)
            posts &= by.of_post >= 0 if place is None else by.of_post == by.names.index(place)
    with subject.room_for_posts(posts, category, key):
        _show_posts(subject, labels, posts, key)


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
