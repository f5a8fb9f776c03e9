"""A script that turns the workbook on standard input into JSON Lines, for workbooks.py.

A few kilobytes of workbook can describe billions of cells, and the parser aborts its process when it cannot allocate
them. So it has a process of its own, with a cap on memory. Arguments: the cap in bytes, and perhaps one sheet.
"""

import contextlib
import datetime
import decimal
import io
import json
import sys

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(decimal.Decimal(repr(value))))
    if isinstance(value, datetime.datetime):
        return (value + datetime.timedelta(milliseconds=500)).isoformat(" ", "seconds")
    return str(value)


def cap_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # A lower cap is in force already.
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def emit(value: object) -> None:
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False).encode() + b"\n")


def emit_sheets(data: bytes, wanted: str | None) -> None:
    """The names of all sheets. Then for each chosen one its name and shape, its rows, and whether it rounds numbers."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    emit([sheet.name for sheet in sheets])
    if wanted is None:
        chosen = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    else:
        chosen = [sheet for sheet in sheets if sheet.name == wanted]
        chosen = chosen or [sheet for number, sheet in enumerate(sheets, 1) if wanted in (str(number), "all")]
    for name in (sheet.name for sheet in chosen):
        sheet = workbook.get_sheet_by_name(name)
        emit([name, sheet.end[0] + 1 if sheet.end else 0, sheet.width])
        rounded = False
        for row in sheet.iter_rows() if sheet.end else []:
            emit([cell_text(value) for value in row])
            rounded = rounded or any(isinstance(value, float) and value >= 1e15 for value in row)
        emit(rounded)


if __name__ == "__main__":
    sys.tracebacklimit = 0  # The caller reads the cause of a failure from standard error.
    cap_memory(int(sys.argv[1]))
    emit_sheets(sys.stdin.buffer.read(), json.loads(sys.argv[2]))
