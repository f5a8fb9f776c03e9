"""Naming, changing and deleting a set of categories."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from functools import partial

import streamlit as st

from topiclab.dataset import Dataset
from topiclab.language.translate import t
from topiclab.text.subset import Subset
from topiclab.ui.check.columns import label_columns
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import ask_first
from topiclab.workflow import coding
from topiclab.workflow.coding import Scheme


def new_scheme(posts: Dataset, chosen: Slot) -> None:
    """Once it is made, its id is saved in `chosen`."""
    st.write(t("Each post gets exactly one category, so include one such as “other” for posts that fit no other."))
    key = f"new_scheme.{state.dataset_id()}"
    name_slot, lines_slot, column_slot = kept(f"{key}.name"), kept(f"{key}.categories", []), kept(f"{key}.column")
    name = inputs.text(t("Name of the set"), name_slot, placeholder=t("Stance on vaccines"), width=360)
    column = column_slot.value if column_slot.value in label_columns(posts) else None
    categories = inputs.lines(t("Its categories"), lines_slot, _named, width=360, height=160, disabled=bool(column))
    if columns := label_columns(posts):
        titles: dict[str | None, str] = {None: t("None"), **{name: name for name in columns}}
        inputs.select(t("Or take them, and their checks, from a column"), titles, column_slot, width=360)
    if st.button(t("Begin checking"), type="primary"):
        with show_errors():
            if column:
                read = coding.column_checks(posts, column)
                named = dataclasses.replace(read, scheme=dataclasses.replace(read.scheme, name=name or column))
                scheme = coding.keep_checks(workspace(), posts, named)
            else:
                scheme = coding.add_scheme(workspace(), posts, name, categories)
            chosen.save(scheme.id)
            name_slot.save("")
            lines_slot.save([])
            column_slot.save(None)
            st.rerun()


def edit_scheme(subset: Subset, scheme: Scheme) -> None:
    own, posts = workspace(), subset.dataset
    st.caption(t("Checks are kept. Posts that you checked earlier are not dealt again for a category that you add."))
    with st.container(key="rows-categories", gap="xsmall", width=360):
        for place, name in enumerate(scheme.categories):
            rename = partial(coding.rename_category, own, posts, scheme, place)
            slot = Slot(f"category.{scheme.id}.{place}", name, rename)
            inputs.text(t("Category {number}", number=place + 1), slot, label_visibility="collapsed")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        slot = kept(f"new_category.{scheme.id}")
        name = inputs.text(t("Another category"), slot, width=360)
        is_added = st.button(t("Add"))
    if is_added:
        with show_errors():
            coding.add_category(own, posts, scheme, name)
            slot.save("")
            st.rerun()
    question = t("Delete these categories and all their checks for good?")
    ask_first(t("Delete"), question, t("Yes, delete"), partial(coding.delete_scheme, own, posts, scheme), scheme.id)


def _named(lines: Iterable[str]) -> list[str]:
    return [" ".join(line.split()) for line in lines if line.strip()]
