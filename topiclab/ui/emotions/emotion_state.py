"""The visitor's lexicon, and their posts as it scores them."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import pyarrow as pa
import streamlit as st

from topiclab.dataset import Dataset
from topiclab.features.emotions import saved_lexicons as saved
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.scoring import texts_to_read
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import BUILT_IN, LEARNED, LEXICON_ALONE, Lexicon
from topiclab.text.subset import Subset
from topiclab.ui.shell import state
from topiclab.ui.shell.inputs import Slot, shared
from topiclab.ui.shell.visitor import workspace
from topiclab.workflow.coding import Checks, checks_of
from topiclab.workflow.emotions import EMOTION_SCHEME, chosen_column, find_emotions, with_checks
from topiclab.workflow.report import labelled_table


def lexicon_title(name: str) -> str:
    return t("built-in") if name == BUILT_IN else name


def title_in_force(posts: Dataset) -> str:
    return t(saved.lexicon_names(workspace())[lexicon_id(posts)])


def lexicon_id(posts: Dataset | None = None) -> str:
    """That of these posts, by default the current ones."""
    return saved.chosen_id(workspace(), _id_of(posts))


def lexicon(posts: Dataset | None = None) -> Lexicon:
    item = lexicon_id(posts)
    return _lexicon(workspace().root, item, json.dumps([saved.edits_of(workspace(), item), scorer(item).value]))


def choice(name: str) -> Slot:
    """The lexicon of the current posts, or whether their reposted text is read."""
    return shared(saved.choice_key(workspace(), name, state.dataset_id()))


def scorer(item: str) -> Slot:
    """How emotions are read with this lexicon."""
    return shared(saved.scorer_key(item), LEARNED if item == BUILT_IN else LEXICON_ALONE)


def mute(words: list[str], posts: Dataset) -> None:
    saved.change_lexicon(workspace(), lexicon_id(posts), lambda lexicon: lexicon.muting(words))


def reads_reposted_text(posts: Dataset | None = None) -> bool:
    return saved.reads_reposted_text(workspace(), _id_of(posts))


def emotions(subset: Subset, item: str, checked: bool = True) -> Emotions:
    """With the checks that are on disk now. `item` is the id of the dataset, or of the run that holds it."""
    own, score = workspace(), scoring(subset, item)
    with st.spinner(t("Reading the emotions…")):
        scored = score()
    checks = checks_of(own, subset.dataset) if checked else Checks(EMOTION_SCHEME)
    column = chosen_column(own, subset.dataset)
    if not (checks or column):
        return scored
    with st.spinner(t("Learning from the checks…")):
        return _taught(id(scored.scores), checks.digest, column, scored, checks)


def emotions_of_run(run: Run) -> Emotions:
    """Those of the current run's posts. If the Data page has the same ones, they are not read a second time."""
    if state.has_current_posts(run):
        return emotions(state.subset(), str(state.dataset_id()))
    return emotions(Subset.of(run), str(state.run_id()))


def labelled_posts(run: Run) -> Callable[..., pd.DataFrame]:
    """`labelled_table` with this visitor's lexicon and checks."""
    reposted_text = reads_reposted_text(run.dataset)
    return partial(labelled_table, run, lexicon(run.dataset), reposted_text=reposted_text, workspace=workspace())


def scoring(subset: Subset, item: str) -> Callable[[], Emotions]:
    """The cached work behind `emotions`, bound to this visitor, so that another thread can do it beforehand."""
    current, reposted_text = lexicon(subset.dataset), reads_reposted_text(subset.dataset)
    choices = current.digest + current.scorer + repr(subset.preparation)
    return partial(_emotions, (str(workspace().root), item), reposted_text, choices, subset, current)


def _id_of(posts: Dataset | None) -> str | None:
    return state.dataset_id() if posts is None else posts.digest


@st.cache_resource(max_entries=4, show_spinner=False)
def _lexicon(root: Path, item: str, changes: str) -> Lexicon:
    return saved.load_lexicon(Workspace(root), item)


@st.cache_resource(max_entries=2, show_spinner=False)
def _texts(key: tuple[str, str], reposted_text: bool, _dataset: Dataset) -> pa.Array:
    return texts_to_read(_dataset, reposted_text)


@st.cache_resource(max_entries=4, show_spinner=False)
def _emotions(key: tuple[str, str], reposted_text: bool, choices: str, _subset: Subset, _lexicon: Lexicon) -> Emotions:
    texts = _texts(key, reposted_text, _subset.dataset)
    return find_emotions(_subset, _lexicon, reposted_text=reposted_text, texts=texts)


@st.cache_resource(max_entries=4, show_spinner=False)
def _taught(scores: int, checks: str, column: str | None, _scored: Emotions, _checks: Checks) -> Emotions:
    """The result holds on to the scores, so no others can take their `id` while it is cached."""
    return with_checks(_scored, _checks, column)
