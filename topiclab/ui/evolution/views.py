"""The tabs of the Evolution page that read an online model's windows."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from topiclab.features.evolution import charts
from topiclab.features.evolution.tables import topic_through_windows, word_chances
from topiclab.features.experiments.run_findings import saved_finding
from topiclab.features.experiments.windows import ONLINE_MODELS
from topiclab.features.topics.labels import topic_color
from topiclab.language.translate import t
from topiclab.models.online.sliding import window_names
from topiclab.run import Run
from topiclab.ui.evolution.dictionary_builder import dictionary_builder
from topiclab.ui.evolution.period_fits import period_fits
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import explain, show_chart
from topiclab.ui.widgets.controls import pick_model, pick_topic, show_tabs
from topiclab.ui.widgets.downloads import download_csv
from topiclab.ui.widgets.model_form import model_form
from topiclab.ui.widgets.timechart import show_time_chart
from topiclab.workflow.edits import unregrouped
from topiclab.workflow.online import window_scores_task


def show_page() -> None:
    with st.container():
        work.follow_fit(then_topics=False)
    run = state.require_run() if state.run_id() else None
    if run and run.edits:
        st.caption(
            t("Windows follow the topics as they were fitted: merged, split and hidden ones appear as they were.")
        )
        run = unregrouped(run)

    views: dict[str, Callable[[], None]] = {}
    if run and run.result.has_windows:
        views = {
            t("Sentiment"): partial(sentiment, run),
            t("One topic"): partial(one_topic, run),
            t("New topics"): partial(new_topics, run),
            t("Three models"): partial(window_scores, run),
            t("Domain dictionary"): partial(dictionary_builder, run),
        }
    show_tabs({**views, t("Sliding windows"): fit_form, t("Each period on its own"): period_fits}, "evolution_tab")


def fit_form() -> None:
    dataset = state.require_dataset()
    if not dataset.is_dated:
        st.info(t("These posts have no dates. If the file has them, choose its time column on the Data page."))
        return
    st.write(t("These models find topics in a window that slides through time, and follow them as they change."))
    show_coverage(state.subset())
    name = pick_model(ONLINE_MODELS[::-1], kept("online_model"))
    model = model_form(name, f"settings.{state.dataset_id()}.{name}")
    if st.button(t("Fit"), type="primary", disabled=work.is_busy("fit"), width=120):
        work.start_fit(name, model.as_dict())


def sentiment(run: Run) -> None:
    windows = run.result.tables["windows"]
    for note in run.info.notes:
        st.caption(literal(t(note)))
    st.subheader(t("Positive and negative topics"))
    show_time_chart(
        charts.sentiment_counts(windows),
        "topic_sentiment",
        t(
            "A topic is positive or negative by the polarity of its top 15 words. Those with no evidence either way "
            "are drawn apart, but count as positive in c. A change of two or three topics is often chance."
        ),
        windows,
    )
    st.subheader(t("Contribution factor"))
    show_time_chart(
        charts.contribution_curve(windows),
        "contribution",
        t(
            "c is how much a window's word prior takes from the past. PSOLDA keeps it at 0.5 while the number of "
            "positive topics is steady, and lowers it when a pilot fit finds that number changed. One topic that "
            "changes sign by chance is enough for a dip, so a dip alone is no evidence of a turn. In the other two "
            "models c is fixed."
        ),
        windows[["window", "start", "end", "pilot_not_negative", "c"]],
    )
    st.subheader(t("The topics of one window"))
    topics = run.result.tables["window_topics"]
    names = window_names(windows)
    window = inputs.select(t("Window"), dict(enumerate(names)), kept(f"window.{state.run_id()}", len(names) - 1))
    _show_topics(topics[topics["window"] == window + 1].sort_values("posts", ascending=False), ["window"])
    download_csv(_as_shown(run, topics), "window_topics", t("The topics of all windows"))


def one_topic(run: Run) -> None:
    topic = pick_topic(run, f"evolving_topic.{state.run_id()}")
    table = topic_through_windows(run, topic)
    show_time_chart(
        charts.topic_share(table, topic_color(run, topic)),
        "topic_by_window",
        t(
            "A dot is the topic's share of the window's distinct posts, with its 95% interval. Neighbouring windows "
            "share posts. There is no dot where a window does not have the topic."
        ),
        table,
    )
    chances = word_chances(run, topic)
    show_chart(
        charts.word_heat_map(chances, table, topic_color(run, topic)),
        "topic_words_by_window",
        t("The stronger the colour, the more of the topic is this word. Words that peak early are at the top."),
        chances.rename_axis("word").reset_index(),
    )
    st.dataframe(
        table.dropna()[["window", "start", "end", "count", "words"]], hide_index=True, column_config=_columns()
    )


def new_topics(run: Run) -> None:
    windows, topics = run.result.tables["windows"], run.result.tables["window_topics"]
    lesser = inputs.toggle(t("Also lesser changes"), kept("lesser_changes"))
    shown = ["new", "surges", "regrouped", "returns"] if lesser else ["new"]
    table = topics[topics["status"].isin(shown)].merge(windows[["window", "start", "end"]])
    table = table.sort_values(["window", "growth"], ascending=[True, False])
    if len(table):
        _show_topics(table, [] if len(shown) > 1 else ["status"])
    else:
        st.info(t("No window has a new topic."))
    with st.container(horizontal=True):
        explain(
            t(
                "A topic is **new** if it is unlike every earlier one and its words are at least three times as common "
                "as in the window before. One that **surges** has such growth but keeps its number. A **regrouped** "
                "one is unlike the others, but of words that were there before. One that **returns** was missing "
                "from the last window."
            )
        )
        download_csv(_as_shown(run, table), "new_topics")


def window_scores(run: Run) -> None:
    item = str(state.run_id())
    work.follow_job("window_scores")
    table = saved_finding(workspace(), item, "window_scores")
    if table is None:
        st.write(t("Fit all three models with this run's settings on nine tenths of the posts, and score the rest."))
        if st.button(t("Compare the three"), type="primary", disabled=work.is_busy("window_scores")):
            work.start_job("window_scores", window_scores_task, run=item)
        return
    show_time_chart(
        charts.perplexity_curves(table),
        "perplexity_by_window",
        t(
            "Lower is better. Compare the models within a window, where they are scored on the same posts; windows "
            "differ in size and words. This is one seed: with a few hundred held-out posts, another can reverse a gap "
            "of 5%."
        ),
        table,
    )
    with st.container(horizontal=True):
        for model, rows in table.groupby("model", sort=False):
            mean = np.exp(np.log(rows["perplexity"]).mean())
            st.metric(str(model), f"{mean:,.0f}", help=t("The geometric mean over the windows."))


def _as_shown(run: Run, topics: pd.DataFrame) -> pd.DataFrame:
    return run.named(topics).assign(words=state.displayed(topics["words"]))


def _show_topics(table: pd.DataFrame, without: list[str]) -> None:
    statuses = {
        "first": t("first"),
        "continues": t("continues"),
        "new": t("new"),
        "surges": t("surges"),
        "regrouped": t("regrouped"),
        "returns": t("returns"),
    }
    st.dataframe(
        table.assign(status=table["status"].map(statuses), words=state.displayed(table["words"])),
        hide_index=True,
        height=min(38 + 35 * len(table), 740),
        column_order=[name for name in _columns() if name in table and name not in without],
        column_config=_columns(),
    )


def _columns() -> dict[str, Any]:
    number, date = st.column_config.NumberColumn, st.column_config.DateColumn
    return {
        "window": number(t("Window"), width=65),
        "start": date(t("From"), width=85),
        "end": date(t("To"), width=85),
        "topic": number(t("Topic"), width=50),
        "status": st.column_config.TextColumn(t("Status"), width=80),
        "posts": number(t("Posts"), width=55, format="localized"),
        "count": number(t("Posts"), width=55, format="localized"),
        "sentiment": number("S", width=55, format="%+.2f", help=t("Above 0 is positive, and below 0 negative.")),
        "growth": number(t("Growth"), width=65, format="%.1f×", help=t("How much commoner its top words have become.")),
        "words": st.column_config.TextColumn(t("Words"), width=600),
    }
