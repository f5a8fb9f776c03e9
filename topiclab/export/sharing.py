"""A run with what its owner does not want to share taken out. Reports and bundles are made from this alone."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.edits import Edit
from topiclab.errors import InputError
from topiclab.export.handles import Handles
from topiclab.export.people import is_common_word, may_name_people
from topiclab.export.surroundings import (
    BY,
    MARKS,
    OUTCOME,
    PREPARATION,
    REPORT_TITLE,
    Coding,
    Surroundings,
    UsedLexicon,
    listed_in,
    question_in,
)
from topiclab.features.coding.checks import COLUMN, EMOTION_SCHEME, Checks, Scheme, key_of
from topiclab.features.coding.columns import values_in
from topiclab.features.effects.columns import Groups, Numbers
from topiclab.features.emotions.columns import meanings_of
from topiclab.glossary import Glossary
from topiclab.language.message import Message
from topiclab.models import make_model, model_of
from topiclab.run import Run, RunInfo
from topiclab.settings import Settings, param
from topiclab.text import Preparation, cleaned_texts
from topiclab.text.lexicon import BUILT_IN, Lexicon
from topiclab.text.subset import DROPPED_TOPICS, Subset, parse_condition

_MASKED = Message(
    "Handles in this copy of the run were replaced by numbered stand-ins, and links and mail addresses removed."
)
_WITHOUT_TEXT = Message("This copy of the run holds neither the text of the posts nor the order of their words.")

_CHOSEN, _LABELS, _A_NAME = "chosen_by_sender", "label_by_sender", "(a masked name)"
_VALUE = re.compile(r"(?s)(?<=[^<>]=).*")

Mask = Callable[[Sequence[str]], list[str]]


@dataclass(frozen=True, kw_only=True)
class Sharing(Settings):
    """With handles masked or the text left out, only time, group, numbered authors and the columns named stay."""

    mask_handles: bool = param(
        False,
        "Mask handles",
        help="Replace handles by user1, user2 …, and remove links and the file's name.",
        basic=True,
    )
    text: bool = param(True, "Include the posts' text", help="A quoted post can be found by searching.", basic=True)
    keep_columns: tuple[str, ...] = param(
        (),
        "Columns to keep",
        entry=None,
        help="Columns to share all the same. Name the group column to keep the groups' names.",
    )
    mask_groups: bool | None = param(
        None,
        "Mask the groups' names",
        help="Number them instead. If not set, that is done unless they are plainly not people, as ratings or cities.",
    )
    mask_own_names: bool = param(
        False,
        "Mask accounts in your own names too",
        help="A topic that you named “NIH funding” keeps its name unless this is on, even if a post mentions @NIH.",
    )
    imported_lexicon: bool = param(
        True, "Include the imported lexicon", help="If its licence allows that. DUTIR is never included, only named."
    )

    def masks_groups(self, dataset: Dataset) -> bool:
        if not self.mask_handles or dataset.group_column in (None, dataset.text_column, *self.keep_columns):
            return False
        return may_name_people(dataset, str(dataset.group_column)) if self.mask_groups is None else self.mask_groups


class Masks(NamedTuple):
    words: Mask = list
    """For the posts, and all that is taken from them."""
    own: Mask = list
    """For what the user named herself, and for ordinary categories."""
    posts: pa.Array | None = None
    """The dataset's texts, masked already."""

    @classmethod
    def of(cls, run: Run, sharing: Sharing, listed: Iterable[str] = ()) -> Masks:
        """`listed` are further words that will be shared, which may be pieces of handles."""
        if not sharing.mask_handles:
            return cls()
        handles = _handles(run.dataset, sharing)
        handles.add_pieces(
            run.fitted.corpus, [*listed_in(run.info.settings), *listed_in(run.info.preparation), *listed]
        )
        own = handles.masked if sharing.mask_own_names else handles.masked_if_plain
        return cls(handles.masked, own, handles.masked_posts if sharing.text else None)


