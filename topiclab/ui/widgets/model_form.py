"""A model's form. Every form of an online model shows the same domain dictionary, and uses the visitor's lexicon."""

from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar, cast

import streamlit as st

from topiclab.dataset import Dataset
from topiclab.language.translate import t
from topiclab.models import registry
from topiclab.models.base import Model
from topiclab.models.online.polarity import LISTS, PolarModel
from topiclab.ui.shell import state
from topiclab.ui.shell.inputs import Slot, kept_in
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.forms import settings_form
from topiclab.workflow.polarity import change_marks, lexicon_for, marks_for

AnyModel = TypeVar("AnyModel", bound=Model)


def model_form(name: str, key: str, without: Collection[str] = ()) -> Model:
    defaults = with_lexicon(registry()[name].defaults, state.require_dataset())
    return settings_form(defaults, key, without=without, slot_of=model_slots(key))


def with_lexicon(model: AnyModel, posts: Dataset) -> AnyModel:
    """The model under the lexicon that is chosen for these posts, which is named on the page."""
    if not isinstance(model, PolarModel):
        return model
    lexicon = lexicon_for(workspace(), posts)
    text = t(
        "Polarity comes from your marks ({marks:,}), and then from the lexicon chosen on the Emotions page: {name}, "
        "with your changes ({changes:,}).",
        marks=len(marks_for(workspace(), posts)),
        name=lexicon["lexicon_name"] or t("built-in"),
        changes=len(lexicon["lexicon_edits"]),
    )
    st.caption(literal(text))
    return cast(AnyModel, model.changed(lexicon))


def model_slots(key: str) -> Callable[[str, Any], Slot]:
    return lambda name, default: _marked(f"{key}.{name}", LISTS[name]) if name in LISTS else kept_in(key, name, default)


def _marked(key: str, sign: int) -> Slot:
    """A list is changed by what was added and taken away, so that a tab that shows an older one erases nothing."""
    own, posts = workspace(), state.require_dataset()
    shown = [word for word, mark in marks_for(own, posts).items() if mark == sign]

    def changed(words: list[str], marks: dict[str, int]) -> dict[str, int]:
        seen = set(shown)
        others = {word: mark for word, mark in marks.items() if mark != sign or word not in seen}
        return others | {word: sign for word in words if word not in seen or marks.get(word) == sign}

    def save(words: list[str]) -> None:
        change_marks(own, posts, partial(changed, words))
        shown[:] = words

    return Slot(key, shown, save)
