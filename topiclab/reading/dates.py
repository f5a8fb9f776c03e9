"""A column of dates as people and platforms write them, read one way throughout. What is unsettled is asked."""

from __future__ import annotations

import datetime
import functools
import math
import re
import zoneinfo
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import DTypeLike

from topiclab.dataset import parts_of
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.reading.disk import table_by_parts
from topiclab.reading.options import ReadOptions
from topiclab.reading.table import TEXT, counted, trimmed

Question = Literal["date_order", "year"]

_NAT = np.datetime64("NaT", "s")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_ORDERS = ("day-first", "month-first", "year-first")
# How a date may be written, and where its year, month and day then stand under each of the orders.
_FORMS = {
    r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?(?: ?[日号號])?|\d\d年\d\d?月\d\d?[日号號]?": ["ymd"] * 3,
    r"\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d?)": ["dmy", "mdy", "ymd"],
    rf"{_DAY}[ .-]*{_MONTH}[ ,-]*(?:\d{{4}}|\d\d)": ["dmy"] * 3,
    rf"{_MONTH}[ -]{_DAY}[ ,-]+\d{{4}}": ["mdy"] * 3,
    r"\d{4}[-/年]\d\d?月?$": ["ym"] * 3,
    rf"{_MONTH} \d{{4}}$": ["my"] * 3,
    rf"\d\d? ?月 ?\d\d?(?: ?[日号號])?|{_MONTH} {_DAY}": ["md"] * 3,
    rf"{_DAY}[ -]{_MONTH}": ["dm"] * 3,
    r"\d\d?[-/]\d\d?": ["dm", "md", "md"],
}
_ZONE = r"z\b|(?:utc|gmt)? ?[+-]\d\d?(?::?\d\d)?|utc|gmt"
_MOMENT = (
    # A weekday, or words such as 发布于.
    r"^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* *|\p{Han}{2,4}[: ]*|(?:posted|published)(?: on)?:? |['\[])?"
    rf"(?P<date>{'|'.join(_FORMS)})"
    r"(?:[ ,t_·-]*(?:at |(?:周|星期). *)?(?P<half>上午|下午|晚上|中午|凌晨|早上|清晨|傍晚|午夜)? *"
    r"(?P<hour>\d\d?)[:时時点.](?P<minute>\d\d?)(?:[:分.](?P<second>\d\d?)(?:[.,]\d+)?)?[分秒]? *"
    rf"(?P<noon>[ap]\.?m\b\.?|[上下]午)? *(?P<zone>{_ZONE})?)?"
    # Words such as 来自 手机.
    r"(?:['\]]|\[.*|[ ,]+[^\d :+-].*| ?\p{Han}.*)?$"
)
_HALVES = {"上": 0, "凌": 0, "早": 0, "清": 0, "午": 0, "a": 0, "中": 11, "下": 12, "傍": 12, "晚": 12, "p": 12}
"""By its first character, the hour at which a part of the day begins."""
_REWRITES = {
    r"^[a-z]{3} ([a-z]{3}) +(\d\d?) ([\d:]+(?: [+-]\d{4}| [a-z]{3,4})?) (\d{4})$": r"\1 \2 \4 \3",  # Twitter's API
    r"^(\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)[ ,·-]+(.+)$": r"\2 \1",
    r"^((?:19|20)\d\d)([01]\d)([0-3]\d)[t _]?([0-2]\d):?([0-5]\d):?([0-5]\d)(z|[+-]\d+)?$": r"\1-\2-\3 \4:\5:\6\7",
    r"^(20[0-4]\d)([01]\d)([0-3]\d)([0-2]\d)([0-5]\d)$": r"\1-\2-\3 \4:\5",
    r"^((?:19|20)\d\d)([01]\d)([0-3]\d)(?:\.0)?$": r"\1-\2-\3",
    r"^((?:19|20)\d\d) ?年度?$": r"\1-01",
}
# Unit: lowest value, highest value, seconds in one, value at the start of 1970.
_UNITS: dict[str, tuple[float, float, float, float]] = {
    Message("spreadsheet serial numbers"): (18264, 73051, 86400, 25569),
    Message("seconds since 1970"): (1e8, 4.1e9, 1, 0),
    Message("milliseconds since 1970"): (1e11, 4.1e12, 1e-3, 0),
    Message("microseconds since 1970"): (1e14, 4.1e15, 1e-6, 0),
    Message("nanoseconds since 1970"): (1e17, 4.1e18, 1e-9, 0),
}


