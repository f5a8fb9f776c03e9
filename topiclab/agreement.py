"""How well guessed labels agree with people's, and what more checks would bring."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topiclab.correction import estimate
from topiclab.labels import Labels, wilson_interval

MORE_CHECKS = 100


@dataclass(frozen=True, eq=False)
class Agreement:
    """Over the random checks, each guessed without its own answer."""

    checks: int
    accuracy: float
    low: float
    high: float
    kappa: float
    """Cohen's."""
    categories: pd.DataFrame
    """category, by_people, guessed, agreed, precision, recall, f1."""
    confusion: pd.DataFrame
    """People's category down, the guess across."""
    width: float
    """Of the overall shares' 95% intervals, as a mean over the categories; NaN until the checks correct."""
    width_after: float
    """To expect after MORE_CHECKS more, if they teach nothing new."""
    width_alone: float
    """From counting the checks, with no scorer."""

    @property
    def macro_f1(self) -> float:
        return float(self.categories["f1"].mean())


def agreement(labels: Labels) -> Agreement | None:
    """None without random checks."""
    if (evidence := labels.evidence) is None or not len(evidence.sample):
        return None
    size, checks = len(labels.names), len(evidence.sample)
    said, guessed = (evidence.as_labels(rows[evidence.sample]) for rows in (evidence.answers, evidence.guesses))
    confusion = np.bincount(said * size + guessed, minlength=size**2).reshape(size, size)
    agreed, by_people, by_scorer = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    table = pd.DataFrame({"category": labels.names, "by_people": by_people, "guessed": by_scorer, "agreed": agreed})
    table["precision"], table["recall"] = table["agreed"] / table["guessed"], table["agreed"] / table["by_people"]
    table["f1"] = 2 * table["agreed"] / (table["by_people"] + table["guessed"])
    accuracy, by_chance = agreed.sum() / checks, by_people @ by_scorer / checks**2
    low, high = wilson_interval(agreed.sum(), np.array(checks))

    def width(more: int) -> float:
        if not evidence.corrects:
            return np.nan
        share, sizes, _ = estimate(evidence, np.zeros(len(labels.of_post), int), 1, more)
        return _mean_width(share * sizes, sizes)

    return Agreement(
        checks,
        float(accuracy),
        float(low),
        float(high),
        float((accuracy - by_chance) / (1 - by_chance)) if by_chance < 1 else np.nan,
        table,
        pd.DataFrame(confusion, labels.names, labels.names),
        width(0),
        width(MORE_CHECKS),
        _mean_width(by_people, np.full(size, checks)),
    )


def _mean_width(count: np.ndarray, total: np.ndarray) -> float:
    low, high = wilson_interval(count, total)
    return float(np.mean(high - low))


def account_of(labels: Labels) -> dict[str, Any]:
    """The checks behind the labels, for a JSON file."""
    assert labels.evidence is not None
    evidence, found = labels.evidence, agreement(labels)
    names = ("accuracy", "kappa", "macro_f1", "width", "width_after", "width_alone") if found else ()
    return {
        "corrected": evidence.corrects,
        "answered": int(np.sum(evidence.answers >= 0)),
        "random": len(evidence.sample),
        "cannot_tell": evidence.cannot_tell,
        **{name: None if np.isnan(value := getattr(found, name)) else round(value, 4) for name in names},
        "notes": [str.__str__(note) for note in evidence.notes],
    }
