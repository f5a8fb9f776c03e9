"""Joining a table's places to a map's areas by name, and putting values in classes of colour."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from topiclab.text.characters import fold_terms

Scale = Literal["equal steps", "equal counts", "powers of ten"]

CLASSES = 6
_PEOPLES = (
    "壮|回|维吾尔|藏|羌|彝|苗|侗|布依|土家|朝鲜|蒙古|哈萨克|柯尔克孜|哈尼|傣|白|景颇|傈僳|黎|瑶|满|畲|佤|拉祜|纳西|仡佬"
)
_SUFFIX = re.compile(
    rf"(内蒙古|.{{2,}}?)(?:(?:(?:{_PEOPLES})族?)*自治([区州县旗])|(特别行政区|地区|林区|[省市州盟县区旗])"
    r"| (province|city|county|prefecture|municipality|district|region|autonomous region|sar))"
)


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


def suitable_scale(values: np.ndarray) -> Scale:
    """Powers of ten where a few large values would leave all others in the lowest class."""
    positive = values[values > 0]
    skewed = values.min() >= 0 and len(positive) > 0 and positive.max() > 30 * np.median(positive)
    return "powers of ten" if skewed else "equal steps"


def class_breaks(values: np.ndarray, scale: Scale) -> np.ndarray:
    """Round values, ascending, at each of which a new class begins."""
    low, high = values.min(), values.max()
    if low == high:
        return np.empty(0)
    if scale == "powers of ten" and high > 0:
        top = int(np.floor(np.log10(high)))
        breaks = 10.0 ** np.arange(max(np.floor(np.log10(values[values > 0].min())), top - CLASSES), top + 1)
    elif scale == "equal counts":
        breaks = np.quantile(values, np.arange(1, CLASSES) / CLASSES, method="higher")
    else:
        rough = (high - low) / CLASSES
        steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 2.5, 5, 10])
        step = steps[min(np.searchsorted(steps, rough), 4)]
        breaks = np.array([float(f"{n * step:.12g}") for n in np.arange(np.ceil(low / step), high // step + 1)])
    return np.unique(breaks[(breaks > low) & (breaks <= high)])


def class_names(breaks: np.ndarray, values: np.ndarray) -> list[str]:
    """Each class's range. A class holds its lower end, and not its upper."""
    edges, whole = [values.min(), *breaks], bool((values % 1 == 0).all() and (breaks % 1 == 0).all())
    names = [_range(low, high - 1) if whole else f"{number(low)} – < {number(high)}" for low, high in pairwise(edges)]
    return [*names, _range(edges[-1], values.max())]


def _range(low: float, high: float) -> str:
    return number(low) if low == high else f"{number(low)} – {number(high)}"


def number(value: float) -> str:
    return f"{value + 0.0:,.12g}"