@dataclass
class Times:
    times: np.ndarray
    """datetime64[s]: the clock as written, or in the chosen zone; NaT where it is not known."""
    utc_offsets: np.ndarray
    """float32: minutes by which that clock is ahead of UTC; NaN where no zone is known."""
    notes: list[str] = field(default_factory=list)
    period_notes: list[str] = field(default_factory=list)
    """Which clock the periods of posts follow."""
    questions: set[Question] = field(default_factory=set)
    """The options that would let more dates be read."""
    recognised: int = 0
    """How many values are dates, including those that wait for an answer."""

    @classmethod
    def unknown(cls, count: int) -> Times:
        return cls(np.full(count, _NAT), np.full(count, np.nan, np.float32))


def parse_times(values: pd.Series | pa.ChunkedArray, options: ReadOptions | None = None, numbers: bool = True) -> Times:
    """Read a column of text as dates. With `numbers`, epoch times and spreadsheet serial numbers count as dates."""
    options = options or ReadOptions()
    if not len(values):
        return Times.unknown(0)
    cells = trimmed(pa.chunked_array([pa.array(values, TEXT)] if isinstance(values, pd.Series) else values))
    cells = cells.fill_null("") if cells.null_count else cells
    empty = pc.equal(cells, "").to_numpy()
    plain = _plain_iso(cells, empty)
    read, waiting = (plain, np.zeros(len(cells), bool)) if plain else _any_form(cells, options, numbers)
    unread = np.isnat(read.times) & ~waiting & ~empty
    read.recognised = int((~unread & ~empty).sum())
    if unread.any():
        example = cells[int(unread.argmax())].as_py()[:40]
        read.notes.append(
            Message("{dates} could not be read, such as '{example}'.").format(
                dates=counted(unread.sum(), "date"), example=example
            )
        )
    if empty.any():
        read.notes.append(Message("The time is empty in {rows}.").format(rows=counted(empty.sum(), "row")))
    read.utc_offsets[np.isnat(read.times)] = np.nan
    _settle_zone(read, options.time_zone)
    return read


def _plain_iso(cells: pa.ChunkedArray, empty: np.ndarray) -> Times | None:
    """The commonest case, many times faster than the patterns."""
    read = Times.unknown(len(cells))
    for rows in parts_of(len(cells)):
        if not (part := _plain_part(cells[rows].combine_chunks(), empty[rows])):
            return None
        read.times[rows], read.utc_offsets[rows] = part.times, part.utc_offsets
    return read


def _plain_part(cells: pa.Array, empty: np.ndarray) -> Times | None:
    try:
        clocks = pc.if_else(empty, None, pc.utf8_slice_codeunits(cells, 0, 19)).cast(pa.timestamp("s"))
    except pa.ArrowInvalid:
        return None
    tails = pc.utf8_lower(pc.utf8_ltrim(pc.utf8_slice_codeunits(cells, 19), ".0123456789 "))
    times = clocks.to_numpy(zero_copy_only=False, writable=True)
    in_range = not ((times < np.datetime64("1800")) | (times >= np.datetime64("2201"))).any()
    only_zones = all(re.fullmatch(f"({_ZONE})?", tail) for tail in tails.unique().to_pylist())
    return Times(times, _each(tails, _minutes, np.float32)) if in_range and only_zones else None


def _minutes(zone: str) -> float:
    offset = re.search(r"([+-])(\d\d?):?(\d\d)?$", zone)
    if offset is None:
        return 0 if zone else np.nan
    hours, minutes = int(offset[2]), int(offset[3] or 0)
    return int(offset[1] + "1") * (60 * hours + minutes) if hours <= 14 and minutes < 60 else np.nan


def _taken_apart(cells: pa.Array) -> pa.Table:
    """What each cell says by itself: its date as written, its zone and time of day, or else its number."""
    text = pc.utf8_slice_codeunits(cells, 0, 80)
    if not pc.all(pc.string_is_ascii(text)).as_py():
        text = pc.utf8_normalize(text, "NFKC")
    text = pc.utf8_lower(text)
    for pattern, replacement in _REWRITES.items():
        text = pc.replace_substring_regex(text, pattern, replacement)
    parts = pc.extract_regex(text, _MOMENT)
    # A spreadsheet's 1.7E+12 has lost the date, so exponents count only after nine digits.
    numeric = pc.match_substring_regex(text, r"^\d+([.,]\d*)?$|^\d\.\d{8,}e\+?\d\d?$")
    return pa.table(
        {
            "date": parts.field("date"),
            "zone": _each(parts.field("zone"), _minutes, np.float32),
            "time_of_day": _time_of_day(parts),
            "number": pc.replace_substring(pc.if_else(numeric, text, None), ",", ".").cast(pa.float64()),
        }
    )


