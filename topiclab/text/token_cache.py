"""Keeping segmented posts on disk, so that a changed stop word does not segment them again."""

from __future__ import annotations

import contextlib
import hashlib
import os
from importlib import metadata
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.progress import Progress
from topiclab.store.damage import Damaged, reading
from topiclab.store.files import written_aside
from topiclab.text.tokenising import Tokeniser
from topiclab.text.tokens import Tokens

KEPT_FILES = 8
FEWEST_BYTES = 10_000
"""Less text than this is segmented faster than it is looked up."""


def cached_tokens(tokeniser: Tokeniser, texts: pa.Array, progress: Progress, cache: Path | None) -> Tokens:
    """`tokeniser(texts)`. A cache that is missing, damaged or not writable only costs time."""
    if cache is None or texts.nbytes < FEWEST_BYTES:
        return tokeniser(texts, progress)
    file = cache / "tokens" / f"{_key(tokeniser, texts)}.npz"
    with contextlib.suppress(OSError):
        os.utime(file)  # the files that were used last are kept
    with contextlib.suppress(OSError, Damaged), reading(file), file.open("rb") as stream, np.load(stream) as arrays:
        words = pa.array(arrays["words"].tobytes().decode().split("\0")[:-1], pa.string())
        return Tokens(words, arrays["ids"], arrays["starts"], arrays["gaps"])
    tokens = tokeniser(texts, progress)
    with contextlib.suppress(OSError):
        _write(tokens, file)
    return tokens


def _key(tokeniser: Tokeniser, texts: pa.Array) -> str:
    digest = hashlib.sha256(repr((tokeniser, metadata.version(tokeniser.segmenter))).encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    digest.update(pc.binary_length(texts).to_numpy())
    _, offsets, data = texts.buffers()
    ends = np.frombuffer(offsets, np.int64)
    digest.update(data[ends[texts.offset] : ends[texts.offset + len(texts)]])
    return digest.hexdigest()[:32]


def _write(tokens: Tokens, file: Path) -> None:
    words = np.frombuffer("\0".join([*tokens.words.to_pylist(), ""]).encode(), np.uint8)
    with written_aside(file) as aside:
        np.savez(aside, words=words, ids=tokens.ids, starts=tokens.starts, gaps=tokens.gaps)
    for old in sorted(file.parent.glob("?" * 32 + ".npz"), key=lambda path: path.stat().st_mtime)[:-KEPT_FILES]:
        old.unlink()
