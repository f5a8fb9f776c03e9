"""A table of words marked positive, negative or neither."""

from __future__ import annotations

import re
import unicodedata

from topiclab.errors import InputError
from topiclab.reading import ReadOptions, read_table
from topiclab.reading.files import Source

_SIGNS = {
    name: sign
    for sign, names in {
        1: "positive pos 1 +1 1.0 正面 积极 褒义",
        -1: "negative neg -1 -1.0 负面 消极 贬义",
        0: "neutral neither 0 0.0 中性",
    }.items()
    for name in names.split()
}


def read_marks(source: Source) -> dict[str, int]:
    """Word → 1, −1 or 0. The marks are in the column that holds most, and the words in the first other column.

    A word with an empty mark is not marked.
    """
    cells = read_table(source, ReadOptions(header_row=0)).map(str.strip)
    column = max(cells, key=lambda name: cells[name].map(_sign).count())
    wordy = [name for name in cells if name != column and cells[name].str.contains(r"[^\d\s.,]").mean() > 0.5]
    if not wordy or not cells[column].map(_sign).count():
        raise InputError("The file needs a column of words and one of their marks: positive, negative or neutral.")
    cells = cells[cells[column] != ""]
    cells = cells.iloc[int(_sign(cells[column].iloc[0]) is None) :]  # Only the first filled row can be a header.
    marks: dict[str, int] = {}
    for word, mark in zip(cells[wordy[0]], cells[column], strict=True):
        word = re.sub(r"^'(?=[-+=@])", "", word)  # Our exports guard such words against spreadsheets.
        if not word:
            continue
        if (sign := _sign(mark)) is None:
            raise InputError("'{word}' is marked '{mark}'. Mark it positive, negative or neutral.").format(
                word=word[:60], mark=mark[:60]
            )
        if marks.setdefault(word, sign) != sign:
            raise InputError("'{word}' has two different marks. Keep one.").format(word=word[:60])
    return marks


def _sign(mark: str) -> int | None:
    return _SIGNS.get(unicodedata.normalize("NFKC", mark).casefold().replace("−", "-").rstrip("."))
