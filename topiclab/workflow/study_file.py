"""A study as a TOML file. Its keys are the fields of `StudyFile`, and those of its tables the declared settings."""

from __future__ import annotations

import dataclasses
import datetime
import difflib
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, get_type_hints

import numpy as np
import tomlkit

from topiclab.edits import Edit
from topiclab.errors import InputError
from topiclab.export.sharing import Sharing
from topiclab.export.surroundings import read_as
from topiclab.features.effects.question import Question
from topiclab.glossary import Glossary
from topiclab.language.translate import ENGLISH, LANGUAGES
from topiclab.models import DEFAULT_MODEL, make_model
from topiclab.periods import split_periods
from topiclab.reading import ReadOptions
from topiclab.scores.scoring import Scoring
from topiclab.settings import Settings
from topiclab.text import Preparation
from topiclab.workflow.report import REPORT_SHARING
from topiclab.workflow.seen import Columns, EmotionFlags

Chosen = TypeVar("Chosen", bound=Settings)

_HEAD = "# A topiclab study. To make its tables, figures and report again: topiclab study study.toml --out DIR\n\n"
_AUTO = "auto"
"""TOML has no None."""
_NOTHING: tuple[Any, ...] = None, [], {}
_WORKED_OUT = "word_weights", "threshold", "sharpness", "tree"
"""The parts of an edit that follow from the fit."""


@dataclass(frozen=True)
class Event:
    day: str
    label: str = ""


@dataclass(frozen=True, kw_only=True)
class StudyFile:
    posts: tuple[str, ...] = ()
    bundle: str = ""
    """In place of `posts`. It also brings their checks, lexicon and the rest of the run's `Surroundings`."""
    model: str = DEFAULT_MODEL
    fit: str = ""
    """The `fingerprint` of the fit whose topics `edits` mean."""
    title: str = ""
    period: str | None = None
    hold_mix: bool | None = None
    """None leaves it as the bundle has it."""
    language: str = ENGLISH
    reading: ReadOptions = field(default_factory=ReadOptions)
    preparation: Preparation = field(default_factory=Preparation)
    settings: Mapping[str, Any] = field(default_factory=dict)
    scores: Scoring = field(default_factory=Scoring)
    emotions: EmotionFlags = field(default_factory=EmotionFlags)
    checks: Columns = field(default_factory=Columns)
    sharing: Sharing = REPORT_SHARING
    differences: tuple[Question, ...] = ()
    events: tuple[Event, ...] = ()
    edits: tuple[Edit, ...] = ()
    glossary: Glossary = field(default_factory=Glossary)

    def __post_init__(self) -> None:
        if self.language not in LANGUAGES:
            raise InputError("A report can be in these languages: {codes}.").format(codes=", ".join(LANGUAGES))
        if any(asked.reference for asked in self.differences):
            raise InputError("A report compares each group with all other posts. For a `reference`, use `effects`.")
        split_periods(np.zeros(1, "datetime64[s]"), self.period or "year")  # Refuses a bad one before the work.


def study_text(study: StudyFile) -> str:
    """Every setting of the fit is written, so that a later change of a default changes no study."""
    plain = _changed_fields(study)
    plain |= {
        name: _table_of(own, getattr(StudyFile(), name)) for name, own in plain.items() if isinstance(own, Settings)
    }
    usual = make_model(study.model, {})
    plain |= {
        "model": study.model,
        "preparation": _table_of(study.preparation, Preparation()),
        "settings": _table_of(dataclasses.replace(usual, **study.settings), usual),
        "differences": [_table_of(asked, Question()) for asked in study.differences],
        "events": list(map(vars, study.events)),
        "edits": [_changed_fields(edit, _WORKED_OUT) for edit in study.edits],
        "glossary": _changed_fields(study.glossary),
    }
    return _HEAD + tomlkit.dumps({name: plain[name] for name in _keys(StudyFile) if plain.get(name) not in _NOTHING})


def read_study(path: Path) -> StudyFile:
    """Checks every key and value, and opens no other file."""
    if not path.is_file():
        raise InputError("There is no study file '{path}'.").format(path=path)
    with _within(path.name):
        try:
            return _study(_with_dates_as_text(tomllib.loads(path.read_text("utf-8-sig"))))
        except UnicodeDecodeError:
            raise InputError("This is not text in UTF-8. Give the file study.toml, saved as UTF-8.") from None
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise InputError("This is not valid TOML ({cause}).").format(cause=str(error)) from None


