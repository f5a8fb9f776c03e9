"""The answer in sentences, and its figures."""

from __future__ import annotations

from functools import partial

import pandas as pd
import streamlit as st

from topiclab.charts.shares import shares_by_group
from topiclab.features.effects import charts, wording
from topiclab.features.effects.columns import Groups
from topiclab.features.effects.estimating import PERCENT, Effects
from topiclab.features.effects.question import Question
from topiclab.features.effects.words import words_by_group
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.ui.differences.asking import Form
from topiclab.ui.label_picker import pick_labels
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.browser import is_phone
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import literal
from topiclab.ui.widgets.charts import explain, show_chart, show_table
from topiclab.ui.widgets.controls import page_of, show_tabs
from topiclab.ui.widgets.downloads import download_csv, download_table
from topiclab.workflow.edits import through_glossary
from topiclab.workflow.effects import filed_effects

_MOST_ROWS = 50


def show_page() -> None:
    run = state.require_run() if state.run_id() else None
    if run is None:
        show_coverage(state.subset())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        questions = {False: t("Who differs"), True: t("What goes with an outcome")}
        key = f"differences.{state.run_id() or state.dataset_id()}.question"
        is_of_outcome = inputs.buttons(t("Find out"), questions, kept(key, False))
        form = Form(pick_labels(run, "differences"), is_of_outcome)
        asked = form.ask()
    if asked is None:
        st.info(
            t("These posts have no column of numbers, such as a rating or likes, and no outside series is shown.")
            if is_of_outcome
            else t("These posts have no column of groups or numbers to compare by.")
        )
        return
    effects = form.answer(asked)
    _show_answer(form, effects)
    if is_of_outcome:
        _outcome(form, effects)
    else:
        _show_tabs(form, asked, effects)
    _offer_tables(form, asked, effects)


def _show_answer(form: Form, effects: Effects) -> None:
    with st.container(border=True, gap="small"):
        st.markdown(f"**{literal(' '.join(map(t, wording.verdicts(effects))))}**")
        if largest := wording.largest(effects, form.picked.looks):
            st.markdown("\n".join(f"- {literal(t(sentence))}" for sentence in largest))
        said = [*map(t, wording.account(effects)), t("A difference does not show its cause.")]
        st.caption(literal(" ".join(said)))


def _offer_tables(form: Form, asked: Question, effects: Effects) -> None:
    printed, picked = wording.printed(effects, form.picked.looks), form.picked
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(t("Every difference, with its sentence:"), width="content")
        download_table(
            filed_effects(effects, picked.run), printed, "effects", list(printed)[:2], wording.account(effects)
        )
        if picked.labels.kind == "topic":
            form.offer_for_report(asked)


def _show_tabs(form: Form, asked: Question, effects: Effects) -> None:
    column, subset = form.column(asked), form.picked.subset
    if isinstance(column, Groups):
        one = t("One topic") if form.picked.labels.kind == "topic" else t("One category")
        figures = {t("All groups"): _heat_map, t("One group"): _one_group, one: _one_category}
    else:
        column, figures = column.in_groups(), {t("Differences"): _every_category}
    groups = column.largest(asked.most_groups, subset.holds).as_labels(subset)
    views = {title: partial(view, form, effects) for title, view in figures.items()}
    views |= {t("Shares"): partial(_shares, form, groups), t("Words"): partial(_words, form, groups)}
    show_tabs(views, "differences_tab")


def _heat_map(form: Form, effects: Effects) -> None:
    names = effects.labels.names[page_of(len(effects.labels.names), _MOST_ROWS, "differences.rows")]
    rows = effects.table[effects.table["category"].isin(names)]
    how_to_read = t(
        "Orange is more common in that group than in the posts it is compared with, and blue less, by so many "
        "percentage points. A dot is no clear difference. Point at a cell for its sentence."
    )
    show_chart(charts.heat_map(rows, form.picked.looks, is_phone()), "differences", how_to_read)


def _one_group(form: Form, effects: Effects) -> None:
    group = inputs.select(
        t("Group"), effects.table["group"].unique(), kept(f"differences.{form.owner}.group"), width=360
    )
    _show_intervals(form, effects.table[effects.table["group"] == group], "differences_of_group")


def _one_category(form: Form, effects: Effects) -> None:
    category = _pick_category(form, "one")
    _show_intervals(form, effects.table[effects.table["category"] == category], "differences_by_group")


def _every_category(form: Form, effects: Effects) -> None:
    _show_intervals(form, effects.table, "differences_by_number")


def _outcome(form: Form, effects: Effects) -> None:
    _show_intervals(form, effects.table, "outcome")
    with st.expander(t("As counted, with nothing adjusted")):
        rows = effects.table.sort_values("mean", ascending=False)
        title = t("Typical value") if (rows["unit"] == PERCENT).all() else t("Mean")
        titles = [form.picked.looks[name].title for name in rows["category"]]
        mean = st.column_config.NumberColumn(title, format="%.2f")
        show_table(rows.assign(category=titles), {"category": t("Category"), "posts": t("Posts"), "mean": mean})


def _show_intervals(form: Form, rows: pd.DataFrame, key: str) -> None:
    how_to_read = t(
        "A dot is the difference from the posts it is compared with, and its line an interval of at least 95%, widened "
        "for the number of tests. An open dot is no clear difference. Point at a dot for its sentence."
    )
    show_chart(charts.intervals(rows, form.picked.looks, is_phone()), key, how_to_read)


def _shares(form: Form, groups: Labels) -> None:
    picked, names = form.picked, _categories(form)
    titles = {item: picked.looks[name].title for item, name in names.items()}
    slot = kept(f"group_{picked.labels.kind}s.{form.owner}", list(names)[:3])
    looks = {names[item]: picked.looks[names[item]] for item in inputs.select_many(t("Show"), titles, slot)}
    table = picked.labels.shares(groups)
    how_to_read = t("A dot is a share of the group's posts, and its line the 95% interval. Nothing is adjusted for.")
    show_chart(shares_by_group(table, looks), "shares_by_group", how_to_read, picked.filed(table))


def _words(form: Form, groups: Labels) -> None:
    picked = form.picked
    corpus = picked.run.corpus if picked.run else through_glossary(state.corpus(), state.glossary())
    words = words_by_group(corpus, picked.labels.posts_in([_pick_category(form, "words")]), groups)
    if words.empty:
        st.info(t("No group has enough of these posts for its words to stand out."))
        return
    for (group, posts), own in words.groupby(["group", "posts"], sort=False):
        left, right = st.columns([1, 3])
        left.text(t("{group} · {posts:,} posts", group=group, posts=posts))
        right.text(", ".join(own["word"]))
    with st.container(horizontal=True):
        explain(
            t(
                "Within these posts, each group uses its words more than the others do, the surest first. They are "
                "leads for reading, not tests: nothing is adjusted for, and one author can bring a word."
            )
        )
        download_csv(words, "words_by_group")


def _categories(form: Form) -> dict[int | str, str]:
    """Their names, by what a choice is saved as. A topic's number outlasts its name."""
    labels, run = form.picked.labels, form.picked.run
    return dict(zip(run.numbers if run and labels.kind == "topic" else labels.names, labels.names, strict=True))


def _pick_category(form: Form, key: str) -> str:
    names, kind = _categories(form), form.picked.labels.kind
    titles = {item: form.picked.looks[name].title for item, name in names.items()}
    label = t("Topic") if kind == "topic" else t("Category")
    return names[inputs.select(label, titles, kept(f"differences.{form.owner}.{kind}.{key}"), width=360)]
