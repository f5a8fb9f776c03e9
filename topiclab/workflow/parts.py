"""Work on more posts than fit in memory: a random sample of them, and a task for each part. docs/limits.md"""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.dataset import NOT_SAMPLED, Dataset, parts_of
from topiclab.executor import Locally, Output, Work, is_on_cluster, map_tasks
from topiclab.language.message import Message
from topiclab.limits import in_force
from topiclab.progress import Progress
from topiclab.text.reasons import tally
from topiclab.text.subset import Subset

SAMPLE_POSTS, SAMPLE_BYTES = 500_000, 100_000_000
"""A sample has so many posts, or fewer if they hold more text than this."""
POSTS_PER_CLUSTER_TASK = 5_000
_FEWEST_FOR_A_POOL = 1_000_000
_MOST_PROCESSES = 3
"""Each needs half a gigabyte, and has its share of the threads."""
_BYTES_PER_POST, _BYTES_PER_BYTE = 1500, 10
"""About what a fit needs."""


def fits_in_memory(dataset: Dataset) -> bool:
    """By the machine's memory and not by what is free just now, so that the same command gives the same topics."""
    limits, size = in_force(), dataset.table.memory_usage(index=False).sum() - 8 * dataset.table.size
    if len(dataset) > limits.rows or dataset.table.size > limits.cells or size > limits.size:
        return False
    if len(dataset) <= sample_size(dataset):
        return True
    import psutil

    return _BYTES_PER_POST * len(dataset) + _BYTES_PER_BYTE * _text_bytes(dataset) < psutil.virtual_memory().total


def sample_size(dataset: Dataset) -> int:
    return max(min(SAMPLE_POSTS, SAMPLE_BYTES * len(dataset) // max(_text_bytes(dataset), 1) // 1000 * 1000), 1000)


def drawn(subset: Subset, size: int, seed: int) -> tuple[Dataset, np.ndarray]:
    """A simple random sample of the chosen posts, or all if they are no more, in the file's order; and their rows."""
    dataset, rows, not_held = subset.dataset, np.flatnonzero(subset.holds), tally(subset.left_out)
    name = dataset.name
    if len(rows) > size:
        not_held[NOT_SAMPLED], name = len(rows) - size, Message("{name} (sample)").format(name=name)
        rows = np.sort(np.random.default_rng(seed).choice(rows, size, replace=False))
    # Taking rows from the whole table would first join its parts in memory.
    table = pd.concat(dataset.table.iloc[part].iloc[_within(rows, part)] for part in parts_of(len(dataset)))
    own = {"table": table, "times": dataset.times[rows], "utc_offsets": dataset.utc_offsets[rows]}
    sample = dataclasses.replace(dataset, name=name, not_held=not_held, **own)
    return dataclasses.replace(sample, notes=(*dataset.notes, *sample.sample_notes)), rows


def map_parts(
    work: Work[Output], shared: Any, subset: Subset, progress: Progress, stage: str, *, any_size: bool = False
) -> list[Output]:
    """`work` on each part, in order. A part is a `Subset` with the posts' texts and times, but no other column.

    With `any_size` the caller says that no output depends on where the parts are cut.
    """
    dataset = subset.dataset
    size = POSTS_PER_CLUSTER_TASK if any_size and is_on_cluster() and fits_in_memory(dataset) else None
    bare = Dataset(dataset.name, dataset.texts.to_frame("text"), "text", dataset.times, dataset.utc_offsets)
    parts = [
        Subset(bare.part(part), left_out={why: _within(rows, part) for why, rows in subset.left_out.items()})
        for part in parts_of(len(dataset), size)
    ]
    locally: Locally = "processes" if len(dataset) >= _FEWEST_FOR_A_POOL else "in turn"
    return map_tasks(work, shared, parts, progress, stage, locally=locally, most_processes=_MOST_PROCESSES)


def _within(rows: np.ndarray, part: slice) -> np.ndarray:
    """Of rows in order, the positions in a part."""
    return rows[slice(*np.searchsorted(rows, [part.start, part.stop]))] - part.start


def _text_bytes(dataset: Dataset) -> int:
    return pc.sum(pc.binary_length(pa.array(dataset.texts))).as_py() or 0
