"""Forms made from settings."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from topiclab.language.translate import t
from topiclab.reading import Upload, read_lines
from topiclab.settings import Setting, Settings
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import Slot, kept_in
from topiclab.ui.shell.inputs.files import take_files
from topiclab.ui.shell.visitor import may_name_sources

AnySettings = TypeVar("AnySettings", bound=Settings)


def settings_form(
    defaults: AnySettings, key: str, *, without: Collection[str] = (), slot_of: Callable[[str, Any], Slot] | None = None
) -> AnySettings:
    """The basic settings, then the others folded away, kept under `key`. A wrong one is kept too, and refused."""
    shown = [setting for setting in defaults.describe() if setting.name not in without]
    slot_of = slot_of or partial(kept_in, key)
    values = setting_fields(defaults, [s.name for s in shown if s.basic], slot_of)
    if more := [s.name for s in shown if not s.basic]:
        with st.expander(t("More settings")):
            values |= setting_fields(defaults, more, slot_of)
    return defaults.changed(values)


def setting_fields(
    defaults: Settings, names: Collection[str], slot_of: Callable[[str, Any], Slot], columns: int = 3
) -> dict[str, Any]:
    """A grid of controls for the named settings, each in `slot_of(name, default)`. Returns their values, unchecked."""
    settings = [s for s in defaults.describe() if s.name in names and (s.source is None or may_name_sources())]
    settings.sort(key=lambda setting: (setting.kind is tuple, setting.kind is bool))
    values = {}
    for start in range(0, len(settings), columns):
        for column, setting in zip(st.columns(columns), settings[start : start + columns], strict=False):
            default = getattr(defaults, setting.name)
            with column:
                values[setting.name] = _field(setting, slot_of(setting.name, default), default)
    return values


def _field(setting: Setting, slot: Slot, default: Any) -> Any:
    label, help = t(setting.label), t(setting.help)
    if setting.choices or (setting.kind is bool and setting.optional):
        yes_or_no: dict[Any, str] = {True: t("Yes"), False: t("No")}
        names = {name: t(name) for name in setting.choices} or yes_or_no
        return inputs.select(label, {None: t("Automatic"), **names} if setting.optional else names, slot, help=help)
    if setting.kind is bool:
        return inputs.checkbox(label, slot, help=help)
    if setting.kind is tuple:
        return _word_list(setting, slot)
    if setting.kind is str:
        return inputs.text(label, slot, help=help) or (None if setting.optional else "")
    # An empty field stands for what it then shows in grey.
    empty, hint = (None, t("Automatic")) if setting.optional else (default, f"{default:g}")
    value = inputs.unchecked_number(label, slot, setting.kind, help=help, placeholder=hint)
    return empty if value is None else value


def _word_list(setting: Setting, slot: Slot) -> list[str]:
    def add(file: Upload) -> None:
        slot.save(setting.entries([*slot.value, *read_lines(file)]))

    words = inputs.lines(t(setting.label), slot, setting.entries, help=t(setting.help))
    with st.popover(t("Add from a file"), icon=":material/upload:", type="tertiary", key=f"{slot.key}.from_file"):
        take_files(t("A text file with one on each line"), slot.key, add)
    return words
