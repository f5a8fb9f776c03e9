"""Checking posts, in emotions or in the user's own categories, and labelling all posts from the checks."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from topiclab.agreement import Agreement, agreement
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.features.coding import store
from topiclab.features.coding.checks import (
    CANNOT_TELL,
    EMOTION_SCHEME,
    NO_ANSWER,
    Answers,
    Checks,
    Scheme,
    dealing_order,
    key_of,
)
from topiclab.features.coding.columns import as_answers, categories_in, column_named, values_in
from topiclab.features.coding.learning import teach
from topiclab.features.coding.post_features import post_features
from topiclab.features.coding.result import KIND, Coded
from topiclab.features.emotions import saved_lexicons
from topiclab.features.emotions.scoring import POLARITY_LABELS
from topiclab.progress import SILENT, Progress
from topiclab.store.files import locked
from topiclab.store.workspace import Workspace, new_id
from topiclab.text.subset import Subset
from topiclab.workflow.emotions import copies_read, emotion_answers, has_own_words
from topiclab.workflow.judged_emotions import judges_answers

__all__ = ["CANNOT_TELL", "EMOTION_SCHEME", "Agreement", "Checks", "Coded", "Scheme", "agreement"]


def schemes(workspace: Workspace, posts: Dataset) -> list[Scheme]:
    """The emotions, then the user's own, oldest first."""
    saved = (store.load_checks(workspace, posts, item) for item in store.saved_ids(workspace, posts))
    return [EMOTION_SCHEME, *(own.scheme for own in saved if own is not None and own.scheme.id != EMOTION_SCHEME.id)]


def add_scheme(workspace: Workspace, posts: Dataset, name: str, categories: Sequence[str]) -> Scheme:
    scheme = Scheme(new_id(), name.strip(), [category.strip() for category in categories if category.strip()])
    return keep_checks(workspace, posts, Checks(scheme))


def keep_checks(workspace: Workspace, posts: Dataset, checks: Checks) -> Scheme:
    """Save a new scheme with its answers, such as `column_checks` gives."""
    with locked(workspace.root):
        if key_of(checks.scheme.name) in [key_of(other.name) for other in schemes(workspace, posts)]:
            raise InputError("There are already categories called “{name}”. Choose another name.").format(
                name=checks.scheme.name
            )
        store.add_checks(workspace, posts, checks)
    return checks.scheme


def rename_category(workspace: Workspace, posts: Dataset, scheme: Scheme, place: int, name: str) -> Scheme:
    return _change_categories(workspace, posts, scheme, lambda old: [*old[:place], name.strip(), *old[place + 1 :]])


def add_category(workspace: Workspace, posts: Dataset, scheme: Scheme, name: str) -> Scheme:
    return _change_categories(workspace, posts, scheme, lambda old: [*old, name.strip()])


def delete_scheme(workspace: Workspace, posts: Dataset, scheme: Scheme) -> None:
    """With its checks. The emotions lose only their checks, and the judges' stay in their studies."""
    store.delete_checks(workspace, posts, scheme.id)


def checks_of(workspace: Workspace, posts: Dataset, scheme: Scheme = EMOTION_SCHEME) -> Checks:
    saved = store.load_checks(workspace, posts, scheme.id)
    checks = Checks(scheme) if saved is None else saved
    for answers in judges_answers(workspace, posts) if scheme.id == EMOTION_SCHEME.id else ():
        checks = checks.with_answers(answers)
    return checks


def all_checks(workspace: Workspace, posts: Dataset) -> list[Checks]:
    """Those of each scheme, but for emotions that nobody has checked."""
    found = (checks_of(workspace, posts, scheme) for scheme in schemes(workspace, posts))
    return [checks for checks in found if checks.given or checks.scheme.id != EMOTION_SCHEME.id]


def next_posts(workspace: Workspace, subset: Subset, scheme: Scheme, count: int = 1) -> list[int]:
    """The rows to check next, at random; none if all are checked."""
    dataset, posts = subset.dataset, subset.holds
    if scheme.id == EMOTION_SCHEME.id:
        posts = posts & has_own_words(dataset, saved_lexicons.reads_reposted_text(workspace, dataset.digest))
    order, settled = dealing_order(posts), checks_of(workspace, dataset, scheme).settled(len(dataset))
    return order[settled[order] == NO_ANSWER][:count].tolist()


