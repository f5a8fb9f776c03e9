"""The flags that name columns of labels, and what the commands say about checks."""

from __future__ import annotations

from collections.abc import Iterator

import pandas as pd

from topiclab.agreement import MORE_CHECKS, agreement
from topiclab.labels import Labels
from topiclab.text.reasons import account, tally
from topiclab.text.subset import Subset


def share_lines(totals: pd.DataFrame) -> list[str]:
    width = max(9, totals["category"].str.len().max())
    return [
        f"{row['category']:{width}}{row['count']:9,} {row['share']:6.1%}"
        + f" ({row['low']:5.1%} – {row['high']:5.1%})" * (row["basis"] == "checked")
        for row in totals.fillna(0).to_dict("records")
    ]


def notes_on(labels: Labels) -> Iterator[str]:
    assert labels.evidence is not None
    yield from labels.evidence.notes
    if count := labels.evidence.cannot_tell:
        yield f"People could not tell for {count:,} posts, which count as not checked."
    if not (labels.evidence.corrects and (found := agreement(labels))):
        yield f"The {labels.kind} shares are unchecked: their intervals do not allow for wrong labels."
        return
    yield (
        f"The {labels.kind} shares are corrected by {found.checks:,} checks, so they differ from the counts. The "
        f"labels agree with people on {found.accuracy:.0%} of posts (kappa {found.kappa:.2f})."
    )
    if found.checks < labels.evidence.posts:
        yield (
            f"The intervals are {100 * found.width:.1f} points wide on average; {MORE_CHECKS} more checks would "
            f"make that about {100 * found.width_after:.1f}."
        )


def notes_on_subset(subset: Subset) -> Iterator[str]:
    if subset.left_out:
        yield f"Outside the subset, and in no file: {account(tally(subset.left_out))}."
    if not subset.is_dated:
        yield "The posts have no dates, so the tables by period have one period, for all of them."
    else:
        yield from subset.notes_on_dates
