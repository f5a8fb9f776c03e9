"""Which columns hold the text, the time, the group and the author, judged by name and by content."""

from __future__ import annotations

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.errors import InputError
from topiclab.reading import names
from topiclab.reading.dates import parse_times
from topiclab.reading.table import TEXT, holds, listed

_SAMPLE = 200
_MOST_GROUPS = 30


def sample_of(cells: pa.Table) -> dict[str, list[str]]:
    """The cells that are not blank, of rows spread evenly over the table."""
    rows = np.unique(np.linspace(0, len(cells) - 1, _SAMPLE).astype(int))
    # Taking rows from the whole table would first join its chunks into a copy.
    sample = pa.concat_tables(cells.slice(row, 1) for row in rows).to_pydict()
    return {name: [value for cell in values if (value := cell[:300].strip())] for name, values in sample.items()}


def find_column(wanted: str, columns: list[str]) -> str | None:
    alike = (name for name in columns if name.casefold() == wanted.strip().casefold())
    return wanted if wanted in columns else next(alike, None)


def missing_column(wanted: str, columns: list[str], role: str) -> InputError:
    return InputError("There is no column '{wanted}' (--{flag}-column). The columns are {columns}.").format(
        wanted=wanted, flag=role, columns=listed(columns, 40)
    )


def _prose(cell: str) -> int:
    """How much writing a cell holds. A Chinese character says about as much as three letters."""
    if names.is_data(cell) or re.match(r'\[[\[{"\']|\{["\']|<a href[^<]*</a>$|\d+月\d+日 ?\d+:\d+ 来自', cell):
        return 0
    cell = re.sub(r"(?:https?://|www\.)[!-~]+", "", cell)
    letters = len(re.findall(r"[^\W\d_]", cell))
    if cell.isascii():
        return letters if " " in cell else min(letters, 2)
    return letters + 2 * len(re.findall(r"[\u4e00-\u9fff]", cell))


def propose_text(sample: dict[str, list[str]]) -> str:
    writing = {name: sum(map(_prose, set(cells))) for name, cells in sample.items()}
    ranks = {name: names.text_rank(name) for name in sample}
    surest = min(ranks, key=lambda name: (ranks[name], -writing[name]))
    # A column plainly named as the text is the text, even when it is empty: the others are not posts.
    if ranks[surest] < 1.5 and not any(writing[name] for name in sample if ranks[name] < 4):
        return surest

    def promise(name: str) -> tuple[float, str]:
        weight = 1.0 if ranks[name] >= 4 else 3 ** (4.5 - ranks[name])
        return (writing[name] + 1e-6) * weight, name

    best = max(sample, key=promise)
    if ranks[best] == names.UNKNOWN and len(sample) > 1 and sum(map(_prose, sample[best])) <= 2 * len(sample[best]):
        choices = listed(list(sample), 40)
        raise InputError(
            "No column looks like the text of posts. Set 'Text column' (--text-column) to one of {choices}."
        ).format(choices=choices)
    return best


def propose_time(sample: dict[str, list[str]], text: str) -> str | None:
    """The best-named column that holds dates. Bare numbers count as dates only under a name that says so."""
    fullest = max(map(len, sample.values()))
    ranked = sorted((names.time_rank(name), -len(cells), name) for name, cells in sample.items() if name != text)
    ranked = [entry for entry in ranked if not names.is_another_time(entry[2])]
    for rank, _, name in ranked:
        cells, named = sample[name], rank < names.UNKNOWN
        if not cells or (not named and (len(cells) < fullest / 2 or not _may_be_dates(name, cells))):
            continue
        recognised = parse_times(pa.chunked_array([cells], TEXT), numbers=named).recognised
        if recognised >= len(cells) * (0.2 if named else 0.7):
            return name
    # Reading a column that is named as the time tells the user what is wrong with it.
    return next((name for rank, _, name in ranked if rank < 1.5 and sample[name]), None)


def _may_be_dates(name: str, cells: list[str]) -> bool:
    """Not ids, and not scores such as 4/5."""
    dated = sum(bool(re.search(r"\d\D+\d+\D+\d|\d月|[A-Za-z]{3}.*\d|\d.*[A-Za-z]{3}", cell[:40])) for cell in cells)
    return dated >= len(cells) / 2


def clock_column(sample: dict[str, list[str]], time: str) -> str | None:
    """The column with the time of day, where the date has a column to itself."""
    if not all(re.fullmatch(r"\d+[-/.年]\d+[-/.月]\d+日?", cell) for cell in sample[time]):
        return None
    for name, cells in sample.items():
        if cells and names.time_rank(name) < 4 and all(re.fullmatch(r"\d\d?(:\d\d){1,2}( ?[AP]M)?", c) for c in cells):
            return name
    return None


def propose_group(cells: pa.Table, taken: set[str | None]) -> str | None:
    """A well-named column with few values, each shared by several posts."""
    for rank, name in sorted((names.group_rank(name), name) for name in cells.column_names if name not in taken):
        if rank == names.UNKNOWN:
            break
        count = len(pc.unique(cells[name]))
        if count > 1 and (count < len(cells) if rank == 0 else count <= min(_MOST_GROUPS, len(cells) / 5)):
            return name
    return None


def propose_author(cells: pa.Table, taken: set[str | None]) -> str | None:
    """The best-named column that is filled for most posts."""
    for rank, name in sorted((names.author_rank(name), name) for name in cells.column_names if name not in taken):
        if rank < names.UNKNOWN and holds(cells[name], "").mean() < 0.5:
            return name
    return None
