"""The visitor's own sets of categories, and their posts as the checks label them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

import streamlit as st

from topiclab.charts.style import Look, Looks, color
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.text.subset import Subset
from topiclab.ui.shares.basis import SCHEME_IN_ADDRESS
from topiclab.ui.shares.subject import Subject
from topiclab.ui.shell import state
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.visitor import workspace
from topiclab.workflow import coding
from topiclab.workflow.coding import EMOTION_SCHEME, Checks, Coded, Scheme

NEW = "new"
"""In place of the id of categories that are yet to be named."""


class CodeSubject(Subject[Coded]):
    name, heading = "code", Message("Category")

    def __init__(self, result: Coded) -> None:
        super().__init__(result, result.checks.scheme)

    @property
    def kinds(self) -> Mapping[str, Labels]:
        return {self.scheme.name: self.result.labels}

    def looks(self, names: Iterable[str]) -> Looks:
        return {name: looks_of(self.scheme)[name] for name in names}

    def of_run(self, run: Run) -> CodeSubject:
        if run.dataset.texts_digest != self.result.dataset.texts_digest:
            raise InputError("This run has other posts than these categories. Choose a run of these posts, or fit one.")
        return CodeSubject(coded(Subset.of(run), self.scheme))


def looks_of(scheme: Scheme) -> Looks:
    return {name: Look(name, color(place)) for place, name in enumerate(scheme.categories)}


def own_schemes(posts: Dataset) -> dict[str, Scheme]:
    return {scheme.id: scheme for scheme in coding.schemes(workspace(), posts) if scheme != EMOTION_SCHEME}


def chosen_scheme(page: str) -> Slot:
    """The id of the categories that a page shows. A link can name them."""
    key = f"{page}.{state.dataset_id()}.scheme"
    if linked := st.query_params.pop(SCHEME_IN_ADDRESS, None):
        kept(key).save(linked)
    return kept(key)


def coded(subset: Subset, scheme: Scheme) -> Coded:
    """With the checks that are on disk now, whichever tab gave them."""
    checks = coding.checks_of(workspace(), subset.dataset, scheme)
    key = str(workspace().root), subset.dataset.digest, checks.digest
    with st.spinner(t("Learning from the checks…")):
        return _coded(key, subset.holds.tobytes(), subset, checks)


def coded_posts(run: Run) -> list[Coded]:
    """In each of the user's own schemes in which the run's posts have labels."""
    subset = state.subset() if state.has_current_posts(run) else Subset.of(run)
    found = (coded(subset, scheme) for scheme in own_schemes(subset.dataset).values())
    return [own for own in found if (own.labels.of_post >= 0).any()]


@st.cache_resource(max_entries=8, show_spinner=False)
def _coded(key: tuple[str, ...], holds: bytes, _subset: Subset, _checks: Checks) -> Coded:
    return coding.code_posts(_subset, _checks)
