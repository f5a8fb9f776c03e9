"""The top half of the Data page: upload or paste posts, see how they were read, and correct the reading."""

from __future__ import annotations

import uuid
import zoneinfo
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.language.translate import t
from topiclab.reading import ReadOptions, Upload, pasted
from topiclab.reading.decoding import ENCODINGS
from topiclab.reading.files import load_tables
from topiclab.reading.options import ALL_SHEETS
from topiclab.reading.posts import Reading, read_posts
from topiclab.reading.table import Table
from topiclab.ui.shell import state
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.forms import setting_widgets

_PREVIEW_ROWS = 200
_SPLITTING = ("encoding", "separator", "sheet", "header_row")
_COLUMNS = ("text_column", "time_column", "group_column")
_OTHER_ENCODINGS = ("utf_16_le", "shift_jis", "euc_kr", "cp1251", "mac_roman")


@dataclass
class _Load:
    """What was uploaded, and how it is being read. Unlike a widget's value, it outlives a visit to another page."""

    sources: list[Upload]
    options: ReadOptions = field(default_factory=ReadOptions)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)
    done: bool = False
    tables: list[Table] = field(default_factory=list)
    sheets: tuple[str, ...] = ()
    reading: Reading | None = None
    error: str | None = None
    item: str | None = None
    """The saved dataset that the last good reading became."""
    item_is_new: bool = False
    current_then: str | None = None
    """The current dataset after the last try. If another is current now, the user has moved on."""


def upload_section() -> None:
    _inputs()
    load: _Load | None = st.session_state.get("upload.load")
    if load and not load.done:
        with st.spinner(t("Reading…")):
            _read(load)
    if load and load.current_then == state.dataset_id():
        _show_load(load)
    elif (dataset := state.dataset()) is not None:
        _show_summary(dataset)
        _show_posts(dataset)


def _inputs() -> None:
    files, paste = st.tabs([t("Upload files"), t("Paste text")])
    files.file_uploader(
        t("CSV, Excel, text, JSON, Parquet or a Twitter archive, zipped or not. Several files are read as one."),
        accept_multiple_files=True,
        key="upload.files",
        on_change=_take_files,
    )
    with paste.form("upload.form", border=False):
        st.text_area(t("One post on each line, or cells copied from a spreadsheet"), key="upload.text", height=160)
        st.form_submit_button(t("Use this text"), on_click=_take_text)


def _take_files() -> None:
    sources = [Upload(file.name, file.getvalue()) for file in st.session_state["upload.files"]]
    st.session_state["upload.load"] = _Load(sources) if sources else None


def _take_text() -> None:
    st.session_state["upload.load"] = _Load([pasted(st.session_state["upload.text"])])


def _read(load: _Load) -> None:
    load.reading = load.error = None
    try:
        load.tables = load.tables or load_tables(load.sources, load.options)
        load.sheets = tuple(dict.fromkeys(sheet for table in load.tables for sheet in table.sheets))
        load.reading = read_posts(load.tables, load.options)
    except InputError as error:
        load.error = str(error)
    else:
        _make_current(load, load.reading.dataset)
    load.current_then, load.done = state.dataset_id(), True


def _make_current(load: _Load, dataset: Dataset) -> None:
    """A corrected reading takes the place of the one before, and keeps the preparation chosen for it."""
    saved, preparation = workspace().items("datasets"), state.preparation()
    state.use_dataset(dataset)
    item = state.dataset_id()
    if item == load.item:
        return
    if load.item and item not in saved:
        state.use_preparation(preparation)
    if load.item and load.item_is_new:
        workspace().discard("datasets", load.item)
    load.item, load.item_is_new = item, item not in saved


