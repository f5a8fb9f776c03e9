"""Excel and OpenDocument workbooks to tables."""

from __future__ import annotations

import contextlib
import io
import itertools
import json
import re
import subprocess
import sys
import zipfile
from collections.abc import Generator
from pathlib import Path
from typing import Any

import pyarrow.compute as pc

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.limits import in_force
from topiclab.reading import guards, names
from topiclab.reading.header import lay_out
from topiclab.reading.options import ALL_SHEETS, ReadOptions
from topiclab.reading.sources import File
from topiclab.reading.table import NoPostsError, Table, grid, listed

_ROUNDED = Message(
    "Some numbers have more than 15 digits, which a workbook cannot hold, so their last digits may be wrong. If they "
    "are ids, export them again as text."
)


def read_workbook(file: File, options: ReadOptions, allowance: guards.Allowance) -> list[Table]:
    """The sheet that was asked for, every sheet, or the one that most looks like posts."""
    tables = _sheets(file, options, allowance)
    sheets = next(iter(tables.values())).sheets
    if options.sheet == ALL_SHEETS and ALL_SHEETS not in sheets:
        for sheet, table in tables.items():
            table.name = f"{file.name}: {sheet}"
        return list(tables.values())

    best = max(tables.values(), key=lambda table: _promise(table, options))
    # Of sheets with the same columns, such as one for each month, the first is read.
    chosen = next(
        sheet
        for sheet, table in tables.items()
        if table.cells.column_names == best.cells.column_names and (table is best or table.cells.num_columns > 1)
    )
    table = tables.pop(chosen)
    if tables:
        table.notes.append(
            Message(
                "Read the sheet '{chosen}' and not {tables}. To change that, set 'Sheet' (--sheet) to a name or to "
                "'{every_sheet}'."
            ).format(chosen=chosen, tables=listed(list(tables)), every_sheet=ALL_SHEETS)
        )
    elif len(sheets) > 1:
        table.notes.append(Message("Read the sheet '{chosen}'.").format(chosen=chosen))
    return [table]


def _promise(table: Table, options: ReadOptions) -> tuple[bool, float]:
    columns = table.cells.column_names
    named = len(columns) > 1 and min(map(names.text_rank, columns)) < 3
    longest = max(pc.sum(pc.binary_length(cells)).as_py() for cells in table.cells.columns)
    return options.text_column in columns, longest * (10 if named else 1)


def _sheets(file: File, options: ReadOptions, allowance: guards.Allowance) -> dict[str, Table]:
    """The chosen sheets that hold a table, of which there is at least one."""
    refusal: InputError = NoPostsError("The workbook is empty. Choose another sheet or file.")
    if wanted := options.sheet:
        refusal = NoPostsError("The sheet '{sheet}' is empty. Choose another sheet or file.").format(sheet=wanted)
    tables, size, sheet = {}, 0, None
    with contextlib.closing(_parser_output(file.read(), wanted, allowance)) as output:
        sheets = next(output)
        for sheet, rows, columns in output:
            guards.check_shape(rows, columns)
            cells, rounded = grid(itertools.islice(output, rows)), next(output)
            guards.check_bytes(size := size + cells.nbytes)
            try:
                tables[sheet] = table = lay_out(file.name, cells, options.header_row)
            except InputError as error:
                refusal = error if len(cells) else refusal
                continue
            table.sheets = tuple(sheets)
            table.notes += [_ROUNDED] if rounded else []
    if wanted and sheet is None:
        raise InputError("There is no sheet '{sheet}'. The sheets are {sheets}.").format(
            sheet=wanted, sheets=listed(sheets)
        )
    if not tables:
        raise refusal
    return tables


def _parser_output(data: bytes, sheet: str | None, allowance: guards.Allowance) -> Generator[Any, None, None]:
    """What workbook_process.py prints, value by value. Closing this ends that process."""
    unpacked = 4 * len(data)
    if data.startswith(b"PK"):
        try:
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        except zipfile.BadZipFile:
            raise _failure(b"", b"") from None
        allowance.spend(max(0, unpacked - len(data)))
    cap = 2**29 + min(6 * unpacked, 3 * in_force().size)
    script = Path(__file__).with_name("workbook_process.py")
    command = [sys.executable, "-P", str(script), str(cap), json.dumps(sheet)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdin and process.stdout and process.stderr
        try:
            with contextlib.suppress(BrokenPipeError), process.stdin:
                process.stdin.write(data)
            yield from (json.loads(line) for line in process.stdout if line.endswith(b"\n"))
            complaint = process.stderr.read()
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise _failure(complaint, data)


def _failure(complaint: bytes, data: bytes) -> InputError:
    if b"PasswordError" in complaint:
        return InputError("The workbook is protected by a password. Save a copy without one.")
    if re.search(rb"(?i)memory|limit", complaint):
        return InputError(
            "The workbook is past the limit on size once unpacked, as when a stray cell lies far from the table. "
            "Copy the posts to a new workbook, or save them as CSV."
        )
    if b"mimetype" in data[:100]:  # Of OpenDocument, the parser gives one and the same error for both.
        return InputError(
            "The workbook is damaged or incomplete, or has more cells than the limit of {cells:,}. Save it again, "
            "or save the posts as CSV."
        ).format(cells=in_force().cells)
    return InputError("The workbook is damaged or incomplete. Download or save it again.")
