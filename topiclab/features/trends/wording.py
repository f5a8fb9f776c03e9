"""Changes in sentences, and in tables for papers. None claims a cause."""

from __future__ import annotations

import re
from typing import Any

import numpy as np
import pandas as pd

from topiclab.charts.style import Looks
from topiclab.features.trends.verdicts import ALPHA, FELL, LINE, PEAK, PEAKED, ROSE, STEP, UNCLEAR
from topiclab.language.message import Message
from topiclab.language.translate import t

_FOUND = {
    (ROSE, LINE): Message("Rose by {size:.1f} points ({low:.1f} to {high:.1f}) from {first} to {last}"),
    (FELL, LINE): Message("Fell by {size:.1f} points ({low:.1f} to {high:.1f}) from {first} to {last}"),
    (ROSE, STEP): Message("Rose by {size:.1f} points ({low:.1f} to {high:.1f}) around {period}"),
    (FELL, STEP): Message("Fell by {size:.1f} points ({low:.1f} to {high:.1f}) around {period}"),
    (PEAKED, PEAK): Message("Peaked in {period}, {size:.1f} points ({low:.1f} to {high:.1f}) above usual"),
}


def change_sentence(row: dict[str, Any], first: str, last: str, period: str) -> Message:
    """The names are those of the line's two periods, and of a step's or peak's."""
    if row["verdict"] != UNCLEAR:
        low, high = sorted(np.sign(row["size"]) * row[end] for end in ("size_low", "size_high"))
        first, last = (name.partition(" – ")[0] for name in (first, last))
        period = re.sub(r"^(\d{4}-)(.{5} – )\1", r"\1\2", period)
        said = _FOUND[row["verdict"], row["shape"]]
        return said.format(size=abs(row["size"]), low=low, high=high, first=first, last=last, period=period)
    if row["pooled_verdict"] in (ROSE, FELL) and abs(row["pooled_change"]) > 2 * abs(row["change"]):
        said = Message("No clear change. Pooled, it seems to move by {size:+.1f} points")
        return said.format(size=row["pooled_change"])
    if np.isnan(row["low"]):
        return Message("No clear change")
    said = Message("No clear change: {change:+z.1f} points ({low:+z.1f} to {high:+z.1f})")
    return said.format(**row)


def event_sentence(row: dict[str, Any]) -> Message:
    if not row["p_adjusted"] < ALPHA:
        return Message("No clear difference")
    said = Message("{before:.1%} before and {after:.1%} after: {size:+.1f} points ({low:+.1f} to {high:+.1f})")
    return said.format(size=row["difference"], **row)


def headline(changes: pd.DataFrame) -> Message:
    counts = changes["verdict"].value_counts()
    if (unclear := counts.get(UNCLEAR, 0)) == len(changes):
        return Message("Nothing clearly rose, fell or peaked: the periods differ no more than they usually do.")
    said = Message("{rose:,} rose, {fell:,} fell, {peaked:,} peaked, and {unclear:,} showed no clear change.")
    return said.format(unclear=unclear, **{verdict: counts.get(verdict, 0) for verdict in (ROSE, FELL, PEAKED)})


def listed(rows: pd.DataFrame, looks: Looks) -> list[str]:
    return [
        t("{category}: {finding}.", category=looks[row.category].title, finding=row.sentence)
        for row in rows.itertuples()
    ]


def printed_changes(changes: pd.DataFrame, looks: Looks) -> pd.DataFrame:
    columns = {
        t("Category"): [looks[name].title for name in changes["category"]],
        t("Verdict"): changes["verdict"].map(t),
        t("Period"): changes["period"].mask(changes["shape"] == LINE, ""),
        t("Size, in points"): _with_interval(changes, "size", "size_low", "size_high"),
        t("Straight line"): _with_interval(changes, "change", "low", "high"),
        t("Pooled line"): _with_interval(changes, "pooled_change", "pooled_low", "pooled_high"),
        t("Adjusted p"): _p_values(changes),
    }
    return pd.DataFrame(columns)


def printed_event(table: pd.DataFrame, looks: Looks) -> pd.DataFrame:
    columns = {
        t("Category"): [looks[name].title for name in table["category"]],
        t("Before"): table["before"].map("{:.1%}".format),
        t("After"): table["after"].map("{:.1%}".format),
        t("Difference in percentage points"): _with_interval(table, "difference", "low", "high"),
        t("Adjusted p"): _p_values(table),
    }
    return pd.DataFrame(columns)


def _with_interval(table: pd.DataFrame, *columns: str) -> list[str]:
    rows = table[list(columns)].to_numpy(float)
    return ["" if np.isnan(row).any() else "{:+z.1f} [{:z.1f}, {:z.1f}]".format(*row) for row in rows]


def _p_values(table: pd.DataFrame) -> list[str]:
    return ["" if np.isnan(p) else "< 0.001" if p < 0.001 else f"{p:.3f}" for p in table["p_adjusted"]]