def _show_load(load: _Load) -> None:
    reading, chosen = load.reading, dict[str, Any]()
    if reading:
        _show_summary(reading.dataset)
    else:
        st.error(literal(t(str(load.error))))
        if (earlier := state.dataset()) is not None:
            st.text(t("The posts read before are still in use: {name}", name=earlier.name))
    questions = reading.questions if reading else frozenset()
    if questions:
        st.warning(t("The file does not settle all its dates. Answer below to see these posts over time."))
        chosen |= setting_widgets(load.options, questions, load.key)
    if load.tables:
        chosen |= _column_choices(load)
    with st.expander(t("Encoding, sheet, header row and dates"), expanded=reading is None):
        chosen |= _file_choices(load)
        others = {"separator", "header_row", "date_order", "year"} - questions
        chosen |= setting_widgets(load.options, others, load.key, columns=4)
    if reading:
        _show_posts(reading.dataset)
    elif load.tables:
        st.dataframe(load.tables[0].cells.slice(0, _PREVIEW_ROWS), height=250)
    _apply(load, chosen)


def _apply(load: _Load, chosen: dict[str, Any]) -> None:
    changes = {name: value for name, value in chosen.items() if value != getattr(load.options, name)}
    if not changes:
        return
    if changes.keys() & set(_SPLITTING):
        load.tables = []
        changes |= dict.fromkeys(_COLUMNS)
    load.options, load.done, load.key = load.options.changed(changes), False, uuid.uuid4().hex
    st.rerun()


def _column_choices(load: _Load) -> dict[str, str]:
    """The roles that the user has just changed. Each box starts at the column in use."""
    dataset = load.reading.dataset if load.reading else None
    names = [name for table in load.tables for name in table.cells.column_names]
    changed = {}
    for place, setting in zip(st.columns(3), (s for s in ReadOptions.describe() if s.name in _COLUMNS), strict=True):
        used = getattr(dataset or load.options, setting.name) or ""
        optional = setting.name != "text_column"
        extra = list(dataset.table) if dataset is not None and setting.name == "group_column" else []
        options = list(dict.fromkeys([*[""] * (optional or not used), *names, *extra, used]))
        picked = place.selectbox(
            t(setting.label),
            options,
            options.index(used),
            lambda name: name or t("(none)"),
            f"{load.key}.{setting.name}",
        )
        if picked != used:
            changed[setting.name] = picked
    return changed


def _file_choices(load: _Load) -> dict[str, str | None]:
    def choose(name: str, label: str, names: dict[str, str], default: str) -> str | None:
        options = [None, *names]
        index = options.index(current) if (current := getattr(load.options, name)) in options else 0
        return st.selectbox(label, options, index, lambda value: names.get(value) or default, f"{load.key}.{name}")

    chosen = {}
    encoding, sheet, zone = st.columns([1, 1, 2])
    with encoding:
        encodings = ENCODINGS | {name: name for name in _OTHER_ENCODINGS}
        chosen["encoding"] = choose("encoding", t("Encoding"), encodings, t("Automatic"))
    with sheet:
        sheets = {name: name for name in load.sheets} | ({ALL_SHEETS: t("All sheets")} if load.sheets else {})
        chosen["sheet"] = choose("sheet", t("Sheet"), sheets, t("Automatic"))
    with zone:
        chosen["time_zone"] = choose("time_zone", t("Time zone"), _zones(), t("The clock in the file"))
    return chosen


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


def _show_posts(dataset: Dataset) -> None:
    """The first rows, with the text first and, beside it, the time as it was understood."""
    rows = dataset.table.iloc[:_PREVIEW_ROWS]
    rows = rows[[dataset.text_column, *(name for name in rows if name != dataset.text_column)]]
    if dataset.time_column and (heading := t("Time as read")) not in rows:
        rows.insert(1, heading, pd.DatetimeIndex(dataset.times[:_PREVIEW_ROWS]).strftime("%Y-%m-%d %H:%M").fillna(""))
    config = {dataset.text_column: st.column_config.TextColumn(width="large")}
    st.dataframe(rows, hide_index=True, column_config=config, height=min(250, 38 + 35 * len(rows)))
