"""The errors that users see, and their wording."""

import errno


class InputError(ValueError):
    """Something the user can fix. The app and the command line show its text without a traceback."""


FIXABLE = InputError, OSError, MemoryError
"""What every door shows through `explained`. Any other exception is our bug."""


def explained(error: BaseException) -> str:
    if isinstance(error, MemoryError):
        return "There was not enough memory. Try fewer topics or fewer posts."
    if not isinstance(error, OSError):
        return str(error)
    cause = error.strerror or str(error)
    if not error.filename:
        return f"A file could not be read or written ({cause}). What was saved before is whole."
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return (
            f"No space is left on the disk for '{error.filename}'. Make room there, and try again. "
            "What was saved before is whole."
        )
    if isinstance(error, PermissionError):
        return (
            f"'{error.filename}' cannot be used ({cause}). Close it if it is open in another program, such as Excel, "
            "or check your permissions. What was saved before is whole."
        )
    return f"'{error.filename}' could not be read or written ({cause}). What was saved before is whole."
