"""The Data page's two halves, and the way on to a model."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.ui.data.preload import preload
from topiclab.ui.data.preparing import preparation_section
from topiclab.ui.data.upload import upload_section
from topiclab.ui.shell import state
from topiclab.ui.shell.frame import page
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.widgets.saved import saved_datasets


def show_page() -> None:
    # In a container, so that what comes and goes here does not rebuild the fields below while they are typed in.
    with st.container():
        with show_errors():
            upload_section()
        saved_datasets()
    if state.dataset_id():
        st.page_link(page("model"), label=t("Next: fit a model"), icon=":material/arrow_forward:")
        st.divider()
        preparation_section()
        preload()
