"""Finding the emotions of a dataset's posts, and writing them out."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.export.tables import write_csv
from topiclab.features.emotions import tables
from topiclab.features.emotions.scoring import LABELS, POLARITY_LABELS, EmotionScores, score_texts
from topiclab.labels import shares_by_group
from topiclab.periods import Periods, split_periods
from topiclab.progress import SILENT, Progress
from topiclab.store.files import write_json
from topiclab.store.output import output_folder
from topiclab.text import clean, own_comment
from topiclab.text.lexicon import EMOTIONS, Lexicon, built_in_lexicon
from topiclab.text.tokenising import in_batches
from topiclab.version import __version__

DECIDING_SHARE = 0.3
DECIDING_POSTS = 50


@dataclass(frozen=True, eq=False)
class Emotions:
    """Every post of the dataset, scored."""

    dataset: Dataset
    lexicon: Lexicon
    reposted_text: bool
    scores: EmotionScores
    silent_posts: int
    """Posts with nothing to read: a bare repost, a link alone. Their emotion is `none`."""

    def posts(self) -> pd.DataFrame:
        """The user's table with each post's emotion, polarity, words and seven scores."""
        return self.dataset.with_columns(
            {
                "emotion": pd.Categorical.from_codes(self.scores.labels, LABELS),
                "polarity": pd.Categorical.from_codes(self.scores.polarities, POLARITY_LABELS),
                "emotion_words": tables.words_by_post(self.scores),
                **{f"{name}_score": self.scores.scores[:, place] for place, name in enumerate(EMOTIONS)},
            }
        )

    def totals(self) -> pd.DataFrame:
        return tables.totals(self.scores)

    def periods(self, period: str = "month") -> pd.DataFrame:
        """Counts by period. Posts without any dates give one row, `all`."""
        return tables.counts_by_period(self.scores, self._split(period))

    def shares(self, period: str = "month") -> pd.DataFrame:
        """Shares by period, with 95% intervals."""
        periods = self._split(period)
        return tables.shares_in(periods.table, periods.of_post, self.scores)

    def groups(self) -> pd.DataFrame:
        """Shares by group, with 95% intervals."""
        if (groups := self.dataset.groups) is None:
            raise InputError("These posts have no groups. Choose a group column (--group-column).")
        kinds = (tables.categories(self.scores, by_polarity) for by_polarity in (False, True))
        return pd.concat([shares_by_group(groups, *kind, most=len(groups)) for kind in kinds])

    def words(self, limit: int = 50) -> pd.DataFrame:
        return tables.words_behind(self.scores, limit=limit)

    @cached_property
    def deciding_words(self) -> pd.DataFrame:
        """The words that shape an emotion's chart alone, as 病毒 does under DUTIR in posts about a virus."""
        words = self.words(limit=3)
        return words[(words["share"] >= DECIDING_SHARE) & (words["posts"] >= DECIDING_POSTS)]

    def _split(self, period: str) -> Periods:
        if self.dataset.is_dated:
            return split_periods(self.dataset.times, period)
        return tables.one_period(len(self.dataset))


def texts_to_read(dataset: Dataset, reposted_text: bool = False, progress: Progress = SILENT) -> pa.Array:
    """The cleaned texts. What a user passes on is someone else's feeling, so it is left out unless asked for."""
    texts = pa.array(dataset.texts, pa.large_string())
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    return pa.concat_arrays(in_batches(partial(_cleaned, reposted_text), texts, progress, "Cleaning text"))


def find_emotions(
    dataset: Dataset,
    lexicon: Lexicon | None = None,
    *,
    reposted_text: bool = False,
    progress: Progress = SILENT,
    texts: pa.Array | None = None,
) -> Emotions:
    """Score with `lexicon`, by default the built-in one. `texts` saves time if `texts_to_read` was already called."""
    lexicon = lexicon or built_in_lexicon()
    if texts is None:
        texts = texts_to_read(dataset, reposted_text, progress.part(0, 0.4))
    silent_posts = int(np.count_nonzero(pc.binary_length(texts).to_numpy() == 0))
    return Emotions(dataset, lexicon, reposted_text, score_texts(texts, lexicon, progress.part(0.4, 1)), silent_posts)


def muted(lexicon: Lexicon, words: Sequence[str]) -> Lexicon:
    """Mute these words, and refuse one that the lexicon does not have: a slip would leave the real word counted."""
    known = {entry.word.casefold() for entry in lexicon.entries}
    for word in words:
        if word.casefold() not in known:
            raise InputError(f"'{word}' cannot be muted: the lexicon does not have it. Spell it as words.csv does.")
    return lexicon.muting(words) if words else lexicon


def write_emotions(emotions: Emotions, folder: Path, period: str = "month") -> None:
    files = {
        "periods": emotions.periods(period),
        "shares": emotions.shares(period),
        "totals": emotions.totals(),
        "words": emotions.words(),
        "posts": emotions.posts(),
    }
    if emotions.dataset.groups is not None:
        files["groups"] = emotions.groups()
    with output_folder(folder) as staging:
        for name, table in files.items():
            days = {column: table[column].dt.strftime("%Y-%m-%d") for column in table.select_dtypes("datetime")}
            write_csv(table.assign(**days), staging / f"{name}.csv")
        write_json(
            staging / "emotions.json",
            {
                "dataset": emotions.dataset.name,
                "posts": len(emotions.dataset),
                "posts_without_date": int(np.isnat(emotions.dataset.times).sum()),
                "posts_with_nothing_to_read": emotions.silent_posts,
                "rows_skipped": dict(emotions.dataset.skipped),
                "period": period,
                "reposted_text": emotions.reposted_text,
                "lexicon": emotions.lexicon.name,
                "lexicon_digest": emotions.lexicon.digest,
                "muted": emotions.lexicon.muted,
                "topiclab": __version__,
            },
        )


def _cleaned(reposted_text: bool, texts: pa.Array) -> pa.Array:
    return clean(texts if reposted_text else own_comment(texts))
