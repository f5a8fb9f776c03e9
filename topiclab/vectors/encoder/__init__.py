"""The project's one sentence encoder: texts in, unit vectors out."""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from topiclab.errors import InputError
from topiclab.executor import map_tasks, or_raise, run_tasks
from topiclab.progress import SILENT, Progress
from topiclab.stopwatch import loading
from topiclab.vectors.encoder.cache import digests_of, find_vectors, keep_vectors, leave_note, note
from topiclab.vectors.encoder.files import model_folder, text_prefix
from topiclab.vectors.encoder.in_torch import TorchEncoder, graphics_card
from topiclab.vectors.libraries import require

DEFAULT_ENCODER = "paraphrase-multilingual-MiniLM-L12-v2"
ENCODER_LIBRARIES = "huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers"
"""What every encoder needs. Any but the two measured ones also need torch."""
PREFIXED = "prefixed"
"""A result with an array of this name was fitted on prefixed texts, and new posts must be read alike."""

_INT8 = "int8-3"  # part of the cache's key: count it up when the graph's arithmetic changes
_MEASURED_IN_INT8 = (DEFAULT_ENCODER, "all-MiniLM-L6-v2")
_TEXTS_PER_STEP = 1024
_PROBES = (
    "Vaccines cut hospital stays, a NEW study finds #health",
    "How do I sort a list of dates in Python 3?",
    "The match went to penalties after a late equaliser!",
    "naïve café owners raise prices by 12%",
    "今天的天气真好，我们去公园散步吧",
    "股市大跌，投资者很担心。",
    "ok",
    "Rain is expected tomorrow. " * 30 + "The central bank raised its rates. " * 90,
)


def encode(
    texts: pa.Array, name: str, cache: str | Path | None = None, progress: Progress = SILENT, *, prefixed: bool = True
) -> np.ndarray:
    """float32, (texts, width): unit vectors from the model `name`, which is a name on the hub or a folder.

    Each distinct text is encoded once, and kept under `cache`. On a CPU its vector is the same to the last bit in
    any company, with any number of threads, and from the cache. With `prefixed`, a model that wants a prefix before
    each text gets it.
    """
    require(*ENCODER_LIBRARIES)
    downloads: list[str] = []

    def report_download(done: float, stage: str) -> None:
        downloads.append(stage)
        progress(0.3 * done, stage)

    folder = model_folder(name, Progress(report_download))
    progress = progress.part(0.3 if downloads else 0.0, 1.0)
    if not len(texts):
        return encode(pa.array([""]), name)[:0]
    [back_end] = map_tasks(_back_end, name, [None])  # on a cluster, that of the workers
    numbered = texts.dictionary_encode()
    prefix = text_prefix(folder) if prefixed else ""
    distinct = [prefix + text for text in numbered.dictionary.to_pylist()]
    digests = digests_of(distinct)
    kept_in = None if cache is None else Path(cache, "embeddings", f"{_fingerprint(folder)}-{back_end}")
    vectors = _Rows(len(distinct))
    for rows, found in find_vectors(kept_in, digests) if kept_in else ():
        vectors.fill(rows, found)

    # In order of length, so that a step's batches are full and its share of the time is known.
    sizes = np.array([min(len(text), 400) + 10 for text in distinct])
    missing = np.flatnonzero(vectors.missing)
    missing = missing[np.argsort(sizes[missing], kind="stable")]
    steps = [missing[start : start + _TEXTS_PER_STEP] for start in range(0, len(missing), _TEXTS_PER_STEP)]
    items, costs = [[distinct[row] for row in rows] for rows in steps], [float(sizes[rows].sum()) for rows in steps]
    for place, output in run_tasks(_encode_step, (name, back_end), items, progress, "Encoding texts", costs=costs):
        vectors.fill(steps[place], encoded := or_raise(output))
        if kept_in:
            keep_vectors(kept_in, digests[steps[place]], encoded)
    return vectors.values if len(distinct) == len(texts) else vectors.values[numbered.indices.to_numpy()]


class _Rows:
    """A matrix that learns its width from the first rows put into it."""

    def __init__(self, length: int) -> None:
        self.missing = np.ones(length, bool)
        self.values = np.empty((length, 0), np.float32)

    def fill(self, rows: np.ndarray, values: np.ndarray) -> None:
        if not self.values.size:
            self.values = np.empty((len(self.missing), values.shape[1]), np.float32)
        self.values[rows] = values
        self.missing[rows] = False


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), np.float32(1e-12))


def _fingerprint(folder: Path) -> str:
    """Changes when the model's files do, as after training it further."""
    found = sorted([*folder.glob("*"), *folder.glob("*/*")])
    files = [file for file in found if file.suffix in (".json", ".safetensors", ".bin") and file.is_file()]
    facts = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:20]


def _encode_step(shared: tuple[str, str], texts: Sequence[str], _: Progress) -> np.ndarray:
    name, back_end = shared
    if _back_end(name) != back_end:
        raise InputError(
            "The cluster's workers would encode in different ways ({back_end} and {other_back_end}), and their "
            "vectors must not be mixed. Use workers with one kind of processor, or no cluster (--scheduler)."
        ).format(back_end=back_end, other_back_end=_back_end(name))
    folder = model_folder(name, SILENT)
    return _unit(_load(folder, _fingerprint(folder), back_end)(texts))


def _back_end(name: str, *_: object) -> str:
    """How this machine runs the model."""
    if device := graphics_card():
        return device
    from topiclab.vectors.encoder.in_int8 import is_supported

    folder = model_folder(name, SILENT)
    measured = name.removeprefix("sentence-transformers/") in _MEASURED_IN_INT8 and not Path(name).is_dir()
    if is_supported(folder) and (measured or _int8_is_faithful(folder, _fingerprint(folder))):
        return _INT8
    return "cpu"


@functools.cache
@loading
def _int8_is_faithful(folder: Path, fingerprint: str) -> bool:
    """Whether 8 bits say what sentence-transformers says. Tried once for a model, and noted in the user's cache."""
    from topiclab.vectors.encoder.in_int8 import Int8Encoder

    for verdict in (True, False):
        if note(f"{fingerprint}-{_INT8}.{verdict}").exists():
            return verdict
    exact = _unit(TorchEncoder(folder, "cpu")(_PROBES))
    try:
        quick = _unit(Int8Encoder(folder)(_PROBES))
    except Exception:  # weights under other names or in another number format: the library has just read them
        verdict = False
    else:
        # Some models put all texts close together; without their common part an error cannot hide in that.
        centred = (_unit(quick - exact.mean(axis=0)) * _unit(exact - exact.mean(axis=0))).sum(axis=1)
        verdict = bool((quick * exact).sum(axis=1).mean() >= 0.993 and centred.min() >= 0.97)
    leave_note(f"{fingerprint}-{_INT8}.{verdict}")
    return verdict


@functools.lru_cache(maxsize=1)
@loading
def _load(folder: Path, fingerprint: str, back_end: str) -> Callable[[Sequence[str]], np.ndarray]:
    if back_end == _INT8:
        from topiclab.vectors.encoder.in_int8 import Int8Encoder

        return Int8Encoder(folder)
    return TorchEncoder(folder, back_end)
