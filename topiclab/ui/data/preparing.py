"""The lower half of the Data page: how posts become words, and what came of it."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from topiclab.charts.shares import posts_over_time
from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.language.translate import t
from topiclab.text import Preparation, inspection
from topiclab.text.preparation import SUBSET_SETTINGS
from topiclab.ui.shell import state
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.widgets.charts import explain, show_table
from topiclab.ui.widgets.controls import page_of, pick_periods, show_tabs
from topiclab.ui.widgets.downloads import download_csv
from topiclab.ui.widgets.forms import setting_widgets
from topiclab.ui.widgets.timechart import show_time_chart

_WORD_LISTS = ("stop_words", "dictionary", "synonyms")
_WORDS_PER_PAGE = 80
_POSTS_PER_PAGE = 5
_MOST_ROWS = 1000


def preparation_section() -> None:
    dataset = state.require_dataset()
    st.header(t("Prepare the text"))
    st.caption(t("The defaults suit Chinese, English and both mixed. Changes apply to the next fit."))
    # The settings come first and stand outside the results, so that a choice that leaves no words can be undone.
    with show_errors():
        _settings(dataset, state.preparation())
    with show_errors():
        corpus = state.corpus()
        with st.container(horizontal=True):
            st.metric(t("Posts with words"), f"{len(corpus):,}")
            st.metric(t("Distinct posts"), f"{len(corpus.distinct):,}", help=t("Copies count once in a fit."))
            st.metric(t("Posts left out"), f"{len(dataset) - len(corpus):,}")
            st.metric(t("Different words"), f"{corpus.n_words:,}")
        views = {
            t("Commonest words"): partial(_commonest_words, corpus),
            t("Before and after"): partial(_before_and_after, dataset, corpus),
            t("Phrases"): partial(_phrases, corpus),
            t("Duplicates"): partial(_duplicates, corpus),
            t("Posts per period"): partial(_posts_per_period, corpus),
            t("Every row"): partial(_every_row, dataset, corpus),
        }
        show_tabs(views, "preparation_views")


def _change(values: Mapping[str, Any]) -> None:
    current = state.preparation()
    if current.changed(values) != current:
        state.use_preparation(current.changed(values))
        st.rerun()


def _settings(dataset: Dataset, current: Preparation) -> None:
    key = f"preparation.{state.dataset_id()}"
    with st.expander(t("Your stop words, dictionary and synonyms")):
        values = setting_widgets(current, _WORD_LISTS, key)
    with st.expander(t("Use only some of the posts")):
        if dataset.is_dated:
            values |= _dates(dataset, current, key)
        values |= setting_widgets(current, ("keywords", "without_keywords", "where"), key)
        values["where"] += _new_condition(dataset, values["where"])
    with st.expander(t("More settings")):
        elsewhere = (*_WORD_LISTS, *SUBSET_SETTINGS, "struck_phrases")
        values |= setting_widgets(current, [s.name for s in current.describe() if s.name not in elsewhere], key)
    _change(values)


def _dates(dataset: Dataset, current: Preparation, key: str) -> dict[str, str | None]:
    days = dataset.times[~np.isnat(dataset.times)].astype("datetime64[D]")
    values = {}
    labels = {"from_date": t("From date"), "to_date": t("To date")}
    for column, (name, label) in zip(st.columns(3), labels.items(), strict=False):
        # Only a field that was made empty can be emptied again.
        saved = getattr(current, name)
        st.session_state.setdefault(f"{key}.{name}", saved and date.fromisoformat(saved))
        day = column.date_input(label, None, days.min().item(), days.max().item(), f"{key}.{name}", format="YYYY-MM-DD")
        values[name] = day.isoformat() if day else None
    return values


def _new_condition(dataset: Dataset, conditions: tuple[str, ...]) -> tuple[str, ...]:
    columns = [column for column in dataset.table if column != dataset.text_column]
    if not columns:
        return ()
    left, middle, _ = st.columns(3)
    column = left.selectbox(t("Add a condition on the column"), columns, None, placeholder=t("Choose one"))
    common = [] if column is None else dataset.table[column].value_counts().index[:_MOST_ROWS].tolist()
    key = f"condition.{column}.{conditions}"
    value = middle.selectbox(t("with the value"), common, None, key=key, placeholder=t("Choose one"))
    return () if value is None or f"{column}={value}" in conditions else (f"{column}={value}",)


def _commonest_words(corpus: Corpus) -> None:
    table = inspection.commonest_words(corpus)
    stopped = state.preparation().stop_words
    st.caption(t("Click a word that says nothing about your posts to stop it. The number counts distinct posts."))
    words = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = table[page_of(len(table), _WORDS_PER_PAGE, "commonest_words")]
        download_csv(table, "vocabulary", t("All words"))
    posts = dict(zip(shown["word"], shown["posts"], strict=True))
    if word := words.pills(
        t("Commonest words"),
        list(posts),
        format_func=lambda word: f"{literal(word)} :gray[{posts[word]:,}]",
        key=f"stop.{hash(stopped)}",
        label_visibility="collapsed",
    ):
        _change({"stop_words": (*stopped, word)})
    label = t("Stopped lately. Click a word to bring it back.")
    if stopped and (word := st.pills(label, stopped[-20:], format_func=literal, key=f"restore.{hash(stopped)}")):
        _change({"stop_words": tuple(other for other in stopped if other != word)})


def _before_and_after(dataset: Dataset, corpus: Corpus) -> None:
    with st.container(horizontal=True):
        rows = inspection.find_posts(dataset, st.text_input(t("Find posts that hold"), width=320).strip())
        rows = rows[page_of(len(rows), _POSTS_PER_PAGE, "before_and_after")]
    if not len(rows):
        st.info(t("No post holds this text."))
    for post in inspection.before_and_after(dataset, corpus, rows).itertuples():
        before, after = st.container(border=True).columns(2)
        before.caption(t("Post {number:,}", number=post.post))
        before.text(post.text)
        after.caption(t("Its words") if post.fate == inspection.KEPT else _fate(post.fate))
        after.text(post.words)


def _phrases(corpus: Corpus) -> None:
    found, struck = inspection.phrase_table(corpus), state.preparation().struck_phrases
    if found.empty and not struck:
        st.info(t("No phrases were found. Terms in your dictionary stay whole in any case."))
        return
    table = pd.concat([found.assign(struck=False), pd.DataFrame({"phrase": struck, "struck": True})], ignore_index=True)
    edited = st.data_editor(
        table.astype({"struck": bool}),
        key=f"phrases.{hash(state.preparation())}.{state.dataset_id()}",
        hide_index=True,
        disabled=list(found),
        column_order=["struck", *found],
        placeholder="",
        column_config={
            "struck": st.column_config.CheckboxColumn(t("Strike out"), pinned=True),
            "phrase": t("Phrase"),
            "parts": t("Parts"),
            "posts": st.column_config.NumberColumn(t("Distinct posts"), format="localized"),
            "confidence": st.column_config.NumberColumn(t("Confidence"), format="%.2f"),
        },
    )
    with st.container(horizontal=True):
        explain(
            t(
                "Each phrase counts as one word. At confidence 1 its parts never occur apart. Tick a phrase to keep "
                "its parts apart; it then moves to the end of the table."
            )
        )
        download_csv(found, "phrases")
    _change({"struck_phrases": tuple(sorted(set(edited["phrase"][edited["struck"]])))})


def _duplicates(corpus: Corpus) -> None:
    table = inspection.most_copied(corpus)
    if table.empty:
        st.info(t("No post is treated as a copy of another."))
        return
    config = {
        "copies": st.column_config.NumberColumn(t("Copies"), pinned=True),
        "original": st.column_config.TextColumn(t("First post"), width="medium"),
        "last_copy": st.column_config.TextColumn(t("Last copy"), width="medium"),
    }
    show_table(table, config)
    explain(
        t(
            "The most copied posts. Only the first of each set helps to find the topics, so copies cannot form a topic "
            "of their own. Every copy gets the first one's topic and counts in trends."
        )
    )


def _posts_per_period(corpus: Corpus) -> None:
    if np.isnat(corpus.times).all():
        st.info(t("These posts have no dates. If the file has a time column, choose it above."))
        return
    periods = pick_periods(corpus.times, "prepared_period")
    show_time_chart(
        posts_over_time(periods.table),
        "posts_per_period",
        t("Each bar counts the posts that are kept, copies too. The posts cover a hatched period only in part."),
        periods.table,
    )


def _every_row(dataset: Dataset, corpus: Corpus) -> None:
    table = inspection.account(dataset, corpus)
    names = {
        fate: t("Not a post: {reason}", reason=t(fate)) if fate in dataset.skipped else _fate(fate)
        for fate in table["fate"]
    }
    columns = {"fate": t("What became of it"), "rows": st.column_config.NumberColumn(t("Rows"), format="localized")}
    show_table(table.assign(fate=table["fate"].map(names)), columns, width="content")
    explain(t("Each of the {rows:,} rows that were read is counted once.", rows=table["rows"].sum()))
    if corpus.left_out:
        rows = corpus.left_out[st.selectbox(t("Show posts"), list(corpus.left_out), format_func=_fate)]
        posts = inspection.before_and_after(dataset, corpus, rows[page_of(len(rows), _MOST_ROWS, "left_out")])
        show_table(posts, {"post": st.column_config.NumberColumn(t("Post"), pinned=True), "text": t("Text")})


def _fate(fate: str) -> str:
    kept = {inspection.KEPT: t("Kept"), inspection.COPY: t("Kept as a copy of an earlier post")}
    return kept.get(fate) or t("Left out: {reason}", reason=t(fate))
