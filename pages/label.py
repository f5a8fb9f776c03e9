"""Give new posts the topics of a saved run."""

import streamlit as st

from topiclab.export.tables import csv_bytes
from topiclab.language.translate import t
from topiclab.reading import ReadOptions, Upload, pasted, read_files
from topiclab.ui.shell import state, work
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.forms import setting_widgets
from topiclab.workflow.label import label_task, leave_new_posts, saved_labels

st.title(t("Label new posts"))
run = state.require_run()
st.caption(t("New posts go through this run's own text preparation and your edits. Its topics do not change."))

with st.form("new_posts", border=False):
    left, right = st.columns(2)
    files = left.file_uploader(t("Upload files"), accept_multiple_files=True)
    text = right.text_area(t("Or paste posts, one on each line"))
    with st.expander(t("If the file is misread")):
        options = setting_widgets(ReadOptions(), ["text_column", "encoding", "sheet", "header_row"], "label", columns=4)
    clicked = st.form_submit_button(t("Label"), type="primary", disabled=work.is_busy("label"), width=120)
if clicked and not (files or text.strip()):
    st.info(t("Upload a file, or paste some posts."))
elif clicked:
    with show_errors():
        sources = [Upload(file.name, file.getvalue()) for file in files] or [pasted(text)]
        leave_new_posts(workspace(), read_files(sources, ReadOptions(**options if files else {"encoding": "utf_8"})))
        work.start_job("label", label_task, run=state.run_id(), key=state.run_key())
work.follow_job("label")

if saved := saved_labels(workspace(), state.run_key()):
    labelled, notes = saved
    st.subheader(t("{count:,} posts labelled", count=len(labelled)))
    st.text("\n".join(map(t, notes)))
    st.dataframe(labelled.head(1000), hide_index=True, placeholder="")
    st.download_button(
        t("Download as CSV"), lambda: csv_bytes(labelled), "labelled.csv", on_click="ignore", type="primary"
    )