def names_with_accounts(run: Run, sharing: Sharing) -> list[str]:
    """The user's names for topics and themes in which masking leaves a word that is also the name of an account."""
    names = [name for name in dict.fromkeys([*run.names, *run.themes]) if name]
    if not (names and sharing.mask_handles):
        return []
    handles = _handles(run.dataset, sharing)
    left = handles.masked_if_plain(names)
    return [name for name, whole in zip(left, handles.masked(names), strict=True) if name != whole]


def reduced(run: Run, sharing: Sharing, masks: Masks) -> tuple[Run, tuple[Edit, ...]]:
    """The fitted run and its edits."""
    fitted = model_of(run.info).shareable(run.fitted, sharing.imported_lexicon)
    dataset, mask = run.dataset, masks.words
    _check_columns(dataset, sharing)
    if sharing.text and not sharing.mask_handles:
        return fitted, run.edits

    words = _masked_words(fitted.corpus.vocabulary, mask)
    shared = _dataset(dataset, sharing, masks)
    info = _info(fitted, shared, sharing, masks)
    tables = {
        name: _masked_table(table, mask)
        for name, table in fitted.result.tables.items()
        if sharing.text or not _may_quote(table, fitted)
    }
    result = dataclasses.replace(fitted.result, tables=tables, notes=info.notes)
    texts, lines = masks.own([edit.text for edit in run.edits]), mask([edit.description for edit in run.edits])
    edits = tuple(
        dataclasses.replace(edit.reworded(words), text=text, description=line)
        for edit, text, line in zip(run.edits, texts, lines, strict=True)
    )
    return Run(info, shared, _corpus(fitted, shared, words, sharing), result), edits


def reduced_glossary(run: Run, lexicon: Lexicon, masks: Masks) -> Glossary:
    """Its entries for the words of the run and of the lexicon. The translation of a handle would give it away."""
    used = {word.lower() for word in (*run.fitted.corpus.vocabulary, *(entry.word for entry in lexicon.entries))}
    words = _unmasked([word for word in run.glossary.entries if word in used], masks.words)
    displays = masks.own([run.glossary.entries[word] for word in words])
    entries = dict(zip(words, displays, strict=True))
    credits = {word: model for word, model in run.glossary.proposed_by.items() if word in entries}
    return Glossary(entries, run.glossary.show, credits)


def with_surroundings(shared: Run, run: Run, seen: Surroundings, sharing: Sharing, masks: Masks) -> Run:
    """`shared`, which is `run` reduced, with what may be shared of the surroundings."""
    lexicon, choices = seen.lexicon, dict(seen.choices)
    if not sharing.imported_lexicon:
        lexicon = dataclasses.replace(lexicon, entries=None)
    if sharing.mask_handles:
        lexicon = _masked_lexicon(lexicon, masks.words)
        if marks := choices.get(MARKS):
            choices[MARKS] = {word: marks[word] for word in _unmasked(list(marks), masks.words)}
        if title := choices.get(REPORT_TITLE):
            choices[REPORT_TITLE] = masks.own([title])[0]
    if sharing.mask_handles or not sharing.text:
        choices = _with_shared_questions(choices, run.dataset, seen, sharing, masks)
    if not shared.info.has_text:
        lexicon = UsedLexicon()
        choices.pop(PREPARATION, None)
    elif sharing.mask_handles and (run.info.is_whole or PREPARATION in choices):
        shared, choices[PREPARATION] = _with_subset(shared, run, choices.get(PREPARATION, run.info.preparation), masks)
    coding = reduced_coding(seen.coding, run.dataset, sharing, masks) if shared.info.has_text else Coding()
    if coding.from_column and sharing.mask_handles:
        shared, coding = _with_label_column(shared, run, coding)
    seen = dataclasses.replace(seen, lexicon=lexicon, coding=coding, choices=choices)
    return with_masked_findings(seen, run, masks).around(shared)


