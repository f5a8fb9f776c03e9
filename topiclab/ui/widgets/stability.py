"""Which of a run's topics come back with other seeds."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import streamlit as st

from topiclab.features.experiments.run_findings import saved_finding
from topiclab.features.experiments.stability import Topics, stability_sentence, stability_table
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.ui.shell import state, work
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.charts import explain
from topiclab.ui.widgets.downloads import download_table
from topiclab.workflow.edits import unregrouped
from topiclab.workflow.findings import OTHER_SEEDS, stability_task


def show_stability(run: Run) -> None:
    """For the current run: the table if its other seeds have been fitted, and else a button to fit them."""
    work.follow_job("stability")
    item = str(state.run_id())
    if others := saved_finding(workspace(), item, "other_seeds"):
        show_stability_table(unregrouped(run), others)
        if run.edits:
            st.caption(t("These are the topics as they were fitted, before any merging, splitting or hiding."))
        return
    st.write(t("A fit depends on chance. Before you report a topic, see whether it comes back with other seeds."))
    with st.container(horizontal=True, vertical_alignment="center"):
        label = t("Fit with {count} other seeds", count=OTHER_SEEDS)
        asked = st.button(label, type="primary", disabled=work.is_busy("stability"))
        st.caption(t("Roughly {time}.", time=work.duration(2 + OTHER_SEEDS * run.info.seconds.get("fit", 0))))
    if asked:
        work.start_job("stability", stability_task, run=item)


def show_stability_table(run: Run, others: Sequence[Topics]) -> None:
    table, number = stability_table(run, others), st.column_config.NumberColumn
    st.write(stability_sentence(table, len(others)))
    columns: dict[str, Any] = {
        "topic": number(t("Topic"), width=60),
        "posts": number(t("Posts"), format="localized", width=70),
        "words": st.column_config.TextColumn(t("Words"), width="large"),
        "stability": st.column_config.ProgressColumn(t("Stability"), format="%.2f", min_value=0, max_value=1),
        "least": number(t("Least"), format="%.1f", width=60),
        "own_words": number(t("Own words"), width=85),
    }
    st.dataframe(table, hide_index=True, column_config=columns)
    with st.container(horizontal=True):
        explain(
            t(
                "Each topic is matched, one to one, with a topic of each other fit. Stability is the share of its top "
                "10 words that the match has too. A topic under 0.5 is largely the work of this seed. Own words are "
                "those in no other topic: with few of them, a topic may seem stable only through its general words."
            )
        )
        download_table(table, table.round(2), "stability", ["words"])
