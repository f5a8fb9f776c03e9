"""The neural libraries, which requirements.txt leaves out on the computers that they have no build for."""

import sys
from importlib.util import find_spec

from topiclab.errors import InputError


def is_installed(library: str) -> bool:
    """Without importing it, which takes seconds."""
    try:
        return bool(sys.modules.get(library) or find_spec(library))
    except ImportError:
        return False


def require(*libraries: str) -> None:
    if absent := [library for library in libraries if not is_installed(library)]:
        raise InputError(
            "This needs {absent}, which this computer lacks. Some neural libraries are left out where they have no "
            "build: on Intel Macs, on macOS 13 or older, and on Windows on ARM. The model 'fusion' needs none of "
            "them."
        ).format(absent=", ".join(absent))
