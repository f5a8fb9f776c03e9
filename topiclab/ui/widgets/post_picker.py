"""A control to choose one post of a run."""

from __future__ import annotations

import streamlit as st

from topiclab.corpus import Corpus
from topiclab.language.translate import t
from topiclab.text.inspection import find_posts
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import kept

_OFFERED = 100


def pick_post(corpus: Corpus, key: str) -> int | None:
    """The post's number in the corpus, or None if the search finds none."""
    search, choice = st.columns([1, 3])
    with search:
        wanted = inputs.text(t("Find posts that hold"), kept(f"{key}.search"))
    posts = find_posts(corpus.texts, wanted)
    if not len(posts):
        st.caption(t("No post holds that."))
        return None
    titles = {
        post: f"{corpus.rows[post] + 1}. {corpus.texts[post].as_py()[:150]}" for post in posts[:_OFFERED].tolist()
    }
    with choice:
        return inputs.select(t("Post"), titles, kept(f"{key}.post"))
