"""Where the table lies in a grid of cells: its header, and the rows around and in it that are not data."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from topiclab.dataset import parts_of
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.reading import names
from topiclab.reading.platforms import qualtrics
from topiclab.reading.table import SPACES, NoPostsError, Table, counted, distinct_names, holds

Rows = Sequence[Sequence[str]]

SAMPLE_ROWS = 100
_HEADER_WITHIN = 30
_FOOTER = re.compile(r"(?i)(grand )?totals?:?|sum|[合总總][计計][:：]?|```")
_CONTENT = re.compile(
    r"(?:用户|客户|顾客|学生)?(?:意见|建议|反馈|评论|评价|留言)(?:内容)?|(?!没有)\w\w(?:内容|內容|正文|文本)"
    r"|(?i:(?:comment|post|review|tweet|message)[ _]?text|(?:customer|user|student) (?:comments?|feedback|reviews?))"
)
_YEAR = re.compile(r"((?:19|20)\d\d)(?:\.0|\s*年度?)?")
_DAY_OR_MONTH = re.compile(r"(?:19|20)\d\d\s*[-/年]\s*\d\d?.{0,14}|\d{1,4}([-/.])\d\d?\1\d{1,4}|\d\d?月\d\d?[日号]")
_PLACES = re.compile(
    r"(?i)地[区區]|[区區]域|省[份级級市]?|城市|[国國]家|名[称稱]|指[标標]|"
    r"(area|city|country|county|district|place|province|region|state)([ _]?name)?|name|"
)


def find_header(rows: Rows) -> int:
    """The number, from 1, of the row that names the columns; 0 if there is none."""
    rows = [[cell.strip(SPACES) for cell in row] for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    if not any(filled):
        return 0
    usual = Counter(count for count in reversed(filled) if count).most_common(1)[0][0]
    first = next(place for place, count in enumerate(filled) if count)
    numbered = [str(column) for column in range(len(rows[first]))]
    if len(numbered) > 1 and rows[first] in (numbered, ["", *numbered[:-1]]):  # As pandas names columns.
        return first + 1
    if known_row := qualtrics.header_row(rows) or (max(filled) == 1 and _below_a_title(rows)):
        return known_row
    wide = [place for place, count in enumerate(filled[:_HEADER_WITHIN]) if count > usual / 2]
    if dated := [place for place in wide if _heads_periods(rows, place)]:
        return dated[0] + 1
    known = {place: _usual_names(rows[place]) for place in sorted({first, *wide})}
    best = max(known, key=lambda place: (known[place] * (place in wide), known[place]))
    if known[best] > 1:
        # The header of a later crawl may name more columns than the first.
        return 1 + next(place for place in known if known[place] > 1 and _begins(rows[best], rows[place]))
    for place in wide[1:]:
        below = [row for row in rows[place + 1 :] if any(row)]
        if not filled[place - 1] and all(map(names.is_label, rows[place])) and data_columns(below):
            return place + 1
    opens_a_block = not filled[best - 1] and any(filled[best + 1 : best + 2])
    below_title = best < 6 and (opens_a_block or filled[best] > filled[first])
    if known[best] and (best in wide[:1] or below_title):
        return best + 1
    if best == first and filled[first] == 1 and known[first] and names.text_rank("".join(rows[first])) < 2:
        return first + 1
    return _unfamiliar_header(rows, wide)


def _below_a_title(rows: Rows) -> int:
    """In a single column, the row that plainly names the text, if only a few rows of a title stand above it."""
    cells = [(number, cell) for number, row in enumerate(rows, 1) for cell in row if cell]
    for number, cell in cells[: min(4, len(cells) // 2)]:
        is_usual = names.is_usual(cell) and names.text_rank(cell) < 4 and not names.is_title(cell)
        if is_usual or _CONTENT.fullmatch(cell):
            return number
        if re.search(r"[!?。！？，]", cell):
            break
    return 0


def _heads_periods(rows: Rows, place: int) -> bool:
    """Whether the row has labels and then years or dates, above rows of amounts, as in 地区,2021,2020,2019."""
    row, body = rows[place], [row for row in rows[place + 1 :] if any(row)]
    periods = [column for column, cell in enumerate(row) if _is_period(cell)]
    labels = [cell for column, cell in enumerate(row) if column not in periods]
    if not periods or not periods[0] or not all(names.is_label(cell) for cell in labels if cell):
        return False
    below = [cell for other in body for column in periods for cell in other[column : column + 1] if cell]
    if sum(map(names.is_data, below)) <= len(below) / 2 or sum(map(_is_period, below)) > len(below) / 2:
        return False
    if any(names.is_data(cell) for above in rows[:place] for cell in above[periods[0] :]):
        return False
    # Amounts can look like years, but seldom like years in order.
    years = [int(year[1]) for column in periods if (year := _YEAR.fullmatch(row[column]))]
    steps = np.diff(years)
    in_order = len(periods) > 1 and (abs(steps) <= 10).all() and ((steps > 0).all() or (steps < 0).all())
    return bool(in_order or (_PLACES.fullmatch(row[0]) and years))


def _is_period(cell: str) -> bool:
    return bool(_YEAR.fullmatch(cell) or _DAY_OR_MONTH.fullmatch(cell))


def _begins(row: Sequence[str], start: Sequence[str]) -> bool:
    cells = [cell for cell in start if cell]
    return [cell for cell in row if cell][: len(cells)] == cells


def _usual_names(row: Sequence[str]) -> int:
    """How many cells are usual names of columns; none in a row that is mostly data or sentences."""
    cells = [cell for cell in row if cell]
    usual, odd = sum(map(names.is_usual, cells)), sum(not names.is_label(cell) for cell in cells)
    return usual if usual > odd or odd < len(cells) / 4 else 0


def _unfamiliar_header(rows: Rows, wide: list[int]) -> int:
    """A row of labels that the rows below do not resemble."""
    if not wide:
        return 0
    typed = data_columns([row for row in rows[wide[0] + 1 :] if any(row)][-20:])
    if typed:
        above = []
        for place in wide:
            cells = [rows[place][column] for column in typed if column < len(rows[place])]
            if sum(map(names.is_data, cells)) > len(typed) / 2:
                break
            if len(cells) == len(typed) and all(cell and not names.is_data(cell) for cell in cells):
                above.append(place)
        return above[-1] + 1 if above else 0
    header, body = rows[wide[0]], rows[wide[0] + 1 :]
    if not body or not all(names.is_label(cell) for cell in header if cell):
        return 0
    if sum(map(bool, header)) == 1:
        name = "".join(header)
        return wide[0] + 1 if names.text_rank(name) < names.UNKNOWN and " " not in name else 0
    for column, name in enumerate(header):
        if name and any(column < len(row) and _shape(row[column]) == _shape(name) for row in body):
            return 0
    return wide[0] + 1


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "0", cell)


def data_columns(rows: Rows) -> list[int]:
    """The columns that hold numbers, dates or links in nearly every row."""
    hits = Counter(column for row in rows for column, cell in enumerate(row) if names.is_data(cell))
    return sorted(column for column, count in hits.items() if count >= 0.75 * len(rows))


def lay_out(name: str, cells: pa.Table, header_row: int | None) -> Table:
    """Name the columns of a grid by its header, and leave out the rows that are not data."""
    top = list(zip(*cells.slice(0, max(SAMPLE_ROWS, header_row or 0)).to_pydict().values(), strict=True))
    if header_row is None:
        header_row = find_header(top)
    if header_row > len(cells):
        raise InputError("There is no row {header_row:,}: the last is {cells:,}. Change 'Header row'.").format(
            header_row=header_row, cells=len(cells)
        )
    header = [cell.strip(SPACES) for cell in top[header_row - 1]] if header_row else [""] * cells.num_columns
    table = Table(name, cells.slice(header_row))
    if header_row > 1:
        table.skipped[Message("above the header")] = header_row - 1
    table.leave_out(_rows_like(table.cells, [""] * len(header)), Message("blank row"))
    if any(header):
        # The header of a later crawl may name more columns.
        named = max(place for place, cell in enumerate(header, 1) if cell)
        table.leave_out(_rows_like(table.cells, header[:named]), Message("repeated header"))
    if not len(table.cells):
        if any(header):
            raise NoPostsError("The file has a header but no posts or other rows. Check the export, and save it again.")
        raise NoPostsError("The file is empty. Check the export, and save it again.")
    _leave_out_footer(table)

    columns = zip(distinct_names(header), header, table.cells.columns, strict=True)
    table.cells = pa.table({new: cells for new, given, cells in columns if given or not holds(cells, "").all()})
    if header_row > 1:
        table.notes.append(
            Message("Row {header_row} names the columns; {rows} above it left out.").format(
                header_row=header_row, rows=counted(header_row - 1, "row")
            )
        )
    elif not header_row and table.cells.num_columns == 1:
        table.cells = table.cells.rename_columns(["text"])
    elif not header_row:
        table.notes.append(
            Message("No row names the columns, so the first is read as data. If one does, set 'Header row'.")
        )
    return table


def _rows_like(cells: pa.Table, model: Sequence[str]) -> np.ndarray:
    """Which rows begin with these cells."""
    return np.concatenate([_rows_of_part_like(cells[part], model) for part in parts_of(len(cells))])


def _rows_of_part_like(cells: pa.Table, model: Sequence[str]) -> np.ndarray:
    """The lightest column is compared first, and the others only where it fits."""
    found = np.ones(len(cells), bool)
    for column, value in sorted(zip(cells.columns, model, strict=False), key=lambda pair: pair[0].nbytes):
        if found.any():
            found[found] = holds(column if found.all() else column.filter(found), value)
    return found


def _leave_out_footer(table: Table) -> None:
    last = [cell for column in table.cells.columns if (cell := column[-1].as_py().strip(SPACES))]
    rest = last[1:]
    is_footer = _FOOTER.fullmatch(last[0]) and all(re.fullmatch(r"[\d.,%-]+", cell) for cell in rest)
    if is_footer and len(table.cells) > 1 and (table.cells.num_columns > 1 or last[0] == "```"):
        table.leave_out(np.arange(len(table.cells)) == len(table.cells) - 1, Message("totals or closing row"))
