"""CSV, TSV and plain lines of text to a table."""

from __future__ import annotations

import contextlib
import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from topiclab.language.message import Message
from topiclab.reading import guards, names
from topiclab.reading.decoding import Text
from topiclab.reading.disk import keep
from topiclab.reading.header import SAMPLE_ROWS, Rows, data_columns, find_header, lay_out
from topiclab.reading.options import ReadOptions
from topiclab.reading.ragged import Dialect, RaggedReader, RowModel
from topiclab.reading.table import TEXT, Table, grid, stack

SEPARATORS = {"comma": ",", "tab": "\t", "semicolon": ";", "pipe": "|", "none": ""}
_QUOTE, _LINE_FEED = ord('"'), ord("\n")


def read_delimited(name: str, text: Text, options: ReadOptions, *, is_csv: bool) -> Table:
    """`is_csv` says that a spreadsheet program may have written the file, and so quoted even a single column."""
    lines = text.start.split("\n")
    lines = lines[:-1] if len(text.start) > 2**15 and len(lines) > 1 else lines
    dialect = _dialect(lines, options)
    rows = list(itertools.islice(RaggedReader(dialect).rows(lines), max(SAMPLE_ROWS, options.header_row or 0)))
    header_row = find_header(rows) if options.header_row is None else options.header_row
    # A header shows that this is a table even where the caller wants it read as a row.
    evidence = header_row or find_header(rows)
    if not dialect.separator or not (options.separator or _is_table(rows, evidence, dialect, is_csv)):
        return _read_lines(name, text, options, quoted=is_csv)

    header = rows[header_row - 1] if 0 < header_row <= len(rows) else []
    model = RowModel.of(header, [row for row in rows[header_row:] if any(row)], dialect, text.start)
    reader = RaggedReader(dialect, model, first_data_row=header_row + 1)
    cells = None
    with contextlib.suppress(csv.Error, pa.ArrowInvalid):
        cells = stack(map(keep, _strict_parts(text, dialect, model)))
    if cells is None:  # Not in a handler, whose traceback would hold the parts that were read.
        cells = grid(reader.rows(text.lines()))
    table = lay_out(name, cells, header_row)
    table.notes[:0] = [*text.notes, *reader.notes]
    return table


def _dialect(lines: list[str], options: ReadOptions) -> Dialect:
    declared = re.fullmatch(r'"?sep=([,;\t|])"?', lines[0])
    escaped = False
    if options.separator:
        separator = SEPARATORS[options.separator]
    elif declared:
        separator = declared[1]
    else:
        import clevercsv

        # Only the marks matter. The apostrophes and punctuation of real posts would each be tried as a dialect.
        sample = "\n".join(line[:5000] for line in lines[:SAMPLE_ROWS] if line.strip())
        sample = re.sub(r'(?:[^,;\t|"\n\\]|\\(?!"))+', "a", sample)[:3000]
        found = clevercsv.Detector().detect(sample, delimiters=",;\t|") if sample else None
        separator = (found and found.delimiter) or ""
        escaped = bool(found and found.escapechar == "\\")
    first = next((line for line in lines if separator and separator in line), "")
    spaced = bool(first) and first.count(separator) == first.count(separator + " ") and separator in ",;"
    return Dialect(separator, spaced=spaced, escaped=escaped)


def _is_table(rows: Rows, header_row: int, dialect: Dialect, is_csv: bool) -> bool:
    """Sentences hold commas too: it takes a header, or a column of data or of labels, to make a table."""
    header = rows[header_row - 1] if 0 < header_row <= len(rows) else []
    body = [row for row in rows[header_row:] if any(cell.strip() for cell in row)]
    if len(header) == 1:
        return False
    # One such name can be a word of a sentence: Great service, location, price.
    usual = sum(names.is_usual(cell.strip()) for cell in header)
    if usual and (2 * usual > len(header) or not dialect.spaced or is_csv):
        return True
    width, count = Counter(map(len, body)).most_common(1)[0] if body else (0, 0)
    if width < 2:
        return False
    if data_columns(body):
        return True
    if count < 0.9 * len(body):
        return False
    if dialect.separator in "\t|" or (is_csv and len(header) == width and not dialect.spaced):
        return True
    columns = list(zip(*(row for row in body if len(row) == width), strict=True))
    labels = [column for column in columns if all(re.fullmatch(r" ?([!-~]{0,40}|\w{1,4})", cell) for cell in column)]
    if len(labels) == width and (len(body) > 1 or not dialect.spaced):
        return True
    if dialect.spaced:
        return any(len(set(column)) <= len(column) / 2 for column in labels)
    return len(body) > 1 and any("".join(column).isascii() or len(set(column)) < len(column) for column in labels)


def _read_lines(name: str, text: Text, options: ReadOptions, *, quoted: bool) -> Table:
    reader = RaggedReader(Dialect(""))
    if quoted and any(b'"' in block for block in text.blocks()):
        cells = grid(reader.rows(text.lines()))
    else:
        blocks = (pa.array([block[:-1]], TEXT) for block in text.blocks())
        cells = stack(keep(pa.table({"0": pc.split_pattern(block, "\n").flatten()})) for block in blocks)
    fenced = options.header_row is None and text.start.startswith("```")
    table = lay_out(name, cells.slice(fenced), options.header_row)
    table.skipped += Counter({Message("above the header"): int(fenced)})
    table.notes[:0] = [*text.notes, *reader.notes]
    table.notes.append(Message("No columns were found, so each line is one post. If it is a table, set 'Separator'."))
    return table


def _strict_parts(text: Text, dialect: Dialect, model: RowModel) -> Iterator[pa.Table]:
    """The fast way. It fails unless every row has the same width and every quotation mark is in its place."""
    if dialect.spaced or dialect.escaped:
        raise csv.Error
    columns = [str(place) for place in range(model.width)]
    parsing = pyarrow.csv.ParseOptions(delimiter=dialect.separator, newlines_in_values=True, ignore_empty_lines=False)
    rest = b""
    for block in text.blocks():
        block = rest + block
        end = _end_of_whole_rows(block, dialect, model)
        rest = block[end:]
        if len(rest) > guards.ROW_BYTES:
            raise csv.Error
        if end:
            yield pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(block)[:end]),
                pyarrow.csv.ReadOptions(column_names=columns, use_threads=False, block_size=end + 1),
                parsing,
                pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(columns, TEXT), check_utf8=False),
            )
    if rest:
        raise csv.Error


def _end_of_whole_rows(block: bytes, dialect: Dialect, model: RowModel) -> int:
    """Arrow takes any quoting without complaint, so it is checked here: marks open and close cells, in turn."""
    if b'"' not in block:
        return len(block)
    data = np.frombuffer(block, np.uint8)
    quotes, ends = np.flatnonzero(data == _QUOTE), np.flatnonzero(data == _LINE_FEED)
    neighbours = np.concatenate([data[quotes[::2] - 1], data[quotes[1::2] + 1]])
    if not np.isin(neighbours, [_QUOTE, _LINE_FEED, ord(dialect.separator)]).all():
        raise csv.Error
    inside = np.searchsorted(quotes, ends) % 2 == 1
    for line in np.flatnonzero(inside[:-1]).tolist():
        if model.resembles(block[ends[line] + 1 : ends[line + 1]].decode().split(dialect.separator)):
            raise csv.Error
    return int(ends[~inside].max(initial=-1)) + 1
