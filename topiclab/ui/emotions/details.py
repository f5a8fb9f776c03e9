"""The words and posts behind a point of an emotion chart."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from topiclab.dataset import Dataset
from topiclab.features.emotions.charts import titles
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.words import NEGATED_MARK, clearest_first, words_by_post, words_of_category
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.periods import Periods
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import literal
from topiclab.ui.widgets.charts import show_table
from topiclab.ui.widgets.controls import page_of
from topiclab.ui.widgets.downloads import small_download

CLICKABLE: dict[str, Any] = {"on_select": "rerun", "selection_mode": "points"}
_POSTS_A_PAGE = 5


def show_behind(
    emotions: Emotions,
    event: Any,
    categories: Sequence[str],
    key: str,
    by: Periods | Labels | None = None,
    heading: str = "",
) -> None:
    """`event` is the answer of a chart whose posts are divided `by` periods, topics or groups, called `heading`."""
    st.subheader(t("The words and posts behind it"))
    key = f"{key}.{state.dataset_id()}.behind"
    click = next((point["customdata"][:2] for point in event.selection.points if _names_a_cell(point)), None)
    if click and click != st.session_state.get(key):
        kept(f"{key}.place").save(click[0])
        kept(f"{key}.category").save(click[1])
    st.session_state[key] = click
    with st.container(horizontal=True):
        names = {name: titles()[name] for name in categories}
        category = inputs.select(t("Emotion"), names, kept(f"{key}.category"), width=220)
        posts = (emotions.labels if category in emotions.labels.names else emotions.polarities).posts_in([category])
        if by is not None:
            places: dict[str | None, str] = {None: t("All"), **{name: name for name in by.names}}
            place = inputs.select(heading, places, kept(f"{key}.place"), width=360)
            posts &= by.of_post >= 0 if place is None else by.of_post == by.names.index(place)
    words_column, posts_column = st.columns([2, 3], gap="large")
    with words_column:
        _show_words(words_of_category(emotions.scores, posts, category), emotions.dataset, key)
    with posts_column:
        _show_posts(emotions, posts, key)


def show_summary(emotions: Emotions) -> None:
    """What was read and with what, and any word that decides an emotion alone."""
    sentences = [
        t(
            "Read with the lexicon “{lexicon}”. A lexicon misses irony and unspoken feeling, so changes are more "
            "reliable than levels.",
            lexicon=emotion_state.title_in_force(emotions.dataset),
        )
    ]
    if emotions.silent_posts:
        sentences.append(t("{count:,} bare reposts and links have no emotion.", count=emotions.silent_posts))
        if not emotions.reposted_text and emotions.silent_posts > len(emotions.subset) / 100:
            sentences.append(t("So those who repost much look calm: the Lexicon tab can read reposted text too."))
    if muted := emotions.lexicon.muted:
        sentences.append(t("Muted: {words}.", words=", ".join(muted[:10]) + ("…" if len(muted) > 10 else "")))
    if not emotions.subset.is_dated:
        sentences.append(t("The posts have no dates, so there are no charts over time."))
    st.caption(literal(" ".join(sentences)))
    for row in emotions.deciding_words.itertuples():
        with st.container(horizontal=True, vertical_alignment="center"):
            text = t(
                "“{word}” alone gives {share:.0%} of {emotion}. If it only names your subject, mute it.",
                word=row.word,
                share=row.share,
                emotion=titles()[row.emotion],
            )
            st.warning(literal(text))
            mute = partial(emotion_state.mute, [row.word], emotions.dataset)
            st.button(t("Mute"), f"deciding.{row.Index}", on_click=mute)


def download_posts(emotions: Emotions, posts: np.ndarray, label: str, key: str) -> None:
    """The table is built only on a click."""
    small_download(label, lambda: emotions.posts(posts), "emotion_posts.csv", mime="text/csv", key=key)


def _names_a_cell(point: Any) -> bool:
    """Bars of post counts and overlaid series can be clicked too."""
    cell = point.get("customdata")
    return isinstance(cell, list) and len(cell) > 1


def _show_words(words: pd.DataFrame, posts: Dataset, key: str) -> None:
    if words.empty:
        st.caption(t("No emotion words here."))
        return
    displayed = state.displayed(words["word"])
    shown = words.assign(
        word=displayed.mask(words["negated"], NEGATED_MARK + displayed),
        emotion=words["emotion"].map(titles()),
    )
    share = st.column_config.NumberColumn(t("Share of the score"), format="percent")
    show_table(shown, {"word": t("Word"), "emotion": t("Emotion"), "posts": t("Posts"), "share": share})
    st.caption(t("¬ marks a word that was negated, as in “not happy”."))
    slot = kept(f"{key}.to_mute")
    chosen = inputs.select_many(t("Words that are not to count"), words["word"].unique(), slot)
    if st.button(t("Mute"), f"{key}.mute") and chosen:
        emotion_state.mute(chosen, posts)
        slot.save([])
        st.rerun()


def _show_posts(emotions: Emotions, posts: np.ndarray, key: str) -> None:
    texts = emotions.dataset.texts
    rows = clearest_first(emotions.scores, posts, texts.str.len().to_numpy())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.caption(t("{count:,} posts, the clearest first.", count=len(rows)))
        shown = rows[page_of(len(rows), _POSTS_A_PAGE, f"{key}.page")]
        download_posts(emotions, posts, t("These posts"), f"{key}.csv")
    for row, words in zip(shown, words_by_post(emotions.scores, shown, titles()), strict=True):
        with st.container(border=True, height=220 if len(texts.iloc[row]) > 500 else "content"):
            when = emotions.dataset.times[row]
            st.caption(literal(" · ".join(filter(None, ["" if np.isnat(when) else str(when)[:10], words]))))
            st.text(texts.iloc[row])
