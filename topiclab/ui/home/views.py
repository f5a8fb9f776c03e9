"""What topiclab is, and a demo in one click. Nothing imported at the top may load pandas or numba."""

from contextlib import suppress

import streamlit as st

from topiclab.errors import InputError
from topiclab.language.translate import t
from topiclab.ui.shell.frame import page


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
    clicked = [language for language, label in labels.items() if buttons.button(label, type="primary")]
    progress = st.container()

    st.subheader(t("The steps of a study"))
    steps = {
        "data": t("Load a file, check what was read, and see how posts become words."),
        "model": t("Pick a model and fit it. The default chooses the number of topics itself."),
        "topics": t("Read each topic's words and posts, then name, merge or split it."),
        "over_time": t("Follow topics and word clouds from period to period."),
        "export": t("Download your table with each post's topic, a report, or a bundle for a colleague."),
    }
    for name, description in steps.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.page_link(page(name), width=150)
            st.write(description)

    # The page is drawn before the numerical libraries load.
    from topiclab.models import DEFAULT_MODEL
    from topiclab.ui.data.preload import preload
    from topiclab.ui.shell import state, work
    from topiclab.workflow.demo import demo_dataset

    with progress:
        if clicked and not work.is_busy("fit"):
            state.use_dataset(demo_dataset(clicked[0]))
            work.start_fit(DEFAULT_MODEL, {})
        work.follow_fit()
    with suppress(InputError):  # Damaged posts are named on the pages that show them.
        preload()
