"""The glossary's tab."""

import dataclasses
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.reading import Upload
from topiclab.run import Run
from topiclab.store.edits import change_glossary
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.inputs.files import take_files
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import page_of
from topiclab.ui.widgets.downloads import download_csv
from topiclab.workflow.glossary import glossary_table, read_glossary, with_entries

_WORDS_A_PAGE = 30


def glossary_editor(run: Run) -> None:
    root, glossary = workspace().root, run.glossary
    st.caption(
        t("A word to display for each word, such as its translation. It applies to all your runs, on every page.")
    )
    ways = {"beside": t("Beside the original"), "alone": t("Alone"), "off": t("Not at all")}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        inputs.buttons(t("Show it"), ways, Slot("glossary.show", glossary.show, partial(_show, root)))
        wanted = inputs.text(t("Find or add a word"), kept("glossary.find"), width=220).lower()
        depth = inputs.whole_number(t("Words listed per topic"), kept("glossary.depth", 10), 1, 60, width=180)

    table = glossary_table(glossary, run, depth)
    words = list(dict.fromkeys([*filter(None, [wanted]), *(word for word in table["word"] if wanted in word)]))
    listed, files = st.columns([3, 2], gap="large")
    with listed:
        rows = st.container(key="rows-glossary", gap="xsmall")
        for word in words[page_of(len(words), _WORDS_A_PAGE, "glossary")]:
            with rows.container(horizontal=True, vertical_alignment="center"):
                st.text(word, width=160)
                slot = Slot(f"glossary.word.{word}", glossary.entries.get(word), partial(_enter, root, word))
                inputs.text(literal(word), slot, label_visibility="collapsed")
    with files:
        st.write(t("Or download the list, fill in its second column in a spreadsheet, and import it."))
        download_csv(table, "glossary", t("Download the list"))
        take_files(t("Import a table of two columns"), "glossary", partial(_import, root))
        st.caption(t("The glossary has {count:,} words.", count=len(glossary.entries)))


def _show(root: Path, show: Any) -> None:
    change_glossary(root, partial(dataclasses.replace, show=show))


def _enter(root: Path, word: str, display: str) -> None:
    change_glossary(root, partial(with_entries, pairs=[(word, display)]))


def _import(root: Path, file: Upload) -> str:
    pairs = read_glossary(file)
    change_glossary(root, partial(with_entries, pairs=pairs))
    return Message("Words read from '{name}': {count:,}.").format(name=file.name, count=len(pairs))
