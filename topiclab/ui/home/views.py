"""What topiclab finds, and a demo in one click. Nothing imported at the top may load pandas or numba."""

from contextlib import suppress

import streamlit as st

from topiclab.errors import InputError
from topiclab.language.translate import CHINESE, language, t
from topiclab.ui.home.cards import card_places, example_cards, show_card
from topiclab.ui.shell.frame import page
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.tab import this_tab

_FINDINGS_HEIGHT = 500


def show_page() -> None:
    st.write(t("Find what short posts are about, how that changes, and how people feel. In Chinese, English or both."))

    demo, own = st.columns(2, border=True)
    own.subheader(t("Study your own posts"))
    own.write(t("A CSV, Excel or JSON file, or pasted text. Your posts stay on the machine that runs topiclab."))
    links = own.container(horizontal=True)
    links.page_link(page("data"), label=t("Load posts"))
    links.page_link(page("export"), label=t("Open a colleague's bundle"), query_params={"open": "bundle"})
    demo.subheader(t("Try a demo"))
    demo.write(t("A year of posts from an invented city. They are synthetic: no real person wrote them."))
    buttons = demo.container(horizontal=True)
    labels = {"chinese": t("Chinese demo"), "english": t("English demo")}
    clicked = [name for name, label in labels.items() if buttons.button(label, type="primary")]
    progress, findings = st.container(), st.empty()
    if is_new := not this_tab().current["run"]:
        with findings.container():
            _show_example()
    else:  # Room for the cards, so that the links beneath do not move from under a click.
        findings.container(height=_FINDINGS_HEIGHT, border=False).caption(t("Working out the main findings…"))

    st.subheader(t("The steps of a study"))
    steps = {
        "data": t("Load a file, check what was read, and see how posts become words."),
        "model": t("Pick a model and fit it. The default chooses the number of topics itself."),
        "topics": t("Read each topic's words and posts, then name, merge or split it."),
        "over_time": t("See which topics rose, fell or peaked, and read the posts of that moment."),
        "export": t("Download your table with each post's topic, a report, or a bundle for a colleague."),
    }
    for name, description in steps.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.page_link(page(name), width=150)
            st.write(description)

    # The page is drawn before the numerical libraries load.
    from topiclab.models import DEFAULT_MODEL
    from topiclab.ui.data.preload import preload
    from topiclab.ui.home.study import show_study
    from topiclab.ui.shell import state, work
    from topiclab.workflow.demo import demo_dataset

    with progress:
        if clicked and not work.is_busy("fit"):
            state.use_dataset(demo_dataset(clicked[0]))
            work.start_fit(DEFAULT_MODEL, {})
        if work.follow_fit():
            return
    with suppress(InputError):  # Damaged posts are named on the pages that show them.
        preload()
    if item := state.run_id():
        with findings.container(), show_errors():
            show_study(item)
    elif not is_new:
        with findings.container():
            _show_example()


def _show_example() -> None:
    st.subheader(t("What it finds"), anchor=False)
    is_chinese = language() == CHINESE
    st.caption(
        t("An example, saved from a fit of the synthetic Chinese demo. Your own findings will take its place.")
        if is_chinese
        else t("An example, saved from a fit of the synthetic English demo. Your own findings will take its place.")
    )
    cards = example_cards("chinese" if is_chinese else "english")
    for name, place in card_places().items():
        with place:
            show_card(cards[name])