def _study(given: dict[str, Any]) -> StudyFile:
    with _within("model"):
        model = make_model(read_as(str, given.get("model", DEFAULT_MODEL)), {})
    tables = {name: own for name, own in vars(StudyFile()).items() if isinstance(own, Settings)} | {"settings": model}
    homes = {setting.name: name for name, own in tables.items() for setting in own.describe()}
    homes |= dict.fromkeys(_keys(StudyFile), "")
    _check_keys(given, _keys(StudyFile), homes)
    read: dict[str, Any] = {}
    for name, value in given.items():
        with _within(name):
            if name in tables:
                read[name] = _settings(tables[name], value, homes)
            elif name == "differences":
                asked = (_settings(Question(), table, homes) for table in read_as(list[Any], value))
                read[name] = tuple(one for both in asked for one in both.singly())
            elif name in ("edits", "events"):
                kind, start = (Edit, {"action": "", "topics": ()}) if name == "edits" else (Event, {"day": ""})
                read[name] = tuple(_record(kind, start | table) for table in read_as(list[dict[str, Any]], value))
            elif name == "glossary":
                read[name] = _record(Glossary, value)
            else:
                is_one_file = name == "posts" and isinstance(value, str)
                read[name] = read_as(get_type_hints(StudyFile)[name], [value] if is_one_file else value)
    read["settings"] = {name: getattr(read["settings"], name) for name in given.get("settings", ())}
    study = StudyFile(**read)
    if bool(study.posts) == bool(study.bundle) or (study.bundle and study.reading != ReadOptions()):
        raise InputError("Give either `posts`, with any settings under [reading], or `bundle`.")
    return study


def _settings(usual: Chosen, table: Any, homes: Mapping[str, str]) -> Chosen:
    settings = {setting.name: setting for setting in usual.describe()}
    _check_keys(read_as(dict[str, Any], table), settings, homes)
    # A column may be called auto, and a setting of text whose default is None needs no word for that.
    may_be_auto = [
        n for n, s in settings.items() if s.optional and (s.kind is not str or getattr(usual, n) is not None)
    ]
    return usual.changed({name: None if name in may_be_auto and own == _AUTO else own for name, own in table.items()})


def _table_of(chosen: Settings, usual: Settings) -> dict[str, Any]:
    values = {setting.name: getattr(chosen, setting.name) for setting in chosen.describe()}
    told = {name: own for name, own in values.items() if own is not None or getattr(usual, name) is not None}
    return {name: _AUTO if own is None else own for name, own in told.items()}


def _record(kind: type, table: Any) -> Any:
    _check_keys(read_as(dict[str, Any], table), [key for key in _keys(kind) if key not in _WORKED_OUT], {})
    return read_as(kind, table)


def _keys(kind: Any) -> list[str]:
    return [own.name for own in dataclasses.fields(kind)]


def _changed_fields(record: Any, without: Collection[str] = ()) -> dict[str, Any]:
    fields = (own for own in dataclasses.fields(record) if own.name not in without)
    usual = {f.name: f.default if f.default_factory is dataclasses.MISSING else f.default_factory() for f in fields}
    return {name: value for name in usual if (value := getattr(record, name)) not in (usual[name], ())}


def _check_keys(given: Collection[str], known: Collection[str], homes: Mapping[str, str]) -> None:
    """`homes` has the table in which each setting belongs, or "" for a key that stands before all tables."""
    for key in (key for key in given if key not in known):
        if homes.get(key):
            raise InputError("The key {key} belongs under [{table}].").format(key=repr(key), table=homes[key])
        if key in homes:
            raise InputError("The key {key} belongs at the top of the file, before any table.").format(key=repr(key))
        (nearest,) = difflib.get_close_matches(key.lower().replace("-", "_"), known, 1, 0)
        raise InputError("There is no key {key}. The nearest is {nearest}, of: {keys}.").format(
            key=repr(key[:60]), nearest=repr(nearest), keys=", ".join(known)
        )


def _with_dates_as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _with_dates_as_text(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_with_dates_as_text, value))
    return str(value) if isinstance(value, datetime.date) else value


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.about(place) from None
    except TypeError as error:
        raise InputError("A value is of the wrong kind: {cause}.").format(cause=str(error)).about(place) from None
