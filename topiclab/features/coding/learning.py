"""From checks to labels: which answers may correct, and what all of them teach."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from topiclab.correction import FEWEST_CHECKS, Evidence
from topiclab.dataset import Dataset
from topiclab.features.coding.calibration import at_levels_of, calibrated
from topiclab.features.coding.checks import CANNOT_TELL, COLUMN, JUDGES, Checks, dealing_order
from topiclab.features.coding.post_features import PostFeatures
from topiclab.features.coding.randomness import flaw_of
from topiclab.features.coding.teaching import MOST_EXAMPLES, keyword_scores, ridge_scores
from topiclab.labels import Labels
from topiclab.language.message import Message


class Start(NamedTuple):
    """What a scorer says about each row before any check."""

    labels: np.ndarray
    chances: Callable[[], np.ndarray]
    is_final: bool = False
    """Its labels stay, and what is taught serves only the shares."""
    notes: tuple[str, ...] = ()
    """For as long as the shares are not corrected."""


def teach(
    dataset: Dataset,
    posts: np.ndarray,
    features: Callable[[], PostFeatures],
    kind: str,
    checks: Checks,
    start: Start | None = None,
    originals: np.ndarray | None = None,
) -> Labels:
    """A label for each post of the mask: people's where they gave one."""
    names, settled = checks.scheme.categories, checks.settled(len(dataset))
    answers, guesses = np.maximum(settled, -1), start.labels if start else np.full(len(dataset), -1)
    is_random, notes = _random_rows(dataset, posts, checks, features, start)
    is_random &= posts & (answers >= 0)
    sample, chances, taught = dealing_order(is_random), None, 0
    others = (answers >= 0) & ~is_random & (posts if start else True)  # A scorer reads only the subset.
    examples = np.concatenate([sample, dealing_order(others)])[:MOST_EXAMPLES]
    is_enough = len(sample) >= min(FEWEST_CHECKS, max(posts.sum(), 1))
    if is_enough or len(examples) >= (FEWEST_CHECKS if start else 1):
        chances = _chances(features(), start, posts, answers, len(names), examples, sample if is_enough else None)
        if not (start and start.is_final):
            guesses, taught = chances.argmax(axis=1), len(examples)
    if len(sample) and not is_enough:
        note = Message("Shares are corrected from {fewest} random checks on. There are {count:,} so far.")
        notes.append(note.format(fewest=FEWEST_CHECKS, count=len(sample)))
    notes += start.notes if start and not is_enough else ()
    guesses, answers = np.where(posts, guesses, -1), np.where(posts, answers, -1)
    cannot_tell = int(np.sum(settled[posts] == CANNOT_TELL))
    evidence = Evidence(
        guesses,
        answers,
        sample,
        chances,
        examples=taught,
        has_scorer=start is not None,
        cannot_tell=cannot_tell,
        notes=tuple(notes),
    )
    return Labels(dataset, kind, names, np.where(answers >= 0, answers, guesses), evidence, originals)


def _chances(
    features: PostFeatures,
    start: Start | None,
    posts: np.ndarray,
    answers: np.ndarray,
    size: int,
    examples: np.ndarray,
    sample: np.ndarray | None,
) -> np.ndarray:
    """Without a random sample, examples tell which post is which, but not how the scorer errs or how many there are."""
    first, said = start.chances().astype(np.float32) if start else None, np.eye(size)
    with threadpool_limits(1, "blas"):
        scores = ridge_scores(features, None if sample is None else first, examples, said[answers[examples]])
        keywords = keyword_scores(features, examples, said[answers[examples]])
        if sample is not None:
            return calibrated(scores, keywords, first, sample, said[answers[sample]])
        chances = calibrated(scores, keywords, first, examples, said[answers[examples]])
        return at_levels_of(start.labels, chances, posts) if start else chances


def _random_rows(
    dataset: Dataset, posts: np.ndarray, checks: Checks, features: Callable[[], PostFeatures], start: Start | None
) -> tuple[np.ndarray, list[str]]:
    """A mask of the answered rows that are a random sample of the posts, and why the others are not."""
    is_random, notes, narrower = np.zeros(len(dataset), bool), list[str](), np.zeros(len(dataset), bool)
    if checks.on_page.rows:
        is_random[checks.dealt(posts)] = True
        narrower[checks.on_page.rows] = True
    for answers in checks.fine.given:
        if answers.source == JUDGES:
            (is_random if answers.were_drawn_from(posts) else narrower)[answers.rows] = True
        elif answers.source == COLUMN:
            if flaw := flaw_of(answers, dataset, posts, features(), start.labels if start else None):
                note = Message("The filled rows of '{column}' are no random sample, so they correct no share: {flaw}.")
                notes.append(note.format(column=answers.name, flaw=flaw))
            else:
                is_random[answers.rows] = True
    if count := int(np.sum(narrower & posts & ~is_random)):
        note = Message(
            "{count:,} checks were drawn from a narrower subset than this one, so they teach, but correct no share."
        )
        notes.append(note.format(count=count))
    return is_random, notes
