"""What the checks show: how well the labels agree with people, and the shares that they correct."""

from __future__ import annotations

from functools import partial

import pandas as pd
import streamlit as st

from topiclab.agreement import MORE_CHECKS, Agreement, agreement
from topiclab.charts.style import Looks
from topiclab.correction import FEWEST_CHECKS
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.text.subset import Subset
from topiclab.ui.categories.code_state import CodeSubject, coded
from topiclab.ui.emotions import emotion_state
from topiclab.ui.emotions.details import EmotionSubject
from topiclab.ui.shares.basis import link_to
from topiclab.ui.shares.subject import Subject
from topiclab.ui.shell import state
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import explain, show_table
from topiclab.ui.widgets.downloads import download_csv
from topiclab.workflow import coding
from topiclab.workflow.coding import EMOTION_SCHEME, Scheme


def show_results(subset: Subset, scheme: Scheme) -> None:
    own, posts = workspace(), subset.dataset
    count = len(coding.checks_of(own, posts, scheme))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(t("As of {count:,} checks.", count=count), width="content")
        st.button(t("Update"), icon=":material/refresh:", type="tertiary")
        download_csv(
            lambda: coding.checks_table(posts, coding.checks_of(own, posts, scheme)), "checks", t("The checks")
        )
        link_to("emotions" if scheme == EMOTION_SCHEME else "categories", scheme.id, t("See the shares"))
    if count < min(FEWEST_CHECKS, len(subset)):
        st.info(
            t(
                "Posts are dealt at random, and every answer is saved at once. From {fewest} checks on, they teach the "
                "labels and correct every share. About 300 make a good start.",
                fewest=FEWEST_CHECKS,
            )
        )
        return
    subject: Subject = (
        EmotionSubject(emotion_state.emotions(subset, str(state.dataset_id())))
        if scheme == EMOTION_SCHEME
        else CodeSubject(coded(subset, scheme))
    )
    labels = subject.pick_labels("check")
    evidence = labels.evidence
    assert evidence is not None
    for note in evidence.notes:
        st.warning(literal(t(note)))
    if evidence.corrects and (found := agreement(labels)):
        _show_figures(found, found.checks < evidence.posts)
        _show_categories(labels, found, subject.looks(labels.names), _without_checks(subset, labels))
    if evidence.cannot_tell:
        text = t("People could not tell for {count:,} posts, which count as not checked.", count=evidence.cannot_tell)
        st.caption(text)


def _without_checks(subset: Subset, labels: Labels) -> Labels | None:
    """The user's own categories have none."""
    if labels.kind not in ("emotion", "polarity"):
        return None
    emotions = emotion_state.emotions(subset, str(state.dataset_id()), checked=False)
    return emotions.labels if labels.kind == "emotion" else emotions.polarities


def _show_figures(found: Agreement, can_check_more: bool) -> None:
    with st.container(horizontal=True):
        metric = partial(st.metric, border=True, delta_color="off", delta_arrow="off")
        interval = t("{low:.0%} to {high:.0%}", low=found.low, high=found.high)
        why = t("Of the random checks. Each post was guessed without its own answer.")
        metric(t("Agrees with people"), f"{found.accuracy:.0%}", interval, help=why)
        why = t("Agreement beyond chance: 0 is none, and 1 is complete.")
        kappa = "–" if pd.isna(found.kappa) else f"{found.kappa:.2f}"
        metric(t("Cohen's kappa"), kappa, t("Macro F1 {f1:.2f}", f1=found.macro_f1), help=why)
        after = t("{width} with {count} more checks", width=_reach(found.width_after), count=MORE_CHECKS)
        why = t("Half the width of the overall shares' 95% intervals, as a mean over the categories.")
        metric(t("Interval, in percentage points"), _reach(found.width), after if can_check_more else None, help=why)


def _reach(width: float) -> str:
    return f"± {50 * width:.1f}"


def _show_categories(labels: Labels, found: Agreement, looks: Looks, before: Labels | None) -> None:
    table = labels.shares().merge(found.categories).assign(uncorrected=lambda own: own["count"] / own["total"])
    if before:
        table["without_checks"] = before.shares()["share"]
    shown = table.assign(
        category=[look.title for look in looks.values()],
        interval=[f"{low:.1%} – {high:.1%}" for low, high in zip(table["low"], table["high"], strict=True)],
        **{name: 100 * table[name] for name in ("without_checks", "uncorrected", "share") if name in table},
    )
    number = st.column_config.NumberColumn
    columns = {
        "category": t("Category"),
        **({"without_checks": number(t("Without checks"), format="%.1f%%")} if before else {}),
        "uncorrected": number(t("Uncorrected"), format="%.1f%%"),
        "share": number(t("Corrected"), format="%.1f%%"),
        "interval": t("95% interval"),
        "by_people": number(t("Checks")),
        "f1": number(t("F1"), format="%.2f"),
    }
    show_table(shown, columns, placeholder="–")
    with st.container(horizontal=True):
        explain(
            t(
                "An uncorrected share counts the labels, as the checks have taught them. A corrected one allows for "
                "the errors that remain: quote that one. An F1 from a handful of checks says little."
            )
        )
        download_csv(table, "agreement")
    with st.expander(t("Which categories are confused")):
        titles = {name: look.title for name, look in looks.items()}
        st.dataframe(found.confusion.rename(index=titles, columns=titles))
        explain(t("Rows are people's answers, and columns the guesses: they agree on the diagonal."))
