"""The tabs of the Topics page."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from topiclab.charts.library_labels import with_map_wording
from topiclab.charts.plots import word_bars
from topiclab.charts.style import color
from topiclab.features.topics.intertopic import intertopic_page
from topiclab.features.topics.tables import described_scores, topic_table, typical_rows
from topiclab.language.translate import t
from topiclab.result import RANKED_WORDS
from topiclab.run import Run
from topiclab.text.subset import Subset
from topiclab.ui.data.preload import preload
from topiclab.ui.shell import state, work
from topiclab.ui.shell.plain import literal, show_posts
from topiclab.ui.topics.diagnostics import show_diagnostics, show_preview
from topiclab.ui.widgets.charts import explain, show_chart, show_cloud
from topiclab.ui.widgets.controls import page_of, pick_topic, show_tabs
from topiclab.ui.widgets.downloads import download_csv, download_map
from topiclab.ui.widgets.stability import show_stability
from topiclab.workflow.edits import unregrouped


def show_page() -> None:
    run = state.require_run()
    with st.container():
        work.follow_fit(show_preview, then_topics=False)
    views = {
        t("All topics"): overview,
        t("One topic"): one_topic,
        t("Clouds"): clouds,
        t("Map"): intertopic_map,
        t("Stability"): show_stability,
        t("About this fit"): about,
    }
    show_tabs(views, "topics_tab", run)
    preload()


def overview(run: Run) -> None:
    table = _topic_table(state.run_key(), run)
    st.dataframe(
        table,
        hide_index=True,
        column_order=[name for name in table if name not in ("name", "theme") or table[name].any()],
        height=min(38 + 35 * len(table), 740),
        column_config={
            "topic": st.column_config.NumberColumn(t("Topic"), width=50),
            "name": t("Name"),
            "theme": t("Theme"),
            "posts": st.column_config.NumberColumn(t("Posts"), format="localized", width=60),
            "share": st.column_config.ProgressColumn(
                t("Share"), format="percent", max_value=max(float(table["share"].max()), 0.01), width=130
            ),
            "words": st.column_config.TextColumn(t("Words"), width=620),
            "npmi": st.column_config.NumberColumn(t("NPMI"), format="%.2f", width=60),
        },
    )
    with st.container(horizontal=True):
        explain(
            t(
                "Each post is counted under its largest topic. NPMI runs from −1 to 1, and is above 0 when the "
                "topic's words meet in posts more often than by chance."
            )
        )
        download_csv(run.named(table), "topics")
    if without := len(Subset.of(run)) - int(table["posts"].sum()):
        st.caption(t("{count:,} posts have no topic, or a hidden one. 'About this fit' says why.", count=without))


def one_topic(run: Run) -> None:
    topic = pick_topic(run, f"topic.{state.run_id()}")
    words, posts = st.columns([2, 3], gap="large")
    with words:
        show_cloud(run.topic_words(topic, RANKED_WORDS))
        ranked = run.topic_words(topic, 20)
        show_chart(
            word_bars(ranked, color(run.numbers[topic] - 1)),
            "topic_words",
            t("The longer the bar, the more the word marks this topic."),
            pd.DataFrame({"word": ranked.keys(), "weight": ranked.values()}),
        )
    with posts:
        rows = typical_rows(run, topic)
        st.subheader(t("Typical posts"))
        st.caption(
            t(
                "{posts:,} posts, of which {distinct:,} are distinct. The most typical come first.",
                posts=run.result.sizes[topic],
                distinct=len(rows),
            )
        )
        listed = st.container(height=720 if len(rows) else "content", border=False)
        chosen = rows[page_of(len(rows), 10, f"typical.{topic}")]
        with listed:
            show_posts(run.dataset.texts.iloc[chosen])


def clouds(run: Run) -> None:
    explain(t("The larger the word, the more it marks the topic. Colours and places mean nothing."))
    topics = range(run.result.n_topics)[page_of(run.result.n_topics, 12, "topic_clouds")]
    for place, topic in enumerate(topics):
        if place % 3 == 0:
            columns = st.columns(3)
        with columns[place % 3].container(border=True):
            st.text(run.topic_name(topic))
            show_cloud(run.topic_words(topic, 35), width=320, height=200)


def intertopic_map(run: Run) -> None:
    with st.spinner(t("Drawing the map…")):
        show_map(_map_page(state.run_key(), run))
    with st.container(horizontal=True):
        download_map(run)


def show_map(page: str) -> None:
    st.iframe(with_map_wording(page), height=860)
    explain(
        t(
            "Each circle is a topic: the larger, the more of the text; the nearer two circles, the more alike their "
            "words. Click one to see its words, and lower λ to favour the words that belong to it alone."
        )
    )


def about(run: Run) -> None:
    info = run.info
    if run.edits:
        st.caption(t("This tab describes the topics as they were fitted, before your edits."))
    with st.container(horizontal=True):
        for title, value, meaning in described_scores(run):
            st.metric(t(title), value, help=t(meaning))
        why = t("Preparing, fitting and scoring, without the time that it took to load libraries.")
        st.metric(t("Seconds"), f"{sum(info.seconds.values()):,.1f}", help=why)
    for note in info.notes:
        st.info(literal(t(note)))
    st.dataframe(
        pd.DataFrame({t("Rows"): info.rows.values(), t("What became of them"): map(t, info.rows)}), hide_index=True
    )
    show_diagnostics(unregrouped(run))
    with st.expander(t("Settings and versions")):
        st.json({"model": info.model, **info.settings, "preparation": info.preparation, "versions": info.versions})


@st.cache_data(max_entries=32, show_spinner=False)
def _topic_table(key: str, _run: Run) -> pd.DataFrame:
    return topic_table(_run)


@st.cache_data(max_entries=8, show_spinner=False)
def _map_page(key: str, _run: Run) -> str:
    return intertopic_page(_run)
