"""The tie between a Streamlit widget and its slot."""

import threading
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakValueDictionary

import streamlit as st

from topiclab.errors import FIXABLE, explained
from topiclab.language.translate import t
from topiclab.ui.shell.inputs.slots import Slot
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.tab import this_tab

_by_token: WeakValueDictionary[str, "_Binding"] = WeakValueDictionary()


@dataclass(eq=False)
class _Binding:
    slot: Slot
    read: Callable[[Any], Any]
    looks: object
    shown: Any
    """What the widget holds, such as the text of a number."""
    reported: Any = None
    """What Streamlit last said of it, which can be older than what `take_typed` was given."""
    refusal: str = ""
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def hear(self, shown: Any) -> None:
        if shown != self.reported:
            self.reported = shown
            self.take(shown)

    def take(self, shown: Any) -> None:
        with self.lock:
            if shown == self.shown:
                return
            self.shown, self.refusal = shown, ""
            try:
                self.slot.save(self.read(shown))
            except FIXABLE as error:
                self.refusal = explained(error)


def bound(
    widget: Callable[..., Any], slot: Slot, shown: Any, read: Callable[[Any], Any] = lambda x: x, looks: object = None
) -> Any:
    """Draw `widget(start, key=…, on_change=…)`, and save each change. Returns the slot's value.

    `shown` is that value as the widget holds it, and `read` the way back. The widget stays the same one, with its focus
    and what is being typed, until the value is changed from elsewhere or its options (`looks`) change. A new value is
    never pushed into an old widget: the browser might answer with the old one, and so undo the change.
    """
    bindings = this_tab().bindings
    binding = bindings.get(slot.key)
    if not binding or binding.looks != looks or not (binding.refusal or read(binding.shown) == read(shown)):
        binding = bindings[slot.key] = _Binding(slot, read, looks, shown)
        _by_token[binding.token] = binding
    binding.slot, key = slot, f"bound-{binding.token}"
    if key not in st.session_state:
        binding.reported = binding.shown
    widget(binding.shown, key=key, on_change=lambda: binding.hear(st.session_state[key]))
    if binding.refusal:
        st.error(literal(t(binding.refusal)))
    return slot.value


def take_typed(token: str, text: str) -> None:
    """The text of a field as its page was left. Only its own tab knows `token`."""
    if (binding := _by_token.get(token)) and isinstance(binding.shown, str):
        binding.take(text)
