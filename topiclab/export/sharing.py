"""A run with what its owner does not want to share taken out. Reports and bundles are made from this alone."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.edits import Edit
from topiclab.errors import InputError
from topiclab.glossary import Glossary
from topiclab.language.message import Message
from topiclab.models import make_model
from topiclab.run import Run, RunInfo
from topiclab.settings import Settings, param
from topiclab.text.subset import DROPPED_TOPICS

_MASKED = Message(
    "Handles in this copy of the run were replaced by numbered stand-ins, and links and mail addresses removed."
)
_WITHOUT_TEXT = Message("This copy of the run holds neither the text of the posts nor the order of their words.")

Mask = Callable[[Sequence[str]], list[str]]


@dataclass(frozen=True, kw_only=True)
class Sharing(Settings):
    """With handles masked or the text left out, the only other columns that stay are time, group and those named."""

    mask_handles: bool = param(
        False,
        "Mask handles",
        help="Replace handles by user1, user2 …, number the groups, and remove links and the file's name.",
        basic=True,
    )
    text: bool = param(True, "Include the posts' text", help="A quoted post can be found by searching.", basic=True)
    keep_columns: tuple[str, ...] = param(
        (),
        "Columns to keep",
        entry=None,
        help="Columns to share all the same. Name the group column to keep the groups' names.",
    )


def reduced(run: Run, sharing: Sharing) -> tuple[Run, tuple[Edit, ...], Glossary]:
    """The fitted run, its edits, and the part of its glossary that it uses."""
    fitted, dataset = run.fitted, run.dataset
    _check_columns(dataset, sharing)
    used = {word.lower() for word in fitted.corpus.vocabulary}
    entries = {word: display for word, display in run.glossary.entries.items() if word in used}
    if sharing.text and not sharing.mask_handles:
        return fitted, run.edits, Glossary(entries, run.glossary.show)

    mask: Mask = list
    if sharing.mask_handles:
        from topiclab.export.handles import Handles

        mask = Handles(dataset, fitted.corpus).masked
    words = _masked_words(fitted.corpus.vocabulary, mask)
    shared = _dataset(dataset, sharing, mask)
    info = _info(fitted.info, shared, sharing, mask)
    tables = {
        name: _masked_table(table, mask)
        for name, table in fitted.result.tables.items()
        if sharing.text or not _may_quote(table, fitted)
    }
    result = dataclasses.replace(fitted.result, tables=tables, notes=info.notes)
    edits = tuple(
        dataclasses.replace(edit, text=text, word_weights={words[w]: x for w, x in edit.word_weights.items()})
        for edit, text in zip(run.edits, mask([edit.text for edit in run.edits]), strict=True)
    )
    # The translation of a handle would give it away.
    changed = {word.lower() for word, shown in words.items() if shown != word}
    entries = {w: display for w, display in zip(entries, mask(list(entries.values())), strict=True) if w not in changed}
    corpus = _corpus(fitted.corpus, words, sharing, mask)
    return Run(info, shared, corpus, result), edits, Glossary(entries, run.glossary.show)


def _check_columns(dataset: Dataset, sharing: Sharing) -> None:
    for column in sharing.keep_columns:
        if column not in dataset.table:
            raise InputError("There is no column '{column}' to keep. The columns are: {columns}.").format(
                column=column, columns=", ".join(dataset.table)
            )
        if column == dataset.text_column and not sharing.text:
            raise InputError(
                "'{column}' holds the posts' text, which is to be left out. Do not keep that column."
            ).format(column=column)


def _dataset(dataset: Dataset, sharing: Sharing, mask: Mask) -> Dataset:
    """Our own headings are used, since a file without a header row has a post in their place."""
    columns = {"text": mask(dataset.texts.tolist()) if sharing.text else [""] * len(dataset)}
    if dataset.is_dated:
        columns["time"] = np.where(np.isnat(dataset.times), "", dataset.times.astype(str)).tolist()
    if (groups := dataset.groups) is not None and dataset.group_column != dataset.text_column:
        if sharing.mask_handles and dataset.group_column not in sharing.keep_columns:
            largest = groups[groups != ""].value_counts().index
            groups = groups.map({name: f"Group {number}" for number, name in enumerate(largest, 1)}).fillna("")
            columns["group"] = groups.tolist()
        else:
            columns["group"] = mask(groups.tolist())
    shared = dataclasses.replace(
        dataset,
        name="posts" if sharing.mask_handles else dataset.name,
        table=pd.DataFrame(columns, dtype="str"),
        text_column="text",
        notes=(),
        time_column="time" if "time" in columns else None,
        group_column="group" if "group" in columns else None,
    )
    placed = dataset.text_column, dataset.time_column, dataset.group_column
    kept = [column for column in sharing.keep_columns if column not in placed]
    others = {mask([column])[0]: pd.array(mask(dataset.table[column].tolist()), "str") for column in kept}
    return dataclasses.replace(shared, table=shared.with_columns(others))


def _info(info: RunInfo, shared: Dataset, sharing: Sharing, mask: Mask) -> RunInfo:
    settings, preparation = _masked_lists(info.settings, mask), _masked_lists(info.preparation, mask)
    if sharing.mask_handles:
        preparation["where"] = [
            rule if rule == DROPPED_TOPICS else "(withheld)" for rule in preparation.get("where", ())
        ]
        for setting in make_model(info.model, {}).describe():
            # A path often holds its owner's name. The name of a model to download has one slash at most.
            source = settings.get(setting.name) if setting.source else None
            if source and (setting.source == "file" or source.count("/") > 1 or "\\" in source):
                settings[setting.name] = mask([PureWindowsPath(source).name])[0]
    news = {_MASKED: sharing.mask_handles and not info.is_masked, _WITHOUT_TEXT: info.has_text and not sharing.text}
    return dataclasses.replace(
        info,
        dataset=shared.name,
        settings=settings,
        preparation=preparation,
        notes=(
            *(old if old == new else new for old, new in zip(info.notes, mask(info.notes), strict=True)),
            *(note for note, applies in news.items() if applies),
        ),
        has_text=info.has_text and sharing.text,
        is_masked=info.is_masked or sharing.mask_handles,
    )


def _masked_lists(settings: Mapping[str, Any], mask: Mask) -> dict[str, Any]:
    return {name: mask(value) if isinstance(value, list | tuple) else value for name, value in settings.items()}


def _masked_words(vocabulary: Sequence[str], mask: Mask) -> dict[str, str]:
    """Word → word to share. They stay distinct."""
    words = dict(zip(vocabulary, mask(vocabulary), strict=True))
    taken = {word for word, shown in words.items() if shown == word}
    for word, shown in words.items():
        while shown != word and shown in taken:
            shown += "_"
        words[word] = shown
        taken.add(shown)
    return words


def _corpus(corpus: Corpus, words: Mapping[str, str], sharing: Sharing, mask: Mask) -> Corpus:
    learned = dict(corpus.learned)
    if sharing.mask_handles:
        # Whatever is not needed for the words that stay could be a piece of a handle.
        safe = {word for word, shown in words.items() if shown == word}
        phrases = [phrase for phrase in learned.get("phrases", ()) if phrase["phrase"] in safe]
        parts = {part for phrase in phrases for part in phrase["parts"]} | {phrase["phrase"] for phrase in phrases}
        learned = {
            "phrases": phrases,
            "pruned": [word for word in learned.get("pruned", ()) if word in parts],
            "keys": {word: key for word, key in learned.get("keys", {}).items() if word in safe},
        }
    corpus = dataclasses.replace(corpus, vocabulary=tuple(words.values()), learned=learned)
    if sharing.text:
        return dataclasses.replace(corpus, texts=pa.array(mask(corpus.texts.to_pylist()), pa.large_string()))
    opens = np.zeros(len(corpus.words), bool)
    opens[corpus.starts[:-1]] = True
    bags = np.repeat(corpus.counts.indices, corpus.counts.data).astype(np.int32)
    empty = pa.array([""] * len(corpus), pa.large_string())
    return dataclasses.replace(corpus, words=bags, opens_sentence=opens, texts=empty)


def _text_columns(table: pd.DataFrame) -> list[str]:
    return list(table.select_dtypes(exclude=["number", "bool", "datetime"]))


def _may_quote(table: pd.DataFrame, run: Run) -> bool:
    """Whether a diagnostics table says something in words about single posts."""
    columns = _text_columns(table)
    if columns and {"row", "post", "text"} & {*columns, *table.columns.intersection(["row"])}:
        return True
    cells = {cell for column in columns for cell in table[column].astype(str)} - set(run.corpus.vocabulary)
    return bool(cells) and bool(run.dataset.texts.isin(cells).any() or run.corpus.texts.to_pandas().isin(cells).any())


def _masked_table(table: pd.DataFrame, mask: Mask) -> pd.DataFrame:
    columns = {name: mask(table[name].astype("str").fillna("").tolist()) for name in _text_columns(table)}
    return table.assign(**columns)
