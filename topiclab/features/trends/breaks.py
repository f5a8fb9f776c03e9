"""Signs that the gathering changed: a sudden change in who posts, or in a word that nearly all posts hold."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.glossary import Glossary
from topiclab.language.message import Message, sentences
from topiclab.periods import Periods, has_clock
from topiclab.result import holdings, sum_by_label
from topiclab.text.subset import Subset, holds_any

MOST_OF_A_KIND = 5
NEARLY_ALL, WORD_JUMP, POSTER_JUMP = 0.85, 0.15, 0.1
"""Shares of the posts."""
_MOST_SLICES, _FEWEST_POSTS, _STANDARD_ERRORS = 250, 50, 4
_DAYS = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30, "year": 365}
_CANDIDATES, _READ = 8, 30_000


class _Jump(NamedTuple):
    column: int
    place: int
    """The first slice after it."""
    before: float
    after: float
    posts: float
    """How many more or fewer that is, on the side with fewer posts."""


def find_breaks(subset: Subset, corpus: Corpus | None, glossary: Glossary) -> pd.DataFrame:
    """date, kind (word or poster), name, before, after (shares of the posts on either side) and sentence, by date."""
    span = (np.nanmax(subset.times) - np.nanmin(subset.times)) / np.timedelta64(1, "D")
    units = [unit for unit, days in _DAYS.items() if span / days < _MOST_SLICES or unit == "year"]
    slices = subset.periods(units[units[0] == "hour" and not has_clock(subset.times)])
    rows = [*_of_posters(subset, slices), *(_of_words(corpus, slices, glossary) if corpus else ())]
    table = [
        (slices.table["start"][jump.place], kind, name, jump.before, jump.after, sentence)
        for jump, kind, name, sentence in sorted(rows, key=lambda row: row[0].place)
    ]
    columns = ["date", "kind", "name", "before", "after", "sentence"]
    return pd.DataFrame(table, columns=columns, dtype=object).astype({"date": "M8[s]", "before": float, "after": float})


def _of_posters(subset: Subset, slices: Periods) -> Iterator[tuple[_Jump, str, str, str]]:
    dataset, dated = subset.dataset, slices.of_post >= 0
    found = []
    for column in {dataset.author_column, dataset.group_column} - {None, dataset.text_column}:
        cells = dataset.table[column][dated]
        names = cells[cells != ""].value_counts().index[:100]
        places = slices.of_post[dated] * (len(names) + 1) + names.get_indexer(cells) + 1
        counts = np.bincount(places, minlength=len(slices) * (len(names) + 1)).reshape(len(slices), -1)
        jumps = _jumps(counts[:, 1:], counts.sum(axis=1), POSTER_JUMP)
        found += [(jump, names[jump.column], column) for jump in jumps]
    for jump, name, role in sorted(found, key=lambda one: (-one[0].posts, one[1:]))[:MOST_OF_A_KIND]:
        said = Message("Around {date}, the posts with {role} “{name}” go from {before:.0%} of all to {after:.0%}.")
        yield jump, "poster", name, said.format(date=_date(slices, jump), name=name, role=role, **jump._asdict())


def _of_words(corpus: Corpus, slices: Periods, glossary: Glossary) -> Iterator[tuple[_Jump, str, str, str]]:
    posts = np.flatnonzero(slices.of_post[corpus.rows] >= 0)
    posts = posts[:: len(posts) // _READ + 1]
    of_post, holds = slices.of_post[corpus.rows[posts]], holdings(corpus.select(posts))
    totals, by_slice = np.bincount(of_post, minlength=len(slices)), sum_by_label(holds, of_post, len(slices))
    overall = holds.sum(axis=0) / max(len(posts), 1)
    words = [word for word in np.argsort(-overall, kind="stable")[:_CANDIDATES] if overall[word] > NEARLY_ALL / 6]
    if not words:
        return
    # A search finds a word inside longer ones too.
    texts = corpus.texts.take(posts)
    held = holds[:, words].toarray() + np.column_stack([holds_any(texts, [corpus.vocabulary[w]]) for w in words])
    counts = sum_by_label(np.minimum(held, 1), of_post, len(slices))
    jumps = [jump for jump in _jumps(counts, totals, WORD_JUMP) if max(jump.before, jump.after) >= NEARLY_ALL]
    for jump in jumps[:MOST_OF_A_KIND]:
        (word,) = glossary.shown([corpus.vocabulary[words[jump.column]]])
        said = Message("Around {date}, the posts that hold “{name}” go from {before:.0%} of all to {after:.0%}.")
        said = said.format(date=_date(slices, jump), name=word, **jump._asdict())
        before, after = (by_slice[side].sum(axis=0) / totals[side].sum() for side in _sides(jump.place, len(slices)))
        # Another search word may have given way to it.
        moves = np.sign(jump.before - jump.after) * (after - before)
        other = np.argmax(moves * (np.minimum(before, after) < np.maximum(before, after) / 10))
        also = Message("Those with “{name}” go from {before:.0%} to {after:.0%}.")
        also = also.format(name=glossary.shown([corpus.vocabulary[other]])[0], before=before[other], after=after[other])
        yield jump, "word", word, sentences([said, also]) if moves[other] >= WORD_JUMP else said


def _date(slices: Periods, jump: _Jump) -> str:
    return str(slices.table["start"][jump.place]).removesuffix(" 00:00:00").removesuffix(":00")


def _sides(place: int, slices: int, reach: int | None = None) -> tuple[slice, slice]:
    reach = reach or max(slices // 10, 2)
    return slice(max(place - reach, 0), place), slice(place, place + reach)


def _jumps(counts: np.ndarray, totals: np.ndarray, least: float) -> list[_Jump]:
    """Of shares (slices, columns), the largest first: large, lasting, and mostly made within two slices."""
    shares, found = counts / np.maximum(totals, 1)[:, None], []
    for place in range(2, len(totals) - 1):
        sides = _sides(place, len(totals))
        if (posts := min(totals[side].sum() for side in sides)) < _FEWEST_POSTS:
            continue
        before, after = (np.average(shares[side], axis=0, weights=totals[side]) for side in sides)
        near = [counts[side].sum(axis=0) / max(totals[side].sum(), 1) for side in _sides(place, len(totals), 2)]
        doubt = sum(
            np.average((shares[side] - mean) ** 2, axis=0, weights=totals[side]) / np.count_nonzero(totals[side])
            + mean * (1 - mean) / totals[side].sum()
            for side, mean in zip(sides, (before, after), strict=True)
        )
        size, is_gap = np.abs(after - before), not all(totals[side].any() for side in _sides(place, len(totals), 2))
        is_sudden = is_gap | ((near[1] - near[0]) * np.sign(after - before) >= size / 2)
        for column in np.flatnonzero(is_sudden & (size >= least) & (size**2 > _STANDARD_ERRORS**2 * doubt)):
            found.append(_Jump(int(column), place, before[column], after[column], size[column] * posts))
    kept: list[_Jump] = []
    for jump in sorted(found, key=lambda jump: -abs(jump.after - jump.before)):
        earlier, later = _sides(jump.place, len(totals))
        if not any(other.column == jump.column and earlier.start <= other.place < later.stop for other in kept):
            kept.append(jump)
    return kept
