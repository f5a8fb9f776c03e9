"""The visitor's saved choices, for the frame around the pages, which is drawn before pandas is loaded."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import streamlit as st

from topiclab.language.translate import t
from topiclab.serving import access
from topiclab.store.choices import DAMAGED_COPY, change_choices, default_root, read_choices
from topiclab.ui.shell.plain import literal


def own_choices() -> dict[str, Any]:
    return read_choices(root) if (root := _root()) else {}


def show_lost_choices() -> None:
    if copy := own_choices().get(DAMAGED_COPY):
        text = t(
            "The file of your choices was damaged, so your text preparation, model settings and events are back at "
            "their defaults. Posts, runs and edits are whole. What was left of it is in '{file}'.",
            file=copy,
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(literal(text))
            st.button(t("Understood"), on_click=_dismiss, args=(_root(),))


def _dismiss(root: Path) -> None:
    change_choices(root, {DAMAGED_COPY: None})


def _root() -> Path | None:
    if not access.is_classroom():
        return default_root()
    from topiclab.ui.shell.visitor import is_owner, workspace

    return workspace().root if is_owner() or access.visitor_name(st.context.cookies) else None
