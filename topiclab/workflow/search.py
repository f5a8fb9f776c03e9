"""Finding posts."""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import date

import numpy as np
import pyarrow as pa

from topiclab.features.emotions.result import Emotions
from topiclab.run import Run
from topiclab.text.subset import Subset, holds_any
from topiclab.workflow.emotions import find_emotions


def find_posts(
    run: Run,
    query: str = "",
    *,
    topics: Collection[int] = (),
    groups: Collection[str] = (),
    first_day: date | None = None,
    last_day: date | None = None,
    emotions: Collection[str] = (),
    scored: Emotions | None = None,
) -> np.ndarray:
    """The dataset positions of the posts of the run's subset that meet every condition given.

    A post must hold every word, or "quoted phrase", of the query; `vaccin*` matches any ending. `topics` are positions.
    """
    dataset = run.dataset
    found, days = Subset.of(run).holds.copy(), dataset.times.astype("datetime64[D]")
    for phrase, word in re.findall(r'["“]\s*([^"“”\s][^"“”]*)["”]|(\S+)', query):
        found &= holds_any(pa.array(dataset.texts), [phrase or word])
    if topics:
        found &= np.isin(run.row_labels, list(topics))
    if groups:
        found &= False if dataset.groups is None else dataset.groups.isin(groups).to_numpy()
    if first_day:
        found &= days >= np.datetime64(first_day)
    if last_day:
        found &= days <= np.datetime64(last_day)
    if emotions:
        found &= (scored or find_emotions(dataset)).labels.posts_in(emotions)
    return np.flatnonzero(found)
