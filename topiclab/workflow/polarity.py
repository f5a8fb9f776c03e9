"""What steers the sentiment of topics: the marks that the user made for some posts, and her lexicon."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from topiclab.dataset import Dataset
from topiclab.features.emotions import saved_lexicons as saved
from topiclab.features.evolution.dictionary import marks_of
from topiclab.models.online.polarity import folded, lexicon_settings
from topiclab.store.workspace import Workspace


def marks_for(workspace: Workspace, posts: Dataset) -> dict[str, int]:
    """Word → 1, −1 or 0. They start from those that the runs of these posts have."""
    if (marks := workspace.recall(_key(posts))) is not None:
        return marks
    marks = {}
    for item, info in reversed(workspace.runs().items()):
        if (info.dataset, info.posts) == (posts.name, len(posts)):
            # The first release kept marks for each run.
            marks |= marks_of(info.settings) | workspace.recall(f"marks.{item}", {})
    return _spelt_alike(marks)


def change_marks(workspace: Workspace, posts: Dataset, change: Callable[[dict[str, int]], dict[str, int]]) -> None:
    first = marks_for(workspace, posts)
    workspace.revise(_key(posts), lambda marks: _spelt_alike(change(first if marks is None else marks)))


def lexicon_for(workspace: Workspace, posts: Dataset) -> dict[str, Any]:
    """The lexicon that is chosen for these posts, as settings of an online model."""
    item = saved.chosen_id(workspace, posts.digest)
    return lexicon_settings(saved.unedited(workspace, item), saved.load_lexicon(workspace, item))


def _spelt_alike(marks: dict[str, int]) -> dict[str, int]:
    """Of two spellings of a word, the later mark holds."""
    return dict(zip(folded(marks), marks.values(), strict=True))


def _key(posts: Dataset) -> str:
    """It outlasts the dataset, since a run keeps its posts."""
    return f"marks.of-{posts.digest}"
