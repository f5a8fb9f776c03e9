"""Tabs and choices that several pages have."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

import numpy as np
import streamlit as st

from topiclab.language.translate import t
from topiclab.periods import PERIODS, Periods, split_periods, suitable_period
from topiclab.ui.shell.plain import show_errors

Option = TypeVar("Option")


def show_tabs(views: Mapping[str, Callable[..., None]], key: str, *arguments: Any) -> None:
    """Tabs of which only the open one is computed. Each view is called with `arguments`."""
    for tab, view in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab, show_errors():
                view(*arguments)


def pick_one(label: str, titles: Mapping[Option, str], default: Option, key: str | None = None) -> Option:
    """A row of buttons, of which one is always pressed."""
    return st.segmented_control(
        label, list(titles), default=default, required=True, format_func=titles.__getitem__, key=key
    )


def pick_many(label: str, options: Iterable[Option], *arguments: Any, **more: Any) -> list[Option]:
    """`st.multiselect`, whose own placeholder is always English."""
    return st.multiselect(label, list(options), *arguments, placeholder=t("Choose options"), **more)


def page_of(length: int, size: int, key: str) -> slice:
    """A control to page through a long list, if it needs one."""
    starts = range(0, length, size)
    if len(starts) < 2:
        return slice(0, size)
    label = t("Page, of {pages:,}", pages=len(starts))
    start = starts[st.number_input(label, 1, len(starts), key=f"{key}.{length}", width=180) - 1]
    return slice(start, start + size)


def pick_period(times: np.ndarray, key: str) -> str:
    """A control for the kind of period, whose answer `split_periods` takes."""
    names = [t("Day"), t("Week"), t("Month"), t("Two months"), t("Quarter"), t("Year"), t("Custom")]
    titles = dict(zip((*PERIODS, "custom"), names, strict=True))
    period = pick_one(t("Period"), titles, suitable_period(times), key)
    if period != "custom":
        return period
    label = t("A length such as 10 days, or the days on which new periods begin, such as 2020-01-23, 2020-04-08")
    return st.text_input(label, "10 days", key=f"{key}.custom").strip()


def pick_periods(times: np.ndarray, key: str) -> Periods:
    periods = split_periods(times, pick_period(times, key))
    if undated := int((periods.of_post < 0).sum()):
        st.caption(t("{count:,} posts have no date, and are in no period.", count=undated))
    return periods
