"""Posts to read: random ones of a topic, and those that have none."""

from __future__ import annotations

import numpy as np

from topiclab.run import Run
from topiclab.text.subset import Subset


def in_random_order(among: np.ndarray) -> np.ndarray:
    """The positions in a mask over a dataset, shuffled. Copies count, as they do in a share.

    The whole dataset is shuffled, always alike, so a post stays in the sample while the topics around it are edited.
    """
    rows = np.random.default_rng(0).permutation(len(among))
    return rows[among[rows]]


def posts_without_topic(run: Run) -> dict[str, np.ndarray]:
    """Reason → a mask of the posts of the run's subset that it leaves without a topic. The commonest comes first."""
    reasons = run.row_topics()["left_out"].where(Subset.of(run).holds, "")
    return {reason: (reasons == reason).to_numpy() for reason in reasons[reasons != ""].value_counts().index}
