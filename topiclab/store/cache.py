"""Keeping on disk what is costly to work out from texts, so that it outlasts a restart or a changed setting."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from topiclab.bundled import ASSETS
from topiclab.store.damage import Damaged, reading
from topiclab.store.files import move
from topiclab.store.scratch import scratch_path
from topiclab.utf8 import from_utf8, utf8_of

KEPT_FILES = 6
"""Of each kind."""
FEWEST_BYTES = 10_000
"""Less text than this is worked on faster than it is looked up."""
_LIBRARIES = "rjieba", "jieba", "opencc", "snowballstemmer", "pyarrow"


def cached(
    cache: Path | None, kind: str, texts: pa.Array, key: Sequence[object], work: Callable[[], Mapping[str, Any]]
) -> Mapping[str, Any]:
    """`work()`, which depends on the texts and the key alone. Its values are arrays, Arrow texts or plain JSON.

    A cache that is missing, damaged or not writable only costs time.
    """
    if cache is None or texts.nbytes < FEWEST_BYTES:
        return work()
    file = cache / kind / f"{_digest([*utf8_of(texts), *key, _program()])}.npz"
    with contextlib.suppress(OSError):
        os.utime(file)  # the files that were used last are kept
    with contextlib.suppress(OSError, Damaged), reading(file), file.open("rb") as stream, np.load(stream) as arrays:
        return dict(_unpacked(arrays))
    found = work()
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with scratch_path(file.parent, ".npz") as aside:
            np.savez(aside, allow_pickle=False, **dict(_packed(found)))
            move(aside, file)
        for old in sorted(file.parent.glob("?" * 32 + ".npz"), key=lambda path: path.stat().st_mtime)[:-KEPT_FILES]:
            old.unlink()
    return found


def _digest(parts: Sequence[object]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        data = np.ascontiguousarray(part).view(np.uint8).data if isinstance(part, np.ndarray) else repr(part).encode()
        digest.update(len(data).to_bytes(8))
        digest.update(data)
    return digest.hexdigest()[:32]


@functools.cache
def _program() -> str:
    """Any change to topiclab's code or word lists, or to a library that cuts words, may change what is found."""
    files = *Path(__file__).parents[1].rglob("*.py"), *ASSETS.rglob("*.*")
    stamps = sorted((file.name, (stat := file.stat()).st_size, stat.st_mtime_ns) for file in files)
    return _digest([stamps, *map(metadata.version, _LIBRARIES)])


def _packed(values: Mapping[str, Any]) -> Iterator[tuple[str, np.ndarray]]:
    for name, value in values.items():
        if isinstance(value, np.ndarray):
            yield f"array.{name}", value
        elif isinstance(value, pa.Array):
            yield from zip((f"starts.{name}", f"{value.type}.{name}"), utf8_of(value), strict=True)
        else:
            yield f"json.{name}", np.frombuffer(json.dumps(value).encode(), np.uint8)


def _unpacked(arrays: Mapping[str, np.ndarray]) -> Iterator[tuple[str, Any]]:
    for entry in arrays:
        form, name = entry.split(".", 1)
        if form == "array":
            yield name, arrays[entry]
        elif form == "json":
            yield name, json.loads(arrays[entry].tobytes())
        elif form != "starts":
            yield name, from_utf8(arrays[f"starts.{name}"], arrays[entry]).cast(form)
