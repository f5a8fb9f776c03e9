"""Finding the emotions of a dataset's posts."""

from __future__ import annotations

import dataclasses
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.correction import Evidence
from topiclab.dataset import Dataset, kept_with_dataset
from topiclab.features.coding.checks import EMOTION_SCHEME, Answers, Checks, Scheme
from topiclab.features.coding.columns import as_answers, categories_in, column_named, values_in
from topiclab.features.coding.learning import Start, teach
from topiclab.features.coding.post_features import post_features
from topiclab.features.emotions.columns import meanings_of
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.scoring import LABELS, POLARITY_LABELS, EmotionScores, score_texts, texts_to_read
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.progress import SILENT, Progress
from topiclab.store.cache import cached
from topiclab.store.workspace import Workspace
from topiclab.text.copies import originals_of
from topiclab.text.lexicon import POLARITY_OF, Lexicon, built_in_lexicon
from topiclab.text.subset import Subset

_POLARITY_SCHEME = Scheme("polarities", "polarity", list(POLARITY_LABELS))
_MERGING = np.array([POLARITY_LABELS.index(POLARITY_OF[label]) for label in LABELS])
_TRUST_IN_COLUMN = 0.75
"""Where teaching starts. The checks soon tell how good the user's classifier is."""


def find_emotions(
    posts: Dataset | Subset,
    lexicon: Lexicon | None = None,
    *,
    reposted_text: bool = False,
    progress: Progress = SILENT,
    texts: pa.Array | None = None,
    checks: Checks | None = None,
    from_column: str | None = None,
) -> Emotions:
    """Score with `lexicon`, by default the built-in one. `texts` saves time if `texts_to_read` was already called.

    `from_column` holds the emotions or polarities of the user's own classifier, and `checks` people's.
    """
    subset, lexicon = Subset.of(posts), lexicon or built_in_lexicon()
    scoring = progress.part(0, 0.3 if checks else 1)
    if texts is None:
        texts = texts_to_read(subset.dataset, reposted_text, scoring.part(0, 0.4))
    has_words = subset.holds & is_filled(texts)
    scores = score_texts(subset.emptied(texts), lexicon, scoring.part(0.4, 1), subset.dataset.cache)
    originals = copies_read(subset.dataset, reposted_text, texts)
    scored = emotions_from(subset, lexicon, reposted_text, scores, has_words, originals)
    return with_checks(scored, checks, from_column, progress.part(0.3, 1)) if checks or from_column else scored


def emotions_from(
    subset: Subset,
    lexicon: Lexicon,
    reposted_text: bool,
    scores: EmotionScores,
    has_words: np.ndarray,
    originals: np.ndarray,
) -> Emotions:
    guesses = np.where(has_words, scores.labels, -1)
    evidence = Evidence(guesses, np.full(len(guesses), -1), notes=_said_of(lexicon))
    labels = Labels(subset.dataset, "emotion", LABELS, guesses, evidence, originals)
    return Emotions(
        subset, lexicon, reposted_text, scores, labels, _polarities(labels), len(subset) - int(has_words.sum())
    )


def with_checks(
    scored: Emotions, checks: Checks | None, from_column: str | None = None, progress: Progress = SILENT
) -> Emotions:
    """Learn again, without scoring again. `scored` is what `find_emotions` gives without checks or a column."""
    dataset, has_words, checks = scored.dataset, scored.labels.of_post >= 0, checks or Checks(EMOTION_SCHEME)
    from_column = column_named(dataset, from_column) if from_column else None
    own, is_coarse = _read(dataset, from_column) if from_column else (None, False)
    counted = has_words if own is None else has_words & (own >= 0)
    features = partial(post_features, dataset, scored.reposted_text, progress)
    taught = partial(teach, dataset, counted, features, originals=scored.labels.originals)

    start = Start(scored.scores.labels, lambda: scored.scores.chances, notes=_said_of(scored.lexicon))
    if own is not None and not is_coarse:
        start = _start_from(own, start)
    labels = taught("emotion", checks.fine, start)
    if is_coarse or checks.fine != checks:
        merged = Start(_MERGING[start.labels], lambda: start.chances() @ np.eye(3)[_MERGING], start.is_final)
        merged = _start_from(own, merged) if own is not None and is_coarse else merged
        polarities = taught("polarity", checks.merged(_POLARITY_SCHEME, _MERGING), merged)
    else:
        polarities = _polarities(labels)
    return dataclasses.replace(
        scored,
        labels=labels,
        polarities=polarities,
        unlabelled_posts=int(has_words.sum() - counted.sum()),
        from_column=from_column,
        column_is_coarse=is_coarse,
    )


def emotion_answers(posts: Dataset, column: str, is_shuffled: bool = False) -> Answers:
    """The emotions, or else the polarities, that a column holds."""
    column = column_named(posts, column)
    categories, is_coarse = _read(posts, column)
    return as_answers(column, categories, is_shuffled, is_coarse)


def column_key(posts: str) -> str:
    """Where a workspace keeps the `from_column` of the dataset with this digest."""
    return f"emotions.from_column.of-{posts}"


def chosen_column(workspace: Workspace, posts: Dataset) -> str | None:
    column = workspace.recall(column_key(posts.digest))
    return column if column in posts.table else None


def choose_column(workspace: Workspace, posts: Dataset, column: str | None) -> None:
    """Refuses one that holds neither emotions nor polarities."""
    if column:
        _read(posts, column_named(posts, column))
    workspace.remember(**{column_key(posts.digest): column})


@kept_with_dataset
def has_own_words(posts: Dataset, reposted_text: bool) -> np.ndarray:
    return is_filled(texts_to_read(posts, reposted_text))


@kept_with_dataset
def copies_read(posts: Dataset, reposted_text: bool, texts: pa.Array | None = None) -> np.ndarray:
    """Each row's original, by what is read of it. `texts` saves time if `texts_to_read` was already called."""
    read = texts_to_read(posts, reposted_text) if texts is None else texts
    return cached(posts.cache, "copies", read, (), lambda: {"originals": originals_of(read)})["originals"]


def _said_of(lexicon: Lexicon) -> tuple[str, ...]:
    return (Message("The scorer is model-labelled."),) * lexicon.is_model_labelled


def _polarities(emotions: Labels) -> Labels:
    return emotions.merged("polarity", POLARITY_LABELS, _MERGING)


def is_filled(texts: pa.Array) -> np.ndarray:
    return pc.binary_length(texts).to_numpy() > 0


def _read(posts: Dataset, column: str) -> tuple[np.ndarray, bool]:
    places, is_coarse = meanings_of(values_in(posts, column), column)
    return categories_in(posts, column, places), is_coarse


def _start_from(own: np.ndarray, scorer: Start) -> Start:
    def chances() -> np.ndarray:
        ours = scorer.chances()
        return _TRUST_IN_COLUMN * np.eye(ours.shape[1])[own.clip(0)] + (1 - _TRUST_IN_COLUMN) * ours

    return Start(own.clip(0), chances, is_final=True)
