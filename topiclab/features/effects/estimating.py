"""From labels and columns to a table of differences, corrected for the number of tests."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from topiclab.errors import InputError
from topiclab.features.effects.columns import FEWEST_POSTS, Groups, Numbers
from topiclab.features.effects.comparing import MOST_TERMS, Comparison
from topiclab.features.effects.question import Question
from topiclab.features.effects.timing import timing_of
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.regression import Estimates, adjusted
from topiclab.text.subset import Subset

LEVEL = 0.05
POINTS, PERCENT, OWN_UNITS = "points", "percent", "own"
_MOST_PERIODS = 250


@dataclass(frozen=True, eq=False)
class Effects:
    labels: Labels
    table: pd.DataFrame
    """A row for each category and term. docs/commands.md names the columns."""
    overall: pd.DataFrame
    """column, posts, size and p, for each column that was asked about."""
    left_out: dict[str, int]
    """The first reason that applies → posts of the subset."""
    notes: tuple[str, ...]
    """How posts were compared, as sentences."""
    is_of_outcome: bool


class _Part(NamedTuple):
    """What was found about one column."""

    table: pd.DataFrame
    overall: dict[str, Any]
    notes: list[str]


def effects_by(
    labels: Labels, subset: Subset, by: Sequence[Groups | Numbers], adjust: Sequence[Groups | Numbers], asked: Question
) -> Effects:
    """How each category's share differs with each column of `by`, in percentage points."""
    counted, left_out = _complete(labels, subset, [*by, *adjust])
    if asked.reference and not any(isinstance(own, Groups) and asked.reference in own.names for own in by):
        raise InputError("There is no group '{group}' to compare with (--reference).").format(group=asked.reference)
    parts = [_of_column(labels, own, [*(o for o in by if o is not own), *adjust], counted, asked) for own in by]
    return _corrected(labels, parts, left_out, is_of_outcome=False)


def effects_on(
    labels: Labels, subset: Subset, outcome: Numbers, adjust: Sequence[Groups | Numbers], asked: Question
) -> Effects:
    """How `outcome` differs between each category's posts and the others."""
    counted, left_out = _complete(labels, subset, [outcome, *adjust])
    categories = Groups(labels.kind, labels.of_post, labels.names).largest(len(labels.names), counted)
    model, notes = _comparison(labels, outcome, outcome, categories, adjust, counted, asked)
    fit, named = model.fit, slice(len(categories.names))
    overall = _overall(outcome, model)
    table = pd.DataFrame({"category": categories.names, "term": outcome.name, "column": outcome.name})
    table = table.assign(posts=model.posts[named].astype(int), mean=outcome.unscaled(model.means[named, 0]))
    table = table.assign(unit=PERCENT if outcome.in_logs else OWN_UNITS, **_columns(fit, named))
    if count := len(labels.names) - len(table):
        said = Message("Categories with under {fewest} posts ({count:,}) only count among the other posts.")
        notes.append(said.format(fewest=FEWEST_POSTS, count=count))
    table = table.iloc[np.argsort([labels.names.index(name) for name in categories.names])]
    return _corrected(labels, [_Part(table, overall, notes)], left_out, is_of_outcome=True)


def _of_column(
    labels: Labels, column: Groups | Numbers, adjust: list[Groups | Numbers], counted: np.ndarray, asked: Question
) -> _Part:
    x = column.largest(asked.most_groups, counted) if isinstance(column, Groups) else column
    y = Groups(labels.kind, labels.of_post, labels.names)
    model, notes = _comparison(labels, column, y, x, adjust, counted, asked)
    fit: Estimates = model.fit
    terms = pd.DataFrame({"column": [x.name], "group": "", "versus": "", "step": np.nan})
    overall, scale = _overall(column, model), 100.0
    if isinstance(x, Numbers):
        step = 1 if x.in_logs else 10 ** np.floor(np.log10(model.spread(x)))
        term = f"{x.name} ×2" if x.in_logs else x.name if step == 1 else f"{x.name} +{step:g}"
        terms, scale = terms.assign(term=term, step=np.nan if x.in_logs else step), scale * step
    else:
        terms = terms.iloc[[0] * len(x.names)].assign(group=x.names, term=[f"{x.name}={name}" for name in x.names])
        if len(model.posts) > len(x.names):
            said = Message("The {count:,} largest groups of '{column}' get a result. {posts:,} posts are in others.")
            notes.append(said.format(count=len(x.names), column=x.name, posts=int(model.posts[-1])))
        if asked.reference in x.names:
            fit, terms = model.against(x.names.index(asked.reference)), terms.assign(versus=asked.reference)
        elif isinstance(column, Groups) and asked.reference in column.names:
            raise InputError("The group '{group}' is too small to compare with.").format(group=asked.reference)
    named, size = slice(len(terms)), len(labels.names)
    table = terms.assign(posts=model.posts[named].astype(int)).iloc[np.repeat(np.arange(len(terms)), size)]
    table = table.assign(category=[*labels.names] * len(terms), share=model.means[named].ravel(), unit=POINTS)
    table = table.assign(**_columns(fit, named, scale))
    return _Part(table[(table["versus"] == "") | (table["versus"] != table["group"])], overall, notes)


