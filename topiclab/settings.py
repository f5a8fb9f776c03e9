"""Settings declared once, as dataclass fields. Forms, flags, range checks and reference docs are made from them."""

from __future__ import annotations

import dataclasses
import functools
import numbers
import re
import types
import typing
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, Self

from topiclab import typed
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.limits import in_force


def param(
    default: Any,
    label: str,
    *,
    help: str,
    range: tuple[float, float] | None = None,
    basic: bool = False,
    source: Literal["file", "model"] | None = None,
    entry: str | None = "",
    recorded: bool = False,
) -> Any:
    """Declare a setting, typed as bool, int, float, str, Literal[...] or tuple[str, ...], each perhaps `| None`.

    None means "choose for me". `basic` settings show on a form's first screen; the others fold away. `source` marks
    text that names a file on this machine, or a model to download. A typed line of a list may hold several entries, if
    each has the pattern `entry`; with None, a line is always one. A `recorded` setting is filled in for the user, and
    has no field or flag.
    """
    metadata = {"label": Message(label), "help": help, "range": range, "basic": basic, "source": source, "entry": entry}
    return dataclasses.field(default=default, metadata=metadata | {"recorded": recorded})


@dataclass(frozen=True)
class Setting:
    """One field of a `Settings` class, with its type taken apart."""

    name: str
    kind: type
    optional: bool
    choices: tuple[str, ...]
    label: str
    help: str
    range: tuple[float, float] | None
    basic: bool
    source: str | None
    entry: str | None
    recorded: bool

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def parse(self, text: str) -> Any:
        """Typed text as this setting's kind. What is not of that kind is left as it is, for `accept` to refuse."""
        if self.kind is not str:
            text = typed.plain(text)
        if self.optional and text == "auto":
            return None
        try:
            return _TRUTHS[text.lower()] if self.kind is bool else self.kind(text)
        except (KeyError, ValueError):
            return text

    def entries(self, lines: Iterable[str]) -> list[str]:
        """The distinct entries on a list's lines. A saved run's are not divided again: it must mean what it meant."""
        found = []
        for line in filter(None, map(str.strip, lines)):
            parts = typed.entries(line)
            are_entries = self.entry is not None and all(re.search(self.entry, part) for part in parts)
            found += parts if are_entries else [line]
        return list(dict.fromkeys(found))

    def accept(self, value: Any) -> Any:
        """Return the value as this setting's plain type, or say what is wrong with it."""
        if value is None and self.optional:
            return None
        if self.kind is tuple:
            items = self.entries(value.splitlines()) if isinstance(value, str) else value
            if not isinstance(items, list | tuple | set | frozenset) or not all(isinstance(i, str) for i in items):
                raise self._refusal(Message("a list of words"), value)
            return tuple(sorted(items) if isinstance(items, set | frozenset) else items)
        accepted, wanted = _KINDS[self.kind]
        if not isinstance(value, accepted) or (isinstance(value, bool) and self.kind is not bool):
            raise self._refusal(wanted, value)
        if self.choices and value not in self.choices:
            raise self._refusal(Message("one of {choices}").format(choices=", ".join(self.choices)), value)
        if self.range and not self.range[0] <= value <= self.range[1]:
            least, most = self.range
            raise self._refusal(Message("between {least:,} and {most:,}").format(least=least, most=most), value)
        return self.kind(value)

    def _refusal(self, wanted: str, value: Any) -> InputError:
        return InputError("'{label}' ({flag}) must be {wanted}, not {value}.").format(
            label=self.label, flag=self.flag, wanted=wanted, value=repr(value)
        )


_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_KINDS: dict[type, tuple[Any, str]] = {
    bool: (bool, Message("true or false")),
    int: (numbers.Integral, Message("a whole number")),
    float: (numbers.Real, Message("a number")),
    str: (str, Message("text")),
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A frozen set of `param` fields, checked when it is made, so that every caller meets the same rules."""

    def __post_init__(self) -> None:
        for setting in self.describe(recorded=True):
            object.__setattr__(self, setting.name, setting.accept(getattr(self, setting.name)))

    @classmethod
    @functools.cache
    def describe(cls, recorded: bool = False) -> tuple[Setting, ...]:
        """Those that the user sets, and perhaps the `recorded` ones too."""
        hints = typing.get_type_hints(cls)
        settings = (_taken_apart(field, hints[field.name]) for field in dataclasses.fields(cls))
        return tuple(setting for setting in settings if recorded or not setting.recorded)

    @classmethod
    def take_from(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Move this class's settings out of a mixed set of values."""
        return {setting.name: values.pop(setting.name) for setting in cls.describe() if setting.name in values}

    def as_dict(self) -> dict[str, Any]:
        return dataclasses.asdict(self)

    def changed(self, values: Mapping[str, Any]) -> Self:
        """Return a copy with these values."""
        names = [setting.name for setting in self.describe()]
        for name in values:
            if name not in self.__dataclass_fields__:
                raise InputError("There is no setting '{name}' here. The settings are: {names}.").format(
                    name=name, names=", ".join(names)
                )
        for setting in () if in_force().sources else self.describe():
            if setting.source and values.get(setting.name) not in (None, "", getattr(self, setting.name)):
                raise InputError("In a classroom only the teacher can set '{label}'. Leave it as it was.").format(
                    label=setting.label
                )
        return dataclasses.replace(self, **values)


def _taken_apart(field: dataclasses.Field[Any], hint: Any) -> Setting:
    if optional := typing.get_origin(hint) in (types.UnionType, typing.Union):
        hint = typing.get_args(hint)[0]
    choices = typing.get_args(hint) if typing.get_origin(hint) is Literal else ()
    return Setting(field.name, str if choices else typing.get_origin(hint) or hint, optional, choices, **field.metadata)
