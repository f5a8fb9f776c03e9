"""Refusing input that is past a limit."""

from __future__ import annotations

from dataclasses import dataclass

from topiclab.errors import InputError
from topiclab.limits import in_force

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
    if size > in_force().size:
        raise LimitError(
            f"The data is larger than the limit of {in_force().size // 2**20:,} MB, counted after unpacking. "
            "Load a part of it, or remove the columns that you do not need."
        )


def check_shape(rows: int, columns: int) -> None:
    limits = in_force()
    if rows > limits.rows:
        raise LimitError(f"There are more rows than the limit of {limits.rows:,}. Load a part of them.")
    if columns > COLUMNS:
        raise LimitError(f"There are more columns than the limit of {COLUMNS:,}. Remove those that you do not need.")
    if rows * columns > limits.cells:
        raise LimitError(
            f"There are more cells than the limit of {limits.cells:,}. Remove the columns that you do not need."
        )


def check_lines(lines: int) -> None:
    """Of a text file that is not strict CSV, whose rows can only be counted slowly."""
    if lines > 2 * (rows := in_force().rows):
        raise LimitError(f"There are more lines than the limit of {2 * rows:,} ({rows:,} rows). Load a part of them.")


def check_cell(size: int) -> None:
    if size > CELL_BYTES:
        raise LimitError(
            f"One cell is longer than the limit of {CELL_BYTES // 1000} kB (a post may have {POST_LENGTH:,} "
            "characters). Shorten it, or remove its column."
        )


def check_json_value(size: int, marks: int) -> None:
    if marks > (most := 4 * in_force().rows) or size > JSON_VALUE_BYTES:
        raise LimitError(
            f"One JSON value is larger than the limit of {JSON_VALUE_BYTES // 2**20} MB or {most:,} "
            "brackets and commas. Save the posts as a plain array or as JSON Lines."
        )


def row_too_long() -> LimitError:
    return LimitError(
        f"One row is longer than the limit of {ROW_BYTES // 2**20} MB (a post may have {POST_LENGTH:,} characters). "
        "Check that this is a file of posts, with one on each row."
    )


def post_too_long(which: str) -> LimitError:
    return LimitError(
        f"{which} is longer than the limit of {POST_LENGTH:,} characters. Shorten or split it, or check that the "
        "right column is the text."
    )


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
            raise LimitError(f"There are more files than the limit of {most:,}. Put the posts in one table.")