def _complete(labels: Labels, subset: Subset, columns: Sequence[Groups | Numbers]) -> tuple[np.ndarray, dict[str, int]]:
    """The posts without a gap, and how many others there are for each reason."""
    counted, left_out = subset.holds.copy(), dict[str, int]()
    gaps = {Message("without a label"): labels.of_post < 0}
    gaps |= {Message("without a value of '{column}'").format(column=own.name): own.of_post < 0 for own in columns}
    for reason, applies in gaps.items():
        if count := int((counted & applies).sum()):
            left_out[reason] = count
        counted &= ~applies
    if counted.sum() < 2 * FEWEST_POSTS:
        raise InputError(
            "Only {count:,} posts have a label and a value in each of these columns, which is too few to compare."
        ).format(count=int(counted.sum()))
    if np.ptp(labels.of_post[counted]) == 0:
        raise InputError("All these posts have the same label, so there is nothing to compare.")
    return counted, left_out


def _comparison(
    labels: Labels,
    column: Groups | Numbers,
    y: Groups | Numbers,
    x: Groups | Numbers,
    adjust: Sequence[Groups | Numbers],
    counted: np.ndarray,
    asked: Question,
) -> tuple[Comparison, list[str]]:
    """`column` is the one asked about, with all its groups. The notes say how the posts are compared."""
    if np.ptp(column.of_post[counted]) == 0:
        raise InputError("'{column}' has the same value in all posts, so there is nothing to compare.").format(
            column=column.name
        )
    if isinstance(x, Groups) and not x.names:
        raise InputError("No group of '{column}' has the {fewest} posts that a comparison needs.").format(
            column=x.name, fewest=FEWEST_POSTS
        )
    notes = list(_readings(column, adjust))
    is_crowded = any(isinstance(own, Groups) and len(own.names) > MOST_TERMS for own in adjust)
    most_periods = MOST_TERMS - 1 if is_crowded else _MOST_PERIODS
    timing = timing_of(column, labels.dataset.times, counted, asked.adjust_for_time, most_periods)
    if timing.periods is not None:
        adjust = [*adjust, Groups("", timing.periods, [""] * (timing.periods.max() + 1))]
    clusters = labels.clusters
    if isinstance(column, Groups):
        clusters = clusters.for_comparing(np.where(counted, column.of_post, -1))
    if timing.stretches is not None:
        clusters = replace(clusters, authors=timing.stretches)
    elif clusters.has_authors:
        notes.append(Message("The intervals allow for authors and copies."))
    else:
        notes.append(Message("The intervals allow for copies, and take other posts as independent."))
    return Comparison(y, x, adjust, counted, clusters), [*timing.notes, *notes]


def _readings(column: Groups | Numbers, adjust: Sequence[Groups | Numbers]) -> Iterator[str]:
    if adjust:
        yield Message("Adjusted for: {columns}.").format(columns=", ".join(own.name for own in adjust))
    for own in (column, *adjust):
        if isinstance(own, Numbers) and own.in_logs:
            said = Message("'{column}' is taken as a logarithm, so that a few large values do not decide.")
            yield said.format(column=own.name)
            if own.shift:
                yield Message("As it can be 0, ratios are those of '{column}' plus 1.").format(column=own.name)


def _overall(column: Groups | Numbers, model: Comparison) -> dict[str, Any]:
    """Simes's test that nothing differs."""
    is_unknown = np.isnan(model.fit.value).all()
    if is_unknown or model.is_outcome_fixed:
        raise InputError(
            "Posts that are alike in what is adjusted for do not differ in '{column}'. Take a column out of 'Adjust "
            "for' (--adjust), or turn off 'Adjust for time' (--no-adjust-for-time)."
        ).format(column=model.x.name if is_unknown else column.name)
    p = np.nanmin(adjusted(model.fit.p))
    return {"column": column.name, "posts": int(model.posts.sum()), "size": model.size(), "p": float(p)}


def _columns(fit: Estimates, rows: slice, scale: float = 1) -> dict[str, np.ndarray]:
    columns = {"estimate": scale * fit.value, "std_error": scale * np.sqrt(fit.variance), "freedom": fit.freedom}
    return {name: values[rows].ravel() for name, values in columns.items()}


def _corrected(labels: Labels, parts: Sequence[_Part], left_out: dict[str, int], is_of_outcome: bool) -> Effects:
    """With R of m tests passed, intervals have the level 1 − 0.05 · R / m: just those that passed leave out 0."""
    table = pd.concat([part.table for part in parts], ignore_index=True)
    found = Estimates(table["estimate"].to_numpy(), table["std_error"].to_numpy() ** 2, table.pop("freedom").to_numpy())
    p_adjusted, is_unknown = adjusted(found.p), np.isnan(found.value)
    low, high = found.interval(1 - LEVEL * max((p_adjusted < LEVEL).sum(), 1) / max((~is_unknown).sum(), 1))
    table = table.assign(low=low, high=high, p_adjusted=p_adjusted, p=found.p)
    if (table["unit"] == PERCENT).all():
        table[["estimate", "low", "high"]] = 100 * (2 ** table[["estimate", "low", "high"]] - 1)
        table["std_error"] *= (100 + table["estimate"]) * np.log(2)
    notes = [note for part in parts for note in part.notes]
    if len(unknown := table["category" if is_of_outcome else "term"][is_unknown].unique()):
        said = Message("No result for {names}: no other posts are alike in what is adjusted for.")
        notes.append(said.format(names=", ".join(unknown)))
    if labels.evidence:
        notes.append(Message("The labels are taken as given: checks do not correct these differences."))
    first = ["category", "term", "estimate", "low", "high", "p_adjusted", "unit"]
    overall = pd.DataFrame([part.overall for part in parts])
    table = table[[*first, *table.columns.drop(first)]]
    return Effects(labels, table, overall, left_out, tuple(dict.fromkeys(notes)), is_of_outcome)
