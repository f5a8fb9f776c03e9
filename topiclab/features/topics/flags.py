"""Warnings that a topic may not be a subject: it is one post, one account, one template, or a mixture."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterator
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.language.message import Message
from topiclab.result import holdings, leading_words, marking_weights
from topiclab.run import Run
from topiclab.text.cleaning import HAN

FEWEST_POSTS = 20
COPIES, ONE_ACCOUNT, ONE_TEMPLATE = 0.4, 2 / 3, 0.25
"""The share of a topic's posts at which it is flagged."""
FEWEST_ACCOUNTS = 5
LOOSE, LOOSER_THAN_OTHERS = 0.3, 0.4
"""A mixture's cohesion is under the first, and under the second times that of the run's middle topic."""

_CORE_WORDS, _LIKE_THE_CORE = 3, 0.6
_COHESION_WORDS, _COHESION_POSTS, _TEMPLATE_POSTS = 20, 300, 150
_FRAMED_POSTS, _CANDIDATES = 30, 20
_QUOTED, _READ = 120, 200
"""Characters of a post."""
_RATING = re.compile(r"(?i)[\W\d一二三四五]*(?:stars?|颗?星级?|分)?")
_NUMBERING = re.compile(r"(?:\b[A-Za-z])?\d+")
_LABEL = re.compile(r"[^:：】|]{1,30}(?:[：】|]|:(?!\d))")
# Wording too long to be a term, as 新型冠状病毒感染的肺炎 is. Looking ahead finds runs that overlap.
_RUN = re.compile(rf"(?=(\b(?:[A-Za-z0-9'’]+[^\w\n]+){{5}}[A-Za-z0-9'’]+|[{HAN}][{HAN}\d，：、]{{13}}))")


class Flag(NamedTuple):
    kind: Literal["copies", "account", "template", "mixture"]
    title: Message
    why: Message
    """It can hold users' text."""


def topic_flags(run: Run, only: Container[int] | None = None) -> list[list[Flag]]:
    """One list for each topic. With `only`, the others' are left empty."""
    labels, holds = run.result.labels, holdings(run.corpus)
    members = {k: np.flatnonzero(labels == k) for k in np.flatnonzero(run.result.sizes >= FEWEST_POSTS).tolist()}
    flags: list[list[Flag]] = [[] for _ in range(run.result.n_topics)]
    wanted = {topic: posts for topic, posts in members.items() if only is None or topic in only}
    for topic, posts in wanted.items():
        if flag := _copies(run, posts, holds[posts]) or _template(run, posts):
            flags[topic].append(flag)
    for topic, flag in (*_accounts(run, wanted), *_mixtures(run, members, holds)):
        if topic in wanted:
            flags[topic].append(flag)
    return flags


def with_flags(table: pd.DataFrame, run: Run) -> pd.DataFrame:
    """A table with a row for each topic, with `flags` (their kinds) and `flagged_because` added."""
    flags = topic_flags(run)
    return table.assign(
        flags=[", ".join(flag.kind for flag in own) for own in flags],
        flagged_because=[" ".join(flag.why for flag in own) for own in flags],
    )


def _copies(run: Run, posts: np.ndarray, holds: sparse.csr_array) -> Flag | None:
    """Some copies of a flood stand for themselves, so posts made of the words that most posts hold count too."""
    core = holds.sum(axis=0) >= len(posts) / 2
    shared = holds @ core.astype(np.float32)
    likeness = shared / (holds.sum(axis=1) + core.sum() - shared) * (core.sum() >= _CORE_WORDS)
    is_copy = ~run.corpus.is_original[posts] | (likeness >= _LIKE_THE_CORE)
    if is_copy.mean() < COPIES:
        return None
    if run.info.has_text:
        _, sets, sizes = np.unique(run.corpus.originals[posts], return_inverse=True, return_counts=True)
        example = posts[np.lexsort((-sizes[sets], likeness < _LIKE_THE_CORE))[0]]
        why = Message("{share:.0%} of its posts are copies or near copies, such as “{post}”")
        why = why.format(share=is_copy.mean(), post=_quoted(run.corpus.texts[example].as_py()))
    else:
        why = Message("{share:.0%} of its posts are copies or near copies.").format(share=is_copy.mean())
    return Flag("copies", Message("Many copies"), why)


