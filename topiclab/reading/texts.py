"""The text of each post, from one column or from several."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.dataset import parts_of
from topiclab.language.message import Message
from topiclab.reading import markup
from topiclab.reading.disk import column_by_parts
from topiclab.reading.table import SPACES, Table, counted, text_array

JOINT = " + "
"""Between the names of columns, in the name of the one that is made of them."""


def text_column(table: Table, parts: Sequence[str], sample: dict[str, list[str]]) -> str:
    """The name of the column that holds the text of these. For several, it is added to the table."""
    for part in parts:
        _undo_markup(table, part, sample[part])
    name = JOINT.join(parts)
    if name not in table.cells.column_names:
        blanks = {"", *table.platform.blanks}

        def joined(rows: slice) -> pa.Array:
            columns = (pc.utf8_trim(table.cells[part][rows], SPACES).to_pylist() for part in parts)
            return text_array([_joined(row, blanks) for row in zip(*columns, strict=True)])

        table.cells = table.cells.append_column(name, column_by_parts(len(table.cells), joined))
    return name


def _joined(cells: Sequence[str], blanks: set[str]) -> str:
    """Where a post has no title, crawlers fill in the start of its text. That is not read twice."""
    kept = [cell for cell in cells if cell not in blanks]
    if len(kept) > 1 and kept[1].startswith(kept[0]):
        del kept[0]
    return "\n".join(kept)


def _undo_markup(table: Table, column: str, sample: list[str]) -> None:
    literals = pc.starts_with(table.cells[column], "b").to_numpy().copy()  # Many times faster than the pattern.
    for part in parts_of(len(literals)):
        likely = table.cells[column][part].filter(literals[part])
        literals[part][literals[part].copy()] = pc.match_substring_regex(likely, markup.BYTE_LITERAL).to_numpy()
    note = Message("Python's byte literals (b'…') were decoded in {posts}.")
    _change(table, column, literals, markup.from_byte_literal, note)
    if 2 * sum(map(markup.is_html, sample)) > len(sample):
        note = Message("The text is HTML, which was made plain in {posts}.")
        _change(table, column, pc.match_substring(table.cells[column], "<").to_numpy(), markup.from_html, note)


def _change(table: Table, column: str, rows: np.ndarray, change: Callable[[str], str], note: Message) -> None:
    def changed(part: slice) -> pa.Array:
        cells = zip(table.cells[column][part].to_pylist(), rows[part].tolist(), strict=True)
        return text_array([change(cell) if chosen else cell for cell, chosen in cells])

    if rows.any():
        table.replace(column, column_by_parts(len(rows), changed))
        table.notes.append(note.format(posts=counted(rows.sum(), "post")))
