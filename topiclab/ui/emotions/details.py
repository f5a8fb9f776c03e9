"""What the views of shares show only for emotions: how they were read, and the words behind them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from topiclab.charts.style import Looks
from topiclab.dataset import Dataset
from topiclab.features.emotions.charts import looks, titles
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.words import NEGATED_MARK, clearest_first, words_by_post, words_of_category
from topiclab.labels import Labels
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.text.lexicon import LEARNED, NO_EMOTION
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shares.subject import Subject
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import literal
from topiclab.ui.widgets.charts import show_table
from topiclab.workflow.emotions import EMOTION_SCHEME


class EmotionSubject(Subject[Emotions]):
    name, heading, unpanelled = "emotion", Message("Emotion"), (NO_EMOTION,)

    def __init__(self, result: Emotions) -> None:
        super().__init__(result, EMOTION_SCHEME)

    @property
    def kinds(self) -> Mapping[str, Labels]:
        """The polarities come first if only they are the user's own, or checked."""
        emotions, polarities = self.result.labels, self.result.polarities
        kinds = {t("Seven emotions"): emotions, t("Polarity"): polarities}
        is_coarse = self.result.column_is_coarse or polarities.is_corrected > emotions.is_corrected
        return dict(reversed(kinds.items())) if is_coarse else kinds

    def looks(self, names: Iterable[str]) -> Looks:
        return looks(names)

    def of_run(self, run: Run) -> EmotionSubject:
        return EmotionSubject(emotion_state.emotions_of_run(run))

    def clearest_first(self, labels: Labels, posts: np.ndarray) -> np.ndarray:
        if labels.evidence and labels.evidence.chances is not None:
            return super().clearest_first(labels, posts)
        return clearest_first(self.result.scores, posts, labels.dataset.texts.str.len().to_numpy())

    def reasons(self, rows: np.ndarray) -> Sequence[str]:
        if not self.result.is_scored:
            return super().reasons(rows)
        return list(words_by_post(self.result.scores, rows, titles()))

    def room_for_posts(self, posts: np.ndarray, category: str, key: str) -> DeltaGenerator:
        if not self.result.is_scored:
            return super().room_for_posts(posts, category, key)
        words_column, posts_column = st.columns([2, 3], gap="large")
        with words_column:
            _show_words(words_of_category(self.result.scores, posts, category), self.result.dataset, key)
        return posts_column


def show_summary(emotions: Emotions) -> None:
    """What was read and with what, and any word that decides an emotion alone."""
    sentences, lexicon = [], emotion_state.title_in_force(emotions.dataset)
    if column := emotions.from_column:
        sentences.append(t("The labels come from the column '{column}'.", column=column))
    if emotions.column_is_coarse:
        sentences.append(t("It holds polarities, so the seven emotions are still topiclab's."))
    if emotions.is_scored and emotions.lexicon.scorer == LEARNED:
        text = t(
            "Read with the lexicon “{lexicon}” and weights learned mostly from model-labelled posts.", lexicon=lexicon
        )
        sentences.append(text)
    elif emotions.is_scored:
        sentences.append(
            t("Read with the lexicon “{lexicon}” alone, which misses irony and unspoken feeling.", lexicon=lexicon)
        )
    if count := emotions.unlabelled_posts:
        sentences.append(t("{count:,} posts have no label there, and are in no share.", count=count))
    if count := emotions.silent_posts:
        sentences.append(
            t("{count:,} bare reposts and links have no words of their own, and are in no share.", count=count)
        )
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
