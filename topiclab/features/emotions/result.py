"""The emotions of a dataset's posts, and the tables and files made of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from topiclab.agreement import account_of
from topiclab.dataset import Dataset, parts_of
from topiclab.features.emotions.scoring import LABELS, EmotionScores
from topiclab.features.emotions.words import words_behind, words_by_post
from topiclab.labels import Labels
from topiclab.periods import Periods
from topiclab.text.lexicon import EMOTIONS, Lexicon
from topiclab.text.subset import Subset
from topiclab.version import __version__

DECIDING_SHARE = 0.3
DECIDING_POSTS = 50


@dataclass(frozen=True, eq=False)
class Emotions:
    """The posts of a subset, scored. The dataset's other posts have no label, not even `none`."""

    subset: Subset
    lexicon: Lexicon
    reposted_text: bool
    scores: EmotionScores
    labels: Labels
    polarities: Labels
    silent_posts: int
    """Posts with no words of their own: a bare repost, a link alone. They have no label, and are in no share."""
    unlabelled_posts: int = 0
    """Other posts whose cell of `from_column` is empty, likewise."""
    from_column: str | None = None
    """The column that the labels came from, in place of the scores."""
    column_is_coarse: bool = False
    """It holds polarities, so the emotions are still the scorer's."""

    @property
    def dataset(self) -> Dataset:
        return self.subset.dataset

    @property
    def is_scored(self) -> bool:
        """Whether the emotions come from `scores`."""
        return self.from_column is None or self.column_is_coarse

    @property
    def has_answers(self) -> bool:
        return self.polarities.evidence is not None and bool((self.polarities.evidence.answers >= 0).any())

    @property
    def checked_apart(self) -> list[Labels]:
        """The emotions, and the polarities if they are more than the emotions merged."""
        is_merged = self.polarities.evidence is None or self.polarities.evidence.merging is not None
        return [self.labels] if is_merged else [self.labels, self.polarities]

    def posts(self, among: np.ndarray | bool = True) -> pd.DataFrame:
        """The user's rows, or those in a mask, with each post's emotion, polarity, words and seven scores."""
        return self._table(slice(0, len(self.dataset)))[self.subset.holds & among]

    def posts_in_parts(self) -> Iterator[pd.DataFrame]:
        return (self._table(rows)[self.subset.holds[rows]] for rows in parts_of(len(self.dataset)))

    def _table(self, rows: slice) -> pd.DataFrame:
        scores = self.scores.part(rows)
        return self.dataset.part(rows).with_columns(
            {
                "emotion": self.labels.named(rows),
                "polarity": self.polarities.named(rows),
                **({"labelled_by": self.polarities.given_by()[rows]} if self.has_answers else {}),
                "emotion_words": words_by_post(scores),
                **{f"{name}_score": scores.scores[:, place] for place, name in enumerate(EMOTIONS)},
            }
        )

    def totals(self) -> pd.DataFrame:
        return self.shares_by(None)

    def periods(self, period: str = "month") -> pd.DataFrame:
        """Counts by period: the emotions sum to `posts`, as do the polarities; `left_out` have no label."""
        periods = self.subset.periods_or_all(period)
        shares = self.shares_by(periods).groupby("category", sort=False)
        counts = {name: rows["count"].to_numpy() for name, rows in shares}
        posts = sum(counts[name] for name in LABELS)
        return periods.table.assign(posts=posts, **counts, left_out=periods.table["posts"] - posts)

    def shares(self, period: str = "month") -> pd.DataFrame:
        """Shares by period, with 95% intervals."""
        return self.shares_by(self.subset.periods_or_all(period))

    def groups(self) -> pd.DataFrame:
        """Shares by group, with 95% intervals."""
        return self.shares_by(self.subset.required_groups())

    def words(self, limit: int = 50) -> pd.DataFrame:
        return words_behind(self.scores, limit=limit)

    @cached_property
    def deciding_words(self) -> pd.DataFrame:
        """The words that shape an emotion's chart alone, as 病毒 does under DUTIR in posts about a virus."""
        words = self.words(limit=3)
        return words[(words["share"] >= DECIDING_SHARE) & (words["posts"] >= DECIDING_POSTS) & self.is_scored]

    def files(self, period: str = "month", *, in_parts: bool = False) -> dict[str, Any]:
        """What `topiclab emotions` writes, by the name of the file."""
        files = {
            "periods.csv": self.periods(period),
            "shares.csv": self.shares(period),
            "totals.csv": self.totals(),
            "words.csv": self.words(),
            "posts.csv": self.posts_in_parts() if in_parts else self.posts(),
            "emotions.json": {
                **self.subset.facts,
                "posts_with_nothing_to_read": self.silent_posts,
                "from_column": self.from_column,
                "posts_without_label": self.unlabelled_posts,
                "period": period,
                "reposted_text": self.reposted_text,
                "scorer": self.lexicon.scorer,
                "scorer_is_model_labelled": self.lexicon.is_model_labelled,
                "lexicon": self.lexicon.name,
                "lexicon_digest": self.lexicon.digest,
                "muted": self.lexicon.muted,
                "checks": {labels.kind: account_of(labels) for labels in (self.labels, self.polarities)},
                "topiclab": __version__,
            },
        }
        return files if self.dataset.groups is None else {**files, "groups.csv": self.groups()}

    def shares_by(self, by: Periods | Labels | None) -> pd.DataFrame:
        """The emotions' shares, then the polarities'. Each counts every post of a bin once."""
        return pd.concat([self.labels.shares(by), self.polarities.shares(by)])