def with_masked_findings(seen: Surroundings, run: Run, masks: Masks) -> Surroundings:
    """Its events, its series and the words of other seeds."""
    labels = masks.own([label for _, label in seen.events])
    words = _masked_words(run.fitted.corpus.vocabulary, masks.words) if seen.other_seeds else {}
    return dataclasses.replace(
        seen,
        events=[(day, label) for (day, _), label in zip(seen.events, labels, strict=True)],
        series=seen.series and (masks.own([seen.series[0]])[0], seen.series[1]),
        other_seeds=[[[words.get(word, "") for word in topic] for topic in fit] for fit in seen.other_seeds],
    )


def reduced_coding(coding: Coding, dataset: Dataset, sharing: Sharing, masks: Masks) -> Coding:
    """Answers are numbers, so only the names of schemes, categories and columns can give anyone away."""

    def masked(checks: Checks) -> Checks:
        scheme, columns = checks.scheme, [answers.name for answers in checks.given if answers.source == COLUMN]
        if scheme != EMOTION_SCHEME:
            are_people = any(column in dataset.table and may_name_people(dataset, column) for column in columns)
            names = _masked_words(scheme.categories, masks.words if are_people else masks.own, key_of)
            scheme = Scheme(
                scheme.id,
                masks.own([scheme.name])[0].strip() or _A_NAME,
                [name.strip() or _A_NAME for name in names.values()],
            )
        sources = _masked_words([answers.name for answers in checks.given], masks.own)
        return Checks(scheme, [dataclasses.replace(answers, name=sources[answers.name]) for answers in checks.given])

    return dataclasses.replace(coding, checks=list(map(masked, coding.checks))) if sharing.mask_handles else coding


def reduced_column(column: Groups | Numbers, dataset: Dataset, sharing: Sharing, masks: Masks) -> Groups | Numbers:
    """For a report, which can compare by a column that is not shared. Its groups are numbered if they may be people."""
    if sharing.text and not sharing.mask_handles:
        return column
    name = column.name
    if isinstance(column, Groups):
        is_withheld = sharing.mask_handles and name not in (dataset.group_column, *sharing.keep_columns)
        is_numbered = is_withheld and may_name_people(dataset, name)
        mask = _numbering(dataset.table[name]) if is_numbered else _mask_of_cells(dataset, name, sharing, masks)
        column = dataclasses.replace(column, names=list(_masked_words(column.names, mask).values()))
    return dataclasses.replace(column, name=_heading(name, dataset, masks))


def with_note(fitted: Run, note: str) -> Run:
    return dataclasses.replace(fitted, info=dataclasses.replace(fitted.info, notes=(*fitted.info.notes, note)))


def _handles(dataset: Dataset, sharing: Sharing) -> Handles:
    groups = dataset.groups
    return Handles(dataset, groups.unique() if groups is not None and sharing.masks_groups(dataset) else ())


def _unmasked(words: Sequence[str], mask: Mask) -> list[str]:
    return [word for word, masked in zip(words, mask(words), strict=True) if word == masked]


def _masked_lexicon(lexicon: UsedLexicon, mask: Mask) -> UsedLexicon:
    entries = lexicon.entries
    if entries is not None:
        safe = set(_unmasked([entry.word for entry in entries], mask))
        entries = [entry for entry in entries if entry.word in safe]
    safe = set(_unmasked(list(lexicon.edits), mask))
    edits = {word: own for word, own in lexicon.edits.items() if word in safe or is_common_word(word)}
    name = lexicon.name if lexicon.name == BUILT_IN else _masked_name(lexicon.may_travel)
    return dataclasses.replace(lexicon, name=name, entries=entries, edits=edits)


def _masked_name(may_travel: bool) -> str:
    """An imported lexicon is named after its file, which may name its owner."""
    return "imported" if may_travel else "DUTIR"


