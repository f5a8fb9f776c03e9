"""A study as one SQLite file: its frozen items, its judges, and every answer that they gave."""

from __future__ import annotations

import dataclasses
import json
import re
import secrets
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from topiclab.errors import InputError
from topiclab.features.judging.items import RIGHT, Answer, Item, Judge
from topiclab.store.workspace import Workspace

KIND = "studies"
"""The workspace's folder of studies."""
WEB, SPREADSHEET = "web", "spreadsheet"
"""The ways by which answers come."""
SCHEMA_VERSION = 1
_SCHEMA = f"""
PRAGMA user_version = {SCHEMA_VERSION};
PRAGMA journal_mode = WAL;
CREATE TABLE study (facts TEXT NOT NULL);
CREATE TABLE items (id INTEGER PRIMARY KEY, item TEXT NOT NULL);
CREATE TABLE judges (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, token TEXT UNIQUE, seed TEXT NOT NULL,
    counted INTEGER NOT NULL DEFAULT 1, language TEXT
);
-- Rows are only ever added. A judge's latest row for an item is their answer.
CREATE TABLE answers (
    id INTEGER PRIMARY KEY, judge INTEGER NOT NULL REFERENCES judges, item INTEGER NOT NULL REFERENCES items,
    choice INTEGER, marks TEXT NOT NULL, finished INTEGER NOT NULL, via TEXT NOT NULL, given TEXT NOT NULL
);
CREATE INDEX latest ON answers (judge, item, id);
"""


@dataclass(frozen=True)
class Given:
    """A stored answer."""

    judge: int
    item: int
    answer: Answer
    via: str
    time: str


