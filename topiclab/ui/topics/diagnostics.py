"""Drawing the diagnostics that a model declares."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from topiclab.features.experiments.ablation import ablation_titles
from topiclab.features.experiments.run_findings import saved_finding
from topiclab.language.translate import t
from topiclab.models import diagnostics as parts
from topiclab.models import model_of, registry
from topiclab.run import Run
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.topics.extension import show_extension
from topiclab.ui.widgets.charts import explain, show_chart
from topiclab.ui.widgets.controls import page_of, show_tabs
from topiclab.ui.widgets.downloads import download_csv
from topiclab.ui.widgets.post_picker import pick_post
from topiclab.workflow.findings import ablation_task
from topiclab.workflow.fit import refit_task


def show_diagnostics(run: Run) -> None:
    with show_errors():
        _show(run, model_of(run.info).diagnostics(run))


def show_preview(name: str, table: pd.DataFrame) -> None:
    """Draw a table that is still growing, as the model that reports it says."""
    if chart := next(filter(None, (entry.defaults.preview(name, table) for entry in registry().values())), None):
        st.plotly_chart(chart.figure, key=f"{name}_preview", config={"displayModeBar": False})
        explain(chart.how_to_read)


def _show(run: Run, declared: Iterable[parts.Part]) -> None:
    for part in declared:
        match part:
            case parts.Section(title, inner):
                st.subheader(title)
                _show(run, inner)
            case parts.Tabs(key, tabs):
                show_tabs({title: partial(_show, run, inner) for title, inner in tabs.items()}, key)
            case parts.Chart():
                _chart(part)
            case parts.Columns(charts):
                _columns(charts)
            case parts.Table():
                _table(run, part)
            case parts.Numbers(row):
                _numbers(row)
            case parts.Caption(text):
                st.caption(text)
            case parts.Slow(name, waiting, work_out, parts_of):
                with st.spinner(waiting):
                    table = _worked_out(state.run_id(), name, work_out)
                _show(run, parts_of(table))
            case parts.PerPost():
                _per_post(run, part)
            case parts.Refit():
                _refit(run, part)
            case parts.ExtensionView():
                show_extension(run)
            case parts.AblationView():
                _ablation(run)


def _chart(chart: parts.Chart) -> None:
    show_chart(chart.figure, chart.name, chart.how_to_read, chart.data)


def _columns(charts: Sequence[parts.Chart]) -> None:
    for column, chart in zip(st.columns(len(charts)), charts, strict=True):
        with column:
            _chart(chart)


def _table(run: Run, table: parts.Table) -> None:
    st.dataframe(table.shown, hide_index=True, column_config=dict(table.titles))
    if table.how_to_read:
        explain(table.how_to_read)
    if table.download:
        data, name = table.download
        download_csv(run.named(data) if "topic" in data else data, name)


def _numbers(row: Sequence[parts.Number]) -> None:
    for column, number in zip(st.columns(max(len(row), 3)), row, strict=False):
        column.metric(number.title, number.value, help=number.help)


def _per_post(run: Run, part: parts.PerPost) -> None:
    if (post := pick_post(run.corpus, f"{part.key}.{state.run_id()}")) is not None:
        pages = part.charts(post)
        _chart(pages[page_of(len(pages), 1, f"{part.key}.piece").start]())


def _refit(run: Run, offer: parts.Refit) -> None:
    setting = next(setting for setting in model_of(run.info).describe() if setting.name == offer.setting)
    (least, most), key = map(int, setting.range or ()), f"refit.{setting.name}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        slot = kept(f"{key}.{state.run_id()}", offer.value)
        wanted = inputs.whole_number(t(setting.label), slot, least, most, width=220)
        if st.button(t("Fit again with this"), key=key, disabled=work.is_busy("fit")):
            changes = {**offer.also, setting.name: wanted}
            work.start_job("fit", refit_task, run=state.run_id(), changes=changes, keeps=offer.keeps)
    work.show_progress("fit")


def _ablation(run: Run) -> None:
    work.follow_job("ablation", show_preview)
    ablation, table = model_of(run.info).ablation(), saved_finding(workspace(), str(state.run_id()), "ablation")
    assert ablation
    if table is None:
        st.write(ablation.invitation)
        if st.button(t("Run the ablation"), type="primary", disabled=work.is_busy("ablation")):
            work.start_job("ablation", ablation_task, run=state.run_id())
        return
    titles = ablation_titles()
    formats = {name: "percent" if name == "outlier_rate" else f"%.{n}f" for name, n in ablation.digits.items()}
    columns = {name: st.column_config.NumberColumn(titles[name], format=form) for name, form in formats.items()}
    st.dataframe(
        table.assign(**{ablation.column: table[ablation.column].map(t)}),
        hide_index=True,
        column_order=[ablation.column, *columns],
        column_config={ablation.column: ablation.title, **columns},
    )
    explain(ablation.how_to_read)
    download_csv(table, "ablation")


@st.cache_data(max_entries=16, show_spinner=False)
def _worked_out(run_id: str | None, name: str, _table: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    return _table()
