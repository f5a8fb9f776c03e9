"""Word and topic intrusion (Chang et al., 2009)."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.features.judging.intervals import overall
from topiclab.features.judging.items import TOPIC_INTRUSION, WORD_INTRUSION
from topiclab.features.judging.ratings import Ratings, answered


def intruders_found(asked: Ratings) -> np.ndarray:
    """(items, judges): 1 where the judge picked the intruder."""
    keys = np.array([item.key for item in asked.items], float)
    return np.where(np.isnan(asked.choices), np.nan, asked.choices == keys[:, None])


def intrusion_by_model(ratings: Ratings) -> pd.DataFrame:
    rows = []
    for task in (WORD_INTRUSION, TOPIC_INTRUSION):
        for model, asked in ratings.by_model(task).items():
            hits = intruders_found(asked)
            found = overall(hits)
            rows.append(
                {
                    "task": task,
                    "model": model,
                    "score": found.value,
                    "low": found.low,
                    "high": found.high,
                    "chance": 1 / len(asked.items[0].options),
                    "found": int(np.nansum(hits)),
                    "answers": answered(hits),
                    "items": np.count_nonzero(answered(hits, 1)),
                    "judges": np.count_nonzero(answered(hits, 0)),
                    "log_odds": _topic_log_odds(asked) if task == TOPIC_INTRUSION else np.nan,
                }
            )
    return pd.DataFrame(rows)


def _topic_log_odds(asked: Ratings) -> float:
    """The mean of log(intruder's share) − log(picked topic's share). Undefined for a model that gives shares of 0."""
    shares = np.array([item.shares for item in asked.items])
    if not shares.all():
        return np.nan
    odds = np.log(np.array([[item.shares[item.key or 0]] for item in asked.items]) / shares)
    picked = np.take_along_axis(odds, np.nan_to_num(asked.choices).astype(int), 1)
    return overall(np.where(np.isnan(asked.choices), np.nan, picked)).value
