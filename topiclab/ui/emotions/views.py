"""The tabs of the Emotions page."""

from __future__ import annotations

import numpy as np
import streamlit as st

from topiclab.features.emotions.charts import MOST_DAYS, positive_against_negative
from topiclab.language.translate import t
from topiclab.ui.emotions import emotion_state
from topiclab.ui.emotions.details import EmotionSubject, show_summary
from topiclab.ui.emotions.lexicon import show_lexicon
from topiclab.ui.shares.basis import show_basis
from topiclab.ui.shares.behind import clickable, show_behind
from topiclab.ui.shares.subject import Subject
from topiclab.ui.shares.views import tabs_of
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import kept
from topiclab.ui.widgets.controls import pick_periods, show_tabs
from topiclab.ui.widgets.timechart import show_time_chart


def show_page() -> None:
    emotions = emotion_state.emotions(show_coverage(state.subset()), str(state.dataset_id()))
    with st.container():
        show_summary(emotions)
    tabs = tabs_of(EmotionSubject(emotions), {t("Day by day"): day_by_day})
    show_tabs({**tabs, t("Lexicon"): show_lexicon}, "emotion_tab")


def day_by_day(subject: Subject) -> None:
    labels, subset = subject.result.polarities, subject.result.subset
    is_long = np.nanmax(subset.times) - np.nanmin(subset.times) > np.timedelta64(MOST_DAYS, "D")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        days = pick_periods(subset, f"emotion_days.{state.dataset_id()}.period") if is_long else subset.periods("day")
        counts = inputs.toggle(t("Counts instead of shares"), kept("emotion_days.counts"))
    show_basis(subject.scheme, labels, table := labels.shares(days), counts)
    event = show_time_chart(
        positive_against_negative(table, counts=counts),
        "emotion_days",
        t(
            "Positive posts stand above the axis and negative posts hang below it. All posts are pooled. A bar of few "
            "posts swings by chance: point at it for its 95% interval, and click it to see what is behind it."
        ),
        table,
        **clickable(),
    )
    show_behind(subject, labels, event, "emotion_days", days, t("Period") if is_long else t("Day"))
