"""The line by which a page says which posts it covers."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.text.subset import Subset, conditions
from topiclab.ui.shell.plain import literal


def show_coverage(subset: Subset) -> Subset:
    facts = {"name": subset.dataset.name, "posts": len(subset), "total": len(subset.dataset)}
    if chosen := conditions(subset.preparation):
        line = t("{name}: only the {posts:,} of {total:,} posts {conditions}", conditions=chosen, **facts)
        st.caption(f":material/filter_alt: {literal(line)}")
    else:
        st.caption(literal(t("{name}: {posts:,} posts", **facts)))
    for note in subset.dataset.sample_notes:
        st.caption(f":material/casino: {t(note)}")
    return subset
