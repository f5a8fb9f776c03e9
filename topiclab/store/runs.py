"""Datasets and runs as folders of Parquet, .npz and JSON files. Opening one runs no code."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.result import TopicResult
from topiclab.run import Run, RunInfo
from topiclab.store.damage import RESTORE, read_json, read_optional, read_record, reading
from topiclab.store.edits import save_edits, save_glossary
from topiclab.store.files import write_json
from topiclab.store.upgrade import from_format_1, with_every_model_setting, with_every_setting, with_present_fates

FORMAT = 2
READABLE_FORMATS = 1, FORMAT

_SURROUNDINGS = "surroundings.json"
_FIT_AGAIN = Message("Copy the run again, or delete it and fit again.")
_DATASET_FACTS = ("name", "text_column", "time_column", "group_column", "skipped", "notes")
_CORPUS_ARRAYS = ("words", "starts", "opens_sentence", "times", "rows", "originals")
_RESULT_ARRAYS = ("topic_word", "post_topic", "top_words", "top_weights")


def check_format(found: Any, readable: tuple[int, ...], folder: Path) -> None:
    if found not in readable:
        raise InputError(
            "'{folder}' was saved in format {found}, and this topiclab reads format {readable}. Update topiclab."
        ).format(folder=folder, found=found, readable=readable[-1])


def save_dataset(dataset: Dataset, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    _write_table(pa.Table.from_pandas(dataset.table, preserve_index=False), folder / "dataset.parquet")
    np.savez(folder / "dataset.npz", times=dataset.times, utc_offsets=dataset.utc_offsets)
    facts = _fields(dataset, (*_DATASET_FACTS, "author_column"))
    facts |= {"not_held": dict(dataset.not_held)} if dataset.not_held else {}
    write_json(folder / "dataset.json", {**facts, "skipped": dict(dataset.skipped), "posts": len(dataset)})


def load_dataset(folder: Path, cache: Path | None = None) -> Dataset:
    saved = dataset_facts(folder)
    facts = {**{name: saved[name] for name in _DATASET_FACTS}, "notes": tuple(saved["notes"])}
    facts |= {"author_column": saved.get("author_column"), "not_held": saved.get("not_held", {})}
    arrays: dict[str, Any] = read_arrays(folder / "dataset.npz")
    with reading(folder / "dataset.npz"):
        return Dataset(table=read_table(folder / "dataset.parquet"), **facts, **arrays, cache=cache)


def dataset_facts(folder: Path) -> dict[str, Any]:
    """Its name, columns, notes and number of posts."""
    return read_record(folder / "dataset.json", *_DATASET_FACTS, "posts")


def save_result(result: TopicResult, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    extras = _prefixed("by_topic", result.by_topic) | _prefixed("arrays", result.arrays)
    extras |= {} if result.name_words is None else {"name_words": result.name_words}
    np.savez(folder / "result.npz", allow_pickle=False, **_fields(result, _RESULT_ARRAYS), **extras)
    for name, table in result.tables.items():
        _write_table(pa.Table.from_pandas(table, preserve_index=False), folder / f"table.{name}.parquet")
    write_json(folder / "result.json", {"tables": list(result.tables), "notes": result.notes})


def load_result(folder: Path) -> TopicResult:
    arrays, facts = read_arrays(folder / "result.npz"), read_record(folder / "result.json", "tables", "notes")
    with reading(folder / "result.npz"):
        return TopicResult(
            **{name: arrays[name] for name in _RESULT_ARRAYS},
            name_words=arrays.get("name_words"),
            by_topic=_under("by_topic", arrays),
            arrays=_under("arrays", arrays),
            tables={name: read_table(folder / f"table.{Path(name).name}.parquet") for name in facts["tables"]},
            notes=tuple(facts["notes"]),
        )


def save_corpus(corpus: Corpus, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    left_out = {str(number): rows for number, rows in enumerate(corpus.left_out.values())}
    arrays = _fields(corpus, _CORPUS_ARRAYS if corpus.unknown is None else (*_CORPUS_ARRAYS, "unknown"))
    np.savez(folder / "corpus.npz", **arrays, **_prefixed("left_out", left_out))
    _write_table(pa.table({"text": corpus.texts}), folder / "corpus.parquet")
    facts = {"vocabulary": corpus.vocabulary, "left_out": list(corpus.left_out), "learned": dict(corpus.learned)}
    write_json(folder / "corpus.json", facts)


def load_corpus(folder: Path, cache: Path | None = None) -> Corpus:
    arrays = read_arrays(folder / "corpus.npz")
    facts = read_record(folder / "corpus.json", "vocabulary", "left_out", "learned")
    with reading(folder / "corpus.parquet"):
        texts = _read_arrow(folder / "corpus.parquet")["text"].combine_chunks()
    with reading(folder / "corpus.npz"):
        return Corpus(
            **{name: arrays[name] for name in _CORPUS_ARRAYS},
            vocabulary=tuple(facts["vocabulary"]),
            texts=texts,
            left_out={reason: arrays[f"left_out.{number}"] for number, reason in enumerate(facts["left_out"])},
            learned=facts["learned"],
            unknown=arrays.get("unknown"),
            cache=cache,
        )


def save_run(run: Run, folder: Path) -> None:
    save_dataset(run.dataset, folder)
    save_corpus(run.fitted.corpus, folder)
    save_result(run.fitted.result, folder)
    if run.edits:
        save_edits(run.edits, folder)
    if run.glossary.is_used:
        save_glossary(run.glossary, folder)
    if run.fitted.surroundings:
        write_json(folder / _SURROUNDINGS, dict(run.fitted.surroundings))
    save_run_info(run.info, folder)


def save_run_info(info: RunInfo, folder: Path) -> None:
    write_json(folder / "run.json", {"format": FORMAT, **dataclasses.asdict(info)})


def load_run_info(folder: Path) -> RunInfo:
    with reading(folder / "run.json", _FIT_AGAIN):
        saved = read_json(folder / "run.json")
        check_format(found := saved.pop("format"), READABLE_FORMATS, folder)
        saved = from_format_1(saved) if found == 1 else saved
        saved |= {"notes": tuple(saved["notes"]), "preparation": with_every_setting(saved["preparation"])}
        saved["settings"] = with_every_model_setting(saved["settings"])
        return RunInfo(**saved | {"rows": with_present_fates(saved["rows"])})


def load_run(folder: Path, cache: Path | None = None) -> Run:
    """As it was fitted. `workflow.edits.open_run` adds its edits."""
    if not (folder / "run.json").is_file():
        raise InputError("'{folder}' is not a saved run: it has no run.json. Give the folder that `fit` wrote.").format(
            folder=folder
        )
    with reading(folder, _FIT_AGAIN):
        parts = load_run_info(folder), load_dataset(folder, cache), load_corpus(folder, cache), load_result(folder)
    return Run(*parts, surroundings=read_optional(folder / _SURROUNDINGS))


def read_table(path: Path, remedy: str = RESTORE) -> pd.DataFrame:
    with reading(path, remedy):
        return _read_arrow(path).to_pandas()


def _fields(record: object, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: getattr(record, name) for name in names}


def _prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, Any]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def _under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {name.removeprefix(prefix + "."): array for name, array in arrays.items() if name.startswith(prefix + ".")}


def read_arrays(path: Path) -> dict[str, np.ndarray]:
    with reading(path), path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)


def _write_table(table: pa.Table, path: Path) -> None:
    options = {"compression": "lz4", "use_dictionary": False, "write_page_checksum": True}
    pq.write_table(table.replace_schema_metadata(), path, **options)


def _read_arrow(path: Path) -> pa.Table:
    with pq.ParquetFile(path, page_checksum_verification=True) as file:
        return file.read()
