"""Refusing input that is past a limit."""

from __future__ import annotations

from dataclasses import dataclass

from topiclab.errors import InputError
from topiclab.limits import in_force
from topiclab.reading.disk import limits_here

COLUMNS = 2_000
POST_LENGTH = 100_000
CELL_BYTES = 4 * POST_LENGTH
"""Held while reading, before it is known which column is the text."""
ROW_BYTES = 16 * 2**20
JSON_DEPTH = 100
JSON_VALUE_BYTES = 200 * 2**20
"""Of one JSON value that must be parsed whole. The items of an outermost array are parsed one by one."""


class LimitError(InputError):
    """Input past a limit. Unlike a stray file in an archive, it always ends the reading."""


def check_bytes(size: int) -> None:
    if size > limits_here().size:
        raise LimitError(
            "The data is larger than the limit of {size:,} MB, counted after unpacking. Load a part of it, or "
            "remove the columns that you do not need."
        ).format(size=limits_here().size // 2**20)


def check_shape(rows: int, columns: int) -> None:
    limits = limits_here()
    if rows > limits.rows:
        raise LimitError("There are more rows than the limit of {rows:,}. Load a part of them.").format(
            rows=limits.rows
        )
    if columns > COLUMNS:
        raise LimitError(
            "There are more columns than the limit of {columns:,}. Remove those that you do not need."
        ).format(columns=COLUMNS)
    if rows * columns > limits.cells:
        raise LimitError(
            "There are more cells than the limit of {cells:,}. Remove the columns that you do not need."
        ).format(cells=limits.cells)


def check_lines(lines: int) -> None:
    """Of a text file that is not strict CSV, whose rows can only be counted slowly."""
    if lines > 2 * (rows := limits_here().rows):
        raise LimitError(
            "There are more lines than the limit of {lines:,} ({rows:,} rows). Load a part of them."
        ).format(lines=2 * rows, rows=rows)


def check_cell(size: int) -> None:
    if size > CELL_BYTES:
        raise LimitError(
            "One cell is longer than the limit of {cell_bytes} kB (a post may have {post_length:,} characters). "
            "Shorten it, or remove its column."
        ).format(cell_bytes=CELL_BYTES // 1000, post_length=POST_LENGTH)


def check_json_value(size: int, marks: int) -> None:
    if marks > (most := 4 * in_force().rows) or size > JSON_VALUE_BYTES:
        raise LimitError(
            "One JSON value is larger than the limit of {json_value_bytes} MB or {most:,} brackets and commas. Save "
            "the posts as a plain array or as JSON Lines."
        ).format(json_value_bytes=JSON_VALUE_BYTES // 2**20, most=most)


def row_too_long() -> LimitError:
    return LimitError(
        "One row is longer than the limit of {row_bytes} MB (a post may have {post_length:,} characters). Check "
        "that this is a file of posts, with one on each row."
    ).format(row_bytes=ROW_BYTES // 2**20, post_length=POST_LENGTH)


def post_too_long(which: str) -> LimitError:
    return LimitError(
        "{which} is longer than the limit of {post_length:,} characters. Shorten or split it, or check that the "
        "right column is the text."
    ).format(which=which, post_length=POST_LENGTH)


@dataclass
class Allowance:
    """What one reading has used so far, over all its files."""

    size: int = 0
    files: int = 0

    def spend(self, size: int = 0, files: int = 0) -> None:
        self.size += size
        self.files += files
        check_bytes(self.size)
        if self.files > (most := in_force().files):
            raise LimitError("There are more files than the limit of {most:,}. Put the posts in one table.").format(
                most=most
            )
