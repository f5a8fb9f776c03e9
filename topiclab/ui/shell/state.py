"""What the visitor is working on. It is kept in their workspace, so it outlives a reload and a restart."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any, Literal, NoReturn

import pandas as pd
import streamlit as st

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.edits import topics_left
from topiclab.errors import InputError
from topiclab.glossary import Glossary
from topiclab.language.translate import t
from topiclab.progress import SILENT
from topiclab.run import Run, RunInfo
from topiclab.store.choices import change_choices
from topiclab.store.edits import EDITS, GLOSSARY, load_edits, load_glossary
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation, prepare
from topiclab.text.preparation import SUBSET_SETTINGS
from topiclab.text.subset import Subset
from topiclab.ui.shell import inputs
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.frame import go_to, page
from topiclab.ui.shell.inputs import Slot
from topiclab.ui.shell.run_titles import differences
from topiclab.ui.shell.tab import this_tab
from topiclab.ui.shell.visitor import workspace
from topiclab.workflow.edits import edited_run


def current(kind: Literal["dataset", "run"]) -> Slot:
    """The posts or the run of this tab. A new tab starts with those that were chosen last in any."""
    tab, own = this_tab(), workspace()

    def save(item: str | None) -> None:
        tab.current[kind] = item
        tab.choices = change_choices(own.root, lambda choices: tab.with_current(choices) | {kind: item})

    saved = own.items(f"{kind}s")
    if tab.current[kind] not in saved:
        tab.current[kind] = last if (last := own.recall(kind)) in saved else None
    if tab.choices.get("tabs", {}).get(tab.name) != tab.current:
        with contextlib.suppress(OSError):  # looking must work on a full disk
            tab.choices["tabs"] = change_choices(own.root, tab.with_current)["tabs"]
    return Slot(kind, tab.current[kind], save)


def notice_deletions() -> None:
    """A click that was meant for posts or a run that have gone must not act on those that take their place."""
    if text := st.session_state.pop("deletion_notice", None):
        st.toast(text, duration="long")
    notices: dict[Literal["dataset", "run"], str] = {
        "dataset": t("The posts of this tab were deleted or read anew. It now shows others."),
        "run": t("The run of this tab was deleted. It now shows another."),
    }
    for kind, text in notices.items():
        had = this_tab().current[kind]
        if had and current(kind).value != had and (run_id() if kind == "run" else dataset_id()):
            st.session_state["deletion_notice"] = text
            st.rerun()


def dataset_id() -> str | None:
    """Made from the dataset's content, so it serves as a cache key."""
    return current("dataset").value


def dataset() -> Dataset | None:
    item = dataset_id()
    return None if item is None else _dataset(workspace().root, item)


def use_dataset(new: Dataset) -> None:
    current("dataset").save(workspace().add_dataset(new))


def preparation() -> Preparation:
    """Each dataset has its own, since a subset or a stop word seldom suits the next corpus."""
    saved = workspace().recall(f"preparation.{dataset_id()}", {})
    lists = {s.name: s.entries(saved.get(s.name) or ()) for s in Preparation.describe() if s.kind is tuple}
    return Preparation().changed({name: value for name, value in saved.items() if value not in (None, "")} | lists)


def preparation_slot(name: str, default: Any = ()) -> Slot:
    """A list is changed by what was added and taken away, so that a tab that shows an older one erases nothing."""
    own, key = workspace(), f"preparation.{dataset_id()}"
    shown = own.recall(key, {}).get(name, default)

    def changed(saved: dict[str, Any], value: Any) -> dict[str, Any]:
        if isinstance(value, list):
            seen = set(shown) | set(value)
            value = [*value, *(word for word in saved.get(name, ()) if word not in seen)]
        return saved | {name: value}

    def save(value: Any) -> None:
        nonlocal shown
        own.revise(key, lambda saved: changed(saved or {}, value))
        shown = value

    return Slot(f"{key}.{name}", shown, save)


