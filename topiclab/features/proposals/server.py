"""Asking an OpenAI-compatible server, and no other."""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlsplit

from topiclab.addresses import is_loopback
from topiclab.errors import InputError
from topiclab.language.message import Message, sentences
from topiclab.limits import in_force
from topiclab.settings import Settings, param

if TYPE_CHECKING:
    import httpx2
    import openai

_MOST_TOKENS = 2048
"""Far more than an answer needs, since some models think aloud first."""
_MOST_BYTES = 1_000_000
_HEADERS = {"host", "accept", "content-type", "content-length", "x-stainless-raw-response"}
"""Those that may go. The client reads the last one back."""
_ADDRESS = re.compile(
    r"https?://([a-zA-Z0-9_-]+(\.[a-zA-Z0-9_-]+)*|\[[0-9a-fA-F:]+\])(:\d{1,5})?(/[\w.~/-]*)?", re.ASCII
)


@dataclass(frozen=True, kw_only=True)
class Server(Settings):
    """The key is no setting, since settings are saved."""

    address: str = param(
        "",
        "Server's address",
        help="Ollama's is http://localhost:11434/v1, and llama.cpp's http://localhost:8080/v1.",
        basic=True,
        source="model",
    )
    model: str = param("", "Model's name", help="As the server knows it, such as qwen3:8b.", basic=True)
    seconds: int = param(120, "Seconds to wait", help="For each answer.", range=(1, 3600))

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.address and not _is_address(self.address):  # not quoted, as it may hold a key
            raise InputError(
                "The server's address must look like http://localhost:11434/v1, with no name, password or key in it."
            )

    @property
    def destination(self) -> str:
        """Where the questions go, and who could read them."""
        parts = urlsplit(self.address)
        if is_loopback(parts.hostname or ""):
            where = Message("They go to {address}, a program on this computer, for the model {model}.")
        elif parts.scheme == "https":
            where = Message("They leave this computer for {address}, and the model {model}.")
        else:
            where = Message(
                "They leave this computer for {address}, and the model {model}. Neither they nor the key are "
                "encrypted on the way."
            )
        return where.format(address=self.address, model=self.model)


class Answer(NamedTuple):
    texts: dict[str, str]
    """By field, each on one line. One that is too long is left out, since cutting it could change its sense."""
    model: str


