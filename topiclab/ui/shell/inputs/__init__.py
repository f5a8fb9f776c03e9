"""Every control through which the user enters something. Each shows its slot's value, and saves it as it changes.

Numbers and dates are typed as text. Streamlit's own fields for them hold back a value that is out of range, and the
page would go on with the one before.
"""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from topiclab import typed
from topiclab.errors import InputError
from topiclab.language.translate import t
from topiclab.ui.shell.inputs.binding import bound
from topiclab.ui.shell.inputs.slots import Slot, draft, kept, kept_in, shared

__all__ = ["Slot", "draft", "kept", "kept_in", "shared"]

Option = TypeVar("Option")
Options = Mapping[Option, str] | Iterable[Option]
"""Each with its title, or shown as they are. JSON must be able to hold them."""


def text(label: str, slot: Slot, **more: Any) -> str:
    return bound(partial(st.text_input, label, **more), slot, slot.value or "", _one_line) or ""


def long_text(label: str, slot: Slot, **more: Any) -> str:
    return bound(partial(st.text_area, label, **more), slot, slot.value or "") or ""


def lines(label: str, slot: Slot, entries: Callable[[Iterable[str]], list[str]], **more: Any) -> list[str]:
    """A list. `entries` finds those on its lines."""
    widget = partial(st.text_area, label, placeholder=t("One on each line"), **more)
    return entries(bound(widget, slot, "\n".join(slot.value), lambda text: entries(text.splitlines())))


def unchecked_number(label: str, slot: Slot, kind: type, **more: Any) -> Any:
    """None if the field is empty, and its text if that is no number."""
    shown = "" if slot.value is None else str(slot.value).removesuffix(".0")
    widget = partial(st.text_input, label, **more)
    return bound(widget, slot, shown, lambda text: typed.number(text, kind) if text.strip() else None)


def whole_number(label: str, slot: Slot, least: int, most: int, **more: Any) -> int:
    value = unchecked_number(label, slot, int, **more)
    if not isinstance(value, int) or not least <= value <= most:
        raise InputError("'{label}' must be a whole number between {least:,} and {most:,}.").format(
            label=label, least=least, most=most
        )
    return value


def toggle(label: str, slot: Slot, **more: Any) -> bool:
    return bool(bound(partial(st.toggle, label, **more), slot, bool(slot.value)))


def checkbox(label: str, slot: Slot, **more: Any) -> bool:
    return bool(bound(partial(st.checkbox, label, **more), slot, bool(slot.value)))


def select(label: str, options: Options[Option], slot: Slot, **more: Any) -> Option:
    """A menu. If the slot holds none of the options, the first is chosen."""

    def widget(place: int, titles: list[str], **binding: Any) -> None:
        st.selectbox(label, range(len(titles)), place, titles.__getitem__, **binding, **more)

    return _one_of(widget, options, slot)


def buttons(label: str, options: Options[Option], slot: Slot, **more: Any) -> Option:
    """A row of buttons, of which one is always pressed. Titles are Markdown, so they must be ours."""

    def widget(place: int, titles: list[str], **binding: Any) -> None:
        places, title = range(len(titles)), titles.__getitem__
        st.segmented_control(
            label, places, default=place, required=True, format_func=title, wrap=True, **binding, **more
        )

    return _one_of(widget, options, slot)


def slider(label: str, options: Options[Option], slot: Slot, **more: Any) -> Option:
    def widget(place: int, titles: list[str], **binding: Any) -> None:
        st.select_slider(label, range(len(titles)), place, titles.__getitem__, **binding, **more)

    return _one_of(widget, options, slot)


def select_many(label: str, options: Options[Option], slot: Slot, **more: Any) -> list[Option]:
    titles = _titles(options)
    chosen = [option for option in slot.value or () if option in titles]

    def widget(start: list[Option], **binding: Any) -> None:
        hint = t("Choose options")
        st.multiselect(label, list(titles), start, titles.__getitem__, placeholder=hint, **binding, **more)

    return bound(widget, slot._replace(value=chosen), chosen, list, titles)


def _one_of(widget: Any, options: Options[Option], slot: Slot) -> Option:
    """The widget holds a place in the list, since Streamlit takes None for "nothing chosen"."""
    titles = _titles(options)
    values = list(titles)
    place = values.index(slot.value) if slot.value in values else 0
    bound(partial(widget, titles=list(titles.values())), slot, place, values.__getitem__, list(titles.items()))
    return values[place]


def _titles(options: Options[Option]) -> dict[Option, str]:
    """Distinct ones, as the browser knows an option by its title."""
    titles = dict(options) if isinstance(options, Mapping) else {option: str(option) for option in options}
    seen: dict[str, int] = {}
    for option, title in titles.items():
        seen[title] = seen.get(title, 0) + 1
        titles[option] = title if seen[title] == 1 else f"{title} ({seen[title]})"
    return titles


def _one_line(text: str) -> str:
    return " ".join(text.split())
