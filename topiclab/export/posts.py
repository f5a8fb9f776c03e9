"""The user's own table with everything that a run says about each post."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from topiclab.labels import Labels
from topiclab.result import NO_TOPIC
from topiclab.run import Run


def posts_table(run: Run, others: Sequence[Labels] = (), rows: int | None = None) -> pd.DataFrame:
    """The first `rows` rows, or all, with other labels. docs/commands.md describes the columns."""
    labels = run.row_labels[:rows]
    own = run.row_topics().iloc[:rows]
    columns: dict[str, Any] = {
        **{name: own.get(name, "") for name in ("topic", "topic_name", "theme", "topic_share", "left_out")},
        **{other.kind: other.named()[:rows] for other in others},
    }
    placed = np.flatnonzero(labels != NO_TOPIC)
    shares = np.full((len(labels), run.result.n_topics), np.nan)
    shares[placed] = run.result.post_topic[np.searchsorted(run.corpus.rows, placed)]
    columns |= {f"share_{number}": share for number, share in zip(run.numbers, shares.round(4).T, strict=True)}
    return replace(run.dataset, table=run.dataset.table.iloc[:rows]).with_columns(columns)
