"""Building PSOLDA's domain dictionary, and tuning its scoring against topics that the user has labelled."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from topiclab.models.online.polarity import LISTS
from topiclab.models.online.sentiment import Evidence, sentiment, similarity_only
from topiclab.text.lexicon import POLARITIES

DICTIONARY_WEIGHTS = np.arange(121) / 20


def proposed_words(evidence: Evidence, vocabulary: tuple[str, ...]) -> pd.DataFrame:
    """The topics' top words and their nearest words, those that weigh most in the topics' sentiment first.

    Columns: word; topics (how many have it as a top word); near (the top word it is nearest to, if it is not one);
    weight (its φ in all topics, plus what it can lend as a neighbour). The index is the word's number.
    """
    own = evidence.chances > 0
    topics = np.bincount(evidence.words[own], minlength=len(vocabulary))
    weight = np.bincount(evidence.words[own], evidence.chances[own], len(vocabulary))
    links = pd.DataFrame(
        {
            "word": evidence.nearest[own].ravel(),
            "of": np.repeat(evidence.words[own], evidence.nearest.shape[2]),
            "cosine": evidence.cosines[own].ravel(),
            "lent": (evidence.cosines[own] * evidence.chances[own][:, None]).ravel()
            / max(evidence.nearest.shape[2], 1),
        }
    ).query("cosine > 0")
    weight += np.bincount(links["word"], links["lent"], len(vocabulary))
    near = links.sort_values("cosine", kind="stable").groupby("word")["of"].last()
    words = np.argsort(-weight, kind="stable")[: np.count_nonzero(weight)]
    return pd.DataFrame(
        {
            "word": [vocabulary[word] for word in words],
            "topics": topics[words],
            "near": ["" if topics[word] else vocabulary[near[word]] for word in words],
            "weight": weight[words],
        },
        words,
    )


def marks_of(settings: Mapping[str, Any]) -> dict[str, int]:
    """Word → 1, −1 or 0, from a model's three lists."""
    return {word: sign for name, sign in LISTS.items() for word in settings.get(name, ())}


def lists_of(marks: Mapping[str, int]) -> dict[str, list[str]]:
    """The three settings that hold these marks."""
    return {name: sorted(word for word in marks if marks[word] == sign) for name, sign in LISTS.items()}


def marks_table(marks: Mapping[str, int]) -> pd.DataFrame:
    names = {sign: name for name, sign in POLARITIES.items()}
    return pd.DataFrame([(word, names[sign]) for word, sign in marks.items()], columns=["word", "polarity"])


def accuracy_table(evidence: Evidence, polarity: np.ndarray, labels: Mapping[int, int]) -> pd.DataFrame:
    """The share of labelled topics (row → 1 or −1) whose S has the right sign; S = 0 counts as positive, as in c.

    Columns: scoring (combined, dictionary, similarity), nearest (n_w), weight (w_h), accuracy. A setting that a
    scoring does not depend on is NaN.
    """
    rows = list(labels)
    evidence, truth = Evidence(*(part[rows] for part in evidence)), np.array([labels[row] > 0 for row in rows])

    def accuracy(scores: np.ndarray) -> float:
        return float(((scores >= 0) == truth).mean())

    table = [("dictionary", np.nan, np.nan, accuracy(sentiment(evidence, polarity, 1, 0)))]
    for nearest in range(1, evidence.nearest.shape[2] + 1):
        table.append(("similarity", nearest, np.nan, accuracy(similarity_only(evidence, polarity, nearest))))
        table += [
            ("combined", nearest, weight, accuracy(sentiment(evidence, polarity, weight, nearest)))
            for weight in DICTIONARY_WEIGHTS
        ]
    return pd.DataFrame(table, columns=["scoring", "nearest", "weight", "accuracy"])


def best_setting(table: pd.DataFrame, weight: float, nearest: int) -> tuple[float, int]:
    """The most accurate w_h and n_w. Of equals, the closest to those given, so that a few labels change little."""
    combined = table[table["scoring"] == "combined"]
    best = combined[combined["accuracy"] == combined["accuracy"].max()]
    chosen = best.loc[((best["weight"] - weight).abs() + (best["nearest"] - nearest).abs()).idxmin()]
    return float(chosen["weight"]), int(chosen["nearest"])
