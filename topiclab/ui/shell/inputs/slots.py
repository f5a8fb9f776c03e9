"""Where a control's value is stored."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from topiclab.store.damage import read_optional
from topiclab.store.files import write_json
from topiclab.ui.shell.tab import this_tab
from topiclab.ui.shell.visitor import workspace


class Slot(NamedTuple):
    key: str
    value: Any
    save: Callable[[Any], object]
    """Changes what is on disk, and may refuse with an InputError. It can run without a page, so it must hold all that
    it needs, and not use `st`, `t`, `workspace()` or `state`."""


def kept(key: str, default: Any = None) -> Slot:
    """A choice of a form or a view. If it concerns one dataset or run, put that id in `key`: it goes when they go."""
    tab, own = this_tab(), workspace()

    def save(value: Any) -> None:
        own.remember(**{key: value})
        tab.choices[key] = value

    return Slot(key, tab.choices.get(key, default), save)


def kept_in(key: str, name: str, default: Any = None) -> Slot:
    """One of the choices that are kept together under `key`."""
    tab, own = this_tab(), workspace()

    def save(value: Any) -> None:
        own.revise(key, lambda saved: {**(saved or {}), name: value})
        tab.choices[key] = {**tab.choices.get(key, {}), name: value}

    return Slot(f"{key}.{name}", tab.choices.get(key, {}).get(name, default), save)


def draft(name: str) -> Slot:
    """Pasted posts. They have a file of their own, since the other choices are read many times for each click."""
    path = workspace().root / "drafts" / f"{name}.json"
    return Slot(f"draft.{name}", read_optional(path, str), partial(write_json, path))


def shared(key: str, default: Any = None) -> Slot:
    """A choice that decides results, so that every tab must show the one in force."""
    own = workspace()
    return Slot(key, own.recall(key, default), lambda value: own.remember(**{key: value}))
