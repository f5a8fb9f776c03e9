"""The conditions of a search, and the posts that meet them."""

from __future__ import annotations

import numpy as np
import streamlit as st

from topiclab.features.emotions.charts import titles
from topiclab.features.emotions.scoring import LABELS
from topiclab.language.translate import t
from topiclab.result import NO_TOPIC
from topiclab.run import Run
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import state
from topiclab.ui.shell.plain import literal
from topiclab.ui.widgets.controls import page_of, pick_many
from topiclab.ui.widgets.downloads import download
from topiclab.workflow.search import find_posts


def show_page() -> None:
    run = state.require_run(with_text=True)
    names = [*run.topic_names, t("No topic")]
    _show_found(run, names, _search(run, names))


def _search(run: Run, names: list[str]) -> np.ndarray:
    dataset = run.dataset
    query = st.text_input(
        t("Words"), placeholder=t('Every word must occur. Use "two words" for a phrase, vaccin* for any ending.')
    )
    boxes = st.columns([3, 2, 2, 1.3, 1.3])
    largest = [] if dataset.groups is None else list(dataset.groups.value_counts().index[:1000])
    with boxes[0]:
        topics = pick_many(t("Topic"), [*range(len(names) - 1), NO_TOPIC], format_func=names.__getitem__)
    with boxes[1]:
        feelings = pick_many(t("Emotion"), LABELS, format_func=titles().__getitem__)
    with boxes[2]:
        groups = pick_many(t("Group"), largest, disabled=not largest)
    first = last = None
    if dataset.is_dated:
        span = [limit(dataset.times).astype("datetime64[D]").item() for limit in (np.nanmin, np.nanmax)]
        first, last = (
            box.date_input(label, None, *span) for box, label in zip(boxes[3:], (t("From"), t("To")), strict=True)
        )

    scored = emotion_state.emotions(dataset, str(state.run_id())) if feelings else None
    return find_posts(
        run, query, topics=topics, groups=groups, first_day=first, last_day=last, emotions=feelings, scored=scored
    )


def _show_found(run: Run, names: list[str], rows: np.ndarray) -> None:
    dataset = run.dataset
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        st.subheader(
            t("{count:,} of {total:,} posts", count=len(rows), total=len(dataset)), anchor=False, width="content"
        )
        shown = rows[page_of(len(rows), 20, "found")]
        download(t("Download these posts"), lambda: run.posts().iloc[rows], "posts.csv")
    for row in shown:
        when = "" if np.isnat(dataset.times[row]) else str(dataset.times[row])[:16].replace("T", " ")
        facts = [names[run.row_labels[row]], when, "" if dataset.groups is None else dataset.groups.iloc[row]]
        with st.container(border=True, gap="xsmall"):
            st.text(dataset.texts.iloc[row])
            st.caption(literal("  |  ".join(filter(None, facts))))
