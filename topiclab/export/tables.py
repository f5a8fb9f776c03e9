"""Tables for spreadsheets, in which users' text stays text."""

from __future__ import annotations

import codecs
import io
from collections.abc import Iterable, Iterator, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from topiclab.errors import InputError
from topiclab.features.topics.flags import with_flags
from topiclab.features.topics.tables import topic_table
from topiclab.run import Run
from topiclab.store.files import write_json
from topiclab.store.output import output_folder
from topiclab.store.runs import save_run

_EXCEL_ROWS = 1_048_575
_EXCEL_CELL = 32_767
_FORMULA = r"^[\s\x{3000}]*[=+\-@＝＋－＠]"
_NUMBER = r"^[+-]?(\d+[.,]?\d*|\.\d+)([eE][+-]?\d+)?%?$"


def write_csv(table: pd.DataFrame, target: Path | BinaryIO, is_start: bool = True) -> None:
    """UTF-8 with a byte-order mark, for Excel. Text that a spreadsheet would run gets an apostrophe before it."""
    columns = [_defused(pa.array(table.iloc[:, place], from_pandas=True)) for place in range(table.shape[1])]
    names = _defused(pa.array([str(name) for name in table.columns], pa.string())).to_pylist()
    with target.open("wb") if isinstance(target, Path) else nullcontext(target) as file:
        file.write(codecs.BOM_UTF8 * is_start)
        pyarrow.csv.write_csv(
            pa.Table.from_arrays(columns, names), file, pyarrow.csv.WriteOptions(include_header=is_start)
        )


def write_csv_parts(parts: Iterable[pd.DataFrame], path: Path) -> None:
    """One table, which is never whole in memory."""
    with path.open("wb") as file:
        for place, part in enumerate(parts):
            write_csv(part, file, is_start=place == 0)


def csv_bytes(table: pd.DataFrame) -> bytes:
    buffer = io.BytesIO()
    write_csv(table, buffer)
    return buffer.getvalue()


def with_days(table: pd.DataFrame) -> pd.DataFrame:
    """Its dates as text, with a time of day only if one of them has one."""
    dates = {name: table[name] for name in table.select_dtypes("datetime")}
    form = "%Y-%m-%d %H:%M:%S" if any((own > own.dt.normalize()).any() for own in dates.values()) else "%Y-%m-%d"
    return table.assign(**{name: own.dt.strftime(form) for name, own in dates.items()})


def write_folder(files: Mapping[str, Any], folder: Path) -> None:
    """Tables as CSV, text as it is and anything else as JSON, in place of our earlier output there."""
    with output_folder(folder) as staging:
        for name, content in files.items():
            if isinstance(content, pd.DataFrame):
                write_csv(with_days(content), staging / name)
            elif isinstance(content, Iterator):
                write_csv_parts(content, staging / name)
            elif isinstance(content, str):
                (staging / name).write_text(content, "utf-8")
            else:
                write_json(staging / name, content)


def write_run_folder(run: Run, folder: Path) -> pd.DataFrame:
    """A folder that people and scripts can read, and that topiclab can open again. Returns its table of topics."""
    with output_folder(folder) as staging:
        write_csv(run.posts(), staging / "posts.csv")
        return write_topics(run, staging)


def write_topics(run: Run, folder: Path, sizes: np.ndarray | None = None) -> pd.DataFrame:
    """All of a run's folder but posts.csv. `sizes` are its topics' among all posts, if it holds only some."""
    topics = with_flags(run.named(topic_table(run).drop(columns=["name", "theme"])), run)
    if run.dataset.is_sample:
        topics = topics.assign(posts_in_sample=topics["posts"])
    if sizes is not None:
        topics = topics.assign(posts=sizes, share=sizes / max(sizes.sum(), 1))
    write_csv(run.words(), folder / "words.csv")
    write_csv(topics, folder / "topics.csv")
    save_run(run, folder)
    return topics


def check_fits_excel(table: pd.DataFrame) -> None:
    longest = max((table[name].str.len().max() for name in table.select_dtypes("str")), default=0)
    if len(table) > _EXCEL_ROWS or longest > _EXCEL_CELL:
        raise InputError(
            "An Excel sheet holds {excel_rows:,} rows and {excel_cell:,} characters a cell, and this table has "
            "{rows:,} rows and up to {longest:,} characters. Use CSV."
        ).format(excel_rows=_EXCEL_ROWS, excel_cell=_EXCEL_CELL, rows=len(table), longest=longest)


def xlsx_bytes(table: pd.DataFrame) -> bytes:
    """Text is stored as text cells, so long ids keep their digits and nothing becomes a formula or a link."""
    import xlsxwriter

    check_fits_excel(table)
    buffer = io.BytesIO()
    with xlsxwriter.Workbook(buffer, {"constant_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        cells = table.astype(object).where(table.notna(), "")
        for row, values in enumerate([tuple(table.columns), *cells.itertuples(index=False)]):
            for column, value in enumerate(values):
                if value != "":
                    (sheet.write_string if isinstance(value, str) else sheet.write)(row, column, value)
    return buffer.getvalue()


def _defused(cells: pa.Array) -> pa.Array:
    if pa.types.is_dictionary(cells.type):
        cells = cells.cast(cells.type.value_type)
    if not (pa.types.is_string(cells.type) or pa.types.is_large_string(cells.type)):
        return cells
    risky = pc.and_not(pc.match_substring_regex(cells, _FORMULA), pc.match_substring_regex(cells, _NUMBER))
    return pc.if_else(risky, pc.binary_replace_slice(cells, 0, 0, "'"), cells) if pc.any(risky).as_py() else cells
