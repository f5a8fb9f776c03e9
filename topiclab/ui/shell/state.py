"""What the visitor is working on. It is kept in their workspace, so it outlives a reload and a restart."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import pandas as pd
import streamlit as st

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.glossary import Glossary
from topiclab.language.translate import t
from topiclab.progress import SILENT
from topiclab.run import Run, RunInfo
from topiclab.store.edits import EDITS, GLOSSARY, load_edits, load_glossary
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare
from topiclab.ui.shell.frame import page
from topiclab.ui.shell.visitor import workspace
from topiclab.workflow.edits import edited_run

Item = TypeVar("Item")


def dataset_id() -> str | None:
    """Made from the dataset's content, so it serves as a cache key."""
    item = workspace().recall("dataset")
    return item if item and workspace().folder("datasets", item).exists() else None


def dataset() -> Dataset | None:
    item = dataset_id()
    return None if item is None else _dataset(workspace().root, item)


def use_dataset(new: Dataset) -> None:
    workspace().remember(dataset=workspace().add_dataset(new))


def preparation() -> Preparation:
    """Each dataset has its own, since a subset or a stop word seldom suits the next corpus."""
    return Preparation().changed(workspace().recall(f"preparation.{dataset_id()}", {}))


def use_preparation(new: Preparation) -> None:
    workspace().remember(**{f"preparation.{dataset_id()}": new.as_dict()})


def corpus() -> Corpus:
    """The current dataset under its current preparation."""
    require_dataset()
    with st.spinner(t("Preparing the text…")):
        return _corpus(workspace().root, str(dataset_id()), preparation().as_dict())


def run_id() -> str | None:
    item = workspace().recall("run")
    return item if item in workspace().items("runs") else next(iter(workspace().runs()), None)


def run(item: str | None = None) -> Run | None:
    """A saved run with its edits and the glossary; by default the current one."""
    item = item or run_id()
    return None if item is None else _edited(workspace().root, item, run_key(item))


def run_key(item: str | None = None) -> str:
    """A cache key for a run as it is shown now. Its id serves for what edits and the glossary do not change."""
    item = item or str(run_id())
    files = workspace().folder("runs", item) / EDITS, workspace().root / GLOSSARY
    return item + hashlib.sha256(b"|".join(file.read_bytes() for file in files if file.exists())).hexdigest()


def glossary() -> Glossary:
    return load_glossary(workspace().root)


def displayed(words: pd.Series) -> pd.Series:
    """A column of words, or of words with commas between, as the glossary shows them."""
    distinct = list({word for cell in words for word in cell.split(", ")})
    shown = dict(zip(distinct, glossary().shown(distinct), strict=True))
    return words.map(lambda cell: ", ".join(shown[word] for word in cell.split(", ")))


def run_title(info: RunInfo) -> str:
    return t(
        "{model}, {topics} topics, seed {seed} · {dataset} · {created:%Y-%m-%d %H:%M:%S}",
        model=info.model,
        topics=info.topics,
        seed=info.settings["seed"],
        dataset=info.dataset,
        created=datetime.fromisoformat(info.created),
    )


def run_titles(own: Workspace) -> dict[str, str]:
    return {item: run_title(info) for item, info in own.runs().items()}


def pick_current(label: str, titles: Mapping[Item, str], choice: str) -> Item:
    """A control for what the workspace remembers as `choice`. If that is not among `titles`, it starts at the first."""
    items, current = list(titles), workspace().recall(choice)
    place = items.index(current) if current in items else 0
    if (chosen := st.selectbox(label, items, place, titles.__getitem__)) != items[place]:
        workspace().remember(**{choice: chosen})
        st.rerun()
    return chosen


def require_dataset() -> Dataset:
    current = dataset()
    return current if current is not None else _first_step()


def require_run(*, with_text: bool = False) -> Run:
    """The current run, with a control to pick another; or a link to the step that comes first."""
    if not (titles := run_titles(workspace())):
        _first_step()
    chosen = pick_current(t("Run"), titles, "run")
    if chosen != run_id():  # the remembered one is there, but cannot be read
        workspace().remember(run=chosen)
    shown = _edited(workspace().root, chosen, run_key(chosen))
    if with_text and not shown.info.has_text:
        raise InputError("This run came in a bundle without the posts' text, which this view needs.")
    return shown


def _first_step() -> NoReturn:
    if dataset_id() is None:
        st.info(t("There is nothing to show yet. Load some posts first, or try a demo on the home page."))
        st.page_link(page("data"), label=t("Load posts"))
    else:
        st.info(t("There are no topics yet. Fit a model first."))
        st.page_link(page("model"), label=t("Fit a model"))
    st.stop()


@st.cache_resource(max_entries=3, show_spinner=False)
def _dataset(root: Path, item: str) -> Dataset:
    return Workspace(root).dataset(item)


@st.cache_resource(max_entries=2, show_spinner=False)
def _corpus(root: Path, item: str, settings: Mapping[str, Any]) -> Corpus:
    return prepare(_dataset(root, item), Preparation().changed(settings), SILENT, Workspace(root).cache)


@st.cache_resource(max_entries=3, show_spinner=False)
def _run(root: Path, item: str) -> Run:
    return Workspace(root).run(item)


@st.cache_resource(max_entries=3, show_spinner=False)
def _edited(root: Path, item: str, key: str) -> Run:
    return edited_run(_run(root, item), load_edits(Workspace(root).folder("runs", item)), load_glossary(root))
