"""Reading our own files, so that one that is empty, cut short or garbled is named, with what to do."""

from __future__ import annotations

import errno
import tokenize
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from topiclab.errors import InputError
from topiclab.language.message import Message, from_json
from topiclab.store.files import patiently, remove_whole

Content = TypeVar("Content")

RESTORE = Message("Restore it from a copy, or delete the folder that holds it.")
OPTIONAL = Message("Restore it from a copy, or delete it to go on without it.")

_SIGNS = (
    *(ValueError, LookupError, TypeError, AttributeError, EOFError, NotImplementedError, OSError),
    *(zipfile.BadZipFile, zlib.error, tokenize.TokenError),
)


class Damaged(InputError):
    """Its arguments are the file and the remedy."""

    def __str__(self) -> str:
        path, remedy = self.args
        return Message("'{path}' is damaged or missing. {remedy}").format(path=path, remedy=remedy)


@contextmanager
def reading(path: Path, remedy: str = RESTORE) -> Iterator[None]:
    """Blame `path` if the block trips over what it reads. Of nested blocks, the inner names and the outer remedies."""
    try:
        yield
    except Damaged as damage:
        raise Damaged(damage.args[0], remedy) from damage.__cause__
    except InputError:
        raise
    except _SIGNS as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.ENOENT, errno.EINVAL):
            raise  # the file may be whole, and must not be taken for lost
        raise Damaged(path, remedy) from error


def read_json(path: Path, kind: type = dict, remedy: str = RESTORE) -> Any:
    with reading(path, remedy):
        content = from_json(patiently(path.read_bytes))
        if not isinstance(content, kind):
            raise TypeError(type(content))
        return content


def read_optional(path: Path, kind: type = dict) -> Any:
    """An empty `kind` if there is no such file."""
    return read_json(path, kind, OPTIONAL) if path.exists() else kind()


def read_record(path: Path, *fields: str) -> dict[str, Any]:
    content = read_json(path)
    with reading(path):
        return content | {field: content[field] for field in fields}


def read_or_discard(path: Path, read: Callable[[Path], Content]) -> Content | None:
    """For what can be made again: None if it is not there, or was damaged and has now been removed."""
    if not path.exists():
        return None
    try:
        return read(path)
    except Damaged:
        remove_whole(path)
        return None
