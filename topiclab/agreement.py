"""How well guessed labels agree with people's, and what more checks would bring."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topiclab.correction import BORROWED, FEWEST_CHECKS, UNCHECKED, estimate
from topiclab.labels import Labels, wilson_interval
from topiclab.language.prose import counted
from topiclab.language.translate import t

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


def checks_methods(labels: Labels) -> Iterator[str]:
    """What the checks did to these labels, as sentences for a report."""
    assert labels.evidence is not None
    evidence, found = labels.evidence, agreement(labels)
    kind = {"emotion": t("emotion"), "polarity": t("polarity")}.get(labels.kind, t("code"))
    if evidence.examples:
        yield t(
            "The {kind} labels were learned from people's answers for {posts}, by regression on the posts' words and "
            "word vectors and on those first labels."
            if evidence.has_scorer
            else "The {kind} labels were learned from people's answers for {posts}, by regression on the posts' "
            "words and word vectors.",
            kind=kind,
            posts=counted(evidence.examples, "post"),
        )
    if answered := int(np.sum(evidence.answers >= 0)):
        yield t("The posts that people checked ({count:,}) keep their answers.", count=answered)
    if evidence.cannot_tell:
        yield t("Those for which they could not tell ({count:,}) count as not checked.", count=evidence.cannot_tell)
    if picked := answered - len(evidence.sample):
        yield t("Answers that are no random sample of these posts ({count:,}) correct no share.", count=picked)
    if not (evidence.corrects and found):
        yield t("The {kind} shares are unchecked: their intervals do not allow for wrong labels.", kind=kind)
        return
    yield t(
        "On a random sample of {posts}, labels made without a post's own answer agreed with people on {accuracy:.1%} "
        "(95% interval {low:.1%} to {high:.1%}{kappa}).",
        posts=counted(found.checks, "post"),
        accuracy=found.accuracy,
        low=found.low,
        high=found.high,
        kappa="" if np.isnan(found.kappa) else f"; Cohen's kappa {found.kappa:.2f}",
    )
    yield t(
        "That sample corrects the {kind} shares by prediction-powered inference with power tuning "
        "(Angelopoulos et al., 2023), and their intervals, taken at the effective sample size, allow for wrong labels. "
        "A period or topic with fewer than {fewest} checks borrows the overall correction, through a model in which "
        "the error differs between them.",
        kind=kind,
        fewest=FEWEST_CHECKS,
    )


def basis_note(shares: pd.DataFrame) -> str:
    """For the caption of a table that `Labels.shares` gave."""
    bases = set(shares["basis"][shares["total"] > 0])
    if bases <= {UNCHECKED}:
        return t("Unchecked: the intervals do not allow for wrong labels.")
    if BORROWED in bases:
        return t("Corrected by people's checks, borrowed from all posts where few were checked.")
    count = int(shares.groupby("category")["checked"].sum().max())
    return t("Corrected by people's checks of {count:,} random posts.", count=count)
