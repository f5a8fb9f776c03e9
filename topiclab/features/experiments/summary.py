"""From a row per fit to means and spreads over seeds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from topiclab.language.message import Message


class Score(NamedTuple):
    title: str
    digits: int
    better: str = "higher"


SCORES = {
    "npmi": Score("NPMI", 3),
    "diversity": Score("Diversity", 3),
    "umass": Score("UMass", 1),
    "perplexity": Score(Message("Held-out perplexity"), 1, "lower"),
    "stability": Score("Stability", 2),
    "nmi": Score("NMI", 3),
    "lexical_diversity": Score(Message("Lexical diversity"), 3),
    "category_utility": Score(Message("Category utility"), 4),
    "outlier_share": Score(Message("Outlier rate"), 3, "lower"),
    "silhouette": Score("Silhouette", 3),
    "cosine_to_centroid": Score(Message("Cosine to centroid"), 3),
    "frequent_weight": Score(Message("PDR: weight of frequent terms"), 3, "lower"),
    "domain_weight": Score(Message("PDR: weight of domain terms"), 3),
    "seconds": Score("Seconds", 2, "lower"),
}
NEED_DIVERSITY = frozenset({"npmi", "umass", "stability"})
"""Copies of one topic do well by these."""
MAIN_SCORES = ("npmi", "diversity", "umass", "perplexity", "stability", "nmi", "seconds")


def variant_name(model: str, varied: Mapping[str, Any]) -> str:
    values = ", ".join(f"{name}={'auto' if value in (None, 'auto') else value}" for name, value in varied.items())
    return f"{model} ({values})" if values else model


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """A row for each set of finished fits that differ in their seed alone.

    `seeds` counts them; each score has its mean, and its sample standard deviation in `<score>_sd`.
    """
    kind = list(scores.columns[1 : scores.columns.get_loc("seed")])
    groups = scores[scores["error"] == ""].groupby(kind, dropna=False, sort=False)
    columns = {"seeds": groups.size(), "topics_found": groups["topics_found"].mean().astype(float)}
    for name in filter(scores.columns.__contains__, SCORES):
        columns |= {name: groups[name].mean(), f"{name}_sd": groups[name].std()}
    if "stability" in columns:  # two seeds are one pair, which gives both the same figure
        columns["stability_sd"] = columns["stability_sd"].where(columns["seeds"] > 2)
    return pd.DataFrame(columns).reset_index()


def readable(summary: pd.DataFrame, scores: Sequence[str]) -> pd.DataFrame:
    """The summary as text for a page or a paper, with `mean ± sd` in a cell. Coherence brings diversity with it."""
    wanted = {*scores, *(["diversity"] if NEED_DIVERSITY & set(scores) else [])}
    table = {"Period": summary["period"]} if "period" in summary else {}
    table["Model"] = summary["variant"]
    table["Topics"] = list(map(_topics_cell, summary["topics"], summary["topics_found"]))
    table["Seeds"] = summary["seeds"].astype(str)
    for name, score in SCORES.items():
        if name in wanted and name in summary:
            cells = zip(summary[name], summary[f"{name}_sd"], strict=True)
            table[score.title] = [_mean_cell(mean, spread, score.digits) for mean, spread in cells]
    return pd.DataFrame(table, dtype=str)


def curves(summary: pd.DataFrame, along: str, varied: Sequence[str]) -> pd.DataFrame:
    """The summary with `x`, which is `topics` or a varied setting, and `line`, which names all else that differs.

    A model that lacks the setting stands under its own name among choices, and has no `x` among numbers.
    """
    if along == "topics":
        x = summary["topics"].astype(float).fillna(summary["topics_found"])
        chose = summary["topics"].isna() & summary["topics"].notna().groupby(summary["variant"]).transform("any")
        return summary.assign(x=x, line=summary["variant"].mask(chose, summary["variant"] + ", K=auto")).sort_values(
            "x", kind="stable"
        )
    lines = [
        variant_name(row["model"], {name: row[name] for name in varied if name != along and row[name] != ""})
        + (f", K={row['topics'] or 'auto'}" if summary["topics"].nunique(dropna=False) > 1 else "")
        for row in summary.to_dict("records")
    ]
    numbers, has_it = pd.to_numeric(summary[along], errors="coerce"), summary[along] != ""
    if numbers[has_it].isna().any() or not has_it.any():
        return summary.assign(x=summary[along].where(has_it, summary["model"]), line=lines)
    return summary.assign(x=numbers, line=lines).sort_values("x", kind="stable")


def _topics_cell(asked: Any, found: float) -> str:
    count = f"{round(found, 1):g}"
    return f"{count} (auto)" if pd.isna(asked) else count if found == asked else f"{count} of {asked}"


def _mean_cell(mean: float, spread: float, digits: int) -> str:
    if pd.isna(mean):
        return ""
    return f"{mean:z.{digits}f}".replace("-", "−") + ("" if pd.isna(spread) else f" ± {spread:.{digits}f}")
