"""The errors that users see, and their wording."""

import errno
from typing import Self

from topiclab.language.message import Message


class InputError(ValueError):
    """Something the user can fix. The app and the command line show its text without a traceback."""

    def format(self, /, **values: object) -> Self:
        """The error with its template filled, as `Message.format` does it."""
        return type(self)(Message(self.args[0]).format(**values))

    def about(self, name: str) -> Self:
        """The error after the name of the file or sheet that it concerns."""
        return type(self)(Message("{name}: {error}").format(name=name, error=self))

    def __str__(self) -> str:
        text = self.args[0] if self.args else ""
        return text if isinstance(text, Message) else Message(str(text))


FIXABLE = InputError, OSError, MemoryError
"""What every door shows through `explained`. Any other exception is our bug."""


def explained(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return Message("There was not enough memory. Try fewer topics or fewer posts.")
    if not isinstance(error, OSError):
        return str(error)
    cause = error.strerror or str(error)
    if not error.filename:
        return Message("A file could not be read or written ({cause}). What was saved before is whole.").format(
            cause=cause
        )
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Message(
            "No space is left on the disk for '{filename}'. Make room there, and try again. What was saved "
            "before is whole."
        ).format(filename=error.filename)
    if isinstance(error, PermissionError):
        return Message(
            "'{filename}' cannot be used ({cause}). Close it if it is open in another program, such as Excel, "
            "or check your permissions. What was saved before is whole."
        ).format(filename=error.filename, cause=cause)
    return Message("'{filename}' could not be read or written ({cause}). What was saved before is whole.").format(
        filename=error.filename, cause=cause
    )
