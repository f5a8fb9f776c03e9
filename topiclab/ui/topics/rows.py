"""The list of topics, with a row for each."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from topiclab.charts.sparkline import drawn_periods
from topiclab.curves.held import Held
from topiclab.features.topics.flags import Flag, topic_flags
from topiclab.features.topics.labels import topic_color, topic_labels
from topiclab.features.topics.tables import topic_summary, topic_table
from topiclab.features.topics.tree import level_of
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.periods import FEWEST_POSTS
from topiclab.run import Run
from topiclab.text.subset import Subset
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shares.basis import show_basis
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.browser import pressed_when_near
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.tab import this_tab
from topiclab.ui.topics import cells, editing
from topiclab.ui.topics.levels import show_levels
from topiclab.ui.topics.open_row import OPENER_WIDTH, bring_row_into_view, new_row, opener
from topiclab.ui.topics.opened import show_topic
from topiclab.ui.topics.without_topic import show_without_topic
from topiclab.ui.widgets.charts import explain
from topiclab.ui.widgets.controls import chosen_periods, holding, page_of
from topiclab.ui.widgets.downloads import download_csv
from topiclab.workflow.edit_history import EditHistory
from topiclab.workflow.emotions import EMOTION_SCHEME

_STYLE = Path(__file__).with_suffix(".css")
_TOPICS_A_PAGE, _FIRST_ROWS = 40, 12
_ROW_HEIGHT = 78


@dataclass(frozen=True)
class _Listing:
    run: Run
    history: EditHistory
    table: pd.DataFrame
    trends: pd.DataFrame | None

    @cached_property
    def has_stability(self) -> bool:
        return self.table["stability"].notna().any()


class _Row(NamedTuple):
    """The places in a row that are filled once all rows are drawn."""

    whole: DeltaGenerator
    figures: DeltaGenerator
    reasons: DeltaGenerator | None


def show_rows(run: Run) -> None:
    st.html(_STYLE)
    labels = topic_labels(run)
    listing = _Listing(run, editing.history_of(run), topic_summary(run), _trends(run, labels))
    head = st.container(key="above-rows", vertical_alignment="bottom", gap="xsmall")
    levels = head.container()
    with head.container(key="counts", horizontal=True, vertical_alignment="center", wrap=False):
        _show_counts(run)
        editing.undo_and_redo(run, listing.history)
    with st.container():
        topics, later = _now_and_later(run, _listed_topics(listing))
    body, foot = st.container(key="rows-topics", gap=None), st.container()
    with foot:
        _explain(listing)
        # The first reading of a large corpus takes seconds, for which the rows must not wait.
        emotions_wait = this_tab().on_page.get("has_emotions") != listing.history.item
        figures = _figures(listing, topics, {} if emotions_wait else _emotion_cells(listing, labels))
    with body:
        _show_headings(listing)
        rows = {topic: _show_row(listing, topic, figures[topic]) for topic in topics}
        if later:
            _offer_rows(len(later))
    show_without_topic(run, listing.history)
    _show_table(run)
    editing.tell_of_edit()
    bring_row_into_view()
    # The browser draws the rows while these are worked out.
    _fill_in_flags(listing, rows)
    with levels, show_errors():
        show_levels(run)
    with foot:
        if emotions_wait and (emotions := _emotion_cells(listing, labels)):
            for topic, own in _figures(listing, topics, emotions).items():
                rows[topic].figures.html(own, width="content")


def _trends(run: Run, labels: Labels) -> pd.DataFrame | None:
    """By the period that is chosen under Over time. None if there is no line to draw."""
    if not (subset := Subset.of(run)).is_dated:
        return None
    periods = chosen_periods(subset, f"trend_period.{state.run_id()}")
    shares = drawn_periods(Held(labels, periods, holding(state.run_id()).value).shares())
    return shares if len(shares) > len(labels.names) else None


def _show_counts(run: Run) -> None:
    posts = run.result.sizes.sum()
    counts = t("**{topics:,} topics** hold {posts:,} posts.", topics=len(run.numbers), posts=posts)
    if others := len(Subset.of(run)) - posts:
        counts += " " + t("[{posts:,} posts have no topic.](#without-topic)", posts=others)
    st.markdown(counts, width="content")


def _listed_topics(listing: _Listing) -> list[int]:
    """All of them, or a page of those that are looked for."""
    table = listing.table
    if len(table) <= _TOPICS_A_PAGE:
        return list(range(len(table)))
    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        label, slot = t("Find a topic by its number, name, theme or words"), kept(f"topics.find.{state.run_id()}")
        wanted = inputs.text(label, slot, placeholder=label, label_visibility="collapsed", width=360).casefold()
        titles = listing.run.named(table)["topic_name"]
        searched = (titles + "\n" + table["theme"] + "\n" + table["words"]).str.casefold()
        found = np.flatnonzero(searched.str.contains(wanted, regex=False) | (table["topic"].astype(str) == wanted))
        if not len(found):
            st.caption(t("No topic holds that."))
        return found[page_of(len(found), _TOPICS_A_PAGE, "topics")].tolist()


def _now_and_later(run: Run, topics: list[int]) -> tuple[list[int], list[int]]:
    """At a new level, the rows beneath the window wait until they are scrolled to: she may be trying one level after
    another, and drawing a row's fields takes the browser long."""
    on_page, level = this_tab().on_page, level_of(run)
    if on_page.get("level", level) != level:
        on_page["rows_wait"] = True
    on_page["level"] = level
    return (topics[:_FIRST_ROWS], topics[_FIRST_ROWS:]) if on_page.get("rows_wait") else (topics, [])


