"""The emotions of a dataset's posts, and the tables and files made of them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.features.emotions.scoring import LABELS, POLARITY_LABELS, EmotionScores
from topiclab.features.emotions.words import words_behind, words_by_post
from topiclab.labels import Labels
from topiclab.periods import Periods
from topiclab.text.lexicon import EMOTIONS, Lexicon
from topiclab.text.preparation import SUBSET_SETTINGS
from topiclab.text.reasons import tally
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
    silent_posts: int
    """Posts with nothing to read: a bare repost, a link alone. Their emotion is `none`."""

    @property
    def dataset(self) -> Dataset:
        return self.subset.dataset

    @property
    def labels(self) -> Labels:
        return Labels(self.dataset, "emotion", LABELS, np.where(self.subset.holds, self.scores.labels, -1))

    @property
    def polarities(self) -> Labels:
        return Labels(
            self.dataset, "polarity", POLARITY_LABELS, np.where(self.subset.holds, self.scores.polarities, -1)
        )

    def posts(self, among: np.ndarray | bool = True) -> pd.DataFrame:
        """The user's rows, or those in a mask, with each post's emotion, polarity, words and seven scores."""
        table = self.dataset.with_columns(
            {
                "emotion": pd.Categorical.from_codes(self.scores.labels, LABELS),
                "polarity": pd.Categorical.from_codes(self.scores.polarities, POLARITY_LABELS),
                "emotion_words": words_by_post(self.scores),
                **{f"{name}_score": self.scores.scores[:, place] for place, name in enumerate(EMOTIONS)},
            }
        )
        return table[self.subset.holds & among]

    def totals(self) -> pd.DataFrame:
        return self.shares_by(None)

    def periods(self, period: str = "month") -> pd.DataFrame:
        """Counts by period: the emotions sum to `posts`, as do the polarities. Posts without dates give one row."""
        periods = self._split(period)
        shares = self.shares_by(periods).groupby("category", sort=False)
        return periods.table.assign(**{name: rows["count"].to_numpy() for name, rows in shares})

    def shares(self, period: str = "month") -> pd.DataFrame:
        """Shares by period, with 95% intervals."""
        return self.shares_by(self._split(period))

    def groups(self) -> pd.DataFrame:
        """Shares by group, with 95% intervals."""
        if self.dataset.groups is None:
            raise InputError("These posts have no groups. Choose a group column (--group-column).")
        return self.shares_by(self.subset.groups())

    def words(self, limit: int = 50) -> pd.DataFrame:
        return words_behind(self.scores, limit=limit)

    @cached_property
    def deciding_words(self) -> pd.DataFrame:
        """The words that shape an emotion's chart alone, as 病毒 does under DUTIR in posts about a virus."""
        words = self.words(limit=3)
        return words[(words["share"] >= DECIDING_SHARE) & (words["posts"] >= DECIDING_POSTS)]

    def files(self, period: str = "month") -> dict[str, Any]:
        """What `topiclab emotions` writes, by the name of the file."""
        files = {
            "periods.csv": self.periods(period),
            "shares.csv": self.shares(period),
            "totals.csv": self.totals(),
            "words.csv": self.words(),
            "posts.csv": self.posts(),
            "emotions.json": {
                "dataset": self.dataset.name,
                "posts": len(self.subset),
                "subset": {name: getattr(self.subset.preparation, name) for name in SUBSET_SETTINGS},
                "posts_outside_subset": tally(self.subset.left_out),
                "posts_without_date": self.subset.undated,
                "posts_with_nothing_to_read": self.silent_posts,
                "rows_skipped": dict(self.dataset.skipped),
                "period": period,
                "reposted_text": self.reposted_text,
                "lexicon": self.lexicon.name,
                "lexicon_digest": self.lexicon.digest,
                "muted": self.lexicon.muted,
                "topiclab": __version__,
            },
        }
        return files if self.dataset.groups is None else {**files, "groups.csv": self.groups()}

    def shares_by(self, by: Periods | Labels | None) -> pd.DataFrame:
        """The emotions' shares, then the polarities'. Each counts every post of a bin once."""
        return pd.concat([self.labels.shares(by), self.polarities.shares(by)])

    def _split(self, period: str) -> Periods:
        """Posts without dates are all in one period."""
        if self.subset.is_dated:
            return self.subset.periods(period)
        no_date, posts = np.array(["NaT"], "datetime64[s]"), len(self.subset)
        table = {"period": ["all"], "start": no_date, "end": no_date, "posts": [posts], "partial": [False]}
        return Periods(np.where(self.subset.holds, 0, -1), pd.DataFrame(table))
