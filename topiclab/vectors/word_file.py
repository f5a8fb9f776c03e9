"""Pretrained word vectors from a text file, as word2vec, GloVe and fastText write them."""

from __future__ import annotations

import bz2
import codecs
import gzip
import itertools
import zlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import IO, Any

import numpy as np

from topiclab.errors import InputError
from topiclab.progress import SILENT, Progress
from topiclab.vectors.sphere import unit

MAX_WIDTH = 8192
_LONGEST_LINE = 32 * MAX_WIDTH
_UNPACK: dict[str, Callable[[IO[bytes]], Any]] = {".gz": gzip.open, ".bz2": bz2.open}


def read_word_vectors(path: str | Path, vocabulary: Sequence[str], progress: Progress = SILENT) -> np.ndarray:
    """Unit vectors, (V, width), all 0 for the words that the file lacks.

    The file is streamed and only the wanted lines are parsed, so it may be of any size. A word is looked up as it
    is, and failing that without regard to case, with `_` for a space. The first such line counts.
    """
    path = Path(path).expanduser()
    if not path.is_file():
        raise InputError(
            "There is no file '{path}'. Give the full path of the 'Word vector file' (--word-vectors)."
        ).format(path=path)
    try:
        with path.open("rb") as packed:
            vectors = _pick(_lines(packed, path, progress), vocabulary)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError("The file '{name}' cannot be read ({error}). Download or copy it again.").format(
            name=path.name, error=error
        ) from error
    except InputError as fault:
        raise InputError(
            "The file '{name}' does not hold word vectors: {fault}. 'Word vector file' (--word-vectors) must be UTF-8 "
            "text with a word and its numbers on each line. Save a binary word2vec file as text first."
        ).format(name=path.name, fault=fault) from None
    if not vectors.any():
        raise InputError(
            "The file '{name}' has a vector for none of the {words:,} words in these posts. Choose UTF-8 vectors "
            "for the posts' language, or leave 'Word vector file' (--word-vectors) empty."
        ).format(name=path.name, words=len(vocabulary))
    return unit(vectors).astype(np.float32)


def _lines(packed: IO[bytes], path: Path, progress: Progress) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, numbered from 1."""
    file = _UNPACK.get(path.suffix.lower(), lambda plain: plain)(packed)
    size = max(path.stat().st_size, 1)
    for number, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), b""), 1):
        if len(line) == _LONGEST_LINE:
            raise InputError("line {line:,} is longer than {most:,} bytes").format(line=number, most=_LONGEST_LINE)
        if number == 1:
            line = line.removeprefix(codecs.BOM_UTF8)
        if number % 4096 == 1:
            progress(min(packed.tell() / size, 1.0), "Reading word vectors")
        if line and not line.isspace():
            yield number, line


def _pick(lines: Iterator[tuple[int, bytes]], vocabulary: Sequence[str]) -> np.ndarray:
    width, lines = _width(lines)
    wanted: dict[str, list[int]] = {}
    for row, word in enumerate(vocabulary):
        wanted.setdefault(_folded(word), []).append(row)
    vectors = np.zeros((len(vocabulary), width))
    match = np.zeros(len(vocabulary), np.int8)  # 0: none yet, 1: but for case, 2: exact
    for number, line in lines:
        word = line.split(None, 1)[0].decode(errors="replace")
        for row in wanted.get(_folded(word), ()):
            closeness = 1 + (word == vocabulary[row])
            fields = line.split()
            # GloVe has a few entries of several words, such as "at name@domain.com".
            several_words = len(fields) > width + 1 and np.isnan(_number(fields[-width - 1]))
            if closeness > match[row] and not several_words:
                vectors[row], match[row] = _numbers(number, fields[1:], width), closeness
    return vectors


def _width(lines: Iterator[tuple[int, bytes]]) -> tuple[int, Iterator[tuple[int, bytes]]]:
    """The length of the vectors, and the lines without the header "count width" if there is one."""
    first, stated = next(lines, None), None
    if first and len(fields := first[1].split()) == 2 and all(field.isdigit() and len(field) < 20 for field in fields):
        first, stated = next(lines, None), int(fields[1])
    if first is None:
        raise InputError("it is empty")
    number, fields = first[0], first[1].split()
    width = len(fields) - 1 if stated is None else stated
    if not 2 <= width <= MAX_WIDTH:
        raise InputError("a vector must have between 2 and {max_width:,} numbers, not {width:,}").format(
            max_width=MAX_WIDTH, width=width
        )
    # A first word that is white space leaves only the numbers on its line.
    _numbers(number, fields if len(fields) == width and not np.isnan(_number(fields[0])) else fields[1:], width)
    return width, itertools.chain([first], lines)


def _numbers(line: int, fields: list[bytes], width: int) -> np.ndarray:
    values = np.array([_number(field) for field in fields])
    if len(values) != width or not (np.abs(values) < 1e30).all():
        raise InputError("line {line:,} is not a word and {width:,} numbers").format(line=line, width=width)
    return values


def _number(field: bytes) -> float:
    try:
        return float(field)
    except ValueError:
        return np.nan


def _folded(word: str) -> str:
    return word.lower().replace(" ", "_")
