"""A sample of a run's posts laid out on a plane. Only their words decide where they lie, never their topics."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.models.clustering.neighbours import nearest
from topiclab.models.clustering.umap_layout import Layouts
from topiclab.run import Run
from topiclab.vectors.posts import post_vectors

_FEWEST_POSTS = 20
_MAPPED_POSTS = 3000
_LEARNING_POSTS = 20_000
"""Word vectors are learned from more posts than are drawn."""
_NEIGHBOURS, _EPOCHS = 50, 200
"""More neighbours than for clustering, so that the dots lie looser and fewer are covered."""


def post_layout(corpus: Corpus) -> pd.DataFrame:
    """`row` (the position in the dataset), `x` and `y` for a random sample of the distinct posts, by UMAP."""
    posts = np.random.default_rng(0).permutation(np.flatnonzero(corpus.is_original))
    if len(posts) < _FEWEST_POSTS:
        raise InputError("A map of posts needs {least} distinct posts, and this run has {count}.").format(
            least=_FEWEST_POSTS, count=len(posts)
        )
    vectors = post_vectors(corpus.select(posts[:_LEARNING_POSTS]))[:_MAPPED_POSTS]
    x, y = Layouts(nearest(vectors, min(_NEIGHBOURS, len(vectors) // 4)), _EPOCHS)(2, seed=0).T
    return pd.DataFrame({"row": corpus.rows[posts[:_MAPPED_POSTS]], "x": x, "y": y})


def mapped_posts(run: Run, layout: pd.DataFrame) -> pd.DataFrame:
    """`x`, `y`, `topic` (its number now, or 0) and `text`."""
    rows = layout["row"].to_numpy()
    topics = np.array([*run.numbers, 0])[run.row_labels[rows]]
    return layout[["x", "y"]].assign(topic=topics, text=run.dataset.texts.iloc[rows].to_numpy())
