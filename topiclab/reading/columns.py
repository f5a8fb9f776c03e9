"""Which columns hold the text, the time, the group and the author, judged by name and by content."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.errors import InputError
from topiclab.reading import names
from topiclab.reading.dates import parse_times
from topiclab.reading.table import TEXT, holds, listed

_SAMPLE = 200
_MOST_GROUPS = 30
_MOST_TITLES = 1_000_000
_TAG_LIST = re.compile(r"(?:#[^#\s,]+#[\s,]*)+|#[^#\s,]+(?:[\s,]+#[^#\s,]+)*|\w{1,8}(?:[,、|;]\w{1,8}){3,}")
# A whole profile, or an id that a spreadsheet has rounded so that it is shared with others.
_NO_AUTHOR = re.compile(r"\{|\d(?:[.,]\d+)?[Ee]\+\d+$")


def sample_of(cells: pa.Table) -> dict[str, list[str]]:
    """The cells that are not blank, of rows spread evenly over the table."""
    rows = np.unique(np.linspace(0, len(cells) - 1, _SAMPLE).astype(int))
    # Taking rows from the whole table would first join its chunks into a copy.
    sample = pa.concat_tables(cells.slice(row, 1) for row in rows).to_pydict()
    return {name: [value for cell in values if (value := cell[:300].strip())] for name, values in sample.items()}


def find_column(wanted: str, columns: list[str]) -> str | None:
    alike = (name for name in columns if name.casefold() == wanted.strip().casefold())
    return wanted if wanted in columns else next(alike, None)


def find_columns(wanted: str, columns: list[str]) -> list[str]:
    """The one column of this name, or those that it lists with commas or plus signs; none unless all are there."""
    found: list[str] = []
    while wanted.strip():
        # The longest name first, since a survey's question may hold commas itself.
        cuts = [(len(wanted), len(wanted)), *reversed([mark.span() for mark in re.finditer("[,，+]", wanted)])]
        for end, rest in cuts:
            if name := find_column(wanted[:end], columns):
                found, wanted = [*found, name], wanted[rest:]
                break
        else:
            return []
    return list(dict.fromkeys(found))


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


def _writing(name: str, cells: list[str]) -> float:
    """Lists of tags hold more than a title does, but are the text only where there is little else."""
    are_tags = names.is_tags(name) or 2 * sum(bool(_TAG_LIST.fullmatch(cell)) for cell in cells) > len(cells)
    return sum(map(_prose, set(cells))) / (20 if are_tags else 1)


def most_written(sample: dict[str, list[str]]) -> str:
    return max(sample, key=lambda name: _writing(name, sample[name]))


def propose_texts(cells: pa.Table, sample: dict[str, list[str]]) -> list[str]:
    """The column of text, after that of titles if the posts have their own."""
    best = _propose_text(sample)
    title = best if names.is_title(best) else next((n for n in sample if names.is_title(n) and sample[n]), None)
    bodies = {name: own for name, own in sample.items() if names.text_rank(name) < 4 and not names.is_title(name)}
    body = most_written(bodies) if best == title and bodies else best
    if title is None or title == body or names.is_comment(body) or not _writing(body, sample[body]):
        return [best]
    is_written = _writing(title, sample[title]) > 2 * len(set(sample[title]))
    return [title, body] if is_written and have_own_titles(cells, title, body) else [best]


def have_own_titles(cells: pa.Table, title: str, body: str) -> bool:
    """A title that many texts share is that of a thread, a video or a product."""
    cells = cells.select([title, body]).slice(0, _MOST_TITLES)
    titled = cells.filter(~holds(cells[title], ""))
    return 2 * pc.count_distinct(titled[title]).as_py() > pc.count_distinct(titled[body]).as_py()


def _propose_text(sample: dict[str, list[str]]) -> str:
    writing = {name: _writing(name, cells) for name, cells in sample.items()}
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


def _ranked(columns: list[str], rank: Callable[[str], float], known: Sequence[str | None]) -> list[tuple[float, str]]:
    """The columns whose names fit a role, the best first. Those that the platform names come before all others."""
    ranks = ((known.index(name) - len(known) if name in known else rank(name), name) for name in columns)
    return sorted(entry for entry in ranks if entry[0] < names.UNKNOWN)


def propose_group(cells: pa.Table, free: list[str], known: Sequence[str | None]) -> str | None:
    """A well-named column with few values, each shared by several posts."""
    for rank, name in _ranked(free, names.group_rank, known):
        count = len(pc.unique(cells[name]))
        if count > 1 and (count < len(cells) if rank <= 0 else count <= min(_MOST_GROUPS, len(cells) / 5)):
            return name
    return None


def propose_author(cells: pa.Table, free: list[str], known: Sequence[str]) -> str | None:
    """The best-named column that tells the authors of most posts apart."""
    for _, name in _ranked(free, names.author_rank, known):
        authors = [cell for cell in sample_of(cells.select([name]))[name] if not _NO_AUTHOR.match(cell)]
        if 2 * len(authors) > min(len(cells), _SAMPLE) and len(set(authors)) > 1:
            return name
    return None
