"""The form for new posts, and their labels."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.reading import ReadOptions, Upload, read_files, read_pasted
from topiclab.ui.shell import state, work
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.downloads import download
from topiclab.ui.widgets.forms import setting_widgets
from topiclab.workflow.label import label_task, leave_new_posts, saved_labels


def show_page() -> None:
    state.require_run()
    st.caption(t("New posts go through this run's own text preparation and your edits. Its topics do not change."))

    with st.form("new_posts", border=False):
        left, right = st.columns(2)
        files = left.file_uploader(t("Upload files"), accept_multiple_files=True)
        text = right.text_area(t("Or paste posts, one on each line"))
        with st.expander(t("If the file is misread")):
            names = "text_column", "encoding", "sheet", "header_row"
            options = setting_widgets(ReadOptions(), names, "label", columns=4)
        clicked = st.form_submit_button(t("Label"), type="primary", disabled=work.is_busy("label"), width=120)
    if clicked and not (files or text.strip()):
        st.info(t("Upload a file, or paste some posts."))
    elif clicked:
        with show_errors():
            uploads = [Upload(file.name, file.getvalue()) for file in files]
            leave_new_posts(workspace(), read_files(uploads, ReadOptions(**options)) if files else read_pasted(text))
            work.start_job("label", label_task, run=state.run_id(), key=state.run_key())
    work.follow_job("label")

    if saved := saved_labels(workspace(), state.run_key()):
        labelled, notes = saved
        st.subheader(t("{count:,} posts labelled", count=len(labelled)))
        st.text("\n".join(map(t, notes)))
        st.dataframe(labelled.head(1000), hide_index=True, placeholder="")
        download(t("Download as CSV"), lambda: labelled, "labelled.csv", type="primary")
