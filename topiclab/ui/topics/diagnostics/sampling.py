"""How a sampler converged, and how Fusion chose its number of topics."""

import streamlit as st

from topiclab.charts.plots import curve
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.widgets.common import show_chart


def _convergence(run: Run) -> None:
    table = run.result.tables["convergence"]
    st.subheader(t("Convergence"))
    show_chart(
        curve(table, "sweep", "log_likelihood", t("Sweep"), t("Log-likelihood per word")),
        "convergence",
        t("The curve should level off. If it still climbs at the right, fit again with more sweeps."),
        table,
    )


def _topic_count(run: Run) -> None:
    table = run.result.tables["topic_count"]
    st.subheader(t("Why this number of topics"))
    views = {
        "separation": (
            t("Separation"),
            t("How much nearer posts are to their own topic than to the next. The first clear peak is chosen."),
        ),
        "information": (
            t("Information per post"),
            t(
                "How much better the words are explained than by one topic. Where separation has no clear peak, "
                "the fewest topics that reach 99% of the top of this curve are chosen."
            ),
        ),
    }
    for column, (name, (title, how_to_read)) in zip(st.columns(2), views.items(), strict=True):
        figure = curve(table, "topics", name, t("Topics"), title, run.result.n_topics)
        with column:
            show_chart(
                figure.update_xaxes(range=[0, min(4 * run.result.n_topics, table["topics"].max()) + 1]),
                name,
                how_to_read,
                table,
            )


def _seeds(run: Run) -> None:
    table, names = run.result.tables["seeds"], [t("No topic formed"), *run.topic_names]
    st.subheader(t("Seed words"))
    shown = {t("Seed words"): table["seed_words"], t("Topic"): [names[number] for number in table["topic"]]}
    st.dataframe(shown, hide_index=True)


VIEWS = {"seeds": _seeds, "convergence": _convergence, "topic_count": _topic_count}
