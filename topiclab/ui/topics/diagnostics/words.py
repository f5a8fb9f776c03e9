"""The words that term-weighted LDA raised and lowered, and those that an urn treats as related."""

import streamlit as st

from topiclab.language.translate import t
from topiclab.models.counts.weight_charts import raised_and_lowered, repeated_words
from topiclab.run import Run
from topiclab.ui.shell import state
from topiclab.ui.widgets.common import explain, show_chart


def _word_weights(run: Run) -> None:
    table = run.result.tables["word_weights"]
    table = table.assign(word=state.displayed(table["word"]))
    st.subheader(t("Words raised and lowered"))
    show_chart(
        raised_and_lowered(table),
        "word_weights",
        t(
            "In plain LDA every occurrence of a word counts as 1. Here it counts as the weight shown. These are the "
            "words that gained and lost most in all; the data holds every word."
        ),
        table,
    )
    if "topics_in_pilot" in table and table[["topics_in_pilot", "topics_now"]].to_numpy().max() > 1:
        st.subheader(t("Words repeated across topics"))
        show_chart(
            repeated_words(table),
            "repeated_words",
            t(
                "The words that the two fits repeat most, and in how many topics each is among the first ten. A "
                "shorter second bar means that the word now crowds fewer topics, through the weights or through "
                "ranking words by how much commoner they are in a topic than overall."
            ),
        )


def _related_words(run: Run) -> None:
    table = run.result.tables["related_words"]
    if len(table):
        table = table.assign(word=state.displayed(table["word"]), related=state.displayed(table["related"]))
        st.subheader(t("Related words"))
        st.dataframe(table, hide_index=True, column_config={"word": t("Word"), "related": t("Also counts for")})
        explain(
            t(
                "The commonest words that have related words. If these look unrelated to you, raise 'Similarity of "
                "related words' or use pretrained vectors."
            )
        )


VIEWS = {"word_weights": _word_weights, "related_words": _related_words}
