"""What rose, fell or peaked, and the words and posts of a moment."""

from __future__ import annotations

from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from topiclab.charts.clouds import Inked
from topiclab.charts.shares import pooled_note, shares_over_time
from topiclab.corpus import Corpus
from topiclab.curves.mix import POOLED
from topiclab.features.topics.labels import topic_looks
from topiclab.features.topics.samples import in_random_order
from topiclab.features.trends import wording
from topiclab.features.trends.charts import change_panels, panels_note
from topiclab.features.trends.result import Trends
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.text.distinctive import words_of_posts
from topiclab.ui.label_picker import Picked, pick_labels
from topiclab.ui.shares.behind import clickable, pick_cell
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.browser import is_phone
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import literal, show_posts
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import show_cloud
from topiclab.ui.widgets.controls import page_of, pick_holding, pick_periods
from topiclab.ui.widgets.downloads import download_table
from topiclab.ui.widgets.timechart import show_time_chart

_PANELS, _POSTS = 9, 4


def show_changes(run: Run | None, corpus: Corpus) -> None:
    owner = state.run_id() if run else state.dataset_id()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picked = pick_labels(run, "over_time")
        periods = pick_periods(picked.subset, f"trend_period.{owner}")
        holds_mix = pick_holding(owner)
    written, glossary = (run.fitted.corpus, run.glossary) if run else (state.corpus(), state.glossary())
    trends = Trends(picked.labels, picked.subset, periods, holds_mix, written, glossary)
    if not picked.labels.evidence and run:  # Checks can change other labels at any moment.
        trends = remembered(trends)
    changes = trends.changes
    with st.container(border=True, gap="small"):
        st.markdown(f"**{t(wording.headline(changes))}**")
        if notes := trends.notes:
            st.caption(literal(" ".join(map(t, notes))))
    if count := len(breaks := trends.breaks):
        is_held = trends.held.within != POOLED and (breaks["kind"] == "poster").all()
        title = t("Signs that the gathering of the posts changed: {count:,}", count=count)
        with st.expander(title, expanded=not is_held, icon=":material/warning:"):
            st.markdown("\n".join(f"- {literal(t(sentence))}" for sentence in breaks["sentence"]))
            st.caption(t("A change at these dates may be one in which posts were gathered."))

    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        is_together = picked.labels.kind == "topic" and inputs.toggle(t("Draw topics together"), kept("together"))
        counts = is_together and inputs.toggle(t("Counts instead of shares"), kept("topic_trends.counts"))
    figure, how_to_read = _together(trends, run, counts) if run and is_together else _panels(trends, picked)
    event = show_time_chart(figure, "topic_trends", how_to_read, picked.filed(trends.shares), **clickable())
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(t("Every change, with its interval:"), width="content")
        printed = wording.printed_changes(changes, picked.looks)
        download_table(picked.filed(changes), printed, "trends", list(printed)[:3], trends.notes)
    _show_moment(picked, trends, changes, event, corpus, f"moment.{owner}.{picked.labels.kind}")


def remembered(trends: Trends) -> Trends:
    """The same trends of the tab's run, with their results if they were worked out before."""
    key = str(workspace().root), state.run_key(), *trends.labels.names, *trends.periods.names
    return _worked_out(key, trends.hold_mix, trends)


@st.cache_resource(max_entries=8, show_spinner=False)
def _worked_out(key: tuple[str, ...], holds_mix: bool, _trends: Trends) -> Trends:
    return _trends


def _panels(trends: Trends, picked: Picked) -> tuple[go.Figure, str]:
    shown = trends.changes[page_of(len(trends.changes), _PANELS, f"changes.{picked.labels.kind}")]
    how_to_read = t(
        "The largest change comes first. Each panel has its own scale, and its band is the 95% interval. Sizes are in "
        "percentage points. An interval can miss 0 with no clear change, since a verdict also allows for the number of "
        "tests. Click a dot for the words and posts of that moment."
    )
    return change_panels(trends, shown, picked.looks, 1 if is_phone() else 2), f"{how_to_read} {panels_note(trends)}"


def _together(trends: Trends, run: Run, counts: bool) -> tuple[go.Figure, str]:
    names = dict(zip(run.numbers, run.topic_names, strict=True))
    slot = kept(f"trend_topics.{state.run_id()}", run.numbers[:3])
    with st.container(horizontal=True):
        drawn = inputs.select_many(t("Topics"), names, slot, width=700)
        choices = {None: t("Choose one")} | {number: names[number] for number in drawn}
        slot = kept(f"trend_band.{state.run_id()}")
        banded = inputs.select(t("With intervals"), choices, slot, width=240, disabled=counts)
    looks = topic_looks(run, map(run.position, drawn))
    how_to_read = t(
        "A line is a share of the period's posts that have a topic, and a band its 95% interval. Grey "
        "bars count all posts. An open dot over a hatched bar marks a period that the posts cover only in part."
    )
    figure = shares_over_time(trends.shares, looks, counts=counts, banded=names.get(banded or 0))
    return figure, how_to_read if counts else f"{how_to_read} {pooled_note(trends.shares, bool(banded))}"


def _show_moment(picked: Picked, trends: Trends, changes: pd.DataFrame, event: Any, corpus: Corpus, key: str) -> None:
    looks = {name: picked.looks[name] for name in changes["category"]}
    moments = dict(zip(changes["category"], changes["period"], strict=True))
    category, posts = pick_cell(picked.labels, looks, event, key, (t("Category"), t("Period")), trends.periods, moments)
    words, texts = st.columns(2, gap="medium")
    with words:
        own = corpus.select((picked.labels.posts_in([category])[corpus.rows]).nonzero()[0])
        found = words_of_posts(own, posts[own.rows], distinctive=True, limit=50)
        st.caption(t("The words that set these posts apart from the category's others."))
        weights = dict(zip(found["word"], found["weight"], strict=True))
        show_cloud(Inked(weights, looks[category].color), width=420, height=280)
    with texts:
        rows = in_random_order(posts)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(t("{count:,} posts, in random order.", count=len(rows)))
            rows = rows[page_of(len(rows), _POSTS, f"{key}.page", max_visible_pages=1)]
        if not picked.run or picked.run.info.has_text:
            with st.container(key="posts-random", gap="xsmall"):
                show_posts(picked.labels.dataset.texts.iloc[rows])