def record(workspace: Workspace, posts: Dataset, scheme: Scheme, row: int, category: int) -> None:
    """`category` is a position in the scheme, or CANNOT_TELL. It replaces an earlier answer given here for the row."""

    def add(checks: Checks) -> Checks:
        old = checks.on_page
        given = {at: said for at, said in zip(old.rows, old.categories, strict=True) if at != row}
        new = dataclasses.replace(old, rows=[*given, int(row)], categories=[*given.values(), int(category)])
        Checks(checks.scheme, [new]).verify(len(posts), 0)
        return checks.with_answers(new)

    _change(workspace, posts, scheme, add)


def undo(workspace: Workspace, posts: Dataset, scheme: Scheme, row: int | None = None) -> int | None:
    """Take back the page's answer for a row, by default its last. Returns that row, if there was one."""
    undone: list[int] = []

    def drop(checks: Checks) -> Checks:
        old = checks.on_page
        undone.extend(old.rows[-1:] if row is None else {row} & set(old.rows))
        given = {at: said for at, said in zip(old.rows, old.categories, strict=True) if at not in undone}
        return checks.with_answers(dataclasses.replace(old, rows=[*given], categories=[*given.values()]))

    _change(workspace, posts, scheme, drop)
    return undone[0] if undone else None


def checks_table(posts: Dataset, checks: Checks) -> pd.DataFrame:
    """The user's rows that were answered for, once for each answer, with its source."""
    table = []
    for answers in checks.given:
        names = dict(enumerate(POLARITY_LABELS if answers.is_coarse else checks.scheme.categories))
        said = [(names | {CANNOT_TELL: "cannot tell"})[category] for category in answers.categories]
        source = f"{answers.source} {answers.name}".strip()
        table += [(row, answer, source) for row, answer in zip(answers.rows, said, strict=True)]
    given = pd.DataFrame(table, columns=["row", "check", "check_source"])
    answered = dataclasses.replace(posts, table=posts.table.iloc[given.pop("row")].reset_index(drop=True))
    return answered.with_columns(given)


def column_checks(posts: Dataset, column: str, scheme: Scheme | None = None, is_shuffled: bool = False) -> Checks:
    """The column's answers in `scheme`, which gains the categories that it lacks, or else in a new one."""
    column = column_named(posts, column)
    if scheme and scheme.id == EMOTION_SCHEME.id:
        return Checks(scheme, [emotion_answers(posts, column, is_shuffled)])
    known = {key_of(name): name for name in scheme.categories} if scheme else {}
    known |= {key: name for key, name in values_in(posts, column).items() if key not in known}
    if len(known) < 2:
        raise InputError(
            "The column '{column}' has only one category. Fill in every post that was checked, also with such as 'no'."
        ).format(column=column)
    answers = as_answers(column, categories_in(posts, column, {key: k for k, key in enumerate(known)}), is_shuffled)
    return Checks(
        Scheme(scheme.id if scheme else new_id(), scheme.name if scheme else column, [*known.values()]), [answers]
    )


def add_column(workspace: Workspace, posts: Dataset, scheme: Scheme, column: str, is_shuffled: bool = False) -> None:
    def add(checks: Checks) -> Checks:
        read = column_checks(posts, column, checks.scheme, is_shuffled)
        return Checks(read.scheme, checks.given).with_answers(read.given[0])

    _change(workspace, posts, scheme, add)


def remove_answers(workspace: Workspace, posts: Dataset, scheme: Scheme, answers: Answers) -> None:
    """Those of a column, say. The judges' are in their study, and come back."""
    _change(workspace, posts, scheme, lambda checks: checks.with_answers(Answers(answers.source, answers.name)))


def code_posts(posts: Dataset | Subset, checks: Checks, progress: Progress = SILENT) -> Coded:
    """Only the first call for a dataset is slow. What a post passes on is read too: it is what the post is about."""
    subset = Subset.of(posts)
    features = partial(post_features, subset.dataset, True, progress)
    originals = copies_read(subset.dataset, True)
    return Coded(subset, checks, teach(subset.dataset, subset.holds, features, KIND, checks, originals=originals))


def _change(workspace: Workspace, posts: Dataset, scheme: Scheme, change: Callable[[Checks], Checks]) -> Checks:
    return store.change_checks(workspace, posts, scheme, change, may_begin=scheme.id == EMOTION_SCHEME.id)


def _change_categories(
    workspace: Workspace, posts: Dataset, scheme: Scheme, change: Callable[[list[str]], list[str]]
) -> Scheme:
    if scheme.id == EMOTION_SCHEME.id:
        raise InputError("The emotions cannot be changed. Make categories of your own instead.")

    def changed(old: Checks) -> Checks:
        return Checks(dataclasses.replace(old.scheme, categories=change(old.scheme.categories)), old.given)

    return _change(workspace, posts, scheme, changed).scheme
