"""The controls that edit a run's topics."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Literal

import streamlit as st

from topiclab.edits import Edit
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.tab import this_tab
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.topics.open_row import turn_to_row
from topiclab.workflow.edit_history import EditHistory
from topiclab.workflow.edits import split_edit, without_topics

THEME_WIDTH = 140


def history_of(run: Run) -> EditHistory:
    return EditHistory(workspace(), str(state.run_id()), run.fitted)


def undo_and_redo(run: Run, history: EditHistory) -> None:
    """Call it in a horizontal container."""
    button = partial(st.button, type="tertiary")
    if run.edits:
        last = t("Edits so far: {count}. The last: {edit}", count=len(run.edits), edit=_described(run.edits[-1]))
        st.text(last, width="stretch", text_alignment="right", wrap=False)
    else:
        st.space("stretch")
    button(t("Undo"), icon=":material/undo:", disabled=not run.edits, on_click=partial(_try, history.undo))
    button(t("Redo"), icon=":material/redo:", disabled=not history.undone, on_click=partial(_try, history.redo))


def name_fields(run: Run, topic: int, history: EditHistory) -> None:
    """A topic's name and theme. An empty name shows the one that stands in for it."""
    number = run.numbers[topic]

    def field(action: Literal["rename", "theme"], value: str, label: str, hint: str, width: int | str) -> None:
        slot = Slot(f"{action}.{history.item}.{number}", value, lambda text: history.add(Edit(action, (number,), text)))
        inputs.text(label, slot, placeholder=hint, max_chars=200, width=width, label_visibility="collapsed")

    field("rename", run.names[topic], t("Name of topic {number}", number=number), run.topic_title(topic), "stretch")
    field("theme", run.themes[topic], t("Theme of topic {number}", number=number), t("Theme"), THEME_WIDTH)


def regroup(run: Run, topic: int, history: EditHistory) -> None:
    """Merge, split, hide or drop this topic, and the others that are chosen with it."""
    number, sizes = run.numbers[topic], run.result.sizes
    titles = {
        other: t("{name} ({posts:,} posts)", name=name, posts=posts)
        for other, name, posts in zip(run.numbers, run.topic_names, sizes, strict=True)
        if other != number
    }
    slot = kept(f"regroup.{history.item}.{number}")

    def offer(action: str, label: str, meaning: str, possible: bool) -> bool:
        # An edit changes the size, and so the key: the second half of a double click finds no button.
        key = f"{action}.{number}.{sizes[topic]}"
        return st.button(label, key, help=meaning, disabled=not possible) and possible

    def add(edit: Edit, news: str) -> None:
        history.add(edit)
        slot.save([])
        this_tab().on_page["edit_news"] = news
        if edit.action == "hide":
            left = [other for other in titles if other not in chosen]
            turn_to_row(history.item, str(min(left, key=lambda other: abs(other - number))), opened=False)
        else:
            turn_to_row(history.item, str(chosen[0]))
        st.rerun()

    with st.container(horizontal=True, vertical_alignment="bottom"):
        others = inputs.select_many(t("Together with other topics"), titles, slot, disabled=not titles)
        chosen, leaves_some = tuple(sorted([number, *others])), len(others) < len(titles)
        meaning = t("Make one topic of two or more. It keeps the lowest number.")
        merge = offer("merge", t("Merge"), meaning, bool(others))
        split = offer("split", t("Split"), t("Divide one topic's posts in two, by their words."), not others)
        label = t("Hide these {count}", count=len(chosen)) if others else t("Hide")
        meaning = t("Leave them out of every chart. Shares are then of the other topics' posts.")
        hide = offer("hide", label, meaning, leaves_some)
        offer_to_drop(run, chosen, leaves_some)
    for other in others:
        st.text(f"{other}. " + ", ".join(run.topic_words(run.position(other), 15)))
    work.show_progress("fit")
    with show_errors():
        if merge:
            add(Edit("merge", chosen), t("Merged into topic {number}.", number=min(chosen)))
        if split:
            with st.spinner(t("Splitting…")):
                add(split_edit(run, number), t("Split. The smaller part is now the last topic of the list."))
        if hide:
            add(Edit("hide", chosen), t("Hidden topics are at the foot of the list."))


def offer_to_drop(run: Run, numbers: Collection[int], possible: bool = True) -> None:
    meaning = t(
        "For adverts and spam: make a new run without the posts of these and of hidden topics. Topics that come back "
        "keep their names and themes."
    )
    possible &= not work.is_busy("fit")
    if st.button(t("Drop and fit again"), f"drop.{bool(numbers)}", help=meaning, disabled=not possible) and possible:
        dataset, preparation = without_topics(run, numbers)
        state.use_dataset(dataset)
        workspace().copy_choices(run.dataset.digest, dataset.digest)  # such as her marks and her lexicon
        workspace().remember(**{f"preparation.{state.dataset_id()}": preparation.as_dict()})
        work.start_fit(run.info.model, run.info.settings, follows=state.run_id())


def offer_to_unhide(number: int, history: EditHistory) -> None:
    unhide = partial(_try, history.add, Edit("unhide", (number,)))
    st.button(t("Show again"), f"unhide.{number}", on_click=unhide, type="tertiary", icon=":material/visibility:")


def tell_of_edit() -> None:
    """The change may be far from the button that made it."""
    if news := this_tab().on_page.pop("edit_news", None):
        st.toast(news)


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
        "level": t("level changed to {level}", level=edit.level),
        "propose": t("themes proposed"),
    }
    return wordings[edit.action].format(topics=", ".join(map(str, edit.topics)), text=edit.text)
