"""The tabs of the Topics page."""

from __future__ import annotations

import pandas as pd
import streamlit as st

from topiclab.charts.library_labels import with_map_wording
from topiclab.charts.post_map import post_map
from topiclab.features.topics.intertopic import intertopic_page
from topiclab.features.topics.labels import topic_cloud
from topiclab.features.topics.post_layout import mapped_posts, post_layout
from topiclab.features.topics.tables import described_scores
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.data.preload import preload
from topiclab.ui.shell import state, work
from topiclab.ui.shell.browser import is_phone
from topiclab.ui.shell.plain import literal
from topiclab.ui.topics.diagnostics import show_diagnostics, show_preview
from topiclab.ui.topics.glossary import glossary_editor
from topiclab.ui.topics.proposals import show_proposals
from topiclab.ui.topics.rows import show_rows
from topiclab.ui.widgets.charts import explain, show_chart, show_cloud, show_table
from topiclab.ui.widgets.controls import page_of, show_tabs
from topiclab.ui.widgets.downloads import download_map
from topiclab.ui.widgets.stability import show_stability
from topiclab.workflow.edits import unregrouped


def show_page() -> None:
    run = state.require_run()
    with st.container():
        work.follow_fit(show_preview, then_topics=False)
    views = {
        t("All topics"): show_rows,
        t("Clouds"): clouds,
        t("Map of posts"): map_of_posts,
        t("Map of topics"): intertopic_map,
        t("Other seeds"): other_seeds,
        t("Glossary"): glossary_editor,
        t("Language model"): show_proposals,
        t("About this fit"): about,
    }
    show_tabs(views, "topics_tab", run)
    preload()


def clouds(run: Run) -> None:
    explain(t("The larger the word, the more it marks the topic. Its place means nothing."))
    topics = range(run.result.n_topics)[page_of(run.result.n_topics, 12, "topic_clouds")]
    for place, topic in enumerate(topics):
        if place % 3 == 0:
            columns = st.columns(3)
        with columns[place % 3].container(border=True):
            st.text(run.topic_name(topic))
            show_cloud(topic_cloud(run, topic, 35), width=320, height=200)


def map_of_posts(run: Run) -> None:
    with st.spinner(t("Drawing the map…")):
        posts = mapped_posts(run, _post_layout(str(state.run_id()), run))
    how_to_read = t(
        "Each dot is one of {shown:,} posts drawn at random from the {posts:,} distinct ones; point at it to read it. "
        "Posts with like words lie near each other (UMAP), whatever their topics, and wide gaps mean little. A topic "
        "in several patches may be a mixture, and two on one patch may be twins. Double-click a name to see it alone.",
        shown=len(posts),
        posts=run.corpus.is_original.sum(),
    )
    show_chart(post_map(posts, run), "map_of_posts", how_to_read, run.named(posts))


def intertopic_map(run: Run) -> None:
    with st.spinner(t("Drawing the map…")):
        show_map(_map_page(state.run_key(), run))
    with st.container(horizontal=True):
        download_map(run)


def show_map(page: str) -> None:
    st.iframe(with_map_wording(page), height=280 if is_phone() else 700)
    explain(
        t(
            "Each circle is a topic: the larger, the more of the text; the nearer two circles, the more alike their "
            "words. Click one to see its words, and lower λ to favour the words that belong to it alone."
        )
    )


def other_seeds(run: Run) -> None:
    st.caption(t("Stability here is of a topic's words. In the list of topics it is of its posts."))
    show_stability(run)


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
    fates = pd.DataFrame({"rows": info.rows.values(), "fate": map(t, info.rows)})
    rows = st.column_config.NumberColumn(t("Rows"), format="localized")
    show_table(fates, {"rows": rows, "fate": t("What became of them")}, width="content")
    show_diagnostics(unregrouped(run))
    with st.expander(t("Settings and versions")):
        st.json({"model": info.model, **info.settings, "preparation": info.preparation, "versions": info.versions})


@st.cache_data(max_entries=8, show_spinner=False)
def _post_layout(item: str, _run: Run) -> pd.DataFrame:
    return post_layout(_run.fitted.corpus)


@st.cache_data(max_entries=8, show_spinner=False)
def _map_page(key: str, _run: Run) -> str:
    return intertopic_page(_run)
