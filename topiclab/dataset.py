"""The user's posts as they gave them."""

from __future__ import annotations

import hashlib
import threading
import weakref
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from topiclab.language.message import Message

Found = TypeVar("Found")

NO_TEXT = Message("no text")
NOT_SAMPLED = Message("not in the sample")
PART_ROWS = 100_000
_NOBODY = r"|\[?deleted\]?|anonymous|unknown|n/?a|null|none|-|匿名(?:用户)?|已注销"


def parts_of(rows: int, size: int | None = None) -> list[slice]:
    """Consecutive parts of so many rows, at least one."""
    size = size or PART_ROWS
    return [slice(start, min(start + size, rows)) for start in range(0, max(rows, 1), size)]


@dataclass(frozen=True, eq=False)
class Dataset:
    """One row per post. A row without text is not a post: it is counted in `skipped`, unless it is to be labelled."""

    name: str
    table: pd.DataFrame
    """Every column as text, with "" for an empty cell. The index is the row's place in the source."""
    text_column: str
    times: np.ndarray
    """datetime64[s], (rows,): the clock time that periods follow; NaT where it is not known."""
    utc_offsets: np.ndarray
    """float32, (rows,): minutes by which that clock is ahead of UTC; NaN where the source names no zone."""
    time_column: str | None = None
    group_column: str | None = None
    author_column: str | None = None
    skipped: Mapping[str, int] = field(default_factory=dict)
    """Reason → number of rows in the source that are not posts."""
    notes: tuple[str, ...] = ()
    """What the reader chose and what it could not read, as sentences for the user."""
    not_held: Mapping[str, int] = field(default_factory=dict)
    """Of some posts taken from a large file: reason → number of its other posts."""
    cache: Path | None = None
    """A folder where what is worked out from its texts may be kept."""

    def __len__(self) -> int:
        return len(self.table)

    @property
    def texts(self) -> pd.Series:
        return self.table[self.text_column]

    @property
    def text_array(self) -> pa.Array:
        """The texts in one piece. Those of a large file are read in several."""
        texts = pa.array(self.texts, pa.large_string())
        return texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts

    @property
    def groups(self) -> pd.Series | None:
        return None if self.group_column is None else self.table[self.group_column]

    @cached_property
    def authors(self) -> np.ndarray:
        """(rows,): a number from 0 for each post's author; −1 where none is named."""
        if self.author_column is None:
            return np.full(len(self), -1)
        names = self.table[self.author_column].str.strip()
        return pd.factorize(names.mask(names.str.fullmatch(_NOBODY, case=False)))[0]

    @property
    def is_dated(self) -> bool:
        return not np.isnat(self.times).all()

    @property
    def skipped_fates(self) -> dict[str, int]:
        """`skipped`, as lines in an account of what became of each row."""
        return {Message("not a post: {reason}").format(reason=reason): count for reason, count in self.skipped.items()}

    @property
    def is_sample(self) -> bool:
        return NOT_SAMPLED in self.not_held

    @property
    def sample_notes(self) -> list[Message]:
        """What must be said wherever some posts of a large file are counted."""
        unsampled, notes = self.not_held.get(NOT_SAMPLED, 0), []
        if unsampled:
            note = Message("These {posts:,} posts are a random sample of {total:,}. Counts are those of the sample.")
            notes.append(note.format(posts=len(self), total=len(self) + unsampled))
        if outside := sum(self.not_held.values()) - unsampled:
            notes.append(Message("The file has {count:,} more posts, outside the chosen subset.").format(count=outside))
        return notes

    def part(self, rows: slice | np.ndarray) -> Dataset:
        """Only these rows. A slice copies nothing."""
        return replace(self, table=self.table.iloc[rows], times=self.times[rows], utc_offsets=self.utc_offsets[rows])

    @cached_property
    def digest(self) -> str:
        """Made from all its content. A workspace saves it under this id."""
        digest = hashlib.sha256(pd.util.hash_pandas_object(self.table, index=False, categorize=False).to_numpy())
        roles = self.name, list(self.table), self.text_column, self.time_column, self.group_column
        # Choices are stored under the digest, so that of a dataset without authors must stay as it is.
        digest.update((self.author_column or "").encode())
        digest.update(self.times.tobytes() + self.utc_offsets.tobytes() + repr((roles, self.notes)).encode())
        return digest.hexdigest()[:20]

    @cached_property
    def texts_digest(self) -> str:
        """Of its name and texts alone, so it outlasts choosing other columns for time, group or author."""
        texts = pd.util.hash_pandas_object(self.texts, index=False, categorize=False).to_numpy()
        return hashlib.sha256(texts.tobytes() + self.name.encode()).hexdigest()[:20]

    def with_columns(self, columns: Mapping[str, Any] | pd.DataFrame) -> pd.DataFrame:
        """The user's table with our columns after theirs. Where a name is taken, ours gets `topiclab_` before it."""
        taken, ours = {name.casefold() for name in self.table.columns}, {}
        for name, values in columns.items():
            while name.casefold() in taken:
                name = "topiclab_" + name
            taken.add(name.casefold())
            ours[name] = values.array if isinstance(values, pd.Series) else values
        # All at once: adding them one by one is slow for a column per topic.
        return pd.concat([self.table, pd.DataFrame(ours, self.table.index)], axis=1)


@dataclass(eq=False)
class _Kept:
    by_choice: dict[Any, Any] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)


def kept_with_dataset(work: Callable[..., Found]) -> Callable[..., Found]:
    """Do `work(dataset, choice, ...)` on its texts once for each choice, and keep that for as long as the dataset.

    A run's copy of the dataset shares what was found, and a second thread waits for the first.
    """
    by_texts, holders = weakref.WeakValueDictionary[str, _Kept](), weakref.WeakKeyDictionary[Dataset, _Kept]()

    @wraps(work)
    def recall(dataset: Dataset, choice: Any, *others: Any) -> Found:
        kept = holders[dataset] = by_texts.setdefault(dataset.texts_digest, _Kept())
        with kept.lock:
            if choice not in kept.by_choice:
                kept.by_choice[choice] = work(dataset, choice, *others)
            return kept.by_choice[choice]

    return recall
