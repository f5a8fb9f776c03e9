"""The tabs of the Emotions page."""

from __future__ import annotations

from contextlib import suppress
from functools import partial

import numpy as np
import streamlit as st

from topiclab.charts.shares import differences, share_panels, shares_by_group, stacked_shares, total_bars
from topiclab.errors import InputError
from topiclab.features.emotions.charts import looks, positive_against_negative, titles
from topiclab.features.emotions.result import Emotions
from topiclab.features.topics.labels import topic_labels
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.text.lexicon import NO_EMOTION
from topiclab.text.subset import Subset
from topiclab.ui.emotions import emotion_state
from topiclab.ui.emotions.details import CLICKABLE, download_posts, show_behind, show_summary
from topiclab.ui.emotions.lexicon import show_lexicon
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.browser import is_phone
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import kept, kept_in
from topiclab.ui.widgets.charts import show_chart
from topiclab.ui.widgets.controls import pick_periods, show_tabs
from topiclab.ui.widgets.timechart import show_time_chart

_MOST_GROUPS = 30


def show_page() -> None:
    emotions = emotion_state.emotions(show_coverage(state.subset()), str(state.dataset_id()))
    with st.container():
        show_summary(emotions)
    views = {t("Over time"): over_time, t("Day by day"): day_by_day} if emotions.subset.is_dated else {}
    views |= {t("Totals"): totals, t("By topic"): by_topic, t("By group"): by_group}
    tabs = {title: partial(view, emotions) for title, view in views.items()}
    show_tabs({**tabs, t("Lexicon"): show_lexicon}, "emotion_tab")


def over_time(emotions: Emotions) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        labels = _pick_labels(emotions, "emotion_trends")
        periods = pick_periods(emotions.subset, f"emotion_period.{state.dataset_id()}")
        periods = periods.among(_pick_posts(emotions.subset, f"emotion_trends.{state.dataset_id()}.posts"))
        counts = inputs.toggle(t("Counts instead of shares"), kept("emotion_trends.counts"))
    table, drawn = labels.shares(periods), looks(name for name in labels.names if name != NO_EMOTION)
    event = show_time_chart(
        share_panels(table, drawn, counts=counts, columns=1 if is_phone() else None),
        "emotion_trends",
        t(
            "A line is the share of the period's posts, and its band the 95% interval. Each panel has its own scale. "
            "An open dot marks a period that the posts cover only in part, and an arrowhead one of very few posts "
            "that lies above the scale. Click a dot to see what is behind it."
        ),
        table,
        **CLICKABLE,
    )
    show_behind(emotions, event, labels.names, "emotion_trends", periods, t("Period"))


def _pick_posts(subset: Subset, key: str) -> np.ndarray:
    """A mask of all posts, or of those of one group, or of one topic if the run has these posts."""
    choices: dict[str, tuple[str, Labels, int]] = {}
    with suppress(InputError):  # By topic says what is wrong with the run
        if (run := state.run()) and state.has_current_posts(run):
            topics = topic_labels(run)
            for place, (number, name) in enumerate(zip(run.numbers, topics.names, strict=True)):
                choices[f"topic {state.run_id()} {number}"] = t("Topic {name}", name=name), topics, place
    groups = subset.groups(_MOST_GROUPS)
    for place, name in enumerate(groups.names):
        choices[f"group {name}"] = t("Group: {name}", name=name), groups, place
    titles = {"": t("All posts")} | {choice: title for choice, (title, *_) in choices.items()}
    if not choices or not (chosen := inputs.select(t("Of one topic or group"), titles, kept(key), width=260)):
        return subset.holds
    _, labels, place = choices[chosen]
    return labels.of_post == place


def day_by_day(emotions: Emotions) -> None:
    counts = inputs.toggle(t("Counts instead of shares"), kept("emotion_days.counts"))
    days = emotions.subset.periods("day")
    table = emotions.polarities.shares(days)
    event = show_time_chart(
        positive_against_negative(table, counts=counts),
        "emotion_days",
        t(
            "Each day's positive posts stand above the axis and its negative posts hang below it. A day with few posts "
            "swings by chance: point at a bar for its 95% interval, and click it to see what is behind it."
        ),
        table,
        **CLICKABLE,
    )
    show_behind(emotions, event, ("positive", "negative"), "emotion_days", days, t("Day"))


def totals(emotions: Emotions) -> None:
    labels = _pick_labels(emotions, "emotion_totals")
    table = labels.shares()
    event = show_chart(
        total_bars(table, looks(labels.names)),
        "emotion_totals",
        t("Each post counts once, for the emotion that its words score highest. The whiskers are 95% intervals."),
        table,
        **CLICKABLE,
    )
    download_posts(emotions, emotions.subset.holds, t("All posts with their emotions"), "all_emotion_posts")
    show_behind(emotions, event, labels.names, "emotion_totals")


def by_topic(emotions: Emotions) -> None:
    run = state.require_run(with_text=True)
    if state.has_current_posts(run):
        st.caption(t("Posts without a topic are left out."))
    else:
        st.caption(t("This run has other posts than the Data page. Its own posts that have a topic are shown."))
        emotions = emotion_state.emotions_of_run(run)
    _compare(emotions, topic_labels(run), t("Topic"))


def by_group(emotions: Emotions) -> None:
    if not (groups := emotions.subset.groups(_MOST_GROUPS)).names:
        st.info(t("These posts have no groups. Choose a group column on the Data page."))
        return
    if others := len(emotions.subset) - int((groups.of_post >= 0).sum()):
        st.caption(t("{count:,} posts in no group, or in a smaller one than these, are left out.", count=others))
    _compare(emotions, groups, t("Group"))


def _compare(emotions: Emotions, by: Labels, heading: str) -> None:
    key = f"emotions_by_{by.kind}"
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        labels = _pick_labels(emotions, key)
        names = {None: t("Choose one")} | {name: titles()[name] for name in labels.names}
        alone = inputs.select(t("With intervals"), names, kept(f"{key}.{labels.kind}"), width=200)
    table = labels.shares(by)
    if alone is None:
        figure = stacked_shares(table, looks(labels.names), by.kind)
        how_to_read = t("Each bar divides its posts by emotion. Click a part to see what is behind it.")
    else:
        figure = shares_by_group(table, looks([alone]), by.kind)
        how_to_read = t("A dot is the share of posts with this emotion, and its line the 95% interval.")
    event = show_chart(figure, key, how_to_read, table, **CLICKABLE)
    if len(by.names) > 1:
        with st.expander(t("Compare two")):
            _show_difference(labels, by, key)
    show_behind(emotions, event, labels.names, key, by, heading)


def _show_difference(labels: Labels, by: Labels, key: str) -> None:
    left, right = st.columns(2)
    slot = partial(kept_in, f"{key}.{state.dataset_id()}.two")
    with left:
        first = inputs.select(t("First"), by.names, slot("first"))
    with right:
        second = inputs.select(t("Second"), [name for name in by.names if name != first], slot("second"))
    gaps = labels.difference(by, first, second)
    show_chart(
        differences(gaps, looks(labels.names)),
        f"{key}_difference",
        t(
            "A dot is the share in the first less the share in the second, and its line the 95% interval. Where a line "
            "does not cross zero, chance is an unlikely cause; among many comparisons, one in twenty will seem so."
        ),
        gaps,
    )


def _pick_labels(emotions: Emotions, key: str) -> Labels:
    by_polarity = inputs.buttons(t("Show"), {False: t("Seven emotions"), True: t("Polarity")}, kept(f"{key}.kind"))
    return emotions.polarities if by_polarity else emotions.labels
