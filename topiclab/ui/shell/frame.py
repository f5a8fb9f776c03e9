"""The frame around every page."""

from __future__ import annotations

import importlib
import sys
from types import ModuleType

import streamlit as st

from topiclab.bundled import APP_FOLDER, ASSETS
from topiclab.language.translate import t
from topiclab.serving import access
from topiclab.store.choices import DAMAGED_COPY, change_choices
from topiclab.ui.shell.browser import pressed_at_once, redraw_on_reconnecting, show_address
from topiclab.ui.shell.language import show_language_control, take_up_language
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.tab import own_root, saved_choices, this_tab

# A table's own CSV button saves only the rows that are shown, and leaves formulas live. No entry needs Enter.
# A row of buttons is as high as the fields beside it, so that their labels are in line.
_STYLE = """<style>
[data-testid=stMainBlockContainer] { padding: 3.5rem min(3rem, 4vw); max-width: 1500px }
[data-testid=stElementToolbarButton]:has(button[aria-label="Download as CSV"]) { display: none }
[data-testid=stLayoutWrapper]:has(> [class*=st-key-unseen-]) { display: none }
[data-testid=InputInstructions] { display: none }
[data-testid=stSidebarHeader] { height: 2.5rem; margin-bottom: 0 }
[data-testid=stSidebarNavLink] { margin-block: 0 }
[data-testid=stMain] button[data-variant=segmented_control] { min-height: 2.5rem }
</style>"""


def page_titles() -> dict[str, tuple[str, str]]:
    """Each page's file name, title and icon, in the order of the work."""
    return {
        "home": (t("Home"), "home"),
        "data": (t("Data"), "upload_file"),
        "search": (t("Search posts"), "search"),
        "model": (t("Model"), "tune"),
        "topics": (t("Topics"), "bubble_chart"),
        "compare": (t("Compare"), "balance"),
        "over_time": (t("Over time"), "timeline"),
        "differences": (t("Differences"), "compare_arrows"),
        "emotions": (t("Emotions"), "mood"),
        "categories": (t("Your categories"), "category"),
        "evolution": (t("Evolution"), "alt_route"),
        "places": (t("Places"), "map"),
        "check": (t("Check posts"), "fact_check"),
        "judges": (t("Judges"), "how_to_vote"),
        "label": (t("Label new posts"), "new_label"),
        "export": (t("Export"), "download"),
        "classroom": (t("Classroom"), "school"),
    }


def _sidebar(is_teacher: bool) -> dict[str, list[st.Page]]:
    """The pages, grouped by the user's question."""
    groups = {
        "": ["home", "classroom"] if is_teacher else ["home"],
        t("Your posts"): ["data", "search"],
        t("Topics"): ["model", "topics", "compare"],
        t("Findings"): ["over_time", "differences", "emotions", "categories", "evolution", "places"],
        t("Check"): ["check", "judges"],
        t("Share your work"): ["label", "export"],
    }
    return {title: [page(name) for name in names] for title, names in groups.items()}


def page(name: str) -> st.Page:
    title, icon = page_titles()[name]
    return st.Page(APP_FOLDER / "pages" / f"{name}.py", title=title, icon=f":material/{icon}:", default=name == "home")


def go_to(name: str) -> None:
    """By a link, since `st.switch_page` leaves the page blank if a progress bar of the old one asks to be redrawn."""
    with pressed_at_once():
        st.page_link(page(name))


def show_app() -> None:
    st.set_page_config(page_title="topiclab", page_icon=str(ASSETS / "icon.svg"), layout="wide")
    take_up_language()
    is_teacher = access.is_teacher(st.context.cookies)
    current = st.navigation(_sidebar(is_teacher), expanded=True)
    if this_tab().turn_to(current.url_path) and (work := _if_loaded("topiclab.ui.shell.work")):
        work.take_up_fit()
    show_address()
    show_language_control()
    redraw_on_reconnecting()
    # Tables are drawn on a canvas, which does not wait for a font: this unseen character loads it beforehand.
    st.sidebar.html('<span aria-hidden="true" style="opacity:0;position:absolute">中</span>')
    st.html(_STYLE)
    with show_errors():
        _show_lost_choices()
        if access.is_classroom() and not is_teacher:
            from topiclab.ui.shell.visitor import receive_shared, show_visitors_notice

            show_visitors_notice()
            receive_shared()
        if state := _if_loaded("topiclab.ui.shell.state"):
            state.notice_deletions()
        current.run()


def _if_loaded(module: str) -> ModuleType | None:
    """Importing waits for a module that another run has only begun to load."""
    return importlib.import_module(module) if module in sys.modules else None


def _show_lost_choices() -> None:
    if (root := own_root()) and (copy := saved_choices().get(DAMAGED_COPY)):
        text = t(
            "The file of your choices was damaged, so your text preparation, model settings and events are back at "
            "their defaults. Posts, runs and edits are whole. What was left of it is in '{file}'.",
            file=copy,
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(literal(text))
            if st.button(t("Understood")):
                change_choices(root, lambda old: old | {DAMAGED_COPY: None})
                st.rerun()
