"""The parts of the Export page. A download is made on the click, so the page itself computes next to nothing."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from topiclab.export.sharing import Sharing, names_with_accounts
from topiclab.export.tables import check_fits_excel, xlsx_bytes
from topiclab.language.translate import LANGUAGES, language, t
from topiclab.reading.kept import kept_upload
from topiclab.run import Run
from topiclab.text.lexicon import BUILT_IN
from topiclab.text.subset import Subset
from topiclab.ui.emotions import emotion_state
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import kept, kept_in
from topiclab.ui.shell.inputs.files import kept_files
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import may_name_sources, workspace
from topiclab.ui.widgets.controls import pick_period, show_tabs
from topiclab.ui.widgets.downloads import download
from topiclab.workflow import bundle, study
from topiclab.workflow.report import REPORT_SHARING, make_report
from topiclab.workflow.seen import Seen
from topiclab.workflow.surroundings import coding_of, differences, surroundings_in, with_judges

_PREVIEW_ROWS = 100
_BUNDLE = "bundle-file"
_download = partial(download, icon=":material/download:")


def show_page() -> None:
    if st.query_params.pop("open", None):
        st.session_state["export_tab"] = t("Open a bundle")
    if state.run_id() is None:
        with st.expander(t("Open a bundle"), expanded=True):
            open_bundle()
    run = state.require_run()
    views = {
        t("Labelled posts"): labelled_posts,
        t("Report"): report,
        t("Bundle"): make_bundle,
    }
    tabs = {title: partial(view, run) for title, view in views.items()}
    show_tabs({**tabs, t("Open a bundle"): open_bundle}, "export_tab")


def labelled_posts(run: Run) -> None:
    table = emotion_state.labelled_posts(run)
    st.write(t("Your own table, with each post's topic, theme, emotion, your categories, and share of every topic."))
    # With checks, even the first rows' labels are learned from all posts.
    read = emotion_state.lexicon(run.dataset), emotion_state.reads_reposted_text(run.dataset)
    choices = repr((read, coding_of(run, workspace())))
    with st.spinner(t("Reading the emotions…")):
        preview = _preview(str(workspace().root), state.run_key(), choices, table)
    st.dataframe(
        preview,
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
            "One file that opens in any browser, with no network: the findings, every table and figure behind them, "
            "and a methods section with references."
        )
    )
    make = partial(
        make_report,
        run,
        **(choices := _report_choices(run)),
        lexicon=emotion_state.lexicon(run.dataset),
        reposted_text=emotion_state.reads_reposted_text(run.dataset),
        workspace=workspace(),
        seen=surroundings_in(workspace(), run, state.run_id()),
    )
    with st.container(horizontal=True):
        _download(t("Download the report"), make, "report.html", type="primary")
        _download(t("Download for Word"), partial(make, for_word=True), "report.docx")
    if run.info.is_whole:
        _whole_study(run, choices)


def _report_choices(run: Run) -> dict[str, Any]:
    """The controls that the report and the study share. Each key is a field of `StudyFile` too."""
    title = inputs.text(t("Title"), kept(f"report.{state.run_id()}.title"), placeholder=t("Optional"), width=520)
    slot = kept(f"report.{state.run_id()}.language", language())
    spoken = inputs.buttons(t("Language of the report"), LANGUAGES, slot)
    sharing = _sharing(run, REPORT_SHARING, "report")
    subset = Subset.of(run)
    period = pick_period(subset.times, f"report.{state.run_id()}.period") if subset.is_dated else None
    return {"title": title, "sharing": sharing, "period": period, "language": spoken}


def _whole_study(run: Run, choices: dict[str, Any]) -> None:
    st.subheader(t("Whole study"), anchor=False)
    st.write(
        t(
            "One folder with the report, every table as CSV, every figure as SVG and PNG, and the study file from "
            "which `topiclab study` makes them all again."
        )
    )
    st.info(t(study.NEVER_MASKED))

    def make(files: Callable[..., study.Files]) -> bytes:
        own = workspace()
        chosen = with_judges(surroundings_in(own, run, state.run_id()), run, own)
        seen = Seen(run, chosen, emotion_state.lexicon(run.dataset))
        return study.zipped(files(study.study_as_seen(seen, **choices), seen, own))

    with st.container(horizontal=True):
        _download(t("Download the whole study"), partial(make, study.all_files), "study.zip")
        _download(t("Download only the study file and posts"), partial(make, study.own_files), "study-file.zip")


def make_bundle(run: Run) -> None:
    st.write(t("One zip file that a colleague can open here, or repeat with `topiclab repeat bundle.zip`."))
    sharing = _sharing(run, bundle.WHOLE, "bundle")
    lexicon, own, item = emotion_state.lexicon(run.dataset), workspace(), state.run_id()
    if sharing.text and not lexicon.may_travel:
        st.warning(t("DUTIR may not be passed on, so the bundle only names it. Your colleague needs to import a copy."))
    elif sharing.text and lexicon.name != BUILT_IN:
        sharing = sharing.changed({"imported_lexicon": _toggle("bundle", "imported_lexicon", True)})
    st.info(t(bundle.what_it_holds(sharing)))
    if sharing.text and (outside := len(run.dataset) - len(Subset.of(run))):
        st.warning(t("It also holds the text of the {count:,} posts outside the run's subset.", count=outside))
    st.caption(t(bundle.WHAT_GOES_ALONG))

    def make() -> bytes:
        return bundle.make_bundle(run, own, sharing, surroundings_in(own, run, item))

    _download(t("Download the bundle"), make, "bundle.zip", type="primary")


def open_bundle() -> None:
    for item in kept_files(t("A bundle that a colleague made with topiclab"), _BUNDLE, type=["zip"]):
        with show_errors():
            _offer_bundle(item)


def _offer_bundle(item: str) -> None:
    if st.session_state.get("bundle", ("",))[0] != item:
        file = io.BytesIO(kept_upload(workspace(), _BUNDLE, item).data)
        st.session_state["bundle"] = item, bundle.read_bundle(file, workspace())
    run = st.session_state["bundle"][1]
    facts = {"name": run.info.dataset, "model": run.info.model, "posts": len(run.dataset)}
    st.text(t("{name}: {topics:,} topics of {model} in {posts:,} posts", topics=run.result.n_topics, **facts))
    for difference in differences(run, workspace()):
        st.warning(literal(t(difference)))
    allowed = _allowed_sources(run, f"bundle.{item}")
    if st.button(t("Open this run"), type="primary", disabled=allowed is None) and allowed is not None:
        saved = bundle.keep_run(bundle.with_sources(run, allowed), workspace())
        if run.info.has_text:
            state.use_dataset(workspace().run(saved).dataset)
        workspace().delete(_BUNDLE, item)
        del st.session_state["bundle"]
        state.open_run(saved)


def _allowed_sources(run: Run, key: str) -> dict[str, str] | None:
    """The user's word for each file or encoder that the run names, or None until they have given it."""
    if not (named := bundle.named_sources(run.info.model, run.info.settings)):
        return {}
    if not may_name_sources():
        st.info(t("This run names a file or an encoder. In a classroom only the teacher can open it."))
        return None
    st.warning(t("Labelling new posts with this run would read or download the following. Check that you trust it."))
    allowed = {s.name: inputs.text(literal(t(s.label)), kept_in(key, s.name, value)) for s, value in named.items()}
    return allowed if inputs.checkbox(t("Allow this"), kept(f"{key}.allow")) and all(allowed.values()) else None