def _offer_rows(count: int) -> None:
    with pressed_when_near("later-rows", count * _ROW_HEIGHT):
        st.button(
            t("Show the other topics"), type="tertiary", on_click=this_tab().on_page.pop, args=["rows_wait", None]
        )


def _show_headings(listing: _Listing) -> None:
    headings = [cells.heading_cell(t("Share and posts"))]
    if listing.trends is not None:
        headings.append(cells.heading_cell(t("Over time"), "trend"))
    if listing.run.info.has_text:
        headings.append(cells.heading_cell(t("Emotions")))
    if listing.has_stability:
        headings.append(cells.heading_cell(t("Stability"), "stability"))
    with st.container(key="headings", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        st.caption(t("Name: type your own, and Enter for the next"))
        st.caption(t("Theme"), width=editing.THEME_WIDTH)
        st.html(cells.figures(headings), width="content")
        st.space(OPENER_WIDTH)


def _figures(listing: _Listing, topics: list[int], emotions: Mapping[str, str]) -> dict[int, str]:
    """The HTML of each of these rows."""
    run, table = listing.run, listing.table
    inks = {run.topic_name(topic): topic_color(run, topic) for topic in topics}
    trends = {} if listing.trends is None else cells.trend_cells(listing.trends, inks)
    largest, figures = table["share"].max() or 1, {}
    for row, (name, ink) in zip(table.iloc[topics].itertuples(), inks.items(), strict=True):
        own = [cells.number_cell(row.topic, ink), cells.share_cell(row.share, row.posts, largest, ink)]
        if trends:
            own.append(trends[name])
        if run.info.has_text:
            own.append(emotions.get(name, cells.NO_EMOTIONS_YET))
        if listing.has_stability:
            own.append(cells.stability_cell(row.stability))
        figures[row.Index] = cells.figures(own)
    return figures


def _emotion_cells(listing: _Listing, labels: Labels) -> dict[str, str]:
    """By the topic's name. It shows their key and their basis, or why they cannot be read."""
    if listing.run.info.has_text:
        with show_errors():
            st.html(cells.emotion_key())
            emotions = emotion_state.emotions_of_run(listing.run).labels
            show_basis(EMOTION_SCHEME, emotions, shares := emotions.shares(labels), about=t("Emotions"))
            this_tab().on_page["has_emotions"] = listing.history.item
            return cells.emotion_cells(shares)
    return {}


def _show_row(listing: _Listing, topic: int, figures: str) -> _Row:
    run, number, reasons = listing.run, str(listing.run.numbers[topic]), None
    with (whole := new_row(number)):
        editing.name_fields(run, topic, listing.history)
        place = st.html(figures, width="content")
        is_open = opener(listing.history.item, number)
        st.text(listing.table["words"][topic], width="stretch", wrap=False)
        if is_open:
            with st.container(key="opened", border=True), show_errors():
                reasons = st.container()
                show_topic(run, topic, listing.history)
    return _Row(whole, place, reasons)


def _fill_in_flags(listing: _Listing, rows: dict[int, _Row]) -> None:
    run = listing.run
    flags = _flags(listing.history.item, run.result.labels.tobytes(), "\n".join(listing.table["words"]), [*rows], run)
    for topic, row in rows.items():
        for flag in flags[topic]:
            why = literal(t(flag.why))
            row.whole.badge(t(flag.title), icon=":material/flag:", color="orange", help=why)
            if row.reasons:
                row.reasons.warning(why, icon=":material/flag:")


def _explain(listing: _Listing) -> None:
    sentences = [t("A share is of the posts that have a topic. Every page and export follows your edits.")]
    if (trends := listing.trends) is not None:
        line = t(
            "A line is the topic's share of each period from {first} to {last}, on a scale of its own from 0, and its "
            "band the 95% interval. Periods with under {least} posts are gaps. It is the curve of Over time, where the "
            "period is chosen.",
            first=trends["start"].iloc[0].date(),
            last=trends["end"].iloc[-1].date(),
            least=FEWEST_POSTS,
        )
        sentences.append(line)
    if listing.run.info.has_text:
        bar = t("The longer the bar of emotions, the more of its posts have one. Point at it for all shares.")
        sentences.append(bar)
    if listing.has_stability:
        sentences.append(
            t(
                "Stability is the share of its posts that stay in it when the search starts anew; it is not known for "
                "topics that you have regrouped."
            )
        )
    else:
        sentences.append(t("To see which topics come back with another seed, go to Other seeds."))
    explain(" ".join(sentences))


def _show_table(run: Run) -> None:
    if not (expander := st.expander(t("As a table to sort or download"), key="as_table", on_change="rerun")).open:
        return
    table = _topic_table(state.run_key(), run)
    number = st.column_config.NumberColumn
    columns: dict[str, Any] = {
        "topic": number(t("Topic"), width=50),
        "name": t("Name"),
        "theme": t("Theme"),
        "description": t("Description"),
        "posts": number(t("Posts"), format="localized", width=60),
        "share": number(t("Share"), format="percent", width=70),
        "words": st.column_config.TextColumn(t("Words"), width=560),
        "npmi": number(t("NPMI"), format="%.2f", width=60),
        "stability": number(t("Stability"), format="%.2f", width=70),
    }
    with expander:
        filled = [name for name in table if table[name].any()]
        st.dataframe(table, hide_index=True, column_order=filled, column_config=columns)
        with st.container(horizontal=True):
            explain(
                t(
                    "Each post is counted under its largest topic. NPMI runs from −1 to 1, and is above 0 when the "
                    "topic's words meet in posts more often than by chance."
                )
            )
            download_csv(run.named(table), "topics")


@st.cache_data(max_entries=32, show_spinner=False)
def _topic_table(key: str, _run: Run) -> pd.DataFrame:
    return topic_table(_run)


@st.cache_resource(max_entries=16, show_spinner=False)
def _flags(item: str, labels: bytes, words: str, topics: list[int], _run: Run) -> list[list[Flag]]:
    """By the topics' posts and words, so that typing a name does not work them out again."""
    return topic_flags(_run, topics)