def _with_subset(shared: Run, run: Run, settings: Mapping[str, Any], masks: Masks) -> tuple[Run, dict[str, Any]]:
    """Masked text and fewer columns cannot choose the same posts again, so a column marks them."""
    preparation, settings = Preparation().changed(settings), _masked_lists(settings, masks.words)
    if not (preparation.keywords or preparation.without_keywords or preparation.where):
        return shared, settings
    chosen = np.where(Subset.chosen(run.dataset, preparation).holds, "yes", "")
    dataset = dataclasses.replace(shared.dataset, table=shared.dataset.with_columns({_CHOSEN: pd.array(chosen, "str")}))
    marked = {"keywords": [], "without_keywords": [], "where": [f"{dataset.table.columns[-1]}=yes"]}
    return dataclasses.replace(shared, dataset=dataset), settings | marked


def _with_shared_questions(
    choices: Mapping[str, Any], dataset: Dataset, seen: Surroundings, sharing: Sharing, masks: Masks
) -> dict[str, Any]:
    """A question stays if all its columns do. The group that it compares with may be a person."""
    staying = filter(None, [dataset.group_column, *sharing.keep_columns, seen.series and seen.series[0]])
    names = {name: _heading(name, dataset, masks) for name in staying}
    shared = {key: value for key, value in choices.items() if key not in (BY, OUTCOME)}
    for key, field in (BY, "by"), (OUTCOME, "outcome"):
        asked = question_in(own := choices.get(key, {}))
        column = asked.outcome or next(iter(asked.by), dataset.group_column or "")
        if own and names.keys() >= {column, *asked.adjust}:
            shared[key] = own | {field: names[column], "adjust": [*map(names.get, asked.adjust)], "reference": None}
    return shared


def _with_label_column(shared: Run, run: Run, coding: Coding) -> tuple[Run, Coding]:
    column = coding.from_column
    meanings_of(values_in(run.dataset, column), column)  # Refuses a column that holds anything but labels.
    table = shared.dataset.with_columns({_LABELS: run.dataset.table[column]})
    shared = dataclasses.replace(shared, dataset=dataclasses.replace(shared.dataset, table=table))
    return shared, dataclasses.replace(coding, from_column=table.columns[-1])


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


def _dataset(dataset: Dataset, sharing: Sharing, masks: Masks) -> Dataset:
    """Our own headings are used, since a file without a header row has a post in their place."""
    columns: dict[str, Any] = {"text": pd.array(masks.posts, "str") if sharing.text else [""] * len(dataset)}
    if dataset.is_dated:
        columns["time"] = np.where(np.isnat(dataset.times), "", dataset.times.astype(str)).tolist()
    if dataset.group_column not in (None, dataset.text_column):
        columns["group"] = _shown_cells(dataset, str(dataset.group_column), sharing, masks)
    if dataset.author_column:  # Intervals need to know which posts share an author, and no more.
        columns["author_number"] = np.where(dataset.authors < 0, "", (dataset.authors + 1).astype(str)).tolist()
    shared = dataclasses.replace(
        dataset,
        name="posts" if sharing.mask_handles else dataset.name,
        table=pd.DataFrame(columns, dtype="str"),
        text_column="text",
        notes=(),
        time_column="time" if "time" in columns else None,
        group_column="group" if "group" in columns else None,
        author_column="author_number" if dataset.author_column else None,
    )
    placed = dataset.text_column, dataset.time_column, dataset.group_column
    kept = [column for column in sharing.keep_columns if column not in placed]
    others = {
        _heading(name, dataset, masks): pd.array(_shown_cells(dataset, name, sharing, masks), "str") for name in kept
    }
    return dataclasses.replace(shared, table=shared.with_columns(others))


def _heading(column: str, dataset: Dataset, masks: Masks) -> str:
    return "group" if column == dataset.group_column else masks.own([column])[0]


def _shown_cells(dataset: Dataset, column: str, sharing: Sharing, masks: Masks) -> list[str]:
    return _mask_of_cells(dataset, column, sharing, masks)(dataset.table[column].tolist())