def _template(run: Run, posts: np.ndarray) -> Flag | None:
    """Posts that open with the same label (Today's cartoon:, A5:) or hold the same long run of words."""
    texts = [text[:_READ] for text in run.corpus.texts.take(_spread(posts, _TEMPLATE_POSTS)).to_pylist()]
    # Listing frames is slow, and one that is common enough shows in a few posts too.
    some = texts[:: max(len(texts) // _FRAMED_POSTS, 1)]
    seen = Counter(chain.from_iterable(dict.fromkeys(_frames(_plain(text))).keys() for text in some))
    candidates = [frame for frame, count in seen.most_common(_CANDIDATES) if count >= len(some) * ONE_TEMPLATE / 3]
    plain = list(map(_plain, texts)) if candidates else []
    counts = {frame: sum(frame in text for text in plain) for frame in candidates}
    frame, count = max(counts.items(), key=lambda item: item[1], default=("", 0))
    if count < ONE_TEMPLATE * len(texts):
        return None
    as_written = re.compile(re.escape(frame).replace("0", f"(?:{_NUMBERING.pattern})"), re.IGNORECASE)
    wording = next((found[0] for text in texts if (found := as_written.search(text))), frame)
    why = Message("About {share:.0%} of its posts have the same wording, as in “{wording}”")
    why = why.format(share=round(20 * count / len(texts)) / 20, wording=_quoted(wording))
    return Flag("template", Message("One template"), why)


def _plain(text: str) -> str:
    return _NUMBERING.sub("0", text).lower()


def _frames(text: str) -> list[str]:
    return [*([label[0]] if (label := _LABEL.match(text)) else ()), *_RUN.findall(text)]


def _accounts(run: Run, members: dict[int, np.ndarray]) -> Iterator[tuple[int, Flag]]:
    """By its author, or else by its group."""
    dataset, found = run.dataset, dict[int, Flag]()
    for column in filter(None, (dataset.group_column, dataset.author_column)):
        found.update(_by_column(run, members, column))
    yield from found.items()


def _by_column(run: Run, members: dict[int, np.ndarray], column: str) -> Iterator[tuple[int, Flag]]:
    groups, names = pd.factorize(run.dataset.table[column].iloc[run.corpus.rows])
    if column == run.dataset.author_column:
        is_account = np.bincount(groups, run.dataset.authors[run.corpus.rows] >= 0) > 0
    else:
        is_account = np.array([not _RATING.fullmatch(name) for name in names])
    if is_account.sum() < FEWEST_ACCOUNTS:
        return
    overall = np.bincount(groups) / len(groups)
    for topic, posts in members.items():
        shares = np.bincount(groups[posts]) / len(posts)
        top = shares.argmax()
        if is_account[top] and shares[top] >= max(ONE_ACCOUNT, 2 * overall[top]):
            why = Message("{share:.0%} of its posts are from {account}, which has {overall:.0%} of all posts.")
            why = why.format(share=shares[top], account=_quoted(names[top]), overall=overall[top])
            yield topic, Flag("account", Message("One account or group"), why)


def _mixtures(run: Run, members: dict[int, np.ndarray], holds: sparse.csr_array) -> Iterator[tuple[int, Flag]]:
    """Cohesion is the share of pairs of distinct posts that have one of the topic's marking words in common.

    It is higher where posts are long, so topics are held against each other.
    """
    corpus, cohesion = run.corpus, {}
    words = leading_words(marking_weights(corpus, run.result.labels, run.result.n_topics), _COHESION_WORDS)
    for topic, posts in members.items():
        if (count := len(posts := _spread(posts[corpus.is_original[posts]], _COHESION_POSTS))) >= FEWEST_POSTS:
            # A bit for each word, since a product of matrices would set all of BLAS's threads spinning.
            bits = (holds[posts][:, words[topic]] @ 2.0 ** np.arange(len(words[topic]))).astype(np.uint32)
            pairs = np.count_nonzero(bits[:, None] & bits) - np.count_nonzero(bits)
            cohesion[topic] = pairs / (count * (count - 1))
    usual = np.median(list(cohesion.values())) if cohesion else 0
    why = Message(
        "Two of its posts have one of its words in common in {share:.0%} of cases, against {usual:.0%} in a usual "
        "topic, so it may hold several subjects."
    )
    for topic, share in cohesion.items():
        if share < min(LOOSE, LOOSER_THAN_OTHERS * usual):
            yield topic, Flag("mixture", Message("May be a mixture"), why.format(share=share, usual=usual))


def _spread(posts: np.ndarray, most: int) -> np.ndarray:
    return posts[np.linspace(0, len(posts) - 1, min(most, len(posts))).astype(int)]


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return text[:_QUOTED] + "…" * (len(text) > _QUOTED)
