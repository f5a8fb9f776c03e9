"""Totals, trends and groups of emotions, and the words and posts behind them."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.features.emotions.scoring import LABELS, POLARITY_LABELS, EmotionScores
from topiclab.labels import share_table
from topiclab.periods import Periods
from topiclab.text.lexicon import EMOTIONS, POLARITY_OF

NEGATED_MARK = "¬"


def categories(scores: EmotionScores, by_polarity: bool) -> tuple[tuple[str, ...], np.ndarray]:
    """The names of the emotions or of the polarities, and each post's position among them."""
    return (POLARITY_LABELS, scores.polarities) if by_polarity else (LABELS, scores.labels)


def emotions_in(category: str) -> list[str]:
    """The emotions that make up a polarity, or the emotion itself."""
    return [label for label in LABELS if category in (label, POLARITY_OF[label])]


def shares_in(bins: pd.DataFrame, bin_of_post: np.ndarray, scores: EmotionScores) -> pd.DataFrame:
    """The share table of the emotions, then that of the polarities. Each counts every post of a bin once."""
    return pd.concat([share_table(bins, bin_of_post, *categories(scores, by)) for by in (False, True)])


def totals(scores: EmotionScores) -> pd.DataFrame:
    return shares_in(pd.DataFrame(index=[0]), np.zeros(scores.n_posts, int), scores)


def one_period(n_posts: int) -> Periods:
    """What stands for the periods of posts without dates."""
    no_date = np.array(["NaT"], "datetime64[s]")
    table = {"period": ["all"], "start": no_date, "end": no_date, "posts": [n_posts], "partial": [False]}
    return Periods(np.zeros(n_posts, int), pd.DataFrame(table))


def counts_by_period(scores: EmotionScores, periods: Periods) -> pd.DataFrame:
    """A row for each period, and a column for each emotion and polarity. Either set sums to `posts`."""
    shares = shares_in(periods.table, periods.of_post, scores)
    counts = {name: rows["count"].to_numpy() for name, rows in shares.groupby("category", sort=False)}
    return periods.table.assign(**counts)


def difference(shares: pd.DataFrame, column: str, first: str, second: str) -> pd.DataFrame:
    """Each category's share in the bin `first` less that in `second`, with Newcombe's 95% interval.

    With d = p1 − p2 and (l, u) the Wilson intervals: d − √((p1 − l1)² + (u2 − p2)²) to d + √((u1 − p1)² + (p2 − l2)²).
    """
    one, two = (shares[shares[column] == name].set_index("category") for name in (first, second))
    gap = one["share"] - two["share"]
    return pd.DataFrame(
        {
            "first": one["share"],
            "second": two["share"],
            "difference": gap,
            "low": gap - np.hypot(one["share"] - one["low"], two["high"] - two["share"]),
            "high": gap + np.hypot(one["high"] - one["share"], two["share"] - two["low"]),
        }
    ).reset_index()


def words_behind(
    scores: EmotionScores, posts: np.ndarray | None = None, emotions: Collection[str] = EMOTIONS, limit: int = 30
) -> pd.DataFrame:
    """For each emotion, the words that add most to its score in the chosen posts (a mask), with their share of it."""
    chosen = np.isin(scores.emotions, [place for place, name in enumerate(EMOTIONS) if name in emotions])
    if posts is not None:
        chosen &= posts[scores.posts]
    mentions = pd.DataFrame(
        {
            "emotion": scores.emotions[chosen],
            "word": scores.words[chosen],
            "negated": scores.negated[chosen],
            "post": scores.posts[chosen],
            "weight": scores.weights[chosen],
        }
    )
    words = mentions.groupby(["emotion", "word", "negated"]).agg(posts=("post", "nunique"), score=("weight", "sum"))
    words = words.reset_index().sort_values(["emotion", "score"], ascending=[True, False], kind="stable")
    words["share"] = words["score"] / words.groupby("emotion")["score"].transform("sum")
    words = words.groupby("emotion").head(limit).reset_index(drop=True)
    return words.assign(
        emotion=np.array(EMOTIONS)[words["emotion"]],
        word=pd.array([scores.vocabulary[word] for word in words["word"]], "str"),
        score=words["score"].astype(float).round(2),
    )


def words_of_category(scores: EmotionScores, posts: np.ndarray, category: str, limit: int = 50) -> pd.DataFrame:
    """`words_behind` as one list for an emotion or a polarity, with shares of its whole score."""
    words = words_behind(scores, posts, emotions_in(category), limit=2 * len(scores.vocabulary))
    words = words.assign(share=words["score"] / words["score"].sum())
    return words.sort_values("score", ascending=False, kind="stable").head(limit)


def posts_in(scores: EmotionScores, category: str) -> np.ndarray:
    """A mask of the posts of an emotion or a polarity."""
    return np.isin(scores.labels, [LABELS.index(label) for label in emotions_in(category)])


def clearest_first(scores: EmotionScores, posts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The posts of a mask, by their emotion's lead over the others for their length: long posts collect words."""
    rows = np.flatnonzero(posts)
    lead = 2 * scores.scores[rows].max(axis=1) - scores.scores[rows].sum(axis=1)
    return rows[np.argsort(-np.minimum(lead, 25) / np.sqrt(lengths[rows] + 50), kind="stable")]


def words_by_post(
    scores: EmotionScores, rows: np.ndarray | None = None, titles: Mapping[str, str] | None = None
) -> pd.api.extensions.ExtensionArray:
    """Each post's emotion words in order, such as "加油 (love), ¬开心 (sadness)"."""
    starts = np.searchsorted(scores.posts, np.arange(scores.n_posts + 1))
    mentions = pa.LargeListArray.from_arrays(starts, np.arange(len(scores.posts)))
    if rows is not None:
        mentions = mentions.take(rows)
    found = mentions.flatten().to_numpy()
    names = pc.binary_join_element_wise(
        pa.array(["", NEGATED_MARK]).take(scores.negated[found].astype(np.int8)),
        pa.array(scores.vocabulary, pa.string()).take(scores.words[found]),
        pa.array([f" ({titles[emotion] if titles else emotion})" for emotion in EMOTIONS]).take(scores.emotions[found]),
        "",
    )
    return pd.array(pc.binary_join(pa.LargeListArray.from_arrays(mentions.offsets, names), ", "), "str")
