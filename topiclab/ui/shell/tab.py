"""What one tab of the browser holds. The frame reads this before pandas is loaded."""

import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st

from topiclab.serving import access
from topiclab.store.choices import default_root, read_choices

_MOST_TABS = 50


@dataclass(eq=False)
class Tab:
    name: str
    """It stands in the tab's address, so that a reload finds what the tab was working on."""
    current: dict[str, str | None]
    """The ids of its dataset and its run."""
    choices: dict[str, Any]
    """The workspace's choices as of opening this page, and what was entered here since. Another tab's entries must
    not change a form between a look at it and a click."""
    page: str | None = None
    on_page: dict[str, Any] = field(default_factory=dict)
    """What lasts until the page is left, such as the row that is open."""
    bindings: dict[str, Any] = field(default_factory=dict)

    def turn_to(self, page: str) -> bool:
        """Returns whether it showed another page before."""
        if page == self.page:
            return False
        self.page, self.choices, self.on_page = page, saved_choices(), {}
        return True

    def with_current(self, choices: dict[str, Any]) -> dict[str, Any]:
        """The workspace's choices with a record of this tab, in place of the longest unchanged if there are many."""
        others = [tab for tab in choices.get("tabs", {}).items() if tab[0] != self.name]
        return choices | {"tabs": dict([*others[-_MOST_TABS:], (self.name, dict(self.current))])}


def this_tab() -> Tab:
    if "tab" not in st.session_state:
        choices, name = saved_choices(), st.query_params.get("tab", "")[:20] or uuid.uuid4().hex[:8]
        last = choices.get("tabs", {}).get(name, choices)
        st.session_state["tab"] = Tab(name, {kind: last.get(kind) for kind in ("dataset", "run")}, choices)
    return st.session_state["tab"]


def saved_choices() -> dict[str, Any]:
    return read_choices(root) if (root := own_root()) else {}


def own_root() -> Path | None:
    if not access.is_classroom():
        return default_root()
    from topiclab.ui.shell.visitor import is_owner, workspace

    return workspace().root if is_owner() or access.visitor_name(st.context.cookies) else None
