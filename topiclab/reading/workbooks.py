"""Excel and OpenDocument workbooks to tables."""

from __future__ import annotations

import contextlib
import io
import itertools
import json
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from topiclab.errors import InputError
from topiclab.limits import in_force
from topiclab.reading import guards, names
from topiclab.reading.header import lay_out
from topiclab.reading.options import ALL_SHEETS, ReadOptions
from topiclab.reading.sources import File
from topiclab.reading.table import NoPostsError, Table, grid, listed

_FAULTS = {
    "damaged": "The workbook is damaged or incomplete. Download or save it again.",
    # The parser gives one and the same error for both.
    "damaged ods": f"The workbook is damaged or incomplete, or has more cells than the limit of {in_force().cells:,}. "
    "Save it again, or save the posts as CSV.",
    "large": "The workbook is past the limit on size once unpacked, as when a stray cell lies far from the table. "
    "Copy the posts to a new workbook, or save them as CSV.",
    "password": "The workbook is protected by a password. Save a copy without one.",
}
_ROUNDED = (
    "Some numbers have more than 15 digits, which a workbook cannot hold, so their last digits may be wrong. "
    "If they are ids, export them again as text."
)


class _Contents(NamedTuple):
    sheets: list[str]
    grids: dict[str, pa.Table]
    rounded: set[str]
    """The sheets that have numbers too long to be exact."""


def read_workbook(file: File, options: ReadOptions, allowance: guards.Allowance) -> list[Table]:
    """The sheet that was asked for, every sheet, or the one that most looks like posts."""
    sheets, grids, rounded = _parse(file.read(), options.sheet, allowance)
    if not grids and options.sheet:
        raise InputError(f"There is no sheet '{options.sheet}'. The sheets are {listed(sheets)}.")
    tables, refusal = {}, InputError()
    for sheet, cells in grids.items():
        try:
            tables[sheet] = lay_out(file.name, cells, options.header_row)
            tables[sheet].sheets = tuple(sheets)
            tables[sheet].notes += [_ROUNDED] * (sheet in rounded)
        except InputError as error:
            refusal = error if len(cells) else refusal
    if not tables:
        what = f"The sheet '{options.sheet}'" if options.sheet else "The workbook"
        raise refusal if refusal.args else NoPostsError(f"{what} is empty. Choose another sheet or file.")
    if options.sheet == ALL_SHEETS and ALL_SHEETS not in sheets:
        for sheet, table in tables.items():
            table.name = f"{file.name}: {sheet}"
        return list(tables.values())

    best = max(tables.values(), key=lambda table: _promise(table, options))
    chosen = next(
        sheet
        for sheet, table in tables.items()
        if table.cells.column_names == best.cells.column_names and (table is best or table.cells.num_columns > 1)
    )
    table = tables.pop(chosen)
    if tables:
        table.notes.append(
            f"Read the sheet '{chosen}' and not {listed(list(tables))}. To change that, set 'Sheet' (--sheet) to a "
            f"name or to '{ALL_SHEETS}'."
        )
    elif len(sheets) > 1:
        table.notes.append(f"Read the sheet '{chosen}'.")
    return [table]


def _promise(table: Table, options: ReadOptions) -> tuple[bool, float]:
    columns = table.cells.column_names
    named = len(columns) > 1 and min(map(names.text_rank, columns)) < 3
    longest = max(pc.sum(pc.binary_length(cells)).as_py() for cells in table.cells.columns)
    return options.text_column in columns, longest * (10 if named else 1)


def _parse(data: bytes, sheet: str | None, allowance: guards.Allowance) -> _Contents:
    unpacked = 4 * len(data)
    if data.startswith(b"PK"):
        try:
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        except zipfile.BadZipFile:
            raise InputError(_FAULTS["damaged"]) from None
        allowance.spend(max(0, unpacked - len(data)))
    cap = min(2**29 + 6 * unpacked, 2**29 + 3 * in_force().size)
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), str(cap), json.dumps(sheet)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdin and process.stdout and process.stderr
        try:
            with contextlib.suppress(BrokenPipeError), process.stdin:
                process.stdin.write(data)
            parsed = _collect(json.loads(line) for line in process.stdout if line.endswith(b"\n"))
            complaint = process.stderr.read()
        except BaseException:
            process.kill()
            raise
    if process.returncode and b"memory" in complaint.lower():
        raise InputError(_FAULTS["large"])
    if process.returncode:
        raise InputError(_FAULTS["damaged"])
    return parsed


def _collect(messages: Iterator[Any]) -> _Contents:
    contents, size = _Contents([], {}, set()), 0
    for message in messages:
        match message:
            case {"fault": fault}:
                raise InputError(_FAULTS[fault])
            case {"sheets": sheets}:
                contents.sheets.extend(sheets)
            case {"rounded": sheet}:
                contents.rounded.add(sheet)
            case {"sheet": sheet, "rows": rows, "columns": columns}:
                guards.check_shape(rows, columns)
                contents.grids[sheet] = cells = grid(itertools.islice(messages, rows))
                guards.check_bytes(size := size + cells.nbytes)
    return contents
