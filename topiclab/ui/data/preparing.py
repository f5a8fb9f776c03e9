"""The lower half of the Data page: how posts become words, and what came of it."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from topiclab import typed
from topiclab.charts.shares import posts_over_time
from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.language.translate import t
from topiclab.ordering import in_order
from topiclab.text import inspection
from topiclab.text.preparation import DEFAULTS, SUBSET_SETTINGS
from topiclab.text.subset import Subset
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.widgets.charts import explain, show_table
from topiclab.ui.widgets.controls import day_range, page_of, pick_periods, show_tabs
from topiclab.ui.widgets.downloads import download_csv
from topiclab.ui.widgets.forms import setting_fields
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
        _settings(dataset)
    with show_errors():
        subset, corpus = show_coverage(state.subset()), state.corpus()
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
            t("Posts per period"): partial(_posts_per_period, subset),
            t("Every row"): partial(_every_row, dataset, corpus),
        }
        show_tabs(views, "preparation_views")


def _settings(dataset: Dataset) -> None:
    fields = partial(setting_fields, DEFAULTS, slot_of=state.preparation_slot)
    with st.expander(t("Your stop words, dictionary and synonyms")):
        fields(_WORD_LISTS)
    with st.expander(t("Use only some of the posts")):
        _dates(dataset)
        fields(("keywords", "without_keywords", "where"))
        _new_condition(dataset)
    with st.expander(t("More settings")):
        elsewhere = (*_WORD_LISTS, *SUBSET_SETTINGS, "struck_phrases")
        fields([setting.name for setting in DEFAULTS.describe() if setting.name not in elsewhere])


def _dates(dataset: Dataset) -> None:
    slots = {
        t("From date"): state.preparation_slot("from_date", ""),
        t("To date"): state.preparation_slot("to_date", ""),
    }
    # Dates that were set while the posts had a time column must stay within reach.
    if dataset.is_dated or any(slot.value for slot in slots.values()):
        for column, (label, slot), hint in zip(st.columns(3), slots.items(), day_range(dataset), strict=False):
            with column:
                inputs.text(label, slot, placeholder=hint)


def _new_condition(dataset: Dataset) -> None:
    columns = {column: column for column in dataset.table if column != dataset.text_column}
    if not columns:
        return
    key, none = f"condition.{state.dataset_id()}", {None: t("Choose one")}
    left, middle, _ = st.columns(3)
    with left:
        column = inputs.select(t("Add a condition on the column"), none | columns, kept(key))
    common = [] if column is None else in_order(dataset.table[column].value_counts().index[:_MOST_ROWS])
    where = state.preparation_slot("where")
    add = Slot(f"{key}.value", None, lambda value: where.save([*where.value, f"{column}={value}"]))
    with middle:
        unused = {value: value for value in common if f"{column}={value}" not in where.value}
        inputs.select(t("with the value"), none | unused, add)


def _word_buttons(label: str, titles: Mapping[str, str], setting: str, adds: bool, **more: Any) -> None:
    """A click adds a word to one of the preparation's lists, or takes it away."""
    listed, key = state.preparation_slot(setting), f"{setting}.{adds}"

    def change() -> None:
        word, st.session_state[key] = st.session_state[key], None
        others = [other for other in getattr(state.preparation(), setting) if other != word]
        listed.save([*others, typed.as_entry(word)] if adds and word else others)

    if titles:
        st.pills(label, list(titles), format_func=titles.__getitem__, key=key, on_change=change, **more)


def _commonest_words(corpus: Corpus) -> None:
    table = inspection.commonest_words(corpus)
    stopped = state.preparation().stop_words
    st.caption(t("Click a word that says nothing about your posts to stop it. The number counts distinct posts."))
    words = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = table[page_of(len(table), _WORDS_PER_PAGE, "commonest_words")]
        download_csv(table, "vocabulary", t("All words"))
    with words:
        titles = _with_counts(shown["word"], shown["posts"])
        _word_buttons(t("Commonest words"), titles, "stop_words", adds=True, label_visibility="collapsed")
    titles = {word: literal(word) for word in stopped[-20:]}
    _word_buttons(t("Stopped lately. Click a word to bring it back."), titles, "stop_words", adds=False)


def _with_counts(words: pd.Series, posts: pd.Series) -> dict[str, str]:
    return {word: f"{literal(word)} :gray[{count:,}]" for word, count in zip(words, posts, strict=True)}


def _before_and_after(dataset: Dataset, corpus: Corpus) -> None:
    slot = kept(f"before_and_after.{state.dataset_id()}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        rows = inspection.find_posts(dataset.text_array, inputs.text(t("Find posts that hold"), slot, width=320))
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
    st.caption(
        t("Each phrase counts as one word. Click one to keep its parts apart. The number counts distinct posts.")
    )
    phrases = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = found[page_of(len(found), _WORDS_PER_PAGE, "phrases")]
        download_csv(found, "phrases")
    with phrases:
        titles = _with_counts(shown["phrase"], shown["posts"])
        _word_buttons(t("Phrases"), titles, "struck_phrases", adds=True, label_visibility="collapsed")
    titles = {phrase: literal(phrase) for phrase in struck}
    _word_buttons(t("Struck out. Click a phrase to bring it back."), titles, "struck_phrases", adds=False)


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
            "The most copied posts. Only the first of each set helps to find the topics, unless they are a flood, "
            "which may form a topic of its own. Every copy gets the first one's topic and counts in trends."
        )
    )


def _posts_per_period(subset: Subset) -> None:
    if not subset.is_dated:
        st.info(t("These posts have no dates. If the file has a time column, choose it above."))
        return
    periods = pick_periods(subset, f"prepared_period.{state.dataset_id()}")
    show_time_chart(
        posts_over_time(periods.table),
        "posts_per_period",
        t("Each bar counts the chosen posts, copies too. The posts cover a hatched period only in part."),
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
        fates = {fate: _fate(fate) for fate in corpus.left_out}
        rows = corpus.left_out[inputs.select(t("Show posts"), fates, kept(f"left_out.{state.dataset_id()}"))]
        posts = inspection.before_and_after(dataset, corpus, rows[page_of(len(rows), _MOST_ROWS, "left_out")])
        show_table(posts, {"post": st.column_config.NumberColumn(t("Post"), pinned=True), "text": t("Text")})


def _fate(fate: str) -> str:
    kept = {inspection.KEPT: t("Kept"), inspection.COPY: t("Kept as a copy of an earlier post")}
    return kept.get(fate) or t("Left out: {reason}", reason=t(fate))
