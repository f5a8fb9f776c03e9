"""The Lexicon tab: choose, import, edit and export."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import streamlit as st

from topiclab.features.emotions import saved_lexicons as saved
from topiclab.features.emotions.charts import titles
from topiclab.features.emotions.lexicon_files import (
    COLUMNS,
    LONGEST_WORD,
    changed_entry,
    entry_of,
    lexicon_table,
    read_lexicon,
)
from topiclab.language.translate import t
from topiclab.reading.kept import kept_upload
from topiclab.text.lexicon import (
    BUILT_IN,
    EMOTIONS,
    LEARNED,
    LEXICON_ALONE,
    NO_EMOTION,
    POLARITIES,
    Entry,
    Lexicon,
    with_built_in,
)
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.inputs.files import kept_files
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import ask_first, page_of
from topiclab.ui.widgets.downloads import download_csv
from topiclab.ui.widgets.saved import delete_button

_FILE = "lexicon-file"
_ENTRIES_A_PAGE = 10
_WIDTHS = [3, 3, 3, 3, 1.5, 2]
# On a phone an entry takes two lines, where Streamlit would give each of its six cells one.
_STYLE = """<style>@media (max-width: 640px) {
.st-key-rows-lexicon [data-testid=stHorizontalBlock] { gap: 0.3rem; padding: 0.4rem 0; border-top: 1px solid #8884 }
.st-key-rows-lexicon [data-testid=stColumn] { flex: 1 1 30%; min-width: 30% }
.st-key-rows-lexicon [data-testid=stColumn]:is(:nth-child(2), :nth-child(3), :nth-child(4)) { order: 1 }
}</style>"""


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
            answer = t("Restore {count:,} changed or muted words", count=len(edits))
            undo = partial(saved.undo_edits, workspace(), item)
            ask_first(t("Undo my changes"), t("This cannot be undone."), answer, undo, "lexicon.undo", type="tertiary")
        if item != BUILT_IN:
            delete_button(saved.KIND, item, t("Delete this lexicon and your changes to it?"))


def _choose() -> None:
    names = {item: t(name) for item, name in saved.lexicon_names(workspace()).items()}
    names[BUILT_IN] = t("Built-in: Chinese, English and emoji")
    chosen = inputs.select(t("Lexicon"), names, emotion_state.choice(saved.LEXICON))
    scorers = {LEARNED: t("Learned weights"), LEXICON_ALONE: t("The lexicon alone")}
    why = t(
        "Learned weights read every word of a post, and agree better with people. The lexicon alone adds up its "
        "entries, as published studies do. Your entries and muted words hold in both."
    )
    inputs.buttons(t("Scorer"), scorers, emotion_state.scorer(chosen), help=why)
    why = t("Also read what a post passes on after //@ or RT @, not only its own comment.")
    inputs.toggle(t("Read reposted text"), emotion_state.choice(saved.REPOSTED_TEXT), help=why)
    if chosen == BUILT_IN:
        st.caption(
            t(
                "The built-in lexicon and the weights are model-labelled: a language model wrote the lexicon, and "
                "wrote or labelled most of the posts that the weights were learned from."
            )
        )
    for note in st.session_state.get("lexicon_notes", {}).get(chosen, ()):
        st.info(literal(t(note)))


def _import() -> None:
    items = kept_files(t("DUTIR's workbook, or a table with the columns word and emotion"), _FILE)
    extends = inputs.checkbox(t("Use the built-in entries for the words that it lacks"), kept("lexicon.extends"))
    if st.button(t("Import"), disabled=not items) and items:
        lexicon, notes = read_lexicon(kept_upload(workspace(), _FILE, items[0]))
        muted = emotion_state.lexicon().muted
        item = saved.add_lexicon(workspace(), with_built_in(lexicon) if extends else lexicon)
        saved.change_lexicon(workspace(), item, lambda new: new.muting(muted))
        emotion_state.choice(saved.LEXICON).save(item)
        workspace().delete(_FILE, items[0])
        st.session_state["lexicon_notes"] = {item: notes}
        st.rerun()


def _edit(lexicon: Lexicon) -> None:
    item = emotion_state.lexicon_id()
    change = partial(saved.change_lexicon, workspace(), item)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = inputs.text(t("Find or add a word"), kept("lexicon.find"), width=260, max_chars=LONGEST_WORD)
        only_muted = inputs.toggle(t("Only muted words"), kept("lexicon.only_muted"))
        if st.button(t("Add this word")) and wanted:
            change(partial(_with_word, wanted))
            st.rerun()
    part = wanted.casefold()
    found = [entry for entry in lexicon.entries if part in entry.word.casefold() and (entry.muted or not only_muted)]
    found.sort(key=lambda entry: (entry.word.casefold() != part, entry.word))
    st.html(_STYLE)
    rows = st.container(key="rows-lexicon", gap="xsmall")
    for column, heading in zip(rows.columns(_WIDTHS), _headings().values(), strict=False):
        column.caption(heading)
    for entry in found[page_of(len(found), _ENTRIES_A_PAGE, "lexicon")]:
        with rows:
            place = [other is entry for other in lexicon.entries_of(entry.word)].index(True)
            _entry_row(entry, place, f"entry.{item}", change)
    st.caption(t("A post's polarity follows its emotion; the polarity here is for the sentiment of topics."))


def _with_word(word: str, lexicon: Lexicon) -> Lexicon:
    """With an entry for it that has no emotion yet, beside any others."""
    entries = lexicon.entries_of(word)
    if any(entry.emotion == NO_EMOTION for entry in entries):
        return lexicon
    return lexicon.replacing([], [*entries, entry_of(word, NO_EMOTION)])


def _headings() -> dict[str, str]:
    return dict(zip(COLUMNS, (t("Word"), t("Emotion"), t("Intensity"), t("Polarity"), t("Muted")), strict=True))


def _entry_row(entry: Entry, place: int, key: str, change: Callable[[Callable[[Lexicon], Lexicon]], None]) -> None:
    """`place` is the entry's among those of its word."""
    key = f"{key}.{entry.word}.{place}"

    def save(part: str | None, value: object = None) -> None:
        def changed(lexicon: Lexicon) -> Lexicon:
            entries = lexicon.entries_of(entry.word)
            now = next(iter(entries[place:]), entry)
            entries[place : place + 1] = [changed_entry(now, part, value)] if part else []
            return lexicon.replacing([entry.word], entries)

        change(changed)

    cells = lexicon_table([entry]).iloc[0]
    controls: dict[str, Callable[..., object]] = {
        "emotion": partial(inputs.select, options={name: titles()[name] for name in (*EMOTIONS, NO_EMOTION)}),
        "intensity": partial(inputs.unchecked_number, kind=float),
        "polarity": partial(inputs.select, options={name: titles()[name] for name in POLARITIES}),
        "muted": inputs.checkbox,
    }
    word, *columns, last = st.columns(_WIDTHS, vertical_alignment="center")
    word.text(entry.word)
    for column, (part, control) in zip(columns, controls.items(), strict=True):
        with column:
            label = literal(f"{_headings()[part]}: {entry.word}")
            control(label, slot=Slot(f"{key}.{part}", cells[part], partial(save, part)), label_visibility="collapsed")
    with last:
        ask_first(t("Delete"), t("Delete it for good?"), t("Yes, delete"), partial(save, None), key, type="tertiary")
