"""The tabs of the Over time page."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from topiclab.corpus import Corpus
from topiclab.features.topics.labels import theme_labels, theme_words
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.text.distinctive import words_of_posts
from topiclab.text.subset import Subset
from topiclab.ui.over_time.changes import show_changes
from topiclab.ui.over_time.event import show_event
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import kept
from topiclab.ui.widgets.charts import explain, show_cloud
from topiclab.ui.widgets.controls import page_of, pick_periods, show_tabs
from topiclab.ui.widgets.downloads import download_csv
from topiclab.workflow.edits import through_glossary


def show_page() -> None:
    run = _pick_run()
    subset = Subset.of(run) if run else show_coverage(state.subset())
    corpus = run.corpus if run else through_glossary(state.corpus(), state.glossary())
    views = {}
    if subset.is_dated:
        clouds = {t("Clouds by period"): partial(period_clouds, subset, corpus)}
        views = {t("What changed"): partial(show_changes, run, corpus), t("Around an event"): partial(show_event, run)}
        views = views | clouds if run else clouds | views
    else:
        st.info(
            t("These posts have no dates. If the file has them, choose its time column on the Data page and fit again.")
        )
    views[t("Cloud of all posts")] = partial(whole_cloud, corpus)
    if run and any(run.themes):
        views[t("Themes")] = partial(themes, run)
    show_tabs(views, "time_tab")


def _pick_run() -> Run | None:
    """None if the posts of the Data page are to be shown. Their clouds need no fit."""
    run = state.run()
    if run and state.dataset_id() and not state.has_current_posts(run):
        sources = {True: t("A run"), False: t("The posts on the Data page")}
        if not inputs.buttons(t("Show"), sources, kept(f"over_time.{state.dataset_id()}.{state.run_id()}")):
            return None
    return run and state.require_run()


def themes(run: Run) -> None:
    labels = theme_labels(run, t("No theme"))
    totals = labels.shares()
    for row, words, card in zip(totals.to_dict("records"), theme_words(run, labels, 40), _cards(), strict=False):
        with card:
            st.text(t("{category} · {count:,} posts, {share:.1%}", **row))
            show_cloud(words, width=320, height=200)
    download_csv(totals, "themes", t("The themes' totals"))


def _cards() -> Iterator[DeltaGenerator]:
    """Framed places, three to a row, as many as are asked for."""
    while True:
        yield from (column.container(border=True) for column in st.columns(3))


def period_clouds(subset: Subset, corpus: Corpus) -> None:
    periods = pick_periods(subset, f"cloud_period.{state.run_id() or state.dataset_id()}")
    ways = {False: t("Most frequent"), True: t("Distinctive of the period")}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        distinctive = inputs.buttons(t("Words"), ways, kept("distinctive_words"))
        shown = periods.table[page_of(len(periods), 12, "period_clouds")]
    explain(
        t("The larger the word, the more surely it is commoner in this period than in the others.")
        if distinctive
        else t("The larger the word, the more often it was written in this period. Reposts count.")
    )
    of_post, tables = periods.of_post[corpus.rows], []
    for period, card in zip(shown.itertuples(), _cards(), strict=False):
        words = words_of_posts(corpus, of_post == period.Index, distinctive=distinctive, limit=50)
        tables.append(words.assign(period=period.period))
        with card:
            mark = t(" (partial)") if period.partial else ""
            st.text(t("{period}{partial} · {posts:,} posts", period=period.period, partial=mark, posts=period.posts))
            show_cloud(dict(zip(words["word"], words["weight"], strict=True)), width=320, height=220)
    download_csv(pd.concat(tables), "period_words", t("These words and counts"))


def whole_cloud(corpus: Corpus) -> None:
    words = words_of_posts(corpus, np.ones(len(corpus), bool), limit=150)
    show_cloud(dict(zip(words["word"], words["weight"], strict=True)), width=700, height=350, scale=3)
    explain(t("The larger the word, the more often it was written. Reposts count."))