def _mask_of_cells(dataset: Dataset, column: str, sharing: Sharing, masks: Masks) -> Mask:
    if column != dataset.group_column:
        return masks.words if may_name_people(dataset, column) else masks.own
    if sharing.masks_groups(dataset):
        return _numbering(dataset.table[column])
    return list if sharing.mask_groups is False or column in sharing.keep_columns else masks.own


def _numbering(cells: pd.Series) -> Mask:
    cells = cells.str.strip()
    numbers = {name: f"Group {number}" for number, name in enumerate(cells[cells != ""].value_counts().index, 1)}
    return lambda names: [numbers.get(name.strip(), "") for name in names]


def _shown_condition(condition: str, dataset: Dataset, sharing: Sharing, masks: Masks) -> str:
    column, sign, _ = parse_condition(condition, list(dataset.table))
    is_person = sharing.masks_groups(dataset) if column == dataset.group_column else may_name_people(dataset, column)
    if is_person and sign in ("=", "!="):
        return masks.own([column])[0] + sign + _A_NAME
    return masks.own([condition])[0]


def _info(fitted: Run, shared: Dataset, sharing: Sharing, masks: Masks) -> RunInfo:
    info, mask = fitted.info, masks.words
    settings, preparation = _masked_lists(info.settings, mask), _masked_lists(info.preparation, mask)
    if sharing.mask_handles:
        rules = list(filter(str.strip, info.preparation.get("where", ())))
        if info.is_whole:
            preparation["where"] = [_shown_condition(rule, fitted.dataset, sharing, masks) for rule in rules]
        elif not info.is_masked:  # It has lost the columns that would tell which conditions name people.
            preparation["where"] = [rule if rule == DROPPED_TOPICS else _VALUE.sub(_A_NAME, rule) for rule in rules]
        if settings.get("lexicon_name"):
            settings["lexicon_name"] = _masked_name(settings["lexicon_may_travel"])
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


def _masked_words(vocabulary: Sequence[str], mask: Mask, key: Callable[[str], str] = str) -> dict[str, str]:
    """Word → word to share. Their keys stay distinct."""
    words = dict(zip(vocabulary, mask(vocabulary), strict=True))
    taken = {key(word) for word, shown in words.items() if shown == word}
    for word, shown in words.items():
        while shown != word and key(shown) in taken:
            shown += "_"
        words[word] = shown
        taken.add(key(shown))
    return words


def _corpus(fitted: Run, shared: Dataset, words: Mapping[str, str], sharing: Sharing) -> Corpus:
    corpus, learned = fitted.corpus, dict(fitted.corpus.learned)
    if sharing.mask_handles:
        # Whatever is not needed for the words that stay could be a piece of a handle.
        safe = {word for word, shown in words.items() if shown == word}
        phrases = [phrase for phrase in learned.get("phrases", ()) if phrase["phrase"] in safe]
        parts = {part for phrase in phrases for part in phrase["parts"]} | {phrase["phrase"] for phrase in phrases}
        learned = {
            "flood_copies": learned.get("flood_copies", 0),
            "phrases": phrases,
            "pruned": [word for word in learned.get("pruned", ()) if word in parts],
            "keys": {word: key for word, key in learned.get("keys", {}).items() if word in safe},
        }
    corpus = dataclasses.replace(corpus, vocabulary=tuple(words.values()), learned=learned)
    if sharing.text:
        # Cleaned anew, since cleaning can leave a part of a handle, which is then no longer known for one.
        is_changed = (shared.texts.array != fitted.dataset.texts.array)[corpus.rows]
        anew = cleaned_texts(shared.part(corpus.rows[is_changed]), fitted.info.preparation.get("reposts") == "own")
        return dataclasses.replace(corpus, texts=pc.replace_with_mask(corpus.texts, pa.array(is_changed), anew))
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