def _sharing(run: Run, usual: Sharing, purpose: str) -> Sharing:
    dataset, toggle = run.dataset, partial(_toggle, purpose)
    with st.container(horizontal=True, gap="large"):
        mask = toggle("mask_handles", usual.mask_handles)
        sharing = Sharing(mask_handles=mask, text=toggle("text", run.info.has_text, disabled=not run.info.has_text))
    group = dataset.group_column if dataset.group_column != dataset.text_column else None
    if group and mask:
        with st.container(horizontal=True, vertical_alignment="center"):
            numbered = toggle("mask_groups", sharing.masks_groups(dataset))
            st.caption(literal(f"{group}: {_some(list(Subset.of(run).groups(6).names))}"))
        sharing = sharing.changed({"mask_groups": numbered if numbered != sharing.masks_groups(dataset) else None})
    if mask and (names := _names_with_accounts(str(workspace().root), state.run_key(), sharing.mask_groups, run)):
        with st.container(horizontal=True, vertical_alignment="center"):
            sharing = sharing.changed({"mask_own_names": toggle("mask_own_names", False)})
            st.caption(literal(_some(names)))
    others = [name for name in dataset.table if name not in (dataset.text_column, dataset.time_column, group)]
    if purpose == "bundle" and others and sharing != bundle.WHOLE:
        slot = kept_in(f"bundle.{state.run_id()}.sharing", "columns")
        sharing = sharing.changed({"keep_columns": inputs.select_many(t("Other columns to keep"), others, slot)})
    return sharing


def _toggle(purpose: str, name: str, usual: bool, **more: Any) -> bool:
    setting = next(setting for setting in Sharing.describe() if setting.name == name)
    slot = kept_in(f"{purpose}.{state.run_id()}.sharing", name, usual)
    return inputs.toggle(t(setting.label), slot, help=t(setting.help), **more)


def _some(names: list[str]) -> str:
    return " · ".join(name[:40] for name in names[:5]) + " …" * (len(names) > 5)


@st.cache_data(max_entries=4, show_spinner=False)
def _preview(root: str, key: str, choices: str, _table: Callable[..., pd.DataFrame]) -> pd.DataFrame:
    return _table(rows=_PREVIEW_ROWS)


@st.cache_data(max_entries=4, show_spinner=False)
def _names_with_accounts(root: str, key: str, mask_groups: bool | None, _run: Run) -> list[str]:
    return names_with_accounts(_run, Sharing(mask_handles=True, mask_groups=mask_groups))
