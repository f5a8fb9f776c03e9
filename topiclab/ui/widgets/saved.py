"""The lists of saved runs and datasets."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from typing import Any

import streamlit as st

from topiclab.language.translate import t
from topiclab.store.workspace import Listing
from topiclab.ui.shell import state
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import ask_first, page_of
from topiclab.workflow.upload import delete_dataset


def saved_runs() -> None:
    show_unreadable("runs", workspace().runs())
    if not (runs := list(state.run_titles(workspace()).items())):
        return
    st.subheader(t("Saved runs"))
    for item, title in runs[page_of(len(runs), 10, "runs")]:
        if _row("runs", item, title, t("Delete this run for good?")):
            state.open_run(item)


def saved_datasets() -> None:
    datasets = workspace().datasets()
    show_unreadable("datasets", datasets)
    if not datasets:
        return
    with st.expander(t("Posts loaded earlier"), expanded=state.dataset_id() is None):
        for item, facts in sorted(datasets.items(), key=lambda pair: pair[1]["name"]):
            saved = datetime.fromtimestamp(workspace().folder("datasets", item).stat().st_mtime)
            title = t("{name}: {posts:,} posts, text in '{text_column}'", **facts) + f" · {saved:%Y-%m-%d %H:%M:%S}"
            question = t("Delete these posts? Runs, comparisons and studies keep their own copies.")
            if _row("datasets", item, title, question):
                state.current("dataset").save(item)
                st.rerun()


def show_unreadable(kind: str, saved: Listing[Any]) -> None:
    for item, why in saved.unreadable.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(literal(t(why)))
            delete_button(kind, item, t("Delete it for good?"))


def _row(kind: str, item: str, title: str, question: str) -> bool:
    """Returns whether the user asked to open it."""
    with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
        st.text(title, width="stretch")
        opened = st.button(t("Open"), key=f"open.{item}")
        delete_button(kind, item, question)
    return opened


def delete_button(kind: str, item: str, question: str, disabled: bool = False) -> None:
    own = workspace()
    delete = partial(delete_dataset, own, item) if kind == "datasets" else partial(own.delete, kind, item)
    ask_first(t("Delete"), question, t("Yes, delete"), delete, item, disabled=disabled)
