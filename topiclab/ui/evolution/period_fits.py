"""The Evolution page's tab for fitting each period on its own."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from topiclab.charts.plots import curve
from topiclab.features.experiments import periods
from topiclab.features.experiments.grid import parse_topic_counts
from topiclab.features.topics.intertopic import intertopic_page
from topiclab.features.topics.tables import topic_table
from topiclab.glossary import Glossary
from topiclab.language.translate import t
from topiclab.models import registry
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.text.subset import Subset
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.inputs import kept, shared
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.topics.views import show_map
from topiclab.ui.widgets.charts import explain, show_chart
from topiclab.ui.widgets.controls import pick_model, pick_period
from topiclab.ui.widgets.downloads import download_csv, download_map
from topiclab.ui.widgets.model_form import model_form
from topiclab.ui.widgets.saved import delete_button, show_unreadable
from topiclab.workflow.edits import edited_run
from topiclab.workflow.fit import rough_size
from topiclab.workflow.periods import periods_task


def period_fits() -> None:
    if done := work.follow_job("periods"):
        workspace().remember(period_fit=done)
    saved = periods.saved_periods(workspace())
    show_unreadable(periods.KIND, saved)
    with st.expander(t("Fit each period"), expanded=not saved), show_errors():
        _form()
    if not saved:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {
            item: t(
                "{model} by {period} · {dataset} · no. {number}",
                number=len(saved) - place,
                **facts | {"period": t(facts["period"])},
            )
            for place, (item, facts) in enumerate(saved.items())
        }
        item = inputs.select(t("Saved fits"), titles, shared("period_fit"))
        delete_button(periods.KIND, item, t("Delete it for good?"))
    table = periods.summary_table(saved[item]["periods"])
    _summary(table, [t(row["note"]) for row in saved[item]["periods"]], saved[item]["undated"])
    fitted = table[table["folder"] != ""].set_index("period")
    period = inputs.select(t("Period"), fitted.index, kept(f"period.{item}"))
    choices = pd.DataFrame([row for row in saved[item]["choices"] if row["period"] == period])
    _one_period(item, fitted.loc[period, "folder"], choices)


def _form() -> None:
    if (dataset := state.dataset()) is None:
        state.show_first_step()
        return
    if not dataset.is_dated:
        st.info(t("These posts have no dates. If the file has them, choose its time column on the Data page."))
        return
    subset = show_coverage(state.subset())
    key = f"periods.{state.dataset_id()}"
    period = pick_period(subset.times, f"{key}.period", hours=False)
    left, right = st.columns(2)
    with left:
        name = pick_model(registry(), kept(f"{key}.model"))
    how = t("Each period gets the one with the least held-out perplexity. Leave empty for the model's own default.")
    with right:
        usual = ", ".join(map(str, periods.TOPIC_COUNTS))
        typed = inputs.text(t("Numbers of topics to try"), kept(f"{key}.topics", usual), help=how)
    counts = parse_topic_counts(typed)
    model = model_form(name, f"{key}.{name}", without=["topics"])
    with st.container(horizontal=True, vertical_alignment="center"):
        fit = st.button(t("Fit each period"), type="primary", disabled=work.is_busy("periods"))
        seconds = 4 + model.rough_seconds(*rough_size(subset)) * (len(counts) + 1)
        st.caption(t("Roughly {time} for these posts.", time=work.duration(seconds)))
    if fit:
        work.start_job(
            "periods",
            periods_task,
            dataset=state.dataset_id(),
            model=name,
            settings=model.as_dict(),
            preparation=state.preparation().as_dict(),
            period=period,
            topic_counts=counts,
        )


def _summary(table: pd.DataFrame, notes: list[str], undated: int) -> None:
    number = st.column_config.NumberColumn
    columns: dict[str, Any] = {
        "period": t("Period"),
        "partial": t("Partial"),
        "posts": number(t("Posts"), format="localized"),
        "topics": t("Number of topics"),
        "perplexity": number(t("Held-out perplexity"), format="%.0f"),
        "npmi": number(t("NPMI"), format="%.2f"),
        "diversity": number(t("Diversity"), format="%.2f"),
        "note": t("Note"),
    }
    shown = table.assign(note=notes)
    st.dataframe(shown, hide_index=True, column_order=list(columns), column_config=columns, placeholder="")
    with st.container(horizontal=True):
        explain(
            t(
                "Each period has its own words and topics, so topic 3 of one period has nothing to do with topic 3 of "
                "the next, and their perplexities cannot be compared."
            )
        )
        download_csv(table, "periods")
    if undated:
        st.caption(t("{count:,} posts have no date, and are in no period.", count=undated))


def _one_period(item: str, folder: str, choices: pd.DataFrame) -> None:
    run = edited_run(_run(workspace().root, item, folder), (), state.glossary())
    show_coverage(Subset.of(run))
    words, choice = st.columns([3, 2], gap="large")
    with words:
        names = {"topic": t("Topic"), "posts": t("Posts"), "words": t("Words")}
        st.dataframe(topic_table(run), hide_index=True, height=320, column_order=list(names), column_config=names)
        if st.button(t("Open as a run"), help=t("Add this period's fit to the saved runs, with all their views.")):
            state.open_run(workspace().add_run(run.fitted))
    if len(choices):
        with choice:
            chosen = run.info.settings["topics"]
            show_chart(
                curve(choices, "topics", "perplexity", t("Number of topics"), t("Held-out perplexity"), chosen),
                "period_choice",
                t("Lower is better. Where the curve is flat, the numbers are about equally good."),
                choices,
            )
    with st.spinner(t("Drawing the map…")):
        show_map(_map_page(item, folder, run.glossary, run))
        download_map(run)


@st.cache_resource(max_entries=3, show_spinner=False)
def _run(root: Path, item: str, folder: str) -> Run:
    return periods.period_run(Workspace(root), item, folder)


@st.cache_data(max_entries=8, show_spinner=False)
def _map_page(item: str, folder: str, glossary: Glossary, _run: Run) -> str:
    return intertopic_page(_run)
