"""The judges' emotion task as checks. They are read from the studies each time, so a judge can be left out later."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from difflib import SequenceMatcher

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.features.coding.checks import CANNOT_TELL, JUDGES, Answers
from topiclab.features.emotions.scoring import LABELS
from topiclab.features.judging.items import EMOTION
from topiclab.features.judging.study import Study
from topiclab.store.workspace import Workspace

_COMPARED = 20


def judges_answers(workspace: Workspace, posts: Dataset) -> Iterator[Answers]:
    for item, study in Study.saved(workspace).items():
        with contextlib.suppress(InputError):  # The Judges page says what is wrong with it.
            if _is_about(study, posts):
                counted, items = {judge.id for judge in study.judges() if judge.counted}, study.items
                given = [one for one in study.answers() if one.judge in counted and items[one.item].task == EMOTION]
                said = [
                    CANNOT_TELL if (k := one.answer.choice) is None else LABELS.index(items[one.item].options[k])
                    for one in given
                ]
                rows = [items[one.item].number - 1 for one in given]
                yield Answers(JUDGES, item, rows, said, drawn_from=study.facts["lexicon"].get("drawn_from", ""))


def _is_about(study: Study, posts: Dataset) -> bool:
    if not (about := study.facts.get("lexicon")):
        return False
    if "posts" in about:
        return bool(about["posts"] == posts.texts_digest)
    # Earlier studies know only the dataset's name, and each post's row and cleaned text. They sampled all posts.
    asked = [item for item in study.items if item.task == EMOTION] if about["dataset"] == posts.name else []
    if not asked or not len(posts) / 2 * (len(asked) >= _COMPARED) <= asked[-1].number <= len(posts):
        return False
    some = asked[:: -(len(asked) // _COMPARED + 1)]
    return sum(_is_part(item.text[:200], posts.texts.iloc[item.number - 1][:1000]) for item in some) >= 0.9 * len(some)


def _is_part(cleaned: str, whole: str) -> bool:
    if all(piece in whole for piece in cleaned.split()):
        return True
    return sum(
        block.size for block in SequenceMatcher(None, cleaned, whole, False).get_matching_blocks() if block.size > 2
    ) >= 0.8 * len(cleaned)
