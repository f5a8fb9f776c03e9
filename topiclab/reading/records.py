"""JSON, JSON Lines and JavaScript's assignment of JSON to a table, with nested fields as 'user.name'.

The parser is the standard library's. Streaming parsers and Arrow's refuse what scrapers write: NaN, half an emoji, a
trailing comma, a field whose type changes.
"""

from __future__ import annotations

import itertools
import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.reading import guards, names, platforms
from topiclab.reading.decoding import Text
from topiclab.reading.disk import keep
from topiclab.reading.header import lay_out
from topiclab.reading.options import ReadOptions
from topiclab.reading.platforms.rows import REPLIES, Tally, without
from topiclab.reading.table import (
    NO_PLATFORM,
    NoPostsError,
    Platform,
    Table,
    counted,
    distinct_names,
    grid,
    require_posts,
    stack,
    text_array,
)

_Path = tuple[str, ...]

_PREAMBLE = re.compile(r"\s*(?:(?:```|//).*\n\s*)*(?:(?:var |let |const )?[\w.$]+ *= *)?")
_OPENING = re.compile(
    r'\{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\}\s*\n)|\[\s*(?:\{\s*["}]|\[\s*["\d\[]|"[^\n]*"\s*[,\]]|\]\s*$)'
)
_BETWEEN = re.compile(r"(?:[\s,;\ufeff]+|```.*|//.*)*")
_LISTS_OF_POSTS = {
    "data",
    "statuses",
    "items",
    "results",
    "posts",
    "tweets",
    "list",
    "records",
    "cards",
    "weibo",
    "feed",
}
_LISTS_OF_REPLIES = "replies", "sub_comments", "reply_comment", "children"
_DECODER = json.JSONDecoder(strict=False)
_ENCODER = json.JSONEncoder(ensure_ascii=False)


def is_json(text: Text, suffix: str) -> bool:
    opening = text.start[_skip(_PREAMBLE, text.start) :]
    if suffix in (".json", ".jsonl", ".ndjson", ".js"):
        return bool(opening) and (suffix != ".js" or opening[0] in "[{")
    return _OPENING.match(opening) is not None


def _skip(pattern: re.Pattern[str], text: str, position: int = 0) -> int:
    found = pattern.match(text, position)
    return found.end() if found else position


def read_json(name: str, text: Text, options: ReadOptions) -> Table:
    bad_lines: list[int] = []
    notes: dict[str, None] = {}
    values = _line_values(text, bad_lines) if _has_a_value_per_line(text.start) else _document_values(text)
    tally = Tally()
    platform, records = platforms.json_posts(values, tally)
    if platform is NO_PLATFORM:
        platform, records = platforms.json_posts(_records(records, notes), tally)
    if platform is NO_PLATFORM:
        records = _with_replies(records, tally)
    first = list(itertools.islice(records, 1))
    records = itertools.chain(first, records)
    if first and isinstance(first[0], list):
        rows = (list(map(_cell, row if isinstance(row, list) else [row])) for row in records)
        table = lay_out(name, grid(rows), options.header_row)
    else:
        table = records_table(name, records, platform, tally)
    if not len(table.cells):
        if bad_lines:
            raise InputError("No line is valid JSON, starting with line {bad_lines:,}. Export the file again.").format(
                bad_lines=bad_lines[0]
            )
        raise NoPostsError("The JSON holds no posts. Check the export, and save it again.")
    table.notes += [*text.notes, *notes]
    if bad_lines:
        table.skipped[Message("not valid JSON")] = len(bad_lines)
        table.notes.append(
            Message("Left out {lines} of broken JSON (first: line {bad_lines:,}).").format(
                lines=counted(len(bad_lines), "line"), bad_lines=bad_lines[0]
            )
        )
    return table


def records_table(name: str, records: Iterator[Any], platform: Platform, tally: Tally) -> Table:
    """`tally` is filled as the records are taken."""
    cells = stack(map(keep, _parts(records)))
    notes: list[str] = [note.format(count=count) for note, count in tally.remarks.items() if count]
    table = Table(
        name, cells.rename_columns(distinct_names(cells.column_names)), tally.skipped, notes, platform=platform
    )
    return table if platform is NO_PLATFORM else require_posts(table)


