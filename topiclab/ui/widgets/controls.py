"""Tabs, pages and choices that several pages have."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import streamlit as st

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.features.trends.question import TrendQuestion
from topiclab.language.translate import t
from topiclab.models import registry
from topiclab.periods import PERIODS, Periods, has_clock, suitable_period
from topiclab.run import Run
from topiclab.text.subset import Subset
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.plain import show_errors

_HOURS_UP_TO = np.timedelta64(60, "D")


def show_tabs(views: Mapping[str, Callable[..., None]], key: str, *arguments: Any) -> None:
    """Tabs of which only the open one is computed. Each view is called with `arguments`."""
    for tab, view in zip(st.tabs(list(views), key=key, on_change="rerun"), views.values(), strict=True):
        if tab.open:
            with tab, show_errors():
                view(*arguments)


def page_of(length: int, size: int, key: str, **looks: Any) -> slice:
    """A control to page through a long list, if it needs one."""
    starts = range(0, length, size)
    start = starts[st.pagination(len(starts), key=f"{key}.{len(starts)}", **looks) - 1] if len(starts) > 1 else 0
    return slice(start, start + size)


def ask_first(label: str, question: str, answer: str, action: Callable[[], object], key: str, **more: Any) -> None:
    """A button for what cannot be undone."""

    def act() -> None:
        st.session_state[f"ask.{key}"] = False
        with show_errors():
            action()

    with st.popover(label, key=f"ask.{key}", on_change="rerun", **more):
        st.write(question)
        st.button(answer, key=f"yes.{key}", on_click=act)


def day_range(posts: Dataset | Subset) -> list[str]:
    """The first and the last day, to show in empty fields."""
    ends = (np.nanmin, np.nanmax) if posts.is_dated else ()
    return [str(end(posts.times).astype("datetime64[D]")) for end in ends] or ["", ""]


def pick_model(names: Iterable[str], slot: Slot) -> str:
    return inputs.select(t("Model"), {name: f"{name}: {t(registry()[name].good_for)}" for name in names}, slot)


def pick_topic(run: Run, key: str) -> int:
    """Its position in the run's result."""
    return run.position(inputs.select(t("Topic"), dict(zip(run.numbers, run.topic_names, strict=True)), kept(key)))


def pick_known_categories(dataset: Dataset, slot: Slot) -> str | None:
    columns = {None: t("None"), **{column: column for column in dataset.table if column != dataset.text_column}}
    why = t("Score how well the topics agree with this column (NMI).")
    return inputs.select(t("Column of known categories"), columns, slot, help=why)


def pick_period(times: np.ndarray, key: str, hours: bool = True) -> str:
    """A control for the kind of period, whose answer `split_periods` takes."""
    names = [t("Hour"), t("Day"), t("Week"), t("Month"), t("Two months"), t("Quarter"), t("Year"), t("Custom")]
    titles = dict(zip((*map(str.__str__, PERIODS), "custom"), names, strict=True))
    if not (hours and has_clock(times) and np.nanmax(times) - np.nanmin(times) < _HOURS_UP_TO):
        del titles["hour"]
    period = inputs.buttons(t("Period"), titles, kept(key, suitable_period(times, "hour" in titles)))
    if period != "custom":
        return period
    label = t("A length such as 10 days, or the days on which new periods begin, such as 2020-01-23, 2020-04-08")
    return inputs.text(label, _custom_period(key))


def _custom_period(key: str) -> Slot:
    return kept(f"{key}.custom", "10 days")


def chosen_periods(subset: Subset, key: str) -> Periods:
    """Those of another page's `pick_periods`. A wrong entry is refused there, and gives way to the default here."""
    period = kept(key).value
    with suppress(InputError):
        if period:
            return subset.periods(_custom_period(key).value or "" if period == "custom" else period)
    return subset.periods(suitable_period(subset.times))


def pick_periods(subset: Subset, key: str) -> Periods:
    periods = subset.periods(pick_period(subset.times, key))
    for note in subset.notes_on_dates:
        st.caption(t(note))
    return periods


def holding(owner: str | None) -> Slot:
    """Whether the curves of the run or dataset with this id hold the mix constant."""
    return kept(f"trend_hold.{owner}", True)


def pick_holding(owner: str | None) -> bool:
    setting = next(setting for setting in TrendQuestion.describe() if setting.name == "hold_mix")
    return inputs.toggle(t(setting.label), holding(owner), help=t(setting.help))
