"""The top half of the Data page: upload or paste posts, see how they were read, and correct the reading."""

import zoneinfo
from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from topiclab.dataset import Dataset
from topiclab.language.translate import t
from topiclab.reading import ReadOptions, Upload, pasted
from topiclab.reading.columns import find_columns
from topiclab.reading.decoding import ENCODINGS
from topiclab.reading.options import ALL_SHEETS
from topiclab.reading.texts import JOINT
from topiclab.text.languages import language_notes
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.inputs.files import uploads_in
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.forms import setting_fields
from topiclab.workflow.upload import (
    COLUMNS,
    LastUpload,
    forget_upload,
    read_again,
    read_upload,
    uploaded_files,
    uploaded_names,
    uploaded_tables,
)

_PREVIEW_ROWS = 200
_ADDS = "upload_adds"
_OTHER_ENCODINGS = ("utf_16_le", "shift_jis", "euc_kr", "cp1251", "mac_roman")


def upload_section() -> None:
    _ask_posts()
    last, dataset = LastUpload.of(workspace()), state.dataset()
    if last and state.dataset_id() in (last.in_use, None):
        _show_reading(last, dataset)
    elif dataset is not None:
        _show_summary(dataset)
        _show_posts(dataset)


def _ask_posts() -> None:
    files, paste = st.tabs([t("Upload files"), t("Paste text")])
    with files:
        label = t(
            "CSV, Excel, text, JSON, Parquet or a platform's export, zipped or not. Several files are read as one."
        )
        held = st.file_uploader(label, accept_multiple_files=True, key="upload.files", on_change=_take_files)
        st.session_state["upload.held"] = {file.file_id: file.name for file in held}
        if not held and (names := uploaded_names(workspace(), state.dataset_id())):
            label = t(
                "Add new files to {names}, rather than begin anew", names=", ".join(names[:3]) + "…" * bool(names[3:])
            )
            inputs.checkbox(literal(label), kept(_ADDS))
    with paste:
        label, draft = t("One post on each line, or cells copied from a spreadsheet"), inputs.draft("posts")
        inputs.long_text(label, draft, height=160)
        if st.button(t("Use this text")):
            _read([pasted(draft.value)])
            draft.save("")
            st.rerun()


def _take_files() -> None:
    """The uploader holds only what was chosen since the page was opened. Earlier files stay if these amend them."""
    if not (files := st.session_state["upload.files"]):
        return
    held, adds = st.session_state["upload.held"], kept(_ADDS)
    amends = bool(uploaded_names(workspace(), state.dataset_id())) and (
        adds.value or any(file.file_id in held for file in files)
    )
    with show_errors():
        earlier = uploaded_files(workspace(), {*held.values(), *(file.name for file in files)}) if amends else []
        adds.save(False)
        _read([*earlier, *uploads_in(files)], amends)


def _read(files: list[Upload], amends: bool = False) -> None:
    with st.spinner(t("Reading…")):
        state.current("dataset").save(read_upload(workspace(), files, state.dataset_id(), amends))


