"""Warnings that a topic may not be a subject."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from topiclab.language.message import Message
from topiclab.run import Run

FEWEST_POSTS = 10
FEWEST_ACCOUNTS = 5
ONE_ACCOUNT = 2 / 3
_RATING = re.compile(r"(?i)[\W\d一二三四五]*(?:stars?|颗?星级?|分)?")


class Flag(NamedTuple):
    kind: Literal["copies", "account", "template", "mixture"]
    title: Message
    why: Message
    """It can hold users' text."""


def topic_flags(run: Run) -> list[list[Flag]]:
    """One list for each topic."""
    flags: list[list[Flag]] = [[] for _ in range(run.result.n_topics)]
    for topic, flag in _accounts(run):
        flags[topic].append(flag)
    return flags


def _accounts(run: Run) -> Iterator[tuple[int, Flag]]:
    if run.dataset.groups is None:
        return
    groups, names = pd.factorize(run.dataset.groups.iloc[run.corpus.rows])
    is_account = np.array([not _RATING.fullmatch(name) for name in names])
    if is_account.sum() < FEWEST_ACCOUNTS:
        return
    overall = np.bincount(groups) / len(groups)
    for topic in np.flatnonzero(run.result.sizes >= FEWEST_POSTS).tolist():
        shares = np.bincount(groups[run.result.labels == topic]) / run.result.sizes[topic]
        top = shares.argmax()
        if is_account[top] and shares[top] >= max(ONE_ACCOUNT, 2 * overall[top]):
            why = Message("{share:.0%} of its posts are from {account}, which has {overall:.0%} of all posts.")
            why = why.format(share=shares[top], account=names[top], overall=overall[top])
            yield topic, Flag("account", Message("One account or group"), why)
