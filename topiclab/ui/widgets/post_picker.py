"""A control to choose one post of a run."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc
import streamlit as st

from topiclab.corpus import Corpus
from topiclab.language.translate import t
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import kept

_OFFERED = 100


def pick_post(corpus: Corpus, key: str) -> int | None:
    """The post's number in the corpus, or None if the search finds none."""
    search, choice = st.columns([1, 3])
    with search:
        wanted = inputs.text(t("Find posts that hold"), kept(f"{key}.search"))
    posts = np.arange(len(corpus))
    if wanted:
        posts = posts[pc.match_substring(corpus.texts, wanted, ignore_case=True).to_numpy(zero_copy_only=False)]
    if not len(posts):
        st.caption(t("No post holds that."))
        return None
    titles = {
        post: f"{corpus.rows[post] + 1}. {corpus.texts[post].as_py()[:150]}" for post in posts[:_OFFERED].tolist()
    }
    with choice:
        return inputs.select(t("Post"), titles, kept(f"{key}.post"))