def _show_reading(last: LastUpload, in_use: Dataset | None) -> None:
    own, use = workspace(), state.current("dataset").save
    dataset = None if last.error else in_use

    def option(name: str, default: Any = None) -> Slot:
        value = default if last.options.get(name) is None else last.options[name]
        return Slot(f"upload.{name}", value, lambda value: use(read_again(own, {name: value})))

    if dataset is not None:
        _show_summary(dataset)
    elif last.error:
        st.error(literal(t(last.error)))
        if in_use is not None:
            st.text(t("The posts read before are still in use: {name}", name=in_use.name))
        st.button(t("Discard these files"), on_click=forget_upload, args=(own,), type="tertiary")
    if last.questions:
        st.warning(t("The file does not settle all its dates. Answer below to see these posts over time."))
        setting_fields(ReadOptions(), last.questions, option)
    if last.columns:
        roles = (setting for setting in ReadOptions.describe() if setting.name in COLUMNS)
        for place, role in zip(st.columns(len(COLUMNS)), roles, strict=True):
            slot = option(role.name)
            with place:
                _pick_column(role.name, t(role.label), slot, last, dataset)
    with st.expander(t("Encoding, sheet, header row and dates"), expanded=dataset is None):
        encodings = ENCODINGS | {name: name for name in _OTHER_ENCODINGS}
        sheets = {name: name for name in last.sheets} | ({ALL_SHEETS: t("All sheets")} if last.sheets else {})
        encoding, sheet, zone = st.columns([1, 1, 2])
        with encoding:
            inputs.select(t("Encoding"), {None: t("Automatic"), **encodings}, option("encoding"))
        with sheet:
            inputs.select(t("Sheet"), {None: t("Automatic"), **sheets}, option("sheet"))
        with zone:
            inputs.select(t("Time zone"), {None: t("The clock in the file"), **_zones()}, option("time_zone"))
        others = {"separator", "header_row", "date_order", "year"} - set(last.questions)
        setting_fields(ReadOptions(), others, option, columns=4)
    if dataset is not None:
        _show_posts(dataset)
    elif last.columns:
        st.dataframe(uploaded_tables(own, last.options)[0].cells.slice(0, _PREVIEW_ROWS), height=250)


def _pick_column(role: str, label: str, slot: Slot, last: LastUpload, dataset: Dataset | None) -> None:
    """The box shows the column in use, whoever chose it."""
    used = (slot.value if dataset is None else getattr(dataset, role)) or ""
    if role == "text_column":
        _pick_texts(label, slot, find_columns(used, list(last.columns)), last.columns)
        return
    made = list(dataset.table) if dataset is not None and role != "time_column" else []
    names = ["", *last.columns, *made, used]
    inputs.select(label, {name: name or t("(none)") for name in names}, slot._replace(value=used))


def _pick_texts(label: str, slot: Slot, used: list[str], columns: Sequence[str]) -> None:
    """The last of the columns in use is shown as the text, and the others are read before it."""
    main, others = used[-1] if used else "", used[:-1]
    names = columns if used else ["", *columns]
    inputs.select(label, {name: name or t("(none)") for name in names}, slot._replace(value=main))
    if used and len(columns) > 1:
        more = Slot("upload.more_texts", others, lambda chosen: slot.save(JOINT.join([*chosen, main])))
        inputs.select_many(t("Read together with"), {name: name for name in columns if name != main}, more)


@st.cache_resource(show_spinner=False)
def _zones() -> dict[str, str]:
    places = sorted(name for name in zoneinfo.available_timezones() if "/" in name and not name.startswith("Etc"))
    return {name: name for name in ("UTC", "Asia/Shanghai", *places)}


def _show_summary(dataset: Dataset) -> None:
    summary = t("{name}: {posts:,} posts", name=dataset.name, posts=len(dataset))
    if dataset.is_dated:
        times = pd.Series(dataset.times)
        summary += t(", from {first:%Y-%m-%d} to {last:%Y-%m-%d}", first=times.min(), last=times.max())
    st.success(literal(summary))
    left_out = [
        t("Rows left out ({reason}): {count:,}", reason=t(reason), count=count)
        for reason, count in dataset.skipped.items()
    ]
    st.text("\n".join([*map(t, dataset.notes), *left_out]))
    for note in language_notes(dataset.texts):
        st.warning(t(note))


def _show_posts(dataset: Dataset) -> None:
    """The first rows, with the text first and, beside it, the time as it was understood."""
    rows = dataset.table.iloc[:_PREVIEW_ROWS]
    rows = rows[[dataset.text_column, *(name for name in rows if name != dataset.text_column)]]
    if dataset.time_column and (heading := t("Time as read")) not in rows:
        rows.insert(1, heading, pd.DatetimeIndex(dataset.times[:_PREVIEW_ROWS]).strftime("%Y-%m-%d %H:%M").fillna(""))
    config = {dataset.text_column: st.column_config.TextColumn(width="large")}
    st.dataframe(rows, hide_index=True, column_config=config, height=min(250, 38 + 35 * len(rows)))
