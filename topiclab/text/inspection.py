"""Tables that show what preparation did."""

from __future__ import annotations

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab import typed
from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.language.message import Message
from topiclab.text.tokens import flags

KEPT = "kept"
COPY = Message("kept as a copy of an earlier post")


def fates(dataset: Dataset, corpus: Corpus) -> pd.Categorical:
    """What became of each post of the dataset: KEPT, COPY, or the reason why it was left out."""
    codes = np.empty(len(dataset), np.int8)
    codes[corpus.rows] = corpus.originals != np.arange(len(corpus))
    for code, rows in enumerate(corpus.left_out.values(), 2):
        codes[rows] = code
    return pd.Categorical.from_codes(codes, [KEPT, COPY, *corpus.left_out])


def account(dataset: Dataset, corpus: Corpus) -> pd.DataFrame:
    """fate, rows: every row of the source, once."""
    counts = {**fates(dataset, corpus).value_counts().to_dict(), **dataset.skipped}
    return pd.DataFrame([(fate, rows) for fate, rows in counts.items() if rows], columns=["fate", "rows"])


def before_and_after(dataset: Dataset, corpus: Corpus, rows: np.ndarray) -> pd.DataFrame:
    """For these positions in the dataset: post (its number, from 1), text, words and fate."""
    posts = pd.Index(corpus.rows).get_indexer(pd.Index(rows))
    return pd.DataFrame(
        {
            "post": rows + 1,
            "text": dataset.texts.iloc[rows].to_numpy(),
            "words": [" · ".join(corpus.tokens(post)) if post >= 0 else "" for post in posts],
            "fate": np.asarray(fates(dataset, corpus)[rows]),
        }
    )


def find_posts(texts: pa.Array, query: str) -> np.ndarray:
    """Positions of the texts that hold every term of the query, in any case, be it inside a word."""
    found = np.ones(len(texts), bool)
    for term in typed.search_terms(query):
        found &= flags(pc.match_substring(texts, term, ignore_case=True))
    return np.flatnonzero(found)


def commonest_words(corpus: Corpus) -> pd.DataFrame:
    """word, posts: every word with the number of distinct posts that hold it, the highest first."""
    posts = np.bincount(corpus.distinct.counts.indices, minlength=corpus.n_words)
    table = pd.DataFrame({"word": corpus.vocabulary, "posts": posts})
    return table.sort_values("posts", ascending=False, kind="stable", ignore_index=True)


def phrase_table(corpus: Corpus) -> pd.DataFrame:
    """phrase, parts, posts (distinct ones), confidence."""
    table = pd.DataFrame(corpus.learned.get("phrases", []), columns=["phrase", "parts", "posts", "confidence"])
    table = table.drop_duplicates("phrase").sort_values("posts", ascending=False, kind="stable", ignore_index=True)
    return table.assign(parts=table["parts"].map(" + ".join))


def most_copied(corpus: Corpus, limit: int = 100) -> pd.DataFrame:
    """copies, original, last_copy: the posts with the most copies, as cleaned text."""
    copies = np.bincount(corpus.originals, minlength=len(corpus)) - 1
    last = np.zeros(len(corpus), np.int64)
    np.maximum.at(last, corpus.originals, np.arange(len(corpus)))
    posts = np.argsort(-copies, kind="stable")[: min(limit, np.count_nonzero(copies > 0))]
    texts = {"original": corpus.texts.take(posts).to_pylist(), "last_copy": corpus.texts.take(last[posts]).to_pylist()}
    return pd.DataFrame({"copies": copies[posts], **texts})
