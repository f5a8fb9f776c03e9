"""Joining a table's places to a map's areas by name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd

from topiclab.language.message import Message
from topiclab.reading import ReadOptions
from topiclab.reading.values import ValueOptions, one_value_each, read_values
from topiclab.text.characters import fold_terms

_PEOPLES = (
    "壮|回|维吾尔|藏|羌|彝|苗|侗|布依|土家|朝鲜|蒙古|哈萨克|柯尔克孜|哈尼|傣|白|景颇|傈僳|黎|瑶|满|畲|佤|拉祜|纳西|仡佬"
)
_SUFFIX = re.compile(
    rf"(内蒙古|.{{2,}}?)(?:(?:(?:{_PEOPLES})族?)*自治([区州县旗])|(特别行政区|地区|林区|[省市州盟县区旗])"
    r"| (province|city|county|prefecture|municipality|district|region|autonomous region|sar))"
)


class PlacedValues(NamedTuple):
    values: pd.DataFrame
    """place (the map's name), date (NaT if the table has none) and value."""
    unmatched: pd.DataFrame
    """place (the table's name) and rows, for the places that the map does not have."""
    notes: list[str]


def place_values(
    table: pd.DataFrame,
    names: pd.Series,
    place_column: str,
    value_column: str,
    date_column: str | None,
    options: ValueOptions,
    reading: ReadOptions,
) -> PlacedValues:
    """Join the table to the areas that have these `names`."""
    values, notes = read_values(table, value_column, date_column, options, reading)
    written = table.loc[values.index, place_column].str.strip()
    places = written.map(match_places(written.unique(), names.tolist()))
    unmatched = written[places.isna()].value_counts().rename_axis("place").reset_index(name="rows")
    by = pd.DataFrame({"place": places, "date": values["time"].dt.normalize()})[places.notna()]
    if shared := [name for name in names[names.duplicated()].unique() if (by["place"] == name).any()]:
        notes.append(
            Message(
                "Names that several areas of the map share: {shared:,}, such as '{example}'. All areas of a "
                "name get its value. If they are different places, join by a code instead."
            ).format(shared=len(shared), example=shared[0])
        )
    return PlacedValues(one_value_each(values[places.notna()], by, options), unmatched, notes)


def match_places(places: Iterable[str], names: Sequence[str]) -> dict[str, str]:
    """Place → the map's name for it. Case, width, traditional characters and leading zeros do not matter.

    A suffix such as 省, 壮族自治区 or ' province' may be missing on one side, if only one name then fits. Two different
    suffixes are two places: 吉林市 is not 吉林省.
    """
    places, names = list(dict.fromkeys(places)), list(dict.fromkeys(names))
    by_stem = defaultdict(list)
    for name, (stem, suffix) in zip(names, _split(names), strict=True):
        by_stem[stem].append((name, suffix))
    matched, suffixes = {}, defaultdict[str, set[str]](set)
    for place, (stem, suffix) in zip(places, _split(places), strict=True):
        exact = [name for name, other in by_stem[stem] if other == suffix]
        fitting = exact or [name for name, other in by_stem[stem] if not other or not suffix]
        if stem and (place in fitting or len(fitting) == 1):
            matched[place] = place if place in fitting else fitting[0], suffix
            suffixes[matched[place][0]] |= {suffix} - {""}
    # 吉林省 and 吉林市 cannot both be the map's 吉林, and nothing says which is.
    return {place: name for place, (name, suffix) in matched.items() if not suffix or len(suffixes[name]) == 1}


def likeliest_join(table: pd.DataFrame, properties: pd.DataFrame) -> tuple[str, str]:
    """The column and the property that match the most places. Numbers match by chance, so they count for little."""
    columns = {column: _stems(table[column].unique()[:500].tolist()) for column in table.columns[:30]}
    names = {name: _stems(properties[name].unique().tolist()) for name in properties}

    def score(pair: tuple[str, str]) -> tuple[float, bool, bool]:
        own = columns[pair[0]]
        shared = own & names[pair[1]]
        matches = sum(0.1 * (len(shared) > 0.8 * len(own)) if stem.isdigit() else 1 for stem in shared)
        return matches, any(stem.isalpha() for stem in own), "name" in pair[1].casefold()

    return max(((column, name) for column in columns for name in names), key=score)


def _split(names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each name's stem and suffix, in one spelling."""
    for name in fold_terms(names, simplified=True):
        name = re.sub(r"^0*(\d+)(\.0)?$", r"\1", re.sub(r"(?<=[^\x00-\x7f]) (?=[^\x00-\x7f])", "", name))
        parts = _SUFFIX.fullmatch(name) if len(name) < 60 else None
        yield (parts[1], parts[parts.lastindex or 0]) if parts else (name, "")


def _stems(names: Sequence[str]) -> set[str]:
    return {stem for stem, _ in _split(names) if stem}
