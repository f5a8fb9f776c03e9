"""Text extension: a word's nearest words, and a post before and after."""

import streamlit as st

from topiclab.charts.plots import word_bars
from topiclab.language.translate import t
from topiclab.models.diagnostics import (
    displayed,
)
from topiclab.models.extension import Extension
from topiclab.run import Run
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import kept
from topiclab.ui.widgets.charts import explain, show_chart
from topiclab.ui.widgets.controls import show_tabs
from topiclab.ui.widgets.post_picker import pick_post


def show_extension(run: Run) -> None:
    views = {t("A post before and after"): lambda: _post(run), t("A word's nearest words"): lambda: _word(run)}
    show_tabs(views, "extension_views")


def _post(run: Run) -> None:
    post = pick_post(run.corpus, f"extension.{state.run_id()}")
    if post is None:
        return
    groups = Extension(run.result.arrays["added_words"]).of_post(run.corpus, post)
    before = " · ".join(word for word, _ in groups)
    after = " · ".join(f"{word} [{', '.join(added)}]" if added else word for word, added in groups)
    for column, title, text in zip(st.columns([1, 2]), (t("Before"), t("After")), (before, after), strict=True):
        column.caption(title)
        column.container(border=True).text(text)
    explain(t("The words in brackets were added. The model learns from them, but no word list or score counts them."))


def _word(run: Run) -> None:
    table = run.result.tables["extension"]
    first = table["word"].iloc[0] if len(table) else ""
    word = inputs.text(t("Word, as in the posts"), kept(f"extension.word.{state.run_id()}", first), width=300)
    rows = table[table["word"].isin([word, word.lower()])]
    if rows.empty:
        st.caption(t("That word brings no others: it is not among the prepared words, or none is near enough."))
        return
    show_chart(
        word_bars(dict(zip(displayed(rows["added"], run), rows["cosine"], strict=True)), title=t("Cosine")),
        "nearest_words",
        t(
            "The words that follow this one wherever it is written. They are used in like contexts in these posts, so "
            "they may also be its opposites. If they look unrelated, raise 'Similarity of added words' or add none. "
            "The data holds every word."
        ),
        table,
    )
