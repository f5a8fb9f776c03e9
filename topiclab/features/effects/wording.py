"""Effects in plain sentences, none of which claims a cause, and as a table for a paper."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from topiclab.charts.style import Looks
from topiclab.features.effects.estimating import LEVEL, PERCENT, Effects
from topiclab.language.message import Message, joined

_WORDING = {
    ("groups", 1): Message("“{category}” is {size} points more common in {term} than in {versus} ({low} to {high})."),
    ("groups", -1): Message("“{category}” is {size} points less common in {term} than in {versus} ({low} to {high})."),
    ("groups", 0): Message("“{category}” shows no clear gap between {term} and {versus} ({low} to {high} points)."),
    ("numbers", 1): Message("“{category}” is {size} points more common where {term} ({low} to {high})."),
    ("numbers", -1): Message("“{category}” is {size} points less common where {term} ({low} to {high})."),
    ("numbers", 0): Message("“{category}” shows no clear gap where {term} ({low} to {high} points)."),
    ("outcome", 1): Message("In posts of “{category}”, {term} is {size} higher than in the others ({low} to {high})."),
    ("outcome", -1): Message("In posts of “{category}”, {term} is {size} lower than in the others ({low} to {high})."),
    ("outcome", 0): Message("In posts of “{category}”, {term} is not clearly higher or lower ({low} to {high})."),
}


def sentence(row: Mapping[Any, Any], looks: Looks) -> str:
    """Of a row of `Effects.table`; "" if it has no result."""
    if np.isnan(row["estimate"]):
        return ""
    sign = int(np.sign(row["estimate"])) if row["p_adjusted"] < LEVEL else 0
    size, low, high = figures(row, sign or 1)
    values = {"category": looks[row["category"]].title, "size": size, "low": low, "high": high, "term": row["term"]}
    if "group" not in row:
        return _WORDING["outcome", sign].format(**values)
    if row["group"]:
        versus = f"{row['column']}={row['versus']}" if row["versus"] else Message("the other posts")
        return _WORDING["groups", sign].format(**values, versus=versus)
    term = Message("{column} is twice as high") if np.isnan(row["step"]) else Message("{column} is higher by {step:g}")
    return _WORDING["numbers", sign].format(**values | {"term": term.format(column=row["column"], step=row["step"])})


def figures(row: Mapping[Any, Any], sign: int = 1) -> list[str]:
    """The estimate and its interval's ends, times `sign`, with the decimals that the interval's width warrants."""
    decimals = int(np.clip(np.ceil(0.7 - np.log10(row["high"] - row["low"] or 1)), 0, 6))
    values = sign * row["estimate"], *sorted([sign * row["low"], sign * row["high"]])
    return [f"{value:z,.{decimals}f}{'%' * (row['unit'] == PERCENT)}".replace("-", "−") for value in values]


def largest(effects: Effects, looks: Looks, count: int = 5) -> list[str]:
    """The differences that are surely largest, one for each category at most."""
    clear = effects.table[effects.table["p_adjusted"] < LEVEL]
    clear = clear.assign(least=clear["low"].where(clear["estimate"] > 0, -clear["high"]).round(9))
    clear = clear.sort_values(["least", "estimate"], ascending=False).drop_duplicates("category")
    return [sentence(row, looks) for row in clear.head(count).to_dict("records")]


def verdicts(effects: Effects) -> Iterator[str]:
    """The overall test of each column."""
    for row in effects.overall.to_dict("records"):
        own = effects.table[effects.table["column"] == row["column"]]
        counts = {"clear": int((own["p_adjusted"] < LEVEL).sum()), "all": int(own["estimate"].count())}
        facts = {**row, **counts, "p": "p < 0.001" if row["p"] < 0.001 else f"p = {row['p']:.3f}"}
        if row["p"] >= LEVEL:
            said = Message("No difference in '{column}' stands out from chance in these {posts:,} posts ({p}).")
        elif effects.is_of_outcome:
            facts["size"] **= 2
            said = Message(
                "'{column}' differs clearly for {clear:,} of the {all:,} compared. Together they all account for "
                "{size:.1%} of its variation ({p})."
            )
        else:
            said = Message(
                "The posts differ by '{column}': {clear:,} of {all:,} differences are clear ({p}). On a scale from 0 "
                "to 1, the link is {size:.2f} (Cramér's V)."
            )
        yield said.format(**facts)


def account(effects: Effects) -> list[str]:
    """Which posts were compared, and how."""
    said = [Message("{posts:,} posts are compared.").format(posts=effects.overall["posts"].iloc[0])]
    if gaps := [Message("{count:,} {reason}").format(count=n, reason=why) for why, n in effects.left_out.items()]:
        said.append(Message("Left out: {posts}.").format(posts=joined(gaps, Message("{first}; {next}"))))
    return [*said, *effects.notes]


def printed(effects: Effects, looks: Looks) -> pd.DataFrame:
    """Its first two columns are text."""
    rows = [
        (looks[row["category"]].title, row["term"], row["posts"], estimate, f"[{low}, {high}]", _p(row["p_adjusted"]))
        for row in effects.table.dropna(subset="estimate").to_dict("records")
        for estimate, low, high in [figures(row)]
    ]
    difference = "Difference" if effects.is_of_outcome else "Difference (points)"
    return pd.DataFrame(rows, columns=[effects.labels.kind.title(), "Term", "Posts", difference, "Interval", "p (BH)"])


def _p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
