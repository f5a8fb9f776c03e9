"""The chart tabs of the Emotions page."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
import streamlit as st

from topiclab.charts.shares import shares_by_group, shares_over_time
from topiclab.features.emotions import charts, tables
from topiclab.labels import share_table, shares_by_period
from topiclab.language.translate import t
from topiclab.periods import split_periods
from topiclab.text.lexicon import NO_EMOTION
from topiclab.ui.emotions import scored as emotion_state
from topiclab.ui.emotions.details import CLICKABLE, download_posts, show_behind
from topiclab.ui.shell import state
from topiclab.ui.widgets.common import pick_periods, show_chart
from topiclab.ui.widgets.timechart import show_time_chart
from topiclab.workflow.emotions import Emotions

_MOST_GROUPS = 30


def over_time(emotions: Emotions) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        names, of_post = _pick_categories(emotions, "emotion_trends")
        periods = pick_periods(emotions.dataset.times, "emotion_period")
        counts = st.toggle(t("Counts instead of shares"), key="emotion_trends.counts")
    table = shares_by_period(periods, names, of_post)
    event = show_time_chart(
        shares_over_time(*charts.titled(table, (name for name in names if name != NO_EMOTION)), counts=counts),
        "emotion_trends",
        t(
            "A line is the share of the period's posts with that emotion, and its band the 95% interval. Love includes "
            "praise, thanks and good wishes. Joy and love are positive; surprise and no emotion are neutral. An open "
            "dot marks a period that the posts cover only in part. Click a dot to see what is behind it."
        ),
        table,
        **CLICKABLE,
    )
    show_behind(emotions, event, names, "emotion_trends", (t("Period"), list(periods.table["period"]), periods.of_post))


def day_by_day(emotions: Emotions) -> None:
    counts = st.toggle(t("Counts instead of shares"), key="emotion_days.counts")
    days = split_periods(emotions.dataset.times, "day")
    table = shares_by_period(days, *tables.categories(emotions.scores, by_polarity=True))
    event = show_time_chart(
        charts.positive_against_negative(table, counts=counts),
        "emotion_days",
        t(
            "Each day's positive posts stand above the axis and its negative posts hang below it. A day with few posts "
            "swings by chance: point at a bar for its 95% interval, and click it to see what is behind it."
        ),
        table,
        **CLICKABLE,
    )
    places = (t("Day"), list(days.table["period"]), days.of_post)
    show_behind(emotions, event, ("positive", "negative"), "emotion_days", places)


def totals(emotions: Emotions) -> None:
    names, _ = _pick_categories(emotions, "emotion_totals")
    table = emotions.totals()
    table = table[table["category"].isin(names)]
    event = show_chart(
        charts.total_bars(table),
        "emotion_totals",
        t("Each post counts once, for the emotion that its words score highest. The whiskers are 95% intervals."),
        table,
        **CLICKABLE,
    )
    download_posts(emotions, slice(None), t("All posts with their emotions"), "all_emotion_posts")
    show_behind(emotions, event, names, "emotion_totals")


def by_topic(emotions: Emotions) -> None:
    run = state.require_run(with_text=True)
    if run.dataset.texts.equals(emotions.dataset.texts):
        st.caption(t("Posts without a topic are left out."))
    else:
        st.caption(t("This run has other posts than the Data page. Its own posts that have a topic are shown."))
        emotions = emotion_state.emotions(run.dataset, str(state.run_id()))
    _compare(emotions, "topic", t("Topic"), list(run.topic_names), run.row_labels)


def by_group(emotions: Emotions) -> None:
    groups = emotions.dataset.groups
    if groups is None or not (groups != "").any():
        st.info(t("These posts have no groups. Choose a group column on the Data page."))
        return
    largest = groups[groups != ""].value_counts().index[:_MOST_GROUPS]
    of_post = largest.get_indexer(groups)
    if others := int((of_post < 0).sum()):
        st.caption(t("{count:,} posts in no group, or in a smaller one than these, are left out.", count=others))
    _compare(emotions, "group", t("Group"), list(largest), of_post)


def _compare(emotions: Emotions, column: str, label: str, places: list[str], place_of_post: np.ndarray) -> None:
    key = f"emotions_by_{column}"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        names, of_post = _pick_categories(emotions, key)
        alone = st.selectbox(
            t("With intervals"),
            names,
            None,
            charts.titles().__getitem__,
            key=f"{key}.{names[0]}",
            placeholder=t("Choose one"),
            width=200,
        )
    table = share_table(pd.DataFrame({column: places}), place_of_post, names, of_post)
    if alone is None:
        figure = charts.stacked_shares(*charts.titled(table, names), column)
        how_to_read = t("Each bar divides its posts by emotion. Click a part to see what is behind it.")
    else:
        figure = shares_by_group(*charts.titled(table, [alone]), column)
        how_to_read = t("A dot is the share of posts with this emotion, and its line the 95% interval.")
    event = show_chart(figure, key, how_to_read, table, **CLICKABLE)
    if len(places) > 1:
        with st.expander(t("Compare two")):
            _show_difference(table, column, places, key)
    show_behind(emotions, event, names, key, (label, places, place_of_post))


def _show_difference(table: pd.DataFrame, column: str, places: Sequence[str], key: str) -> None:
    left, right = st.columns(2)
    first = left.selectbox(t("First"), places, 0, key=f"{key}.first")
    second = right.selectbox(t("Second"), [place for place in places if place != first], key=f"{key}.second")
    gaps = tables.difference(table, column, first, second)
    show_chart(
        charts.differences(gaps),
        f"{key}_difference",
        t(
            "A dot is the share in the first less the share in the second, and its line the 95% interval. Where a line "
            "does not cross zero, chance is an unlikely cause; among many comparisons, one in twenty will seem so."
        ),
        gaps,
    )


def _pick_categories(emotions: Emotions, key: str) -> tuple[tuple[str, ...], np.ndarray]:
    kinds = {False: t("Seven emotions"), True: t("Polarity")}
    by_polarity = st.segmented_control(
        t("Show"), list(kinds), default=False, required=True, format_func=kinds.__getitem__, key=f"{key}.kind"
    )
    return tables.categories(emotions.scores, bool(by_polarity))
