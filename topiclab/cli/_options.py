"""Flags made from settings, and what else the commands share."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any

import click
import numpy as np

from topiclab.dataset import Dataset
from topiclab.errors import FIXABLE, InputError
from topiclab.periods import split_periods
from topiclab.progress import Progress
from topiclab.reading import ReadOptions, read_files, read_lines
from topiclab.settings import Setting, Settings
from topiclab.store.output import check_output_folder
from topiclab.text.languages import language_notes
from topiclab.text.preparation import DEFAULTS, SUBSET_SETTINGS

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]
Reader = Callable[..., Dataset]

tell = partial(click.echo, err=True)
PATH = click.Path(path_type=Path)
scheduler = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Do the work on the Dask cluster at this address, such as tcp://127.0.0.1:8786. The posts are sent there.",
)


def out(help: str, check: Callable[[Path], None] = check_output_folder, required: bool = True) -> Decorator:
    """`check` refuses, before any work, a place that the command must not or could not write."""

    def accept(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
        from topiclab.store.workspace import Workspace

        if path:
            with suppress(*FIXABLE):  # some commands need no workspace, and the others will say what is wrong
                Workspace.open().note_output(path)
            check(path)
        return path

    return click.option("--out", required=required, type=PATH, callback=accept, help=help)


def period(command: Command) -> Command:
    def accept(_: click.Context, __: click.Parameter, period: str) -> str:
        split_periods(np.zeros(1, "datetime64[s]"), period)  # Refuses a bad one before the work.
        return period

    help = (
        "hour, day, week, month (the default), two-months, quarter, year, a length such as '10 days', or the days on "
        "which new periods begin."
    )
    return click.option("--period", default="month", callback=accept, help=help)(command)


def posts(command: Command, required: bool = True) -> Command:
    """FILES, and the flags for reading them. The command gets `read`, to call once it has checked its other flags."""

    @wraps(command)
    def with_reader(files: tuple[Path, ...], reading: ReadOptions, **others: Any) -> Any:
        return command(read=partial(read_posts, files, reading) if files else None, **others)

    return click.argument("files", nargs=-1, required=required, type=PATH)(settings(reading=ReadOptions())(with_reader))


def settings(without: Iterable[str] = (), **usual: Settings) -> Decorator:
    """Flags for these settings. The command gets each set under its name here, changed by the flags given."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_settings(**flags: Any) -> Any:
            chosen = {name: own.changed(take_flags(type(own), flags)) for name, own in usual.items()}
            return command(**chosen, **flags)

        return flags_for(*map(type, usual.values()), without=without)(with_settings)

    return decorate


def subset(command: Command) -> Command:
    """The flags that choose posts, for a command that prepares no words. It gets them as `preparation`."""
    others = [name for name in DEFAULTS.as_dict() if name not in SUBSET_SETTINGS]
    return settings(others, preparation=DEFAULTS)(command)


def flags_for(*classes: type[Settings], without: Iterable[str] = ()) -> Decorator:
    """A flag for each setting. The command gets None for a flag that was not given, and text for the others."""
    known: dict[str, Setting] = {}
    for setting in (setting for cls in classes for setting in cls.describe() if setting.name not in without):
        known.setdefault(setting.name, setting)

    def decorate(command: Command) -> Command:
        for setting in reversed(known.values()):
            if setting.kind is bool:
                both = f"{setting.flag}/--no-{setting.flag[2:]}"
                option = click.option(both, setting.name, default=None, help=setting.help)
            else:
                option = click.option(setting.flag, setting.name, metavar=_metavar(setting), help=setting.help)
            command = option(command)
        return command

    return decorate


def take_flags(cls: type[Settings], flags: dict[str, Any]) -> dict[str, Any]:
    """Move this class's flags out of `flags`, and return the values of those that were given."""
    given = cls.take_from(flags)
    return {s.name: _parse(s, given[s.name]) for s in cls.describe() if given.get(s.name) is not None}


def _parse(setting: Setting, text: str | bool) -> Any:
    if isinstance(text, bool) or setting.kind is str:
        return text
    return _word_list(setting, text) if setting.kind is tuple else setting.parse(text)


def read_posts(files: Iterable[Path], reading: ReadOptions, every_row: bool = False) -> Dataset:
    """Read, and say on standard error what was chosen and left out."""
    dataset = read_files(list(files), reading, every_row)
    for note in (*dataset.notes, *language_notes(dataset.texts)):
        click.echo(note, err=True)
    return dataset


@contextmanager
def progress_bar(is_long: bool = False) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal. Elsewhere, long work writes a line for each tenth."""
    if not os.isatty(2):
        yield _in_lines() if is_long else Progress()
        return
    from tqdm import tqdm

    with tqdm(total=1.0, leave=False, bar_format="{desc:28} {percentage:3.0f}% |{bar}| {remaining} left") as bar:

        def report(done: float, stage: str) -> None:
            bar.set_description_str(stage, refresh=stage != bar.desc)
            bar.update(max(min(done, 1.0) - bar.n, 0))

        yield Progress(report)


def _in_lines() -> Progress:
    told = -1

    def report(done: float, stage: str) -> None:
        nonlocal told
        if int(10 * done) > told:
            told = int(10 * done)
            tell(f"{done:4.0%} {stage}")

    return Progress(report)


def _word_list(setting: Setting, text: str) -> tuple[str, ...]:
    if os.path.isfile(text):  # noqa: PTH113 (Path.is_file raises on a long list)
        return tuple(setting.entries(read_lines(Path(text))))
    if text.lower().endswith((".txt", ".csv")):
        raise InputError(f"There is no file '{text}' for {setting.flag}.")
    # A flag has no lines, so for entries of several words its commas stand for them.
    return tuple(setting.entries([text] if setting.entry == "" else re.split("[,，]", text)))


def _metavar(setting: Setting) -> str:
    return "|".join(setting.choices) or {int: "N", float: "X", str: "TEXT", tuple: "FILE|A,B"}[setting.kind]
