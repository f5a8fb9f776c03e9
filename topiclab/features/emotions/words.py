"""The words and posts behind emotions."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.features.emotions.scoring import EmotionScores
from topiclab.text.lexicon import EMOTIONS, POLARITY_OF

NEGATED_MARK = "¬"


def words_behind(
    scores: EmotionScores, posts: np.ndarray | None = None, emotions: Collection[str] = EMOTIONS, limit: int = 30
) -> pd.DataFrame:
    """For each emotion, the words that add most to its score in the chosen posts (a mask), with their share of it."""
    found = scores.mentions
    chosen = np.isin(found.emotions, [place for place, name in enumerate(EMOTIONS) if name in emotions])
    if posts is not None:
        chosen &= posts[found.posts]
    mentions = pd.DataFrame(
        dict(zip(("post", "word", "emotion", "weight", "negated"), found.where(chosen), strict=True))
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
    emotions = [emotion for emotion in EMOTIONS if category in (emotion, POLARITY_OF[emotion])]
    words = words_behind(scores, posts, emotions, limit=2 * len(scores.vocabulary))
    words = words.assign(share=words["score"] / words["score"].sum())
    return words.sort_values("score", ascending=False, kind="stable").head(limit)


def clearest_first(scores: EmotionScores, posts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The posts of a mask, by their emotion's lead over the others for their length: long posts collect words."""
    rows = np.flatnonzero(posts)
    lead = 2 * scores.scores[rows].max(axis=1) - scores.scores[rows].sum(axis=1)
    return rows[np.argsort(-np.minimum(lead, 25) / np.sqrt(lengths[rows] + 50), kind="stable")]


def words_by_post(
    scores: EmotionScores, rows: np.ndarray | None = None, titles: Mapping[str, str] | None = None
) -> pd.api.extensions.ExtensionArray:
    """Each post's emotion words, such as "加油 (love), ¬开心 (sadness)"."""
    posts = scores.mentions.posts
    mentions = pa.LargeListArray.from_arrays(
        np.searchsorted(posts, np.arange(len(scores.labels) + 1)), np.arange(len(posts))
    )
    if rows is not None:
        mentions = mentions.take(rows)
    found = scores.mentions.where(mentions.flatten().to_numpy())
    names = pc.binary_join_element_wise(
        pa.array(["", NEGATED_MARK]).take(found.negated.astype(np.int8)),
        pa.array(scores.vocabulary, pa.string()).take(found.words),
        pa.array([f" ({titles[emotion] if titles else emotion})" for emotion in EMOTIONS]).take(found.emotions),
        "",
    )
    return pd.array(pc.binary_join(pa.LargeListArray.from_arrays(mentions.offsets, names), ", "), "str")
