"""The client, against a stand-in that fails in each way."""

import json
import logging
import time
import traceback

import pytest

from tests.language_model import KEY, StandIn, failing, saying
from topiclab.errors import InputError
from topiclab.features.proposals.server import Connection, Server


def ask(stand_in, *script, key=KEY, seconds=30):
    stand_in.script += script
    return Connection(Server(address=stand_in.address, model="tiny", seconds=seconds), key).ask(
        "Name it.", {"name": 20}
    )


def silent(handler):
    handler.server.has_ended.wait()


def endless(status, chunk, pause):
    def answer(handler):
        handler.send_response(status)
        handler.end_headers()
        while not handler.server.has_ended.wait(pause):
            handler.wfile.write(chunk)

    return answer


def cut_short(handler):
    handler.wfile.write(b'HTTP/1.1 200 OK\r\ncontent-length: 500\r\n\r\n{"choices"')


FAILURES = {
    "wrong key": (failing(401, {"error": {"message": f"Wrong key {KEY[:12]}***"}}), "refused this one"),
    "no such model": (failing(404, {"error": {"message": "model 'tiny' not found"}}), "'tiny' not found.*model's name"),
    "no quota": (failing(429, **{"retry-after": "3600"}), "quota"),
    "crash that quotes the key": (failing(500, {"error": f"{'x' * 288} {KEY}\n"}), "error 500. It said: “x+ …”"),
    "gateway's page": (failing(502, "<html>Bad gateway</html>"), r"error 502\.$"),
    "web page": (failing(200, "<html>Welcome</html>"), "OpenAI-compatible"),
    "no choices": (failing(200, {"choices": []}), "OpenAI-compatible"),
    "deep nesting": (failing(200, "[" * 100_000), "OpenAI-compatible"),
    "hanging up": (lambda handler: None, "broke off"),
    "cut short": (cut_short, "broke off"),
    "flood": (endless(200, b"x" * 65536, 0), "OpenAI-compatible"),
    "flood of errors": (endless(500, b"x" * 65536, 0), "error 500"),
    "silence": (silent, "more than 1 seconds"),
    "trickle": (endless(200, b" ", 0.1), "more than 1 seconds"),
    "trickle of errors": (endless(500, b" ", 0.1), "more than 1 seconds"),
}


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_gives_a_plain_message_soon_and_without_the_key(failure, stand_in, caplog):
    caplog.set_level(logging.DEBUG)
    (behaviour, message), started = FAILURES[failure], time.monotonic()
    with pytest.raises(InputError, match=message) as caught:
        ask(stand_in, behaviour, seconds=1 if "seconds" in message else 30)
    assert len(stand_in.requests) == 1 and time.monotonic() - started < 20
    assert KEY[:9] not in "".join(traceback.format_exception(caught.value)) + caplog.text


def test_a_server_that_has_stopped():
    with StandIn() as stand_in:
        pass
    with pytest.raises(InputError, match="is running"):
        ask(stand_in)


@pytest.mark.parametrize("status", [301, 307])
def test_a_redirect_is_not_followed(status, stand_in):
    with StandIn() as other, pytest.raises(InputError, match="redirects"):
        ask(stand_in, failing(status, location=f"{other.address}/chat/completions"))
    assert not other.requests


@pytest.mark.parametrize("key", ["", KEY])
def test_nothing_is_taken_from_the_environment(key, stand_in, monkeypatch):
    with StandIn() as other:
        for name in ("OPENAI_BASE_URL", "HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
            monkeypatch.setenv(name, other.address.removesuffix("/v1"))
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "ambient")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: ambient\nAuthorization: ambient\nUser-Agent: ambient")
        ask(stand_in, key=key)
        with pytest.raises(InputError, match="Give the server's address"):
            Connection(Server(model="tiny"))
    (request,) = stand_in.requests
    assert not other.requests and "ambient" not in str(request.headers)
    assert request.headers["authorization"] == (f"Bearer {key}" if key else None)
    assert (request.path, request.body["model"], stand_in.texts) == ("/v1/chat/completions", "tiny", ["Name it."])


@pytest.mark.parametrize(
    ("said", "texts"),
    [
        ('Sure!\n```json\n{"name": "Floods", "more": 1}\n```\nAnything else?', {"name": "Floods"}),
        ('<think>Perhaps {"name": "Rain"}</think>{"name": "洪水"}', {"name": "洪水"}),
        ('{"name": " Two\nlines\\u0000\\ud800\\u202e "}', {"name": "Two lines"}),
        (json.dumps({"name": f"Key {KEY}"}), {"name": "Key …"}),
        ('{"name": ["Floods"]}', {}),
        ('{"name": "Floods and floods and', {}),
        ("Topics are wonderful. " * 500, {}),
        ('{"name": "Floods and floods and floods"}', {}),
        (None, {}),
    ],
    ids=range(9),
)
def test_what_is_taken_from_an_answer(said, texts, stand_in):
    assert ask(stand_in, saying(said)).texts == texts


@pytest.mark.parametrize(
    ("reported", "credited"),
    [
        ("/home/ada/small.gguf", "small.gguf"),
        (r"C:\Users\ada\small", "small"),
        ("org/small", "org/small"),
        ("", "tiny"),
    ],
)
def test_the_model_that_answered_is_credited_without_its_folder(reported, credited, stand_in):
    assert ask(stand_in, saying("{}", reported)).model == credited


def test_a_server_that_refuses_our_options_is_asked_without_them(stand_in):
    assert ask(stand_in, failing(400), saying('{"name": "Floods"}')).texts == {"name": "Floods"}
    assert stand_in.requests[1].body.keys() == {"model", "messages"}
    with pytest.raises(InputError, match="too long"):
        ask(stand_in, *[failing(400, {"error": {"message": "too long"}})] * 2)


@pytest.mark.parametrize(
    "address",
    [KEY, f"http://me:{KEY}@localhost/v1", f"http://localhost/v1?key={KEY}", "localhost:1", "http://localhost:99999"],
)
def test_a_wrong_address_is_refused_without_quoting_it(address):
    with pytest.raises(InputError, match="must look like") as caught:
        Server(address=address)
    assert KEY not in str(caught.value)


def test_a_key_that_no_header_can_hold_is_refused(stand_in):
    with pytest.raises(InputError, match="Copy it again"):
        ask(stand_in, key=f"{KEY}\n密")


def test_the_user_is_told_whether_the_messages_leave_the_computer():
    def told(address):
        return Server(address=address, model="tiny").destination

    assert "on this computer" in told("http://[::1]:8080/v1")
    assert "leave this computer" in told("https://localhost.example/v1")
    assert "encrypted" in told("http://server.example/v1") and "encrypted" not in told("https://server.example/v1")


def test_a_visitors_job_can_neither_set_an_address_nor_use_one(stand_in, impose):
    impose(sources=False)
    with pytest.raises(InputError, match="only the teacher"):
        Server().changed({"address": stand_in.address})
    with pytest.raises(InputError, match="only the teacher"):
        ask(stand_in)
    assert not stand_in.requests
