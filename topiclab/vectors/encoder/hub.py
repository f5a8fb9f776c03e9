"""Downloading a sentence encoder from the Hugging Face hub or a mirror of it, and saying why that failed."""

from __future__ import annotations

import contextlib
import io
import json
import logging
import ssl
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import urlsplit

import huggingface_hub as hub
import socksio
from huggingface_hub import constants, errors
from huggingface_hub.utils import httpx
from tqdm import tqdm

from topiclab.errors import InputError, explained
from topiclab.language.message import Message
from topiclab.progress import Progress
from topiclab.vectors.encoder.cache import leave_note, note

_WEIGHTS = ("model.safetensors", "pytorch_model.bin")
_SETTINGS_AND_VOCABULARIES = (".json", ".txt", ".model")
_OTHER_RUNTIMES = ("onnx", "openvino", "coreml")
_STAGE = Message("Downloading the sentence encoder (first use only)")


class DownloadFailed(InputError):
    """The model may well exist."""


def from_hub(name: str, progress: Progress) -> Path:
    repository = name if "/" in name else f"sentence-transformers/{name}"
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return _downloaded(repository) or _download(repository, progress)
    except (InputError, BrokenPipeError):
        raise
    except (OSError, ValueError, KeyError, TypeError, httpx.HTTPError, httpx.InvalidURL, socksio.SOCKSError) as error:
        host = urlsplit(constants.ENDPOINT).netloc.rpartition("@")[2]
        if isinstance(error, errors.HFValidationError) or _status(error) in (401, 404):
            raise InputError(
                "The encoder '{name}' is not a folder on this computer, and {host} does not offer a model of that "
                "name. Check 'Sentence encoder' (--encoder)."
            ).format(name=name, host=host) from error
        raise DownloadFailed(
            "The encoder '{name}' could not be downloaded. {cause} You can also set the environment variable "
            "HF_ENDPOINT to a mirror, or give a folder that holds the model as 'Sentence encoder' (--encoder). The "
            "model 'fusion' needs no download."
        ).format(name=name, cause=_cause(error, host)) from error


def _cause(error: BaseException, host: str) -> str:
    def is_from(*kinds: type) -> bool:
        return any(isinstance(link, kinds) for link in _chain(error))

    status = _status(error)
    if status == 429:
        return Message("{host} is getting too many requests (HTTP 429). Try again later.").format(host=host)
    if status and status >= 500:
        return Message("{host} is out of service (HTTP {status}). Try again later.").format(host=host, status=status)
    if status:
        return Message(
            "{host} refused access (HTTP {status}). Your network may block it, or the model may need a login."
        ).format(host=host, status=status)
    if is_from(httpx.ProxyError, socksio.SOCKSError, httpx.InvalidURL) or "proxy URL" in str(error):
        return Message(
            "The proxy cannot be used. Check that it is running, and that HTTPS_PROXY or ALL_PROXY begins with "
            "http:// or socks5://."
        )
    if is_from(httpx.TimeoutException):
        return Message("{host} stopped answering, and the download timed out. Check the internet connection.").format(
            host=host
        )
    if is_from(ssl.SSLCertVerificationError):
        return Message("The certificate of {host} is not trusted. Your network may want you to log in first.").format(
            host=host
        )
    if is_from(json.JSONDecodeError, UnicodeDecodeError, errors.FileMetadataError, KeyError, TypeError):
        return Message(
            "Another page answered in place of {host}, such as a network's login page. Log in, and try again."
        ).format(host=host)
    if isinstance(error, OSError) and error.errno:
        error.filename = error.filename or constants.HF_HUB_CACHE
        return explained(error)
    return Message("{host} cannot be reached. Check the internet connection, and the proxy if you use one.").format(
        host=host
    )


def _status(error: BaseException) -> int | None:
    return next((link.response.status_code for link in _chain(error) if isinstance(link, errors.HfHubHTTPError)), None)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _downloaded(repository: str) -> Path | None:
    """Weights are fetched last, so with them all is there. No request is made."""
    for file in _WEIGHTS:
        found = hub.try_to_load_from_cache(repository, file)
        if isinstance(found, str):
            # Another program may have fetched the weights without the files that say how to pool.
            folder = Path(found).parent
            if (folder / "modules.json").exists() or note(f"{folder.name}.whole").exists():
                return folder
    return None


def _download(repository: str, progress: Progress) -> Path:
    class Report(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            if self.total and self.total > 20e6:
                progress(min(self.n / self.total, 1.0), _STAGE)

    progress(0.0, _STAGE)
    seconds = 2 * constants.HF_HUB_DOWNLOAD_TIMEOUT
    listed = [PurePosixPath(file.rfilename) for file in hub.model_info(repository, timeout=seconds).siblings or ()]
    listed = [file for file in listed if file.parts[0] not in _OTHER_RUNTIMES]
    suffix = ".safetensors" if any(file.suffix == ".safetensors" for file in listed) else ".bin"
    weights = sorted((file for file in listed if file.suffix == suffix), key=lambda file: -len(file.parts))
    if not weights:
        raise InputError(
            "The model '{repository}' has no weights that sentence-transformers reads. Choose another."
        ).format(repository=repository)
    with _without_xet():
        for file in [*(file for file in listed if file.suffix in _SETTINGS_AND_VOCABULARIES), *weights]:
            # Left to itself, the library would ask a silent server again for over six minutes.
            hub.get_hf_file_metadata(hub.hf_hub_url(repository, str(file)), timeout=seconds)
            path = Path(hub.hf_hub_download(repository, str(file), tqdm_class=Report))
    folder = path.parents[len(file.parts) - 1]
    leave_note(f"{folder.name}.whole")
    return folder


@contextlib.contextmanager
def _without_xet() -> Iterator[None]:
    """Xet storage lies on other hosts, which a mirror does not stand in for. Plain HTTP serves the same files."""
    before, constants.HF_HUB_DISABLE_XET = constants.HF_HUB_DISABLE_XET, True
    try:
        yield
    finally:
        constants.HF_HUB_DISABLE_XET = before
