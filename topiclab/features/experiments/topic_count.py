"""Recommending a number of topics from a comparison, with the reason."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from topiclab.language.message import Message, sentences

LEAST_COUNTS = 3
PERPLEXITY_MARGIN = 0.1


class Recommendation(NamedTuple):
    period: str
    variant: str
    topics: int
    reason: str


def topic_quality(npmi: pd.Series, diversity: pd.Series) -> pd.Series:
    """NPMI times diversity. A negative NPMI is divided instead, so that repeated words always count against it."""
    return (npmi * diversity).where(npmi >= 0, npmi / diversity)


def recommendations(summary: pd.DataFrame) -> list[Recommendation]:
    """One for each model, variant and period of `summarise`'s table that was fitted at three numbers or more."""
    if "npmi" not in summary:
        return []
    rows = summary.assign(period=summary.get("period", "")).dropna(subset=["topics", "npmi"])
    groups = rows.groupby(["period", "variant"], sort=False)
    return [
        Recommendation(period, variant, *_recommend(group.set_index("topics").sort_index()))
        for (period, variant), group in groups
        if len(group) >= LEAST_COUNTS
    ]


def _recommend(rows: pd.DataFrame) -> tuple[int, str]:
    """Of the numbers that predict unseen posts about as well as any, the least whose quality is about the best."""
    kept = rows
    if "perplexity" in rows and rows["perplexity"].notna().all():
        # Past the least perplexity, more topics only fit noise, and can raise NPMI by soaking up general words.
        least = int(rows["perplexity"].idxmin())
        kept = rows[rows["perplexity"] <= (1 + PERPLEXITY_MARGIN) * rows["perplexity"].min()].loc[:least]
        if fewer := ", ".join(map(str, kept.index[:-1])):
            sentence = Message("Held-out perplexity is least at {topics}, and within {margin:.0%} of that at {fewer}.")
        else:
            sentence = Message("Held-out perplexity is least at {topics}, and over {margin:.0%} higher with any fewer.")
        first = sentence.format(topics=least, margin=PERPLEXITY_MARGIN, fewer=fewer)
    else:
        first = Message("Held-out perplexity was not measured for all the numbers tried.")

    quality = topic_quality(kept["npmi"], kept["diversity"])
    best = quality.idxmax()
    # Pooled over the numbers, since a few seeds say little about the spread at any one.
    error = np.nan_to_num(np.sqrt((rows["npmi_sd"] ** 2 / rows["seeds"]).mean()))
    chosen = int(quality.index[quality >= quality[best] - error][0])
    facts = {"best": int(best), "chosen": chosen, **rows.loc[chosen, ["npmi", "diversity"]]}
    if len(kept) == 1:
        sentence = Message("There NPMI is {npmi:.3f} and diversity {diversity:.2f}.")
    elif chosen == best:
        sentence = Message("Of these, {chosen} is best by NPMI ({npmi:.3f}) and diversity ({diversity:.2f}) together.")
    else:
        sentence = Message(
            "Of these, {best} is best by NPMI and diversity together, but {chosen} (NPMI {npmi:.3f}, diversity "
            "{diversity:.2f}) is fewer and within the noise between seeds."
        )
    return chosen, sentences([first, sentence.format(**facts), *_doubts(rows, chosen)])


def _doubts(rows: pd.DataFrame, chosen: int) -> Iterator[str]:
    found = rows.loc[chosen, "topics_found"]
    if round(found) < chosen:
        yield Message("Asked for {chosen}, the model found about {found:.0f}.").format(chosen=chosen, found=found)
    elif chosen == rows.index.max():
        yield Message("It is the most that you tried, so try more.")
    if 2 < chosen == rows.index.min():
        yield Message("It is the fewest that you tried, so try fewer.")
    if rows["seeds"].max() == 1:
        yield Message("This rests on one seed; three are safer.")
