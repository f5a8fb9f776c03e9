"""The real encoders, for the tests that need one."""

import functools

import pytest

from topiclab.progress import SILENT
from topiclab.vectors.encoder.files import model_folder
from topiclab.vectors.encoder.hub import DownloadFailed

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def downloaded(name):
    """Returns the name. Skips the test if the encoder is not here and the hub cannot be reached."""
    if reason := _why_not(name):
        pytest.skip(reason)
    return name


@functools.cache
def _why_not(name):
    try:
        model_folder(name, SILENT)
    except DownloadFailed as error:
        return str(error)
    return ""
