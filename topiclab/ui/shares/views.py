"""Shares over time, in all, by topic and by group."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

import streamlit as st

from topiclab.charts.shares import (
    differences,
    pooled_note,
    share_panels,
    shares_by_group,
    stacked_shares,
    total_bars,
    with_short_names,
)
from topiclab.charts.style import Looks
from topiclab.correction import BORROWED
from topiclab.curves.held import Held
from topiclab.errors import InputError
from topiclab.features.topics.labels import topic_labels
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.text.subset import Subset
from topiclab.ui.shares.basis import show_basis
from topiclab.ui.shares.behind import clickable, download_posts, show_behind
from topiclab.ui.shares.subject import Subject
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.browser import is_phone
from topiclab.ui.shell.inputs import kept, kept_in
from topiclab.ui.widgets.charts import show_chart
from topiclab.ui.widgets.controls import page_of, pick_holding, pick_periods
from topiclab.ui.widgets.timechart import show_time_chart

_MOST_GROUPS = 30
_MOST_PANELS = 19


def tabs_of(
    subject: Subject, dated: Mapping[str, Callable[[Subject], None]] | None = None
) -> dict[str, Callable[[], None]]:
    """By their titles. `dated` are further views that need dates."""
    views = {t("Over time"): over_time, **(dated or {})} if subject.result.subset.is_dated else {}
    views |= {t("Totals"): totals, t("By topic"): by_topic, t("By group"): by_group}
    return {title: partial(view, subject) for title, view in views.items()}


def over_time(subject: Subject) -> None:
    key, subset = f"{subject.name}_trends", subject.result.subset
    with st.container(horizontal=True, vertical_alignment="bottom"):
        labels = subject.pick_labels(key)
        periods = pick_periods(subset, f"{subject.name}_period.{state.dataset_id()}")
        part = _pick_part(subset, f"{key}.{state.dataset_id()}.part")
        counts = inputs.toggle(t("Counts instead of shares"), kept(f"{key}.counts"))
        holds_mix = pick_holding(state.dataset_id())
    about = ""
    if part:
        by, about = part
        periods = periods.among(by.posts_in([about]))
    table = Held(labels, periods, holds_mix).shares().assign(**{by.kind: about} if part else {})
    show_basis(subject.scheme, labels, table, counts)
    looks = subject.looks([name for name in labels.names if name not in subject.unpanelled])
    if len(looks) > _MOST_PANELS:
        shown = page_of(len(looks), _MOST_PANELS, f"{key}.panels")
        looks = dict(list(looks.items())[shown])
    event = show_time_chart(
        share_panels(table, looks, counts=counts, columns=1 if is_phone() else None, about=about),
        key,
        t(
            "A line is the share of the period's posts, and its band the 95% interval. Each panel has its own scale, "
            "and a band that reaches the top goes on above it. An open dot marks a period that the posts cover only in "
            "part. One of very few posts is a faint dot, and can lie above the scale. Click a dot to see what is "
            "behind it."
        )
        + f" {'' if counts else pooled_note(table)}",
        table,
        **clickable(),
    )
    show_behind(subject, labels, event, key, periods, t("Period"))


def _pick_part(subset: Subset, key: str) -> tuple[Labels, str] | None:
    """One group, or one topic if the run has these posts: the labels that it is among, and its name."""
    groups, parts, titles = subset.groups(_MOST_GROUPS), {}, {"": t("All posts")}
    with suppress(InputError):  # By topic says what is wrong with the run
        if (run := state.run()) and state.has_current_posts(run):
            topics = topic_labels(run)
            for number, name in zip(run.numbers, topics.names, strict=True):
                choice = f"topic {state.run_id()} {number}"
                parts[choice], titles[choice] = (topics, name), t("Topic {name}", name=name)
    for name in groups.names:
        parts[f"group {name}"], titles[f"group {name}"] = (groups, name), t("Group: {name}", name=name)
    return parts.get(inputs.select(t("Of one topic or group"), titles, kept(key), width=260)) if parts else None


def totals(subject: Subject) -> None:
    key = f"{subject.name}_totals"
    labels = subject.pick_labels(key)
    show_basis(subject.scheme, labels, table := labels.shares())
    how_to_read = t("Each post counts once. The whiskers are 95% intervals.")
    event = show_chart(total_bars(table, subject.looks(labels.names)), key, how_to_read, table, **clickable())
    download_posts(subject, subject.result.subset.holds, t("All posts with their labels"), f"all_{subject.name}_posts")
    show_behind(subject, labels, event, key)


def by_topic(subject: Subject) -> None:
    run = state.require_run(with_text=True)
    if state.has_current_posts(run):
        st.caption(t("Posts without a topic are left out."))
    else:
        subject = subject.of_run(run)
        st.caption(t("This run has other posts than the Data page. Its own posts that have a topic are shown."))
    _compare(subject, topic_labels(run), t("Topic"))


def by_group(subject: Subject) -> None:
    subset = subject.result.subset
    if not (groups := subset.groups(_MOST_GROUPS)).names:
        st.info(t("These posts have no groups. Choose a group column on the Data page."))
        return
    if others := len(subset) - int((groups.of_post >= 0).sum()):
        st.caption(t("{count:,} posts in no group, or in a smaller one than these, are left out.", count=others))
    _compare(subject, groups, t("Group"))


def _compare(subject: Subject, by: Labels, heading: str) -> None:
    key = f"{subject.name}s_by_{by.kind}"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        labels = subject.pick_labels(key)
        looks = subject.looks(labels.names)
        names = {None: t("Choose one")} | {name: look.title for name, look in looks.items()}
        alone = inputs.select(t("With intervals"), names, kept(f"{key}.{labels.kind}"), width=200)
    show_basis(subject.scheme, labels, table := labels.shares(by))
    if alone is None:
        figure = stacked_shares(table, looks, by.kind)
        how_to_read = t("Each bar divides its posts among the categories. Click a part to see what is behind it.")
    else:
        figure = shares_by_group(table, {alone: looks[alone]}, by.kind)
        how_to_read = t("A dot is the share of posts in this category, and its line the 95% interval.")
    event = show_chart(
        with_short_names(figure, by.names) if is_phone() else figure, key, how_to_read, table, **clickable()
    )
    if len(by.names) > 1:
        with st.expander(t("Compare two")):
            _show_difference(labels, looks, by, key)
    show_behind(subject, labels, event, key, by, heading)


def _show_difference(labels: Labels, looks: Looks, by: Labels, key: str) -> None:
    left, right = st.columns(2)
    slot = partial(kept_in, f"{key}.{state.dataset_id()}.two")
    with left:
        first = inputs.select(t("First"), by.names, slot("first"))
    with right:
        second = inputs.select(t("Second"), [name for name in by.names if name != first], slot("second"))
    gaps = labels.difference(by, first, second)
    if (gaps["basis"] == BORROWED).any():
        st.caption(t("One of the two, or both, has too few checks and borrows the overall correction."))
    show_chart(
        differences(gaps.assign(**100 * gaps[["difference", "low", "high"]]), looks),
        f"{key}_difference",
        t(
            "A dot is the share in the first less the share in the second, and its line the 95% interval. Where a line "
            "does not cross zero, chance is an unlikely cause; among many comparisons, one in twenty will seem so."
        ),
        gaps,
    )