def _any_form(cells: pa.ChunkedArray, options: ReadOptions, numbers: bool) -> tuple[Times, np.ndarray]:
    """The times, and which rows wait for the user's answer."""
    parts = table_by_parts(len(cells), lambda rows: _taken_apart(cells[rows].combine_chunks()))
    dates = parts["date"].dictionary_encode().combine_chunks()
    read = Times(np.full(len(cells), _NAT), parts["zone"].to_numpy().copy())

    def example(rows: np.ndarray) -> str:
        return cells[int(rows.argmax())].as_py()[:40]

    # 2000 is a leap year, which tells dates from nonsense until the real year is known.
    readings = _each(dates, lambda date: _readings(date, options.year or 2000), "datetime64[s]")
    unordered = _each(dates, lambda date: len(set(_layouts(date))) > 1, bool)
    order = options.date_order or _settled_order(readings[unordered])
    days = readings[:, _ORDERS.index(order)] if order else np.where(unordered, _NAT, readings[:, 0])
    waiting = np.isnat(days) & ~np.isnat(readings).all(axis=1) & (order is None)
    if order and unordered.any():
        read.notes.append(
            Message("Dates such as '{example}' were read {order} first.").format(
                example=example(unordered), order=Message(order.removesuffix("-first"))
            )
        )
    if waiting.any():
        read.questions.add("date_order")
        read.notes.append(
            Message(
                "Dates such as '{example}' are ambiguous: the order of day and month cannot be known from the file, "
                "so {rows} got no date. Set 'Date order' (--date-order)."
            ).format(example=example(waiting), rows=counted(waiting.sum(), "row"))
        )

    yearless = _each(dates, lambda date: "y" not in "".join(_layouts(date)), bool) & (waiting | ~np.isnat(days))
    if yearless.any() and options.year:
        read.notes.append(
            Message("{dates} without a year, such as '{example}', all got the year {year}.").format(
                dates=counted(yearless.sum(), "date"), example=example(yearless), year=options.year
            )
        )
    elif yearless.any():
        read.questions.add("year")
        read.notes.append(
            Message(
                "The year is missing from dates such as '{example}', and no year is guessed, so {rows} got no date. "
                "If they are all from one year, set 'Year' (--year)."
            ).format(example=example(yearless), rows=counted(yearless.sum(), "row"))
        )
        waiting |= yearless
    read.times[~waiting] = (days + parts["time_of_day"].to_numpy())[~waiting]
    if numbers:
        _add_numbers(read, parts["number"].to_numpy())
    return read, waiting


def _each(cells: pa.Array, meaning: Callable[[str], object], dtype: DTypeLike) -> np.ndarray:
    """The meaning of every cell, worked out once for each distinct one."""
    coded = cells.dictionary_encode()
    return np.array([meaning(cell) for cell in coded.dictionary.to_pylist()], dtype)[coded.indices.to_numpy()]


@functools.lru_cache(2**14)
def _layouts(date: str) -> list[str]:
    return next((layouts for form, layouts in _FORMS.items() if re.fullmatch(form, date)), [""] * 3)


def _readings(date: str, usual_year: int) -> list[str | None]:
    """The day that is meant under each of the orders, in ISO 8601."""
    written = re.findall("|".join([r"\d+", *_MONTHS]), date)
    return [_day(dict(zip(layout, written, strict=True)), usual_year) for layout in _layouts(date)]


def _day(parts: dict[str, str], usual_year: int) -> str | None:
    year, month, day = int(parts.get("y", usual_year)), parts.get("m", "0"), parts.get("d", "1")
    if 0 < len(parts.get("y", "")) < 3:  # From 1969 to next year, since posts are not from the future.
        year += 2000 if year <= datetime.date.today().year - 1999 else 1900 if year >= 69 else 0
    try:
        date = datetime.date(year, int(month) if month.isdigit() else _MONTHS.index(month) + 1, int(day))
    except ValueError:
        return None
    return date.isoformat() if 1800 <= year <= 2200 and len(day) < 3 else None  # 01/01/0001 is a placeholder.


