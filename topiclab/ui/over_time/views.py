"""The tabs of the Over time page."""

from __future__ import annotations

import numpy as np
import pandas as pd
import streamlit as st

from topiclab.charts import shares as charts
from topiclab.charts.style import GREY, color
from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.features.topics.themes import theme_labels, theme_words
from topiclab.features.trends.words import words_of_posts
from topiclab.labels import share_table, shares_by_group, shares_by_period
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.shell import state
from topiclab.ui.widgets.common import download_csv, explain, page_of, pick_periods, show_chart, show_cloud
from topiclab.ui.widgets.timechart import show_time_chart


def topic_trends(run: Run) -> None:
    periods = pick_periods(run.dataset.times, "trend_period")
    _trends(
        shares_by_period(periods, run.topic_names, run.row_labels), _pick_topics(run, 6, "trend_topics"), "topic_trends"
    )


def themes(run: Run) -> None:
    names, of_row = theme_labels(run, t("No theme"))
    colors = {name: GREY if name == t("No theme") else color(place) for place, name in enumerate(names)}
    if run.dataset.is_dated:
        _trends(
            shares_by_period(pick_periods(run.dataset.times, "theme_period"), names, of_row), colors, "theme_trends"
        )
    totals = share_table(pd.DataFrame(index=[0]), np.zeros(len(of_row), int), names, of_row)
    for place, (row, words) in enumerate(
        zip(totals.to_dict("records"), theme_words(run, len(names), of_row, 40), strict=True)
    ):
        if place % 3 == 0:
            columns = st.columns(3)
        with columns[place % 3].container(border=True):
            st.text(t("{category} · {count:,} posts, {share:.1%}", **row))
            show_cloud(words, width=320, height=200)
    download_csv(totals, "themes", t("The themes' totals"))


def _trends(table: pd.DataFrame, colors: dict[str, str], key: str) -> None:
    with st.container(horizontal=True):
        counts = st.toggle(t("Counts instead of shares"), key=f"{key}.counts")
        intervals = st.toggle(t("95% intervals"), True, disabled=counts, key=f"{key}.intervals")
    show_time_chart(
        charts.shares_over_time(table, colors, counts=counts, intervals=intervals),
        key,
        t(
            "A line is a share of the period's posts that have a topic, and its band the 95% interval. Grey "
            "bars count all posts. An open dot over a hatched bar marks a period that the posts cover only in part."
        ),
        table,
    )


def topics_by_group(run: Run) -> None:
    groups = run.dataset.groups
    if groups is None or not (groups != "").any():
        st.info(t("These posts have no groups. Choose a group column on the Data page, then fit again."))
        return
    colors = _pick_topics(run, 3, "group_topics")
    table = shares_by_group(groups, run.topic_names, run.row_labels)
    show_chart(
        charts.shares_by_group(table, colors),
        "topics_by_group",
        t(
            "A dot is a topic's share of the group's posts, and its line the 95% interval. Where two groups' lines do "
            "not overlap, chance is an unlikely cause. The 30 largest groups are shown."
        ),
        table,
    )


def period_clouds(dataset: Dataset, corpus: Corpus) -> None:
    periods = pick_periods(dataset.times, "cloud_period")
    ways = {False: t("Most frequent"), True: t("Distinctive of the period")}
    with st.container(horizontal=True, gap="large"):
        distinctive = st.segmented_control(
            t("Words"), list(ways), default=False, required=True, format_func=ways.__getitem__
        )
        shown = periods.table[page_of(len(periods), 12, "period_clouds")]
    explain(
        t("The larger the word, the more surely it is commoner in this period than in the others.")
        if distinctive
        else t("The larger the word, the more often it was written in this period. Reposts count.")
    )
    of_post, tables = periods.of_post[corpus.rows], []
    for place, period in enumerate(shown.itertuples()):
        if place % 3 == 0:
            columns = st.columns(3)
        words = words_of_posts(corpus, of_post == period.Index, distinctive=bool(distinctive), limit=50)
        tables.append(words.assign(period=period.period))
        with columns[place % 3].container(border=True):
            partial = t(" (partial)") if period.partial else ""
            st.text(t("{period}{partial} · {posts:,} posts", period=period.period, partial=partial, posts=period.posts))
            show_cloud(dict(zip(words["word"], words["weight"], strict=True)), width=320, height=220)
    download_csv(pd.concat(tables), "period_words", t("These words and counts"))


def whole_cloud(corpus: Corpus) -> None:
    words = words_of_posts(corpus, np.ones(len(corpus), bool), limit=150)
    show_cloud(dict(zip(words["word"], words["weight"], strict=True)), width=700, height=350, scale=3)
    explain(t("The larger the word, the more often it was written. Reposts count."))


def _pick_topics(run: Run, at_first: int, key: str) -> dict[str, str]:
    topics = range(run.result.n_topics)
    chosen = st.multiselect(
        t("Topics"), topics, topics[:at_first], format_func=run.topic_name, key=f"{key}.{state.run_key()}"
    )
    return {run.topic_name(topic): color(run.numbers[topic] - 1) for topic in chosen}
