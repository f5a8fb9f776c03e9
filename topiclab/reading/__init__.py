"""Files, pasted text and data frames to a `Dataset`."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import pandas as pd

from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.reading.files import Source, load_tables, read_lines
from topiclab.reading.frames import frame_table
from topiclab.reading.options import ReadOptions
from topiclab.reading.posts import read_posts
from topiclab.reading.sources import Upload

__all__ = ["ReadOptions", "Upload", "pasted", "read_files", "read_frame", "read_lines", "read_pasted", "read_table"]

_PROPOSE = ReadOptions()


def read_files(sources: Sequence[Source], options: ReadOptions = _PROPOSE, every_row: bool = False) -> Dataset:
    """The posts of one or more files, in order."""
    return read_posts(load_tables(sources, options), options, every_row).dataset


def pasted(text: str) -> Upload:
    """Text as a file. The byte-order mark keeps its first letters from passing for those of another kind of file."""
    return Upload("Pasted text", text.encode("utf-8-sig", "replace"), encoding="utf_8")


def read_pasted(text: str, options: ReadOptions = _PROPOSE, every_row: bool = False) -> Dataset:
    """A post on each line, or a table copied from a spreadsheet."""
    return read_files([pasted(text)], options, every_row)


def read_frame(
    frame: pd.DataFrame, options: ReadOptions = _PROPOSE, name: str = "DataFrame", every_row: bool = False
) -> Dataset:
    """The posts of a data frame. Their table keeps the frame's index."""
    dataset = read_posts([frame_table(name, frame)], options, every_row).dataset
    return dataclasses.replace(dataset, table=dataset.table.set_axis(frame.index[dataset.table.index]))


def read_table(source: Source, options: ReadOptions = _PROPOSE) -> pd.DataFrame:
    """The cells, as text, of a file that is not posts: a lexicon, an outside series, a filled form."""
    tables = load_tables([source], options)
    if len(tables) > 1:
        raise InputError("There are {tables:,} tables here, and one is needed. Load a single file or sheet.").format(
            tables=len(tables)
        )
    return tables[0].frame().reset_index(drop=True)
