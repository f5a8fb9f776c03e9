"""The parts of the Export page. A download is made on the click, so the page itself computes next to nothing."""

from __future__ import annotations

from functools import partial

import streamlit as st

from topiclab.export.sharing import Sharing
from topiclab.export.tables import check_fits_excel, xlsx_bytes
from topiclab.language.translate import t
from topiclab.periods import split_periods
from topiclab.run import Run
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import state
from topiclab.ui.shell.frame import page
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import may_name_sources, workspace
from topiclab.ui.widgets.controls import pick_period, show_tabs
from topiclab.ui.widgets.downloads import download
from topiclab.workflow import bundle
from topiclab.workflow.report import REPORT_SHARING, labelled_table, make_report

_PREVIEW_ROWS = 100
_download = partial(download, icon=":material/download:")


def show_page() -> None:
    if st.query_params.pop("open", None):
        st.session_state["export_tab"] = t("Open a bundle")
    if state.run_id() is None:
        with st.expander(t("Open a bundle"), expanded=True):
            open_bundle()
    run = state.require_run()
    views = {t("Labelled posts"): labelled_posts, t("Report"): report, t("Bundle"): make_bundle}
    tabs = {title: partial(view, run) for title, view in views.items()}
    show_tabs({**tabs, t("Open a bundle"): open_bundle}, "export_tab")


def labelled_posts(run: Run) -> None:
    table = partial(labelled_table, run, emotion_state.lexicon(), reposted_text=emotion_state.reads_reposted_text())
    st.write(t("Your own table, with each post's topic, theme, emotion and share of every topic."))
    st.dataframe(
        table(rows=_PREVIEW_ROWS),
        hide_index=True,
        height=320,
        placeholder="",
        column_config={run.dataset.text_column: st.column_config.TextColumn(width=320)},
    )
    with st.container(horizontal=True):
        _download(t("Download all rows as CSV"), table, "posts.csv", type="primary")
        with show_errors():
            check_fits_excel(run.dataset.table)
            _download(t("Download for Excel"), lambda: xlsx_bytes(table()), "posts.xlsx")
        _download(t("Download the ranked words"), run.words, "words.csv")
    st.caption(
        t(
            "These are the first rows; the files have all {rows:,}. Excel rounds long ids when it opens a CSV file, "
            "and the Excel file keeps them. In the CSV file, text that a spreadsheet would run as a formula has an "
            "apostrophe before it.",
            rows=len(run.dataset),
        )
    )
    st.caption(t("Each chart and cloud has its own buttons, for an image fit for print and for its data."))


def report(run: Run) -> None:
    st.write(
        t(
            "One file that opens in any browser, with no network: topics, clouds, map, trends, emotions, scores, "
            "judges' results, and a methods section with references."
        )
    )
    title = st.text_input(t("Title"), placeholder=t("Optional"), width=520)
    sharing = _sharing(run, REPORT_SHARING, "report")
    period = pick_period(run.dataset.times, "report_period") if run.dataset.is_dated else None
    if period is not None:
        split_periods(run.dataset.times, period)  # A download has no way to show a mistake in it.
    make = partial(
        make_report,
        run,
        sharing,
        title=title.strip(),
        period=period,
        lexicon=emotion_state.lexicon(),
        reposted_text=emotion_state.reads_reposted_text(),
        workspace=workspace(),
    )
    _download(t("Download the report"), make, "report.html", type="primary")


def make_bundle(run: Run) -> None:
    st.write(t("One zip file that a colleague can open here, or repeat with `topiclab repeat bundle.zip`."))
    sharing = _sharing(run, bundle.WHOLE, "bundle")
    st.info(t(bundle.what_it_holds(sharing)))
    make = partial(bundle.make_bundle, run, workspace(), sharing)
    _download(t("Download the bundle"), make, "bundle.zip", type="primary")


def open_bundle() -> None:
    file = st.file_uploader(t("A bundle that a colleague made with topiclab"), ["zip"], key="bundle_file")
    if file is None:
        return
    with show_errors():
        if st.session_state.get("bundle", ("",))[0] != file.file_id:
            st.session_state["bundle"] = file.file_id, bundle.read_bundle(file, workspace())
        run = st.session_state["bundle"][1]
        facts = {"name": run.info.dataset, "model": run.info.model, "posts": len(run.dataset)}
        st.text(t("{name}: {topics:,} topics of {model} in {posts:,} posts", topics=run.result.n_topics, **facts))
        allowed = _allowed_sources(run, file.file_id)
        if st.button(t("Open this run"), type="primary", disabled=allowed is None) and allowed is not None:
            bundle.keep_run(bundle.with_sources(run, allowed), workspace())
            del st.session_state["bundle"]
            st.switch_page(page("topics"))


def _allowed_sources(run: Run, key: str) -> dict[str, str] | None:
    """The user's word for each file or encoder that the run names, or None until they have given it."""
    if not (named := bundle.named_sources(run)):
        return {}
    if not may_name_sources():
        st.info(t("This run names a file or an encoder. In a classroom only the teacher can open it."))
        return None
    st.warning(t("Labelling new posts with this run would read or download the following. Check that you trust it."))
    allowed = {s.name: st.text_input(literal(t(s.label)), value, key=f"{key}.{s.name}") for s, value in named.items()}
    return allowed if st.checkbox(t("Allow this"), key=f"{key}.allow") and all(allowed.values()) else None


def _sharing(run: Run, usual: Sharing, key: str) -> Sharing:
    about = {setting.name: setting for setting in Sharing.describe()}

    def toggle(name: str, possible: bool = True) -> bool:
        label, help = t(about[name].label), t(about[name].help)
        value = getattr(usual, name) and possible
        return st.toggle(label, value, key=f"{key}.{name}.{possible}", help=help, disabled=not possible)

    with st.container(horizontal=True, gap="large"):
        sharing = Sharing(mask_handles=toggle("mask_handles"), text=toggle("text", run.info.has_text))
    dataset, kept = run.dataset, []
    group = dataset.group_column if dataset.group_column != dataset.text_column else None
    if group and sharing.mask_handles and st.toggle(t("Keep the groups' names"), key=f"{key}.groups"):
        kept.append(group)
    others = [name for name in dataset.table if name not in (dataset.text_column, dataset.time_column, group)]
    if key == "bundle" and others and sharing != bundle.WHOLE:
        kept += st.multiselect(t("Other columns to keep"), others, placeholder=t("None"))
    return sharing.changed({"keep_columns": kept})