@dataclass(frozen=True)
class Study:
    """Safe to use from many threads and processes at once."""

    folder: Path

    @classmethod
    def create(cls, folder: Path, facts: Mapping[str, Any], items: Sequence[Item]) -> Study:
        folder.mkdir(parents=True)
        with closing(sqlite3.connect(cls(folder).file)) as database, database:
            database.executescript(_SCHEMA)
            database.execute("INSERT INTO study VALUES (?)", [json.dumps({**facts, "created": _now()})])
            rows = enumerate(json.dumps(dataclasses.asdict(item), ensure_ascii=False) for item in items)
            database.executemany("INSERT INTO items VALUES (?, ?)", rows)
        return cls(folder)

    @classmethod
    def saved(cls, workspace: Workspace) -> dict[str, Study]:
        """By id, newest first."""
        return {item: cls(workspace.folder(KIND, item)) for item in workspace.items(KIND)}

    @property
    def file(self) -> Path:
        return self.folder / "study.sqlite"

    @cached_property
    def facts(self) -> dict[str, Any]:
        """`name`, `created`, `design`, `notes`, `lexicon`; and, by the name of each model, its number of topics in
        `models` and its `identity` in `identities`, which studies of the first release lack."""
        return json.loads(self._rows("SELECT facts FROM study")[0][0])

    @cached_property
    def items(self) -> list[Item]:
        saved = [json.loads(item) for (item,) in self._rows("SELECT item FROM items ORDER BY id")]
        return [Item(**{**item, "options": tuple(item["options"]), "shares": tuple(item["shares"])}) for item in saved]

    def judges(self) -> list[Judge]:
        return [_judge(*row) for row in self._rows("SELECT * FROM judges ORDER BY id")]

    def judge_named(self, name: str) -> Judge:
        """By name or by number."""
        judges = self.judges()
        found = [judge for judge in judges if judge.name == name] or [j for j in judges if str(j.id) == name]
        if not found:
            raise InputError("There is no judge '{name}'. The judges are: {judges}.").format(
                name=name, judges=", ".join(j.name for j in judges)
            )
        return found[0]

    def judge_holding(self, token: str) -> Judge | None:
        return next((_judge(*row) for row in self._rows("SELECT * FROM judges WHERE token = ?", token)), None)

    def add_judges(self, count: int = 1) -> None:
        with self._connection() as database:
            database.execute("BEGIN IMMEDIATE")
            names = {name for (name,) in database.execute("SELECT name FROM judges")}
            numbers = (n for n in range(len(names) + 1, 2 * len(names) + count + 1) if f"Judge {n}" not in names)
            rows = [(f"Judge {next(numbers)}", _token(), secrets.token_hex()) for _ in range(count)]
            database.executemany("INSERT INTO judges (name, token, seed) VALUES (?, ?, ?)", rows)

    def rename(self, judge: Judge, name: str) -> None:
        if not name.strip() or any(other.name == name.strip() and other.id != judge.id for other in self.judges()):
            raise InputError("Each judge needs a name that no other judge has. Choose another.")
        self._rows("UPDATE judges SET name = ? WHERE id = ?", name.strip(), judge.id)

    def revoke(self, judge: Judge) -> None:
        """Close the judge's link for good. Their answers stay."""
        self._rows("UPDATE judges SET token = NULL WHERE id = ?", judge.id)

    def renew(self, judge: Judge) -> None:
        """Replace the judge's link. They go on where they were."""
        self._rows("UPDATE judges SET token = ? WHERE id = ?", _token(), judge.id)

    def set_counted(self, judge: Judge, counted: bool) -> None:
        self._rows("UPDATE judges SET counted = ? WHERE id = ?", counted, judge.id)

    def set_language(self, judge: Judge, language: str) -> None:
        self._rows("UPDATE judges SET language = ? WHERE id = ?", language, judge.id)

    def record(self, judge: Judge, answers: Mapping[int, Answer]) -> None:
        """All of these answers or none, on the disk by the time this returns."""
        with self._connection() as database:
            _insert(database, judge, answers, WEB)

    def record_form(self, judge: Judge, answers: Mapping[int, Answer], digest: str) -> bool:
        """The same for a spreadsheet's answers. Returns False, and records nothing, if that file came before."""
        with self._connection() as database:
            database.execute("CREATE TABLE IF NOT EXISTS forms (digest TEXT PRIMARY KEY)")
            if is_new := bool(database.execute("INSERT OR IGNORE INTO forms VALUES (?)", [digest]).rowcount):
                _insert(database, judge, answers, SPREADSHEET)
        return is_new

    def answers_of(self, judge: Judge) -> dict[int, Answer]:
        return {given.item: given.answer for given in self.answers(judge)}

    def answers(self, only: Judge | None = None) -> list[Given]:
        where, values = ("WHERE judge = ?", [only.id]) if only else ("", [])
        # Beside max(), SQLite takes the other columns from the row that has the maximum.
        query = f"SELECT max(id), judge, item, choice, marks, finished, via, given FROM answers {where} GROUP BY 2, 3"
        return [self._given(*row[1:]) for row in self._rows(query, *values)]

    def history(self, judge: Judge) -> list[Given]:
        """With the answers that were later changed, oldest first."""
        return [
            self._given(*row[1:]) for row in self._rows("SELECT * FROM answers WHERE judge = ? ORDER BY id", judge.id)
        ]

    def revision(self) -> tuple[int, list[Judge]]:
        """Changes whenever the results may have."""
        return self._rows("SELECT max(id) FROM answers")[0][0] or 0, self.judges()

    def _given(self, judge: int, item: int, choice: int | None, marks: str, done: int, via: str, time: str) -> Given:
        if via == SPREADSHEET and not done:  # as the first release stored a good topic with no wrong words listed
            marks, done = RIGHT * len(self.items[item].options), True
        return Given(judge, item, Answer(choice, marks, bool(done)), via, time)

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._connection() as database:
            return database.execute(query, values).fetchall()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(_address(self.file.resolve()), timeout=30, uri=True)) as database, database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version != SCHEMA_VERSION:
                    raise InputError(
                        "The study in '{folder}' was saved in format {version}, and this topiclab reads format "
                        "{schema_version}. Update topiclab."
                    ).format(folder=self.folder, version=version, schema_version=SCHEMA_VERSION)
                database.execute("PRAGMA synchronous = FULL")
                yield database
        except sqlite3.DatabaseError as error:
            raise InputError(
                "The study in '{folder}' cannot be read or written ({error}). Check that it is there and that the "
                "disk has room, or restore it from a copy."
            ).format(folder=self.folder, error=error) from error


def _insert(database: sqlite3.Connection, judge: Judge, answers: Mapping[int, Answer], via: str) -> None:
    rows = [(judge.id, item, a.choice, a.marks, a.finished, via, _now()) for item, a in answers.items()]
    database.executemany("INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", rows)


def _address(file: PurePath) -> str:
    """Opens the file without making it. SQLite takes no host, so a network share's goes in the path."""
    return "file:" + re.sub("^//(?!/)", "////", file.as_uri().removeprefix("file:")) + "?mode=rw"


def _judge(id: int, name: str, token: str | None, seed: str, counted: int, language: str | None) -> Judge:
    return Judge(id, name, token, seed, bool(counted), language)


def _token() -> str:
    # Letters and digits only: chat apps cut a link at a final dash.
    return secrets.token_hex(16)


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")