def _settled_order(readings: np.ndarray) -> str | None:
    """The order that reads the most dates, if the dates that speak against each rival far outnumber those for it."""
    valid = ~np.isnat(readings.T)
    best = valid.sum(axis=1).argmax()
    for rival, fits in enumerate(valid):
        agrees = (readings[fits, rival] == readings[fits, best]).all()
        if not agrees and (valid[best] & ~fits).sum() <= 20 * (fits & ~valid[best]).sum():
            return None
    return _ORDERS[best] if valid[best].any() else None


def _time_of_day(parts: pa.StructArray) -> np.ndarray:
    hour, minute, second = (_each(parts.field(n), lambda text: text or 0, int) for n in ("hour", "minute", "second"))
    half = np.maximum(*(_each(parts.field(n), lambda text: _HALVES.get(text[:1], -1), int) for n in ("half", "noon")))
    hour = np.where((half < 0) | (hour > 12), hour, half + (hour - half) % 12)
    seconds = hour * 3600 + minute * 60 + second
    valid = (seconds <= 86400) & (minute < 60) & (second <= 60)
    return np.where(valid, seconds.astype("timedelta64[s]"), np.timedelta64("NaT", "s"))


def _add_numbers(read: Times, values: np.ndarray) -> None:
    fitting = {unit: (values >= low) & (values <= high) for unit, (low, high, _, _) in _UNITS.items()}
    fitting["years"] = (values >= 1900) & (values <= 2100) & (values == np.floor(values))
    unit = max(fitting, key=lambda unit: fitting[unit].sum())
    rows = fitting[unit]
    # A few numbers among written dates are more often cells out of place than times.
    if rows.sum() <= (~np.isnat(read.times)).sum() * (1 if unit == "years" else 0.2):
        return
    read.notes.append(Message("The times were read as {unit}.").format(unit=unit))
    if unit == "years":
        read.times[rows] = (values[rows] - 1970).astype(int).astype("datetime64[Y]")
        return
    _, _, seconds, origin = _UNITS[unit]
    read.times[rows] = np.floor((values[rows] - origin) * seconds + (0.5 if origin else 1e-4)).astype(np.int64)
    if not origin:
        read.utc_offsets[rows] = 0


def _settle_zone(read: Times, name: str | None) -> None:
    zoned = ~np.isnan(read.utc_offsets)
    offsets = np.unique(read.utc_offsets[zoned])
    unzoned = int((~zoned & ~np.isnat(read.times)).sum())
    if name:
        instants = read.times[zoned] - read.utc_offsets[zoned].astype(int).astype("timedelta64[m]")
        clocks = pd.DatetimeIndex(instants, tz="UTC").tz_convert(time_zone(name)).tz_localize(None).to_numpy("M8[s]")
        read.times[zoned], read.utc_offsets[zoned] = clocks, (clocks - instants) / np.timedelta64(1, "m")
        if zoned.any():
            read.period_notes.append(Message("Periods follow the time zone {name}.").format(name=name))
        if unzoned:
            read.notes.append(
                Message("The file names no zone for {times}, so they stay as written.").format(
                    times=counted(unzoned, "time")
                )
            )
    elif len(offsets) + bool(unzoned) > 1:
        zones = ", ".join(["UTC" + offset_text(offset) for offset in offsets[:6]] + ["none"] * bool(unzoned))
        read.notes.append(
            Message(
                "The offsets differ by row ({zones}). Each post is counted in its own time zone, by the clock "
                "written in the file. To count all in one zone, set 'Time zone' (--time-zone)."
            ).format(zones=zones)
        )
    elif len(offsets):
        zone = "UTC" + (offset_text(offsets[0]) if offsets[0] else "")
        read.period_notes.append(
            Message("Periods follow the file's time zone, {zone}. To change it, set 'Time zone' (--time-zone).").format(
                zone=zone
            )
        )


def time_zone(name: str) -> datetime.tzinfo:
    if re.fullmatch(_ZONE, name.lower()) and not np.isnan(minutes := _minutes(name.lower())):
        return datetime.timezone(datetime.timedelta(minutes=minutes))
    try:
        return zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise InputError("There is no time zone '{name}'. Give one such as Asia/Shanghai, UTC or +08:00.").format(
            name=name
        ) from None


def offset_text(minutes: float) -> str:
    return "{}{:02}:{:02}".format("-" if minutes < 0 else "+", *divmod(abs(int(minutes)), 60))


def iso_times(times: np.ndarray, utc_offsets: np.ndarray) -> Iterator[str | None]:
    for time, offset in zip(times.tolist(), utc_offsets.tolist(), strict=True):
        yield time and time.isoformat() + ("" if math.isnan(offset) else offset_text(offset))
