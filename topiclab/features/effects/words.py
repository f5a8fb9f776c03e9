"""The words that each group uses more than the others when they write on the same thing."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.features.effects.columns import FEWEST_POSTS
from topiclab.labels import Labels
from topiclab.text.distinctive import words_of_posts

_LEAST_Z = 1.96


def words_by_group(corpus: Corpus, posts: np.ndarray, groups: Labels, limit: int = 12) -> pd.DataFrame:
    """group, posts, word, count and weight (a z-score), within the dataset's rows in the mask `posts`.

    A post's copies count once in each group. Only groups with enough posts here get words.
    """
    own = pd.DataFrame({"group": groups.of_post[corpus.rows], "original": corpus.first_copies})
    own = own[posts[corpus.rows]].drop_duplicates()
    within, sizes = corpus.select(own.index.to_numpy()), own["group"].value_counts()
    tables = [
        words_of_posts(within, (own["group"] == group).to_numpy(), distinctive=True, limit=limit).assign(
            group=name, posts=sizes[group]
        )
        for group, name in enumerate(groups.names)
        if FEWEST_POSTS <= sizes.get(group, 0) <= len(own) - FEWEST_POSTS
    ]
    columns = ["group", "posts", "word", "count", "weight"]
    table = pd.concat(tables)[columns] if tables else pd.DataFrame(columns=columns)
    return table[table["weight"] >= _LEAST_Z]
