"""Arrow's texts as plain bytes, for work that would be slow with a Python string for each."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


def utf8_of(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """Text t is `data[starts[t]:starts[t + 1]]` of these `starts` and `data`."""
    texts = texts.cast(pa.large_string())
    _, offsets, data = texts.buffers()
    starts = np.frombuffer(offsets, np.int64)[texts.offset : texts.offset + len(texts) + 1]
    return starts - starts[0], np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]


def from_utf8(starts: np.ndarray, data: np.ndarray) -> pa.Array:
    return pa.LargeStringArray.from_buffers(len(starts) - 1, pa.py_buffer(starts), pa.py_buffer(data))


def joined(texts: pa.Array, end: str) -> str:
    """The texts in one, with `end` after each."""
    ended = pc.binary_join_element_wise(texts, pa.scalar("", texts.type), pa.scalar(end, texts.type))
    return str(utf8_of(ended)[1].data, "utf-8")


def parted(text: str, end: str) -> pa.Array:
    """Undoes `joined`, for an `end` that is one ASCII character."""
    data = np.frombuffer(text.encode(), np.uint8)
    ends = np.flatnonzero(data == ord(end))
    return from_utf8(np.append(0, ends - np.arange(len(ends))), data[data != ord(end)])


def cut(text: str, lengths: np.ndarray) -> pa.Array:
    """The consecutive pieces of the text that have so many characters."""
    data = np.frombuffer(text.encode() + b" ", np.uint8)
    first_bytes = np.flatnonzero(data & 0xC0 != 0x80)
    return from_utf8(first_bytes[np.append(0, np.cumsum(lengths))], data)