def subset() -> Subset:
    """The posts that are chosen on the Data page. A run has its own: `Subset.of(run)`."""
    require_dataset()
    settings = {name: value for name, value in preparation().as_dict().items() if name in SUBSET_SETTINGS}
    return _subset(workspace().root, str(dataset_id()), settings)


def has_current_posts(run: Run) -> bool:
    try:
        return dataset_id() is not None and Subset.of(run).has_same_posts(subset())
    except InputError:  # a wrong subset on the Data page must not hide the run
        return False


def corpus() -> Corpus:
    """The current dataset under its current preparation."""
    require_dataset()
    with st.spinner(t("Preparing the text…")):
        return _corpus(workspace().root, str(dataset_id()), preparation().as_dict())


def run_id() -> str | None:
    return current("run").value or next(iter(workspace().runs()), None)


def open_run(item: str) -> None:
    """Make it this tab's run, and go to its topics."""
    current("run").save(item)
    go_to("topics")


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


def run_titles(own: Workspace) -> dict[str, str]:
    runs = own.runs()
    return {item: _run_title(runs[item], own.folder("runs", item), apart) for item, apart in differences(runs).items()}


def _run_title(info: RunInfo, folder: Path, difference: str) -> str:
    topics = info.topics
    with contextlib.suppress(InputError):  # damaged edits are named when the run is opened
        topics = topics_left(topics, load_edits(folder))
    return t(
        "{model}, {topics} topics, seed {seed} · {dataset} · {created:%Y-%m-%d %H:%M:%S}",
        model=info.model,
        topics=topics,
        seed=info.settings["seed"],
        dataset=f"{difference} · {info.dataset}" if difference else info.dataset,
        created=datetime.fromisoformat(info.created),
    )


def require_dataset() -> Dataset:
    posts = dataset()
    return posts if posts is not None else _first_step()


def require_run(*, with_text: bool = False) -> Run:
    """The current run, with a control to pick another and the posts that it covers; or a link to the first step."""
    if not (titles := run_titles(workspace())):
        _first_step()
    chosen = this_tab().current["run"] = inputs.select(t("Run"), titles, current("run"))
    shown = _edited(workspace().root, chosen, run_key(chosen))
    show_coverage(Subset.of(shown))
    if with_text and not shown.info.has_text:
        raise InputError("This run came in a bundle without the posts' text, which this view needs.")
    return shown


def _first_step() -> NoReturn:
    show_first_step()
    st.stop()


def show_first_step() -> None:
    if dataset_id() is None:
        st.info(t("There is nothing to show yet. Load some posts first, or try a demo on the home page."))
        st.page_link(page("data"), label=t("Load posts"))
    else:
        st.info(t("There are no topics yet. Fit a model first."))
        st.page_link(page("model"), label=t("Fit a model"))


def loading() -> list[Callable[[], object]]:
    """The cached work behind `run`, bound to this visitor, so that another thread can do it beforehand."""
    return [partial(_edited, workspace().root, item, run_key(item))] if (item := run_id()) else []


@st.cache_resource(max_entries=3, show_spinner=False)
def _dataset(root: Path, item: str) -> Dataset:
    return Workspace(root).dataset(item)


@st.cache_resource(max_entries=3, show_spinner=False)
def _subset(root: Path, item: str, settings: Mapping[str, Any]) -> Subset:
    return Subset.chosen(_dataset(root, item), Preparation().changed(settings))


@st.cache_resource(max_entries=2, show_spinner=False)
def _corpus(root: Path, item: str, settings: Mapping[str, Any]) -> Corpus:
    return prepare(_dataset(root, item), Preparation().changed(settings), SILENT, Workspace(root).cache)


@st.cache_resource(max_entries=3, show_spinner=False)
def _run(root: Path, item: str) -> Run:
    return Workspace(root).run(item)


@st.cache_resource(max_entries=3, show_spinner=False)
def _edited(root: Path, item: str, key: str) -> Run:
    return edited_run(_run(root, item), load_edits(Workspace(root).folder("runs", item)), load_glossary(root))
