"""The controls that edit a run's topics."""

from __future__ import annotations

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from topiclab.edits import Edit, replay
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.store.edits import save_edits
from topiclab.ui.edit.glossary import glossary_editor
from topiclab.ui.shell import state, work
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import pick_many, show_tabs
from topiclab.workflow.edits import split_edit, without_topics


def show_page() -> None:
    run = state.require_run()
    with st.container():
        history(run)
        work.follow_fit()
    views = {t("Names and themes"): names_and_themes, t("Merge, split, hide"): regroup, t("Glossary"): glossary_editor}
    show_tabs(views, "edit_tab", run)


def history(run: Run) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(t("Undo"), icon=":material/undo:", disabled=not run.edits):
            _save(run, run.edits[:-1])
        if run.edits:
            st.text(t("Edits so far: {count}. The last: {edit}", count=len(run.edits), edit=_described(run.edits[-1])))
        else:
            st.caption(t("Every page and export follows your edits. The fitted run stays as it was."))


def names_and_themes(run: Run) -> None:
    table = pd.DataFrame(
        {
            "topic": run.numbers,
            "name": run.names,
            "theme": run.themes,
            "posts": run.result.sizes,
            "words": [", ".join(run.topic_words(topic)) for topic in range(run.result.n_topics)],
        }
    )
    st.caption(
        t("Type in the Name and Theme columns. Topics with the same theme are charted together under Over time.")
    )
    item, key = str(state.run_id()), f"names.{state.run_key()}"

    def save_typed() -> None:
        typed = [
            Edit("rename" if column == "name" else "theme", (run.numbers[int(row)],), text or "")
            for row, cells in st.session_state[key]["edited_rows"].items()
            for column, text in cells.items()
        ]
        save_edits([*run.edits, *typed], workspace().folder("runs", item))

    st.data_editor(
        table,
        key=key,
        on_change=save_typed,
        hide_index=True,
        disabled=["topic", "posts", "words"],
        height=min(38 + 35 * len(table), 740),
        column_config={
            "topic": st.column_config.NumberColumn(t("Topic"), width=50),
            "name": st.column_config.TextColumn(t("Name"), width=170, max_chars=200),
            "theme": st.column_config.TextColumn(t("Theme"), width=140, max_chars=200),
            "posts": st.column_config.NumberColumn(t("Posts"), format="localized", width=60),
            "words": st.column_config.TextColumn(t("Words"), width=600),
        },
    )


def regroup(run: Run) -> None:
    def title(number: int) -> str:
        topic = run.position(number)
        return t("{name} ({posts:,} posts)", name=run.topic_name(topic), posts=run.result.sizes[topic])

    chosen = tuple(pick_many(t("Topics"), run.numbers, format_func=title, key=f"regroup.{state.run_key()}"))
    for number in chosen:
        st.text(f"{number}. " + ", ".join(run.topic_words(run.position(number), 15)))

    def offer(label: str, meaning: str, possible: bool) -> bool:
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = st.button(label, disabled=not possible, width=190)
            st.caption(meaning)
        return clicked

    if offer(t("Merge"), t("Make one topic of two or more. It keeps the lowest number."), len(chosen) > 1):
        _save(run, [*run.edits, Edit("merge", chosen)])
    if offer(t("Split"), t("Divide one topic's posts in two, by their words."), len(chosen) == 1):
        with st.spinner(t("Splitting…")):
            _save(run, [*run.edits, split_edit(run, chosen[0])])
    some = 0 < len(chosen) < len(run.numbers)
    if offer(t("Hide"), t("Leave them out of every chart. Shares are then of the other topics' posts."), some):
        _save(run, [*run.edits, Edit("hide", chosen)])
    meaning = t("For adverts and spam: make a new run, with the same settings, without these topics' posts.")
    if offer(t("Drop and fit again"), meaning, some and not work.is_busy("fit")):
        dataset, preparation = without_topics(run, chosen)
        state.use_dataset(dataset)
        state.use_preparation(preparation)
        work.start_fit(run.info.model, run.info.settings)


def _save(run: Run, edits: Sequence[Edit]) -> None:
    replay(edits, run.fitted.corpus, run.fitted.result.post_topic)  # so that only edits that work are kept
    save_edits(edits, workspace().folder("runs", str(state.run_id())))
    st.rerun()


def _described(edit: Edit) -> str:
    wordings = {
        "rename": t("topic {topics} named “{text}”"),
        "theme": t("topic {topics} put in the theme “{text}”"),
        "merge": t("topics {topics} merged"),
        "split": t("topic {topics} split"),
        "hide": t("topic {topics} hidden"),
    }
    return wordings[edit.action].format(topics=", ".join(map(str, edit.topics)), text=edit.text)
