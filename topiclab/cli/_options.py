"""Flags made from settings, and what else the commands share."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click

from topiclab.dataset import Dataset
from topiclab.errors import FIXABLE, InputError
from topiclab.progress import Progress
from topiclab.reading import ReadOptions, read_files, read_lines
from topiclab.settings import Setting, Settings

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH = click.Path(path_type=Path)
files_argument = click.argument("files", nargs=-1, required=True, type=PATH)
run_argument = click.argument("run", type=PATH)
bundle_argument = click.argument("bundle", type=PATH)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Do the work on the Dask cluster at this address, such as tcp://127.0.0.1:8786. The posts are sent there.",
)


def out_option(help: str, required: bool = True) -> Decorator:
    def note(_: click.Context, __: click.Parameter, out: Path | None) -> Path | None:
        from topiclab.store.workspace import Workspace

        if out:
            with suppress(*FIXABLE):  # some commands need no workspace, and the others will say what is wrong
                Workspace.open().note_output(out)
        return out

    return click.option("--out", required=required, type=PATH, callback=note, help=help)


def model_option() -> Decorator:
    from topiclab.models import DEFAULT_MODEL  # `topiclab read` starts without numba

    return click.option(
        "--model", default=DEFAULT_MODEL, help="`topiclab models` lists them; `topiclab models NAME` its flags."
    )


def flags_for(*classes: type[Settings], without: Iterable[str] = ()) -> Decorator:
    """A flag for each setting. The command gets None for a flag that was not given, and text for the others."""
    settings: dict[str, Setting] = {}
    for setting in (setting for cls in classes for setting in cls.describe() if setting.name not in without):
        settings.setdefault(setting.name, setting)

    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for setting in reversed(settings.values()):
            if setting.kind is bool:
                both = f"{setting.flag}/--no-{setting.flag[2:]}"
                option = click.option(both, setting.name, default=None, help=setting.help)
            else:
                option = click.option(setting.flag, setting.name, metavar=_metavar(setting), help=setting.help)
            command = option(command)
        return command

    return decorate


def source_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """A flag for each setting that names a file or an encoder."""
    from topiclab.models import registry  # `topiclab read` starts without numba

    sources = {s.name: s for entry in registry().values() for s in entry.defaults.describe() if s.source}
    for setting in sources.values():
        help = f"Allow the run its {setting.label.lower()}, by naming it or your own copy of it."
        command = click.option(setting.flag, setting.name, metavar="TEXT", help=help)(command)
    return command


def take_flags(cls: type[Settings], flags: dict[str, Any]) -> dict[str, Any]:
    """Move this class's flags out of `flags`, and return the values of those that were given."""
    given = cls.take_from(flags)
    return {s.name: parse_flag(s, given[s.name]) for s in cls.describe() if given.get(s.name) is not None}


def model_flags(model: str, flags: dict[str, Any]) -> dict[str, Any]:
    """The model's settings, checked, from the last of `flags`: any other that was given is refused."""
    from topiclab.models import make_model  # `topiclab read` starts without numba

    settings = take_flags(type(make_model(model, {})), flags)
    if foreign := [name for name, value in flags.items() if value is not None]:
        flag = "--" + foreign[0].replace("_", "-")
        raise InputError(f"{flag} is not a setting of {model}. `topiclab models {model}` lists its settings.")
    make_model(model, settings)
    return settings


def parse_flag(setting: Setting, text: str | bool) -> Any:
    """Text that is not of the setting's type is passed on as it is, for the setting to refuse."""
    if isinstance(text, bool) or setting.kind is str:
        return text
    if setting.optional and text == "auto":
        return None
    if setting.kind is tuple:
        return _word_list(setting, text)
    try:
        return setting.kind(text)
    except ValueError:
        return text


def read_posts(files: Iterable[Path], flags: dict[str, Any]) -> Dataset:
    """Read with the reading flags among `flags`, and say on standard error what was chosen and left out."""
    dataset = read_files(list(files), ReadOptions(**take_flags(ReadOptions, flags)))
    for note in dataset.notes:
        click.echo(note, err=True)
    return dataset


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    if not os.isatty(2):
        yield Progress()
        return
    from tqdm import tqdm

    with tqdm(total=1.0, leave=False, bar_format="{desc:28} {percentage:3.0f}% |{bar}| {remaining} left") as bar:

        def report(done: float, stage: str) -> None:
            bar.set_description_str(stage, refresh=stage != bar.desc)
            bar.update(max(min(done, 1.0) - bar.n, 0))

        yield Progress(report)


def _word_list(setting: Setting, text: str) -> tuple[str, ...]:
    if os.path.isfile(text):  # noqa: PTH113 (Path.is_file raises on a long list)
        return read_lines(Path(text))
    if text.lower().endswith((".txt", ".csv")):
        raise InputError(f"There is no file '{text}' for {setting.flag}.")
    return tuple(word.strip() for word in text.replace("，", ",").split(",") if word.strip())


def _metavar(setting: Setting) -> str:
    return "|".join(setting.choices) or {int: "N", float: "X", str: "TEXT", tuple: "FILE|A,B"}[setting.kind]