class Connection:
    """Each question stands alone. A server that fails raises InputError, whose text never holds the key."""

    def __init__(self, server: Server, key: str = "") -> None:
        if not in_force().sources:
            raise InputError("In a classroom only the teacher can use a language model.")
        if not (server.address and server.model):
            raise InputError("Give the server's address and the model's name.")
        if not re.fullmatch(r"[!-~]*", key):
            raise InputError("The key holds a space or a character that no key has. Copy it again.")
        self._server, self._key, self._takes_options = server, key, True

    def ask(self, text: str, fields: Mapping[str, int]) -> Answer:
        """`text` asks for a JSON object of these fields, each with the most characters that it may have."""
        import httpx2
        import openai

        address = self._server.address
        try:
            return self._answer(self._reply(text, fields), fields)
        except openai.APIStatusError as error:
            raise InputError(self._refusal(error.response)) from None
        except (openai.APITimeoutError, httpx2.TimeoutException):
            raise InputError(
                "{address} took more than {seconds:,} seconds over one answer. Raise 'Seconds to wait' ({flag}), or "
                "use a smaller model."
            ).format(address=address, seconds=self._server.seconds, flag="--seconds") from None
        except (openai.APIConnectionError, httpx2.HTTPError):
            raise InputError(
                "The connection to {address} could not be made, or broke off. Check the address, and that the server "
                "is running."
            ).format(address=address) from None

    def _reply(self, text: str, fields: Mapping[str, int]) -> bytes:
        """Servers differ in the options that they take, so one that refuses ours is asked without them."""
        import openai

        with self._client() as client:
            create = client.chat.completions.with_raw_response.create
            request: dict[str, Any] = {"model": self._server.model, "messages": [{"role": "user", "content": text}]}
            if self._takes_options:
                try:
                    return create(**request, **_options(fields)).content
                except (openai.BadRequestError, openai.UnprocessableEntityError):
                    self._takes_options = False
            return create(**request).content

    def _client(self) -> openai.OpenAI:
        """Left to itself it would follow redirects, and take a proxy, keys and headers from the environment."""
        import httpx2
        import openai

        def with_our_headers(request: httpx2.Request) -> None:
            for name in set(request.headers) - _HEADERS:
                del request.headers[name]
            request.headers["user-agent"] = "topiclab"
            if self._key:
                request.headers["authorization"] = f"Bearer {self._key}"

        seconds = self._server.seconds
        hooks: dict[str, Any] = {"request": [with_our_headers], "response": [_limit(time.monotonic() + seconds)]}
        http = httpx2.Client(trust_env=False, follow_redirects=False, event_hooks=hooks)
        return openai.OpenAI(
            base_url=self._server.address, api_key="unused", timeout=seconds, max_retries=0, http_client=http
        )

    def _answer(self, reply: bytes, fields: Mapping[str, int]) -> Answer:
        try:
            completion = json.loads(reply)
            said = completion["choices"][0]["message"]["content"]
        except (ValueError, LookupError, TypeError, RecursionError):
            raise InputError(
                "{address} does not answer as an OpenAI-compatible server does. Such an address mostly ends in /v1."
            ).format(address=self._server.address) from None
        found = _object_in(said.rpartition("</think>")[2]) if isinstance(said, str) else {}
        texts = {field: self._plain(found[field]) for field in fields if isinstance(found.get(field), str)}
        texts = {field: text for field, text in texts.items() if 0 < len(text) <= fields[field]}
        # The server knows best what answered. llama.cpp names the model's file, whose folder may name its owner.
        model = self._plain(str(completion.get("model") or self._server.model))
        is_path = model.endswith(".gguf") or PureWindowsPath(model).anchor
        return Answer(texts, (PureWindowsPath(model).name if is_path else model)[:100] or self._server.model)

    def _refusal(self, response: httpx2.Response) -> str:
        status, facts = response.status_code, {"address": self._server.address, "status": response.status_code}
        if status < 400:
            return Message(
                "{address} redirects elsewhere ({status}), and topiclab sends only to the address that you gave. "
                "Give the server's own address."
            ).format(**facts)
        if status in (401, 403):  # Their reasons often quote a part of the key.
            return Message("{address} wants a key, or refused this one ({status}).").format(**facts)
        advice = {
            404: Message("Check the model's name, and the address, which mostly ends in /v1."),
            429: Message("It is busy, or your quota is used up. Try again later."),
        }
        reason = _object_in(response.text).get("error")
        reason = reason.get("message") if isinstance(reason, dict) else reason
        quoted = Message("It said: “{reason}”").format(reason=self._plain(str(reason))[:300]) if reason else ""
        failed = Message("{address} answered with the error {status}.").format(**facts)
        return sentences([failed, quoted, advice.get(status, "")])

    def _plain(self, text: str) -> str:
        """One printable line without the key. A key of a few letters is a placeholder, and may be part of a word."""
        line = " ".join("".join(filter(str.isprintable, re.sub(r"\s", " ", text))).split())
        return line.replace(self._key, "…") if len(self._key) > 5 else line


def _is_address(text: str) -> bool:
    try:
        return bool(_ADDRESS.fullmatch(text)) and urlsplit(text).port != 0
    except ValueError:
        return False


def _options(fields: Mapping[str, int]) -> dict[str, Any]:
    # This stops a model that goes round in circles. It is well over the limit, so that what it cuts off is dropped.
    properties = {field: {"type": "string", "maxLength": longest * 3 // 2} for field, longest in fields.items()}
    schema = {"type": "object", "properties": properties, "required": list(fields), "additionalProperties": False}
    form = {"type": "json_schema", "json_schema": {"name": "answer", "strict": True, "schema": schema}}
    return {"temperature": 0, "max_tokens": _MOST_TOKENS, "response_format": form}


def _limit(deadline: float) -> Any:
    """A hook that ends an answer which trickles or never ends. The client's own timeout is only for silence."""
    import httpx2

    class Limited(httpx2.SyncByteStream):
        def __init__(self, stream: Any) -> None:
            self._stream = stream

        def __iter__(self) -> Iterator[bytes]:
            size = 0
            for chunk in self._stream:
                if time.monotonic() > deadline:
                    raise httpx2.ReadTimeout("too slow")
                yield chunk
                if (size := size + len(chunk)) > _MOST_BYTES:
                    return

        def close(self) -> None:
            self._stream.close()

    def limit(response: httpx2.Response) -> None:
        response.stream = Limited(response.stream)

    return limit


def _object_in(text: str) -> dict[str, Any]:
    """The first JSON object, among whatever else was said."""
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))[0]
    except (ValueError, RecursionError):
        return {}
