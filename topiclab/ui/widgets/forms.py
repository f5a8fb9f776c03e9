"""Forms made from settings."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from typing import Any, TypeVar

import streamlit as st

from topiclab.language.translate import t
from topiclab.reading import Upload, read_lines
from topiclab.settings import Setting, Settings
from topiclab.ui.shell.visitor import may_name_sources

AnySettings = TypeVar("AnySettings", bound=Settings)


def settings_form(current: AnySettings, key: str, *, without: Collection[str] = ()) -> AnySettings:
    """The basic settings, then the others folded away. Returns them as the user has set them."""
    shown = [setting for setting in current.describe() if setting.name not in without]
    values = setting_widgets(current, [s.name for s in shown if s.basic], key)
    if more := [s.name for s in shown if not s.basic]:
        with st.expander(t("More settings")):
            values |= setting_widgets(current, more, key)
    return current.changed(values)


def setting_widgets(current: Settings, names: Collection[str], key: str, columns: int = 3) -> dict[str, Any]:
    """A grid of widgets for the named settings, starting at their current values."""
    settings = [s for s in current.describe() if s.name in names and (s.source is None or may_name_sources())]
    settings.sort(key=lambda setting: (setting.kind is tuple, setting.kind is bool))
    values = {}
    for start in range(0, len(settings), columns):
        for column, setting in zip(st.columns(columns), settings[start : start + columns], strict=False):
            value = getattr(current, setting.name)
            # The value is in the key, so that a change made elsewhere shows here.
            mark = hashlib.sha256(repr(value).encode()).hexdigest()[:8]
            with column:
                values[setting.name] = _widget(setting, value, f"{key}.{setting.name}.{mark}")
    return values


def _widget(setting: Setting, value: Any, key: str) -> Any:
    label, common = t(setting.label), dict[str, Any](key=key, help=t(setting.help))
    if setting.choices or (setting.kind is bool and setting.optional):
        options = [*([None] if setting.optional else []), *(setting.choices or (True, False))]
        names = {None: t("Automatic"), True: t("Yes"), False: t("No")}
        return st.selectbox(label, options, options.index(value), lambda name: names.get(name) or t(name), **common)
    if setting.kind is bool:
        return st.checkbox(label, value, **common)
    if setting.kind is tuple:
        return _word_list(label, value, common)
    if setting.kind is str:
        text = st.text_input(label, value or "", **common).strip()
        return text or (None if setting.optional else "")
    low, high = (setting.kind(limit) for limit in setting.range) if setting.range else (None, None)
    if setting.optional:
        # Only a field that was made empty can be emptied again.
        st.session_state.setdefault(key, value)
        common["placeholder"], value = t("Automatic"), None
    return st.number_input(label, low, high, value, format="%g" if setting.kind is float else None, **common)


def _word_list(label: str, words: tuple[str, ...], common: dict[str, Any]) -> tuple[str, ...]:
    typed = st.text_area(label, "\n".join(words), placeholder=t("One on each line"), **common).splitlines()
    with st.popover(t("Add from a file"), icon=":material/upload:", type="tertiary"):
        file = st.file_uploader(t("A text file with one on each line"), key=common["key"] + ".file")
    uploaded = read_lines(Upload(file.name, file.getvalue())) if file else ()
    return tuple(dict.fromkeys(line.strip() for line in (*typed, *uploaded) if line.strip()))
