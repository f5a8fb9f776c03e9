"""How far judges agree with each other, and the lexicon with them."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.features.judging.items import EMOTION, PRECISION, TOPIC_INTRUSION, WORD_INTRUSION
from topiclab.features.judging.ratings import Ratings, answered, mean_of_answered, ratio
from topiclab.labels import wilson_interval

_RESAMPLES = 500
_FEWEST_FOR_INTERVAL = 10


def _judged_units(ratings: Ratings) -> dict[str, np.ndarray]:
    """Each kind of question as (items, units of an item, judges)."""
    topics = ratings.only(PRECISION)
    units = {"topic_verdict": topics.choices[:, None], "word_mark": topics.marks}
    units |= {task: _rotated(ratings.only(task))[:, None] for task in (WORD_INTRUSION, TOPIC_INTRUSION)}
    units[EMOTION] = ratings.only(EMOTION).choices[:, None]
    return {question: values for question, values in units.items() if values.size}


def alpha_table(ratings: Ratings) -> pd.DataFrame:
    """The interval is a bootstrap over items, so that a topic's words stay together."""
    rows = []
    for question, values in _judged_units(ratings).items():
        units = values.reshape(-1, values.shape[2])
        terms = _unit_terms(units).reshape(*values.shape[:2], -1).sum(axis=1)
        terms = terms[terms[:, 1:].any(axis=1)]
        alpha, low, high = float(_alpha(terms.sum(axis=0))), np.nan, np.nan
        if len(terms) >= _FEWEST_FOR_INTERVAL and alpha < 1:
            draws = np.random.default_rng(0).multinomial(len(terms), [1 / len(terms)] * len(terms), _RESAMPLES)
            low, high = np.nanpercentile(_alpha(draws @ terms), [2.5, 97.5])
        pairable = {"units": np.sum(answered(units, 1) > 1), "values": int(terms[:, 1:].sum())}
        rows.append({"question": question, "alpha": alpha, "low": low, "high": high, **pairable})
    return pd.DataFrame(rows)


def agreement_with_rest(ratings: Ratings) -> dict[str, np.ndarray]:
    """By question and judge: the share of others' answers to the same units that equal theirs, and of how many."""
    columns = {}
    for question, values in _judged_units(ratings).items():
        units = values.reshape(-1, values.shape[2])
        given, counts = ~np.isnan(units), _counts(units)
        alike = np.take_along_axis(counts, np.nan_to_num(units).astype(int), 1) - 1
        pairs = np.sum(given * (counts.sum(axis=1, keepdims=True) - 1), 0)
        columns[question] = ratio(np.sum(given * alike, 0), pairs)
        columns[f"{question}_pairs"] = pairs
    return columns


def lexicon_tables(ratings: Ratings) -> dict[str, pd.DataFrame]:
    """A post's true emotion is the one that most judges gave it. Where they tie it is counted, but not scored."""
    posts = ratings.only(EMOTION)
    if not posts.items:
        return {}
    names = posts.items[0].options
    votes = np.stack([np.sum(posts.choices == emotion, 1) for emotion in range(len(names))], axis=1)
    settled = np.sum(votes == votes.max(axis=1, keepdims=True), 1) == 1
    cells = votes.argmax(axis=1) * len(names) + posts.keys
    confusion = np.bincount(cells[settled], minlength=len(names) ** 2).reshape(len(names), -1)
    agreed, by_judges, by_lexicon = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    f1 = ratio(2 * agreed, by_judges + by_lexicon)
    low, high = wilson_interval(agreed.sum(), by_judges.sum())
    summary = {
        "macro_f1": mean_of_answered(f1),
        "emotions": np.count_nonzero(by_judges + by_lexicon),
        "accuracy": ratio(agreed.sum(), by_judges.sum()),
        "low": low,
        "high": high,
        "scored": settled.sum(),
        "tied": np.sum(votes.any(axis=1) & ~settled),
        "unanswered": np.sum(~votes.any(axis=1)),
    }
    scores = {"f1": f1, "precision": ratio(agreed, by_lexicon), "recall": ratio(agreed, by_judges)}
    counts = {"agreed": agreed, "by_judges": by_judges, "by_lexicon": by_lexicon}
    return {
        "lexicon": pd.DataFrame([summary]),
        "lexicon_emotions": pd.DataFrame({"emotion": names, **scores, **counts}),
        "lexicon_confusion": pd.DataFrame(confusion, pd.Index(names, name="judges_say"), names).reset_index(),
    }


def _rotated(asked: Ratings) -> np.ndarray:
    """Options numbered so that the intruder takes each number in turn.

    As stored it is always the last, and alpha would put it down to chance that judges agree on it.
    """
    sizes = np.array([len(item.options) for item in asked.items])
    return (asked.choices + np.arange(len(sizes))[:, None]) % sizes[:, None]


def _counts(values: np.ndarray) -> np.ndarray:
    """(units, categories), for categories numbered from 0."""
    categories = range(int(np.nan_to_num(values).max(initial=0)) + 1)
    return np.stack([np.sum(values == category, 1) for category in categories], axis=1)


def _unit_terms(values: np.ndarray) -> np.ndarray:
    """For each unit, its term of the observed disagreement and then its n_uc; all 0 if it has a single value."""
    counts = _counts(values)
    counts[counts.sum(axis=1) < 2] = 0
    sizes = counts.sum(axis=1)
    return np.column_stack([(sizes**2 - np.sum(counts**2, 1)) / np.maximum(sizes - 1, 1), counts])


def _alpha(summed: np.ndarray) -> np.ndarray:
    """Krippendorff's alpha for nominal values, from the sum of the units' terms.

        alpha = 1 − (n − 1) · Σ_u (m_u² − Σ_c n_uc²) / (m_u − 1)  /  (n² − Σ_c n_c²)

    Unit u has m_u ≥ 2 values, n_uc of them in category c; n and n_c are their sums over such units.
    NaN if there is no such unit, or if all values are the same.
    """
    observed, totals = summed[..., 0], summed[..., 1:]
    expected = totals.sum(axis=-1) ** 2 - np.sum(totals**2, -1)
    return 1 - ratio((totals.sum(axis=-1) - 1) * observed, expected)
