"""Typed columns, from a data frame or a Parquet file, to cells of text."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.errors import InputError
from topiclab.reading import guards
from topiclab.reading.disk import keep
from topiclab.reading.sources import File
from topiclab.reading.table import TEXT, NoPostsError, Table, distinct_names, text_array

_MEASURED_ROWS, _PART_BYTES = 128, 32 * 2**20


def frame_table(name: str, frame: pd.DataFrame) -> Table:
    guards.check_shape(*frame.shape)
    if frame.empty:
        raise NoPostsError("The table has no posts. Check where it came from.")
    columns = [_as_text(frame.iloc[:, place]) for place in range(frame.shape[1])]
    return Table(name, pa.table(columns, names=distinct_names(map(str, frame.columns))))


def _as_text(column: pd.Series) -> pa.Array | pa.ChunkedArray:
    if pd.api.types.is_string_dtype(column.dtype) and column.dtype != object:
        return pa.array(column).cast(TEXT).fill_null("")
    if isinstance(column.dtype, pd.ArrowDtype) and (written := _written_at_once(pa.array(column))) is not None:
        return written.cast(TEXT).fill_null("")
    missing = column.isna().to_numpy()
    return text_array(["" if gap else _cell(value) for value, gap in zip(column.tolist(), missing, strict=True)])


def _written_at_once(values: pa.Array) -> pa.Array | None:
    """Whole numbers and times as `_cell` writes them, many times faster."""
    # Arrow knows no summer time after 2037, so zones that are named for a place are left to Python.
    if pa.types.is_timestamp(values.type) and ((zone := values.type.tz) in (None, "UTC") or zone[0] in "+-"):
        with contextlib.suppress(pa.ArrowInvalid):  # Parts of a second.
            seconds = values.cast(pa.timestamp("s", zone))
            return pc.strftime(seconds, "%Y-%m-%d %H:%M:%S" + "%Ez" * bool(zone))
    return values if pa.types.is_integer(values.type) else None


def _cell(value: Any) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer():  # pandas makes floats of whole numbers that have a gap.
        return str(int(value))
    return str(value.tolist() if isinstance(value, np.ndarray) else value)


def read_parquet(file: File, allowance: guards.Allowance) -> Table:
    import pyarrow.parquet as pq

    try:
        with file.open() as stream:
            parquet = pq.ParquetFile(stream)
            about = parquet.metadata
            guards.check_shape(about.num_rows, about.num_columns)
            guards.check_bytes(sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups)))
            # One stored value can stand for any number of cells, so they are measured before they are kept.
            largest = 1
            for batch in parquet.iter_batches(_MEASURED_ROWS, use_threads=False):
                allowance.spend(size := sum(_plain(column).nbytes for column in batch.columns))
                largest = max(largest, size)
            rows = _MEASURED_ROWS * max(_PART_BYTES // largest, 1)
            batches = parquet.iter_batches(rows, use_threads=False)
            parts = [keep(_cells(pa.Table.from_batches([batch]))) for batch in batches]
    except (pa.ArrowException, OSError):
        raise InputError("The Parquet file is damaged or incomplete. Download or save it again.") from None
    cells = pa.concat_tables(parts) if parts else _cells(parquet.schema_arrow.empty_table())
    guards.check_shape(*cells.shape)
    return Table(file.name, cells)


def _cells(cells: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in cells.schema.types):
        cells = cells.flatten()
    cells = pa.table([_plain(column) for column in cells.columns], names=cells.column_names)
    return frame_table("", cells.to_pandas(types_mapper=pd.ArrowDtype)).cells


def _plain(column: pa.Array) -> pa.Array:
    return column.cast(column.type.value_type) if pa.types.is_dictionary(column.type) else column
