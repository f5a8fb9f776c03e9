"""The lexicon's emotions against the judges'."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.features.judging.items import EMOTION
from topiclab.features.judging.ratings import Ratings, mean_of_answered
from topiclab.labels import wilson_interval


def lexicon_tables(ratings: Ratings) -> dict[str, pd.DataFrame]:
    """A post's true emotion is the one that most judges gave it. Where they tie it is counted, but not scored."""
    posts = ratings.only(EMOTION)
    if not posts.items:
        return {}
    names = posts.items[0].options
    votes = np.stack([np.sum(posts.choices == emotion, 1) for emotion in range(len(names))], axis=1)
    settled = np.sum(votes == votes.max(axis=1, keepdims=True), 1) == 1
    cells = votes.argmax(axis=1) * len(names) + np.array([item.key for item in posts.items])
    confusion = np.bincount(cells[settled], minlength=len(names) ** 2).reshape(len(names), -1)
    agreed, by_judges, by_lexicon = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    f1 = _share(2 * agreed, by_judges + by_lexicon)
    low, high = wilson_interval(agreed.sum(), by_judges.sum())
    summary = {
        "macro_f1": float(mean_of_answered(f1)),
        "emotions": np.count_nonzero(by_judges + by_lexicon),
        "accuracy": float(_share(agreed.sum(), by_judges.sum())),
        "low": float(low),
        "high": float(high),
        "scored": settled.sum(),
        "tied": np.sum(votes.any(axis=1) & ~settled),
        "unanswered": np.sum(~votes.any(axis=1)),
    }
    by_emotion = {
        "emotion": names,
        "f1": f1,
        "precision": _share(agreed, by_lexicon),
        "recall": _share(agreed, by_judges),
        "agreed": agreed,
        "by_judges": by_judges,
        "by_lexicon": by_lexicon,
    }
    return {
        "lexicon": pd.DataFrame([summary]),
        "lexicon_emotions": pd.DataFrame(by_emotion),
        "lexicon_confusion": pd.DataFrame(confusion, pd.Index(names, name="judges_say"), names).reset_index(),
    }


def _share(part: np.ndarray, whole: np.ndarray) -> np.ndarray:
    return part / np.where(whole > 0, whole, np.nan)