def _has_a_value_per_line(start: str) -> bool:
    lines = [line.rstrip() for line in start[_skip(_PREAMBLE, start) :].split("\n", 20)[:20] if line.strip()]
    whole = sum(line.startswith('{"') and line.endswith(("}", "},")) for line in lines)
    return whole > 1 and whole >= len(lines) / 2 and not lines[0].endswith("[") and not lines[0].startswith("[")


def _line_values(text: Text, bad_lines: list[int]) -> Iterator[Any]:
    count = 0
    for block in text.blocks():
        guards.check_shape(count := count + block.count(b"\n{"), 1)
    for number, line in enumerate(text.lines(), 1):
        if line.count("{") + line.count("[") > guards.JSON_DEPTH:
            _check_outline([b"[" + line.encode()])
        position = _skip(_BETWEEN, line)
        try:
            while position < len(line):
                value, position = _DECODER.raw_decode(line, position)
                if not isinstance(value, dict | list):
                    raise ValueError(value)
                yield from value if isinstance(value, list) else [value]
                position = _skip(_BETWEEN, line, position)
        except (ValueError, RecursionError):
            bad_lines.append(number)


def _document_values(text: Text) -> Iterator[Any]:
    """The outermost values, and of an outermost array its items, so that a long array is never held whole."""
    _check_outline(text.pieces())
    pieces = (piece.decode() for piece in text.pieces())
    buffer = next(pieces)
    position, lines_before, in_array, ended = _skip(_PREAMBLE, buffer), 0, False, False
    while (position := _skip(_BETWEEN, buffer, position)) < len(buffer) or not ended:
        if buffer.startswith("]" if in_array else "[", position):
            in_array, position = not in_array, position + 1
            continue
        try:
            value, end = _DECODER.raw_decode(buffer, position)
            if end < len(buffer) or ended or isinstance(value, dict):  # A number may go on in the next piece.
                position = end
                yield value
                continue
        except json.JSONDecodeError as error:
            if ended or (error.pos < len(buffer) - 20 and not error.msg.startswith("Unterminated")):
                raise _invalid(f"{error.msg.removesuffix(' at')}, line {lines_before + error.lineno:,}") from None
        except ValueError:
            raise _invalid(Message("a number has thousands of digits")) from None
        except RecursionError:  # A quotation mark in a comment can hide brackets from the outline.
            raise _too_deep() from None
        guards.check_json_value(len(buffer) - position, 0)
        # Growing the buffer by its own size or more keeps a long value from being parsed again for every piece.
        more = list(itertools.islice(pieces, 1 + (len(buffer) - position) // 2**19))
        lines_before += buffer.count("\n", 0, position)
        buffer, position, ended = "".join([buffer[position:], *more]), 0, not more
        del more
    if in_array:
        raise _invalid(Message("it ends before its list does"))


def _check_outline(pieces: Iterable[bytes]) -> None:
    """Follow the brackets and commas alone, so that a document past a limit is refused before it is parsed."""
    others = bytes(set(range(256)) - set(b'",[]{}'))
    items = depth = quotes = value_bytes = value_parts = 0
    rest = b""
    for piece in pieces:
        piece = (rest + piece).replace(b"\\\\", b"").replace(b'\\"', b"")
        rest = b"\\" * piece.endswith(b"\\")
        marks = np.frombuffer(piece.translate(None, others), np.uint8)
        is_quote = marks == ord('"')
        outside = marks[((quotes + np.cumsum(is_quote)) % 2 == 0) & ~is_quote]
        depths = depth + np.cumsum(np.isin(outside, list(b"[{")).astype(int) - np.isin(outside, list(b"]}")))
        items += int(((outside == ord(",")) & (depths == 1)).sum())
        depth, quotes = depths[-1] if len(depths) else depth, quotes + int(is_quote.sum())
        if (depths <= 1).any():
            value_bytes = value_parts = 0
        value_bytes, value_parts = value_bytes + len(piece), value_parts + len(outside)
        guards.check_shape(items, 1)
        if depths.max(initial=0) > guards.JSON_DEPTH + 1:
            raise _too_deep()
        guards.check_json_value(value_bytes, value_parts)


def _invalid(reason: str) -> InputError:
    return InputError("The JSON is damaged or incomplete ({reason}). Mend it there, or export the file again.").format(
        reason=reason
    )


def _too_deep() -> InputError:
    return guards.LimitError("The JSON is nested deeper than the limit of {json_depth} levels. Flatten it.").format(
        json_depth=guards.JSON_DEPTH
    )


def _records(values: Iterator[Any], notes: dict[str, None]) -> Iterator[Any]:
    """The posts themselves, out of whatever an API or a data frame wrapped them in."""
    first = list(itertools.islice(values, 2))
    alone = len(first) == 1
    for value in itertools.chain(first, values):
        if not isinstance(value, dict) or isinstance(value.get("text"), str) or isinstance(value.get("content"), str):
            yield value
        elif alone and (rows := _frame_rows(value)) is not None:
            yield from rows
        elif (alone or not _LISTS_OF_POSTS.isdisjoint(value)) and (lists := list(_inner_lists(value, alone))):
            path, items = max(
                lists, key=lambda found: (_holds_text(found[1]), found[0][-1] in _LISTS_OF_POSTS, len(found[1]))
            )
            notes[Message("The posts are the items of '{path}'.").format(path=".".join(path))] = None
            yield from items
        else:
            yield value


def _with_replies(records: Iterable[Any], tally: Tally) -> Iterator[Any]:
    """Replies are posts too where they have the fields of the post that holds them."""
    for record in records:
        replies: list[Any] = []
        for key in (*_LISTS_OF_REPLIES, "comments") if isinstance(record, dict) else ():
            if isinstance(items := record.get(key), list) and _holds_text(items):
                if key in _LISTS_OF_REPLIES and 2 * len(record.keys() & without(items[0]).keys()) >= len(record):
                    record, replies = without(record, key), replies + items
                else:
                    tally.remarks[Message("Replies or comments inside the posts, not read: {count:,}.")] += len(items)
        yield record
        if replies:
            tally.remarks[REPLIES] += len(replies)
            yield from _with_replies(replies, tally)


def _holds_text(items: list[Any]) -> bool:
    return any(names.text_rank(key) < 4 for item in items[:5] if isinstance(item, dict) for key in _flat(item))


def _inner_lists(value: dict[str, Any], alone: bool, path: _Path = ()) -> Iterator[tuple[_Path, list[Any]]]:
    if any(isinstance(inner, str) and names.text_rank(key) < 2 for key, inner in value.items()):
        return  # This is itself a post, and its lists are replies or pictures.
    for key, inner in value.items():
        if isinstance(inner, list) and (key in _LISTS_OF_POSTS or (alone and inner)):
            yield (*path, key), inner
        elif isinstance(inner, dict) and len(path) < 4:
            yield from _inner_lists(inner, alone, (*path, key))


def _frame_rows(value: dict[str, Any]) -> Iterable[Any] | None:
    """The rows of a table saved by column, or keyed by id, as pandas and many scripts do."""
    inner = list(value.values())
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    by_column = any(names.text_rank(key) < 4 for key in itertools.islice(value, guards.COLUMNS))
    if by_column and all(isinstance(v, list) and len(v) == len(inner[0]) > 0 for v in inner):
        if not any(isinstance(v[0], dict) for v in inner):
            return (dict(zip(value, row, strict=True)) for row in zip(*inner, strict=True))
    elif inner and all(isinstance(v, dict) for v in inner):
        if by_column and all(v.keys() == inner[0].keys() for v in inner) and all(map(str.isdigit, inner[0])):
            return ({name: column[key] for name, column in value.items()} for key in inner[0])
        if len(inner) > 1 and _holds_text(inner[:1]) and _holds_text(inner[-1:]):
            return ({"key": key} | record for key, record in value.items())
    return None


def _parts(records: Iterator[Any]) -> Iterator[pa.Table]:
    while batch := [_flat(r) if isinstance(r, dict) else {"text": _cell(r)} for r in itertools.islice(records, 2000)]:
        keys = dict.fromkeys(itertools.chain.from_iterable(batch)) or {"text": None}
        guards.check_shape(len(batch), len(keys))
        columns = [text_array([record.get(key, "") for record in batch]) for key in keys]
        yield pa.table(columns, names=text_array(list(keys)).to_pylist())


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells = {}
    for key, value in record.items():
        if isinstance(value, str):
            cells[prefix + key] = value
        elif isinstance(value, dict):
            cells.update(_flat(value, f"{prefix}{key}."))
        elif value is not None:
            cells[prefix + key] = _cell(value)
    return cells


def _cell(value: Any) -> str:
    if type(value) in (str, int):
        return str(value)
    return "" if value is None or value == [] or value != value else _ENCODER.encode(value)
