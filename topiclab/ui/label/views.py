"""The form for new posts, and their labels."""

from collections.abc import Callable
from functools import partial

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
from topiclab.ui.widgets.downloads import download
from topiclab.ui.widgets.forms import setting_fields
from topiclab.workflow.label import forget_new_posts, label_task, leave_new_posts, saved_labels

_FILES = "label-files"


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
        labelled, notes = saved
        st.subheader(t("{count:,} posts labelled", count=len(labelled)))
        st.text("\n".join(map(t, notes)))
        st.dataframe(labelled.head(1000), hide_index=True, placeholder="")
        download(t("Download as CSV"), lambda: labelled, "labelled.csv", type="primary")


def _ask_files() -> Callable[[], Dataset]:
    items = kept_files(t("Upload files"), _FILES, several=True, label_visibility="collapsed")
    with st.expander(t("If the file is misread")):
        names = "text_column", "encoding", "sheet", "header_row"
        options = setting_fields(ReadOptions(), names, partial(kept_in, f"label.{''.join(items[:1])}"), columns=4)

    def read() -> Dataset:
        if not items:
            raise InputError("Upload a file, or paste some posts.")
        return read_files([kept_upload(workspace(), _FILES, item) for item in items], ReadOptions(**options))

    return read


def _ask_text() -> Callable[[], Dataset]:
    return partial(read_pasted, inputs.long_text(t("Posts, one on each line"), kept("label.text"), height=160))
