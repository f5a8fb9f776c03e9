"""A file that is kept on disk and worked through in small parts is read as it is in one piece."""

import contextlib
import gzip
import io
import json
import tempfile

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tests.reading.exports import written
from topiclab import dataset
from topiclab.errors import InputError
from topiclab.limits import Limits
from topiclab.reading import Upload, decoding, disk, frames, guards, read_files

ROWS = 900


def synthetic():
    """Only the last date shows that days come first. A third of the rows have no text, and the others line breaks."""
    texts = [f'The bus {row} was "late",\nsaid 小明' if row % 3 else "" for row in range(ROWS)]
    times = [f"{row % 12 + 1:02}/03/2024 10:{row % 60:02}" for row in range(ROWS - 1)] + ["25/03/2024 10:00"]
    authors = [f"person{row % 40}" for row in range(ROWS)]
    return pd.DataFrame({"text": texts, "time": times, "author": authors, "group": [" a", "b "] * (ROWS // 2)})


def csv(table, **dialect):
    return written([list(table), *table.to_numpy().tolist()], **dialect)


TABLE = synthetic()
ZONES = [f"2024-03-01T10:00:00+0{8 + (row == ROWS - 1)}:00" for row in range(ROWS)]
MILLISECONDS = ["1709287200"] * 100 + ["1709287200000"] * (ROWS - 100)
FILES = {
    "strict": {"a.csv": csv(TABLE[["time", "author", "group", "text"]])},
    "text first": {"a.csv": csv(TABLE)},
    "gbk": {"a.tsv": csv(TABLE, delimiter="\t").encode("gb18030")},
    "untidy": {"a.csv": "My posts\n\n" + csv(TABLE) + "\n" * 300 + csv(TABLE) + '"open,25/03/2024,x,a\n'},
    "zones": {"a.csv": csv(TABLE.assign(time=ZONES))},
    "one odd date": {"a.csv": csv(TABLE.assign(time=[*ZONES[:-1], "March 5, 2024"]))},
    "epoch": {"a.csv": csv(TABLE.assign(time=MILLISECONDS))},
    "clock": {"a.csv": csv(TABLE.assign(date=TABLE["time"].str[:10], time=TABLE["time"].str[11:]))},
    "titles": {"a.csv": csv(TABLE.assign(title=[f"A day on line {row}" for row in range(ROWS)]))},
    "markup": {"a.csv": csv(TABLE.assign(text=["b'caf\\xc3\\xa9 is shut'", *["<p>a &amp; b</p>"] * 2] * (ROWS // 3)))},
    "lines": {"a.txt": "".join(f"The bus {row} was late\n" * (row % 3) + "\n" for row in range(ROWS))},
    "jsonl": {
        "a.jsonl": TABLE.to_json(orient="records", lines=True) * 3 + "{oops\n" + json.dumps({"text": "a", "n": 1})
    },
    "parquet": {"a.parquet": TABLE.assign(likes=pd.array([None, 2, 3] * (ROWS // 3))).to_parquet()},
    "several": {"a.csv.gz": gzip.compress(csv(TABLE[:500]).encode()), "b.csv": csv(TABLE[500:])},
}


def uploads(files):
    return [Upload(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()]


@contextlib.contextmanager
def in_small_parts(folder):
    with pytest.MonkeyPatch.context() as patch, disk.using_disk(folder / "not" / "made"):
        patch.setattr(dataset, "PART_ROWS", 37)
        patch.setattr(disk, "IN_MEMORY", 0)
        patch.setattr(disk, "_LEAST_FILE", 20_000)
        patch.setattr(frames, "_PART_BYTES", 1)
        patch.setattr(decoding.Text.pieces, "__defaults__", (1000,))
        yield


@pytest.mark.parametrize("every_row", [False, True])
@pytest.mark.parametrize("kind", FILES)
def test_parts_give_the_same_posts(tmp_path, kind, every_row):
    whole = read_files(uploads(FILES[kind]), every_row=every_row)
    with in_small_parts(tmp_path):
        parted = read_files(uploads(FILES[kind]), every_row=every_row)
    pd.testing.assert_frame_equal(parted.table, whole.table)
    assert (parted.digest, parted.notes, parted.skipped) == (whole.digest, whole.notes, whole.skipped)
    assert len(whole) >= 2 * ROWS / 3 and not list(tmp_path.iterdir())


def test_the_last_row_settles_the_dates_of_every_part_and_the_texts_are_not_in_memory(tmp_path):
    long = TABLE.assign(text=TABLE["text"] * 100)
    files, before = uploads({"a.csv": csv(long)}), pa.total_allocated_bytes()
    with in_small_parts(tmp_path):
        posts = read_files(files)
    assert pa.total_allocated_bytes() - before < len(files[0].data) / 10
    assert posts.texts.tolist() == [text for text in long["text"] if text]
    assert (posts.times.astype("M8[M]") == np.datetime64("2024-03")).all()


def test_the_limits_are_higher_but_not_for_a_workbook(tmp_path, impose, xlsx, monkeypatch):
    impose(rows=100)
    with disk.using_disk(tmp_path):
        assert len(read_files(uploads(FILES["strict"]))) == 600
        with pytest.raises(guards.LimitError, match="limit of 100"):
            read_files([Upload("a.xlsx", xlsx(A=[["text"], *[["The bus was late"]] * 200]))])
        monkeypatch.setattr(disk, "WITH_DISK", Limits(rows=500))
        with pytest.raises(guards.LimitError, match="limit of 500"):
            read_files(uploads(FILES["strict"]))


def test_a_full_disk_is_named(tmp_path, monkeypatch):
    class Full(io.BufferedRandom):
        def write(self, _):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", lambda dir: Full(io.FileIO(dir / "cells", "w+")))
    with in_small_parts(tmp_path), pytest.raises(InputError, match=r"could not be kept in .*No space left"):
        read_files(uploads(FILES["strict"]))
