"""The conditions of a search, and the posts that meet them."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from topiclab import typed
from topiclab.features.emotions.charts import titles
from topiclab.features.emotions.scoring import LABELS
from topiclab.language.translate import t
from topiclab.result import NO_TOPIC
from topiclab.run import Run
from topiclab.text.subset import Subset
from topiclab.ui.categories.code_state import coded_posts
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import kept_in
from topiclab.ui.shell.plain import literal
from topiclab.ui.widgets.controls import day_range, page_of
from topiclab.ui.widgets.downloads import download
from topiclab.workflow.coding import Coded
from topiclab.workflow.search import find_posts


def show_page() -> None:
    run = state.require_run(with_text=True)
    names = [*run.topic_names, t("No topic")]
    codes = coded_posts(run)
    _show_found(run, names, codes, _search(run, names, codes))


def _search(run: Run, names: list[str], codes: list[Coded]) -> np.ndarray:
    subset, slot = Subset.of(run), partial(kept_in, f"search.{state.run_id()}")
    hint = t('Every word must occur. Use "two words" for a phrase, vaccin* for any ending.')
    query = inputs.text(t("Words"), slot("words"), placeholder=hint)
    boxes = st.columns([3, 2, 2, 1.5, 1.5])
    largest = subset.groups(1000).names
    with boxes[0]:
        numbers = inputs.select_many(t("Topic"), dict(zip([*run.numbers, 0], names, strict=True)), slot("topics"))
        topics = [run.position(number) if number else NO_TOPIC for number in numbers]
    with boxes[1]:
        feelings = inputs.select_many(t("Emotion"), {name: titles()[name] for name in LABELS}, slot("emotions"))
    with boxes[2]:
        groups = inputs.select_many(t("Group"), largest, slot("groups"), disabled=not largest)
    first = last = None
    if subset.is_dated:
        earliest, latest = day_range(subset)
        with boxes[3]:
            inputs.text(t("From"), start := slot("from"), placeholder=earliest)
        with boxes[4]:
            inputs.text(t("To"), end := slot("to"), placeholder=latest)
        first = typed.span(start.value, f"'{t('From')}'").astype("datetime64[D]").item() if start.value else None
        last = ((typed.span(end.value, f"'{t('To')}'") + 1).astype("datetime64[D]") - 1).item() if end.value else None
    wanted = []
    with st.container(horizontal=True):
        for own in codes:
            label, choice = literal(own.checks.scheme.name), slot(own.checks.scheme.id)
            wanted.append((own.labels, inputs.select_many(label, own.labels.names, choice, width=300)))
    if feelings or any(categories for _, categories in wanted):
        st.caption(t("A post has the label that people gave it, or else a guess, which can be wrong."))

    scored = emotion_state.emotions_of_run(run) if feelings else None
    conditions: dict[str, Any] = {"topics": topics, "groups": groups, "first_day": first, "last_day": last}
    return find_posts(run, query, **conditions, emotions=feelings, scored=scored, codes=wanted)


def _show_found(run: Run, names: list[str], codes: list[Coded], rows: np.ndarray) -> None:
    dataset = run.dataset
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        st.subheader(
            t("{count:,} of {total:,} posts", count=len(rows), total=len(Subset.of(run))), anchor=False, width="content"
        )
        shown = rows[page_of(len(rows), 20, "found")]
        download(t("Download these posts"), lambda: emotion_state.labelled_posts(run)().iloc[rows], "posts.csv")
    for row in shown:
        when = "" if np.isnat(dataset.times[row]) else str(dataset.times[row])[:16].replace("T", " ")
        facts = [names[run.row_labels[row]], when, "" if dataset.groups is None else dataset.groups.iloc[row]]
        facts += [
            f"{own.checks.scheme.name}: {own.labels.names[k]}" for own in codes if (k := own.labels.of_post[row]) >= 0
        ]
        with st.container(border=True, gap="xsmall"):
            st.text(dataset.texts.iloc[row])
            st.caption(literal("  |  ".join(filter(None, facts))))
