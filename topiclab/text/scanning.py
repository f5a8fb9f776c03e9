"""Cutting text into pieces: runs of Chinese, words of other scripts, and units that must stay whole."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
from numba import njit

from topiclab.text.characters import FULL_STOP, HAN, LETTER, SPACE, kinds_of
from topiclab.text.sequences import FREE, INSIDE, Patterns
from topiclab.text.tokens import ADJACENT, PAUSE, SENTENCE

UNIT, UNIT_END, POST_END = "\x01", "\x02", "\x03"
"""Marks in the text to scan. Cleaning has removed them from what users wrote."""
_UNIT, _UNIT_END, _POST_END = 1, 2, 3
_JOINERS = tuple(map(ord, "-'._&"))
_DOT, _PLUS, _SHARP, _C, _F, _N, _E, _T = map(ord, ".+#cfnet")


def scan(codes: np.ndarray, terms: Patterns | None) -> tuple[pa.Array, np.ndarray, np.ndarray]:
    """The pieces of folded text, the gap before each, and where each post's pieces start.

    A unit, or one of the `terms`, is a piece that begins with UNIT.
    """
    kinds = kinds_of(codes)
    term_lengths = np.zeros(len(codes), np.int32)
    if terms:
        joints = np.full(len(codes), FREE, np.uint8)
        joints[1:][(kinds[1:] == LETTER) & (kinds[:-1] == LETTER)] = INSIDE
        starts, ends, _ = terms.longest_matches(codes.view(np.int32), joints)
        term_lengths[starts] = ends - starts
    data, offsets, gaps, starts = _scan(codes, kinds, term_lengths)
    return pa.StringArray.from_buffers(len(gaps), pa.py_buffer(offsets), pa.py_buffer(data)), gaps, starts


@njit(cache=True, nogil=True)
def _scan(codes: np.ndarray, kinds: np.ndarray, term_lengths: np.ndarray) -> tuple[np.ndarray, ...]:
    """As `scan`, with the pieces as UTF-8 and their offsets. The final POST_END makes looking ahead safe."""
    data, offsets = np.empty(5 * len(codes), np.uint8), np.zeros(len(codes) + 1, np.int32)
    gaps, starts = np.empty(len(codes), np.uint8), [0]
    at = count = size = 0
    gap = SENTENCE
    while at < len(codes):
        first, end = at, at + 1
        is_unit = codes[at] == _UNIT or term_lengths[at] > 0
        if term_lengths[at]:
            end = at + term_lengths[at]
        elif is_unit:
            first += 1
            while codes[end] != _UNIT_END and codes[end] != _POST_END:
                end += 1
        elif kinds[at] == HAN:
            while kinds[end] == HAN and not term_lengths[end]:
                end += 1
        elif kinds[at] == LETTER or _is_dot_net(codes, kinds, at):
            end = _word_end(codes, kinds, term_lengths, at)
        else:
            if codes[at] == _POST_END:
                starts.append(count)
            gap = SENTENCE if codes[at] == _POST_END else max(gap, _gap(kinds, at))
            at += 1
            continue
        if is_unit:
            data[size] = _UNIT
            size += 1
        for code in codes[first:end]:
            size = _write_utf8(code, data, size)
        gaps[count] = gap
        count += 1
        offsets[count] = size
        at, gap = end, ADJACENT
    return data, offsets, gaps[:count], np.array(starts)


@njit(cache=True, nogil=True, inline="always")
def _gap(kinds: np.ndarray, at: int) -> int:
    if kinds[at] == SPACE:
        # Chinese has no spaces between words, so one there does the work of a comma.
        return PAUSE if kinds[at - 1] == HAN and kinds[at + 1] == HAN else ADJACENT
    return SENTENCE if kinds[at] == FULL_STOP else PAUSE


@njit(cache=True, nogil=True, inline="always")
def _is_dot_net(codes: np.ndarray, kinds: np.ndarray, at: int) -> bool:
    return (
        codes[at] == _DOT
        and codes[at - 1] != _DOT
        and codes[at + 1] == _N
        and codes[at + 2] == _E
        and codes[at + 3] == _T
        and (kinds[at + 4] != LETTER or codes[at + 4] < 0x41)
    )


@njit(cache=True, nogil=True, inline="always")
def _word_end(codes: np.ndarray, kinds: np.ndarray, term_lengths: np.ndarray, start: int) -> int:
    """Letters and digits with single joiners between them, and the signs that end c++ and c#."""
    end = start + 1
    while not term_lengths[end] and (
        kinds[end] == LETTER or (codes[end] in _JOINERS and kinds[end + 1] == LETTER and not term_lengths[end + 1])
    ):
        end += 1
    if codes[end] == _PLUS and codes[end + 1] == _PLUS and codes[end - 1] > 0x40:
        return end + 2
    is_sharp = codes[end] == _SHARP and end == start + 1 and codes[start] in (_C, _F)
    return end + 1 if is_sharp and (kinds[end + 1] != LETTER or codes[end + 1] < 0x41) else end


@njit(cache=True, nogil=True, inline="always")
def _write_utf8(code: int, data: np.ndarray, size: int) -> int:
    if code < 0x80:
        data[size] = code
        return size + 1
    more = 1 if code < 0x800 else 2 if code < 0x10000 else 3
    data[size] = (0xFF80 >> more) & 0xFF | code >> 6 * more
    for byte in range(1, more + 1):
        data[size + byte] = 0x80 | code >> 6 * (more - byte) & 0x3F
    return size + more + 1
