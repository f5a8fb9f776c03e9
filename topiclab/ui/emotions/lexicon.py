"""The Lexicon tab: choose, import, edit and export."""

from __future__ import annotations

import streamlit as st

from topiclab.features.emotions import saved_lexicons as saved
from topiclab.features.emotions.lexicon_files import (
    LONGEST_WORD,
    editable_table,
    lexicon_table,
    read_lexicon,
    table_entries,
)
from topiclab.language.translate import t
from topiclab.reading import Upload
from topiclab.text.lexicon import BUILT_IN, EMOTIONS, NO_EMOTION, POLARITIES, USUAL_INTENSITY, Lexicon, with_built_in
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import state
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.downloads import download_csv


def show_lexicon() -> None:
    choosing, importing = st.columns(2, gap="large")
    with choosing:
        _choose()
    with importing, show_errors():
        _import()
    st.subheader(t("Entries"))
    lexicon = emotion_state.lexicon()
    with show_errors():
        _edit(lexicon)
    item = emotion_state.lexicon_id()
    with st.container(horizontal=True, vertical_alignment="center"):
        download_csv(lexicon_table(lexicon.entries), "lexicon", t("The whole lexicon"))
        if edits := saved.edits_of(workspace(), item):
            with st.popover(t("Undo my changes"), type="tertiary", icon=":material/undo:"):
                label = t("Restore {count:,} changed or muted words", count=len(edits))
                st.button(label, on_click=saved.undo_edits, args=(workspace(), item))
        if item != BUILT_IN:
            with st.popover(t("Delete this lexicon"), type="tertiary", icon=":material/delete:"):
                st.button(t("Delete it and my changes to it"), on_click=workspace().delete, args=(saved.KIND, item))


def _choose() -> None:
    names = saved.lexicon_names(workspace()) | {BUILT_IN: t("Built-in: Chinese, English and emoji")}
    chosen = state.pick_current(t("Lexicon"), names, "lexicon")
    reposted_text = st.toggle(
        t("Read reposted text"),
        emotion_state.reads_reposted_text(),
        help=t("Also read what a post passes on after //@ or RT @, not only its own comment."),
    )
    if reposted_text != emotion_state.reads_reposted_text():
        workspace().remember(**{"emotions.reposted_text": reposted_text})
        st.rerun()
    if chosen == BUILT_IN:
        st.caption(
            t("The built-in lexicon is model-labelled: a language model wrote it, and people have not checked it.")
        )
    for note in st.session_state.get("lexicon_notes", {}).get(chosen, ()):
        st.info(literal(note))


def _import() -> None:
    with st.form("lexicon_import", clear_on_submit=True):
        file = st.file_uploader(t("DUTIR's workbook, or a table with the columns word and emotion"))
        extends = st.checkbox(t("Use the built-in entries for the words that it lacks"))
        if not (st.form_submit_button(t("Import")) and file):
            return
    lexicon, notes = read_lexicon(Upload(file.name, file.getvalue()))
    item = saved.add_lexicon(workspace(), with_built_in(lexicon) if extends else lexicon)
    workspace().remember(lexicon=item)
    st.session_state["lexicon_notes"] = {item: notes}
    st.rerun()


def _edit(lexicon: Lexicon) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        part = st.text_input(t("Find a word"), width=260).strip().casefold()
        only_muted = st.toggle(t("Only muted words"))
    muted = set(lexicon.muted)
    shown = [e for e in lexicon.entries if part in e.word.casefold() and (e.word in muted or not only_muted)]
    with st.form("lexicon_entries", border=False):
        edited = st.data_editor(
            editable_table(shown),
            key=f"lexicon.{lexicon.digest}.{part}.{only_muted}",
            num_rows="dynamic",
            hide_index=True,
            placeholder="",
            column_config={
                "word": st.column_config.TextColumn(t("Word"), max_chars=LONGEST_WORD, required=True),
                "emotion": st.column_config.SelectboxColumn(t("Emotion"), options=[*EMOTIONS, NO_EMOTION]),
                "intensity": st.column_config.NumberColumn(
                    t("Intensity"), min_value=0, max_value=9, default=USUAL_INTENSITY
                ),
                "polarity": st.column_config.SelectboxColumn(
                    t("Polarity, if not the usual"), options=["", *POLARITIES]
                ),
                "muted": st.column_config.CheckboxColumn(t("Muted"), default=False),
            },
        )
        st.caption(
            t(
                "Double-click a cell to change it, and add words in the last row. A post's polarity follows its "
                "emotion; the polarity here is for the sentiment of topics."
            )
        )
        if st.form_submit_button(t("Save changes"), type="primary"):
            emotion_state.save_lexicon(lexicon.replacing((entry.word for entry in shown), table_entries(edited)))
            st.rerun()
