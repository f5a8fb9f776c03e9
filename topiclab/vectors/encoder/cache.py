"""What is kept on disk: vectors by the digest of their text, and notes on models. Deleting it loses only time."""

from __future__ import annotations

import contextlib
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import platformdirs

from topiclab.store.damage import Damaged, reading
from topiclab.store.files import written_aside


def digests_of(texts: Sequence[str]) -> np.ndarray:
    return np.array([hashlib.blake2b(text.encode(), digest_size=16).digest() for text in texts], "S16")


def find_vectors(folder: Path, digests: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pairs of positions in `digests`, which are distinct, and the vectors kept for them."""
    order = np.argsort(digests)
    wanted = digests[order]
    for file in sorted(folder.glob("[!.]*.npz")):
        # A damaged or vanished file only means that its texts are encoded again.
        with contextlib.suppress(OSError, Damaged), reading(file), np.load(file) as kept:
            held = kept["digests"]
            places = np.minimum(np.searchsorted(wanted, held), len(wanted) - 1)
            found = wanted[places] == held
            if found.any():
                yield order[places[found]], kept["vectors"][found]


def keep_vectors(folder: Path, digests: np.ndarray, vectors: np.ndarray) -> None:
    file = folder / f"{hashlib.sha256(digests.tobytes()).hexdigest()[:24]}.npz"
    # A full or read-only disk must not end a fit that has its vectors.
    with contextlib.suppress(OSError), written_aside(file) as aside:
        np.savez(aside, digests=digests, vectors=vectors)


def note(name: str) -> Path:
    """An empty file in the user's cache folder, whose name states something learned about a model."""
    return platformdirs.user_cache_path("topiclab") / "encoders" / name


def leave_note(name: str) -> None:
    with contextlib.suppress(OSError):
        note(name).parent.mkdir(parents=True, exist_ok=True)
        note(name).touch()
