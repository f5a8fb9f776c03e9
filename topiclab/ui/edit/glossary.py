"""The glossary's tab."""

from __future__ import annotations

from typing import Literal

import streamlit as st

from topiclab.glossary import Glossary
from topiclab.language.translate import t
from topiclab.reading import Upload
from topiclab.run import Run
from topiclab.store.edits import save_glossary
from topiclab.ui.shell import state
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import pick_one
from topiclab.ui.widgets.downloads import download_csv
from topiclab.workflow.glossary import glossary_table, read_glossary, with_entries


def glossary_editor(run: Run) -> None:
    glossary, key = run.glossary, f"glossary.{state.run_key()}"
    st.caption(
        t("A word to display for each word, such as its translation. It applies to all your runs, on every page.")
    )
    ways: dict[Literal["beside", "alone", "off"], str] = {
        "beside": t("Beside the original"),
        "alone": t("Alone"),
        "off": t("Not at all"),
    }
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        show = pick_one(t("Show it"), ways, glossary.show)
        depth = st.number_input(t("Words listed per topic"), 1, 60, 10, width=180)
    if show != glossary.show:
        _save(Glossary(glossary.entries, show))

    table = glossary_table(glossary, run, depth)
    listed, files = st.columns([3, 2], gap="large")
    with listed.form(f"{key}.{depth}", border=False):
        typed = st.data_editor(
            table,
            num_rows="add",
            hide_index=True,
            height=460,
            column_config={"word": t("Word"), "display": t("Word to display")},
        ).fillna("")
        if st.form_submit_button(t("Save"), type="primary"):
            _save(with_entries(Glossary(show=glossary.show), typed.itertuples(index=False)))
    with files:
        st.write(t("Or download the list, fill in its second column in a spreadsheet, and import it."))
        download_csv(table, "glossary", t("Download the list"))
        if file := st.file_uploader(t("Import a table of two columns"), key=f"{key}.file"):
            imported = with_entries(glossary, read_glossary(Upload(file.name, file.getvalue())))
            if imported != glossary:
                _save(imported)
        st.caption(t("The glossary has {count:,} words.", count=len(glossary.entries)))


def _save(glossary: Glossary) -> None:
    save_glossary(glossary, workspace().root)
    st.rerun()
