"""Checking a model's saved arrays, which may come from someone else, before compiled code indexes with them."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np

from topiclab.language.message import Message
from topiclab.result import TopicResult

Length = int | None
"""None for any."""
Record = TypeVar("Record")


def from_arrays(kind: type[Record], arrays: Mapping[str, np.ndarray]) -> Record:
    """A dataclass of arrays, which were saved under the names of its fields."""
    return kind(**{field.name: arrays[field.name] for field in dataclasses.fields(kind)})  # type: ignore[arg-type]


class SavedArrays:
    """Each method returns the array that it has checked, and raises ValueError if that is missing or wrong."""

    def __init__(self, result: TopicResult) -> None:
        self.topics, self.words = result.topic_word.shape
        self.tables = result.tables
        self._arrays = {**result.arrays, **result.by_topic}
        self.unchecked = set(self._arrays)

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def require(self, holds: Any, name: str) -> None:
        if not holds:
            raise ValueError(
                Message("its model's array {name} does not agree with the rest").format(name=repr(name[:60]))
            )

    def array(self, name: str, kinds: str, *shape: Length) -> np.ndarray:
        """`kinds` are NumPy's letters for the types allowed."""
        self.require(name in self, name)
        array = self._arrays[name]
        self.require(array.dtype.kind in kinds and array.dtype.isnative and array.dtype != np.float16, name)
        self.require(array.ndim == len(shape), name)
        self.require(all(wanted in (None, found) for wanted, found in zip(shape, array.shape, strict=True)), name)
        self.unchecked.discard(name)
        return array

    def optional(self, name: str, kinds: str, *shape: Length) -> None:
        if name in self:
            self.array(name, kinds, *shape)

    def numbers(self, name: str, *shape: Length) -> np.ndarray:
        array = self.array(name, "fi", *shape)
        self.require(np.isfinite(array).all(), name)
        return array

    def weights(self, name: str, *shape: Length) -> np.ndarray:
        array = self.numbers(name, *shape)
        self.require((array >= 0).all(), name)
        return array

    def positions(self, name: str, *shape: Length, below: int, least: int = 0) -> np.ndarray:
        array = self.array(name, "iu", *shape)
        self.require(((array >= least) & (array < below)).all(), name)
        return array

    def starts(self, name: str, rows: int, entries: int) -> np.ndarray:
        """Where each row of a sparse matrix begins."""
        starts = self.positions(name, rows + 1, below=entries + 1)
        self.require(starts[0] == 0 and starts[-1] == entries and (starts[1:] >= starts[:-1]).all(), name)
        return starts
