"""The controls that edit a run's topics."""

from collections.abc import Callable
from functools import partial
from typing import Literal

import streamlit as st

from topiclab.edits import Edit
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.edit.glossary import glossary_editor
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import page_of, show_tabs
from topiclab.workflow.edit_history import EditHistory
from topiclab.workflow.edits import split_edit, without_topics

_TOPICS_A_PAGE = 40


def show_page() -> None:
    run = state.require_run()
    undo_and_redo(run)
    views = {t("Names and themes"): names_and_themes, t("Merge, split, hide"): regroup, t("Glossary"): glossary_editor}
    show_tabs(views, "edit_tab", run)
    work.follow_fit()  # last, or its bar would push another button under the second half of a double click


def undo_and_redo(run: Run) -> None:
    history = _history(run)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(t("Undo"), icon=":material/undo:", disabled=not run.edits, on_click=partial(_try, history.undo))
        st.button(t("Redo"), icon=":material/redo:", disabled=not history.undone, on_click=partial(_try, history.redo))
        if run.edits:
            st.text(t("Edits so far: {count}. The last: {edit}", count=len(run.edits), edit=_described(run.edits[-1])))
        else:
            st.caption(t("Every page and export follows your edits. The fitted run stays as it was."))


def names_and_themes(run: Run) -> None:
    st.caption(t("Enter takes you to the next topic. Topics with the same theme are charted together under Over time."))
    rows = st.container(key="rows-topics", gap="xsmall")
    for topic in range(run.result.n_topics)[page_of(run.result.n_topics, _TOPICS_A_PAGE, "names")]:
        with rows.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.text(str(run.numbers[topic]), width=30)
            name_fields(run, topic)
            words = ", ".join(run.topic_words(topic))
            st.text(t("{posts:,} posts: {words}", posts=run.result.sizes[topic], words=words), width="stretch")


def name_fields(run: Run, topic: int) -> None:
    """A topic's name and theme."""
    history, number = _history(run), run.numbers[topic]

    def field(action: Literal["rename", "theme"], value: str, label: str, hint: str) -> None:
        slot = Slot(f"{action}.{history.item}.{number}", value, lambda text: history.add(Edit(action, (number,), text)))
        inputs.text(label, slot, placeholder=hint, max_chars=200, width=190, label_visibility="collapsed")

    field("rename", run.names[topic], t("Name of topic {number}", number=number), t("Name"))
    field("theme", run.themes[topic], t("Theme of topic {number}", number=number), t("Theme"))


def regroup(run: Run) -> None:
    history = _history(run)
    titles = {
        number: t("{name} ({posts:,} posts)", name=name, posts=posts)
        for number, name, posts in zip(run.numbers, run.topic_names, run.result.sizes, strict=True)
    }
    slot = kept(f"regroup.{history.item}")
    chosen = tuple(inputs.select_many(t("Topics"), titles, slot))
    for number in chosen:
        st.text(f"{number}. " + ", ".join(run.topic_words(run.position(number), 15)))

    def offer(label: str, meaning: str, possible: bool) -> bool:
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = st.button(label, disabled=not possible, width=190)
            st.caption(meaning)
        return clicked and possible

    def add(edit: Edit) -> None:
        history.add(edit)
        slot.save([])
        st.rerun()

    if offer(t("Merge"), t("Make one topic of two or more. It keeps the lowest number."), len(chosen) > 1):
        add(Edit("merge", chosen))
    if offer(t("Split"), t("Divide one topic's posts in two, by their words."), len(chosen) == 1):
        with st.spinner(t("Splitting…")):
            add(split_edit(run, chosen[0]))
    some = 0 < len(chosen) < len(run.numbers)
    if offer(t("Hide"), t("Leave them out of every chart. Shares are then of the other topics' posts."), some):
        add(Edit("hide", chosen))
    meaning = t(
        "For adverts and spam: make a new run without the posts of these and of hidden topics. Topics that come back "
        "keep their names and themes."
    )
    if offer(t("Drop and fit again"), meaning, some and not work.is_busy("fit")):
        dataset, preparation = without_topics(run, chosen)
        state.use_dataset(dataset)
        workspace().copy_choices(run.dataset.digest, dataset.digest)  # such as her marks and her lexicon
        workspace().remember(**{f"preparation.{state.dataset_id()}": preparation.as_dict()})
        work.start_fit(run.info.model, run.info.settings, follows=history.item)
    _hidden_topics(run, history)


def _hidden_topics(run: Run, history: EditHistory) -> None:
    if not (run.topics and run.topics.hidden):
        return
    st.subheader(t("Hidden topics"))
    for number, (_, posts) in sorted(run.topics.hidden.items()):
        words = run.fitted.topic_words(number - 1) if number <= run.info.topics else {}
        name = f"{number}. {run.topics.names.get(number) or ', '.join(words)}"
        with st.container(horizontal=True, vertical_alignment="center"):
            unhide = partial(_try, history.add, Edit("unhide", (number,)))
            st.button(t("Show again"), f"unhide.{number}", on_click=unhide)
            st.text(t("{name} ({posts:,} posts)", name=name, posts=posts.sum()))


def _history(run: Run) -> EditHistory:
    return EditHistory(workspace(), str(state.run_id()), run.fitted)


def _try(action: Callable[..., None], *arguments: object) -> None:
    with show_errors():
        action(*arguments)


def _described(edit: Edit) -> str:
    wordings = {
        "rename": t("topic {topics} named “{text}”"),
        "theme": t("topic {topics} put in the theme “{text}”"),
        "merge": t("topics {topics} merged"),
        "split": t("topic {topics} split"),
        "hide": t("topic {topics} hidden"),
        "unhide": t("topic {topics} shown again"),
    }
    return wordings[edit.action].format(topics=", ".join(map(str, edit.topics)), text=edit.text)
