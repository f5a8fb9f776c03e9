"""The form for new posts, and their labels."""

import dataclasses
from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.language.translate import t
from topiclab.reading import ReadOptions, read_files, read_pasted
from topiclab.reading.kept import kept_upload
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.inputs import kept, kept_in
from topiclab.ui.shell.inputs.files import kept_files
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import show_table
from topiclab.ui.widgets.downloads import download
from topiclab.ui.widgets.forms import setting_fields
from topiclab.workflow.label import (
    forget_new_posts,
    has_labels,
    label_task,
    leave_new_posts,
    our_columns,
    saved_labels,
    summary,
)

_FILES = "label-files"
_ROWS_SHOWN = 1000


def show_page() -> None:
    state.require_run()
    st.caption(
        t(
            "New posts go through this run's own text preparation and your edits, but not its subset. Its topics do "
            "not change."
        )
    )

    sources = {"files": t("Upload files"), "text": t("Paste text")}
    source = inputs.buttons(t("New posts"), sources, kept("label.source"))
    with show_errors():
        read = _ask_files() if source == "files" else _ask_text()
        if st.button(t("Label"), type="primary", disabled=work.is_busy("label"), width=120):
            forget_new_posts(workspace())
            leave_new_posts(workspace(), read())
            work.start_job("label", label_task, run=state.run_id(), key=state.run_key())
    work.follow_job("label")

    if saved := saved_labels(workspace(), state.run_key()):
        _show_labels(*saved)
    elif has_labels(workspace()):
        st.info(t("The last labels were made with another run, other edits or another glossary. Press Label again."))


def _show_labels(labelled: pd.DataFrame, dataset: Dataset) -> None:
    heading, *others = summary(labelled, dataset)
    st.subheader(t(heading))
    st.text("\n".join(map(t, [*others, *dataset.notes])))
    ours = our_columns(labelled.head(_ROWS_SHOWN), dataset)
    titles = {
        "text": st.column_config.TextColumn(t("Text"), width="large"),
        "topic": t("Topic"),
        "topic_name": t("Name"),
        "theme": t("Theme"),
        "topic_share": st.column_config.NumberColumn(t("Share"), format="percent"),
        "left_out": t("Why it has no topic"),
    }
    shown = ours.assign(text=dataset.texts.head(_ROWS_SHOWN), left_out=ours["left_out"].map(t))
    show_table(shown, {name: title for name, title in titles.items() if name in shown}, placeholder="")
    download(t("Download as CSV"), lambda: labelled, "labelled.csv", type="primary")
    st.caption(t("The file has all {rows:,} rows, with your own columns.", rows=len(labelled)))


def _ask_files() -> Callable[[], Dataset]:
    items = kept_files(t("Upload files"), _FILES, several=True, label_visibility="collapsed")
    with st.expander(t("If the file is misread")):
        names = "text_column", "encoding", "sheet", "header_row"
        options = setting_fields(ReadOptions(), names, partial(kept_in, f"label.{''.join(items[:1])}"), columns=4)

    def read() -> Dataset:
        if not items:
            raise InputError("Upload a file, or paste some posts.")
        uploads = [kept_upload(workspace(), _FILES, item) for item in items]
        return read_files(uploads, ReadOptions(**options), every_row=True)

    return read


def _ask_text() -> Callable[[], Dataset]:
    text = inputs.long_text(t("Posts, one on each line"), inputs.draft("label"), height=160)
    # Tabs come with a table from a spreadsheet. Otherwise no comma parts a post, and no first line is a heading.
    options = ReadOptions() if "\t" in text else ReadOptions(separator="none", header_row=0)
    # The notes of reading would point to controls for files.
    return lambda: dataclasses.replace(read_pasted(text, options, every_row=True), notes=())
