"""The door of the web server. Pages, the WebSocket, uploads, downloads and media all pass through it."""

from __future__ import annotations

import html
import ipaddress
import socket
import time
from collections import defaultdict
from collections.abc import Callable
from urllib.parse import parse_qs, urlsplit

from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from topiclab.addresses import is_loopback
from topiclab.language.translate import browser_language, speaking, t
from topiclab.serving import access, policy

_HEALTH = "/_stcore/health"
_MONTH = 30 * 24 * 3600
_STYLE = "font:17px/1.5 system-ui,sans-serif;max-width:28rem;margin:15vh auto;padding:1rem"


class Allowance:
    """So much for each key within a sliding time."""

    def __init__(self, amount: float, seconds: float) -> None:
        self._amount, self._seconds = amount, seconds
        self._spent: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)

    def covers(self, key: str, amount: float = 1) -> bool:
        self._spent[key] = [entry for entry in self._spent[key] if entry[0] > time.monotonic() - self._seconds]
        return sum(spent for _, spent in self._spent[key]) + amount <= self._amount

    def spend(self, key: str, amount: float = 1) -> None:
        self._spent[key].append((time.monotonic(), amount))


class Gate:
    def __init__(self, app: ASGIApp, listening: Callable[[], str | None]) -> None:
        self._app, self._listening = app, listening
        self._guesses = Allowance(10, 60)
        # Streamlit keeps uploads in memory, however many there are.
        self._uploads = Allowance(5 * policy.UPLOAD_MEGABYTES * 2**20, 600)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or scope["path"] == _HEALTH:
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        with speaking(browser_language(connection.headers.get("accept-language"))):
            response = await self._own_response(connection, receive)
        if response is None:
            return await self._app(scope, receive, _welcoming(send) if _is_new_visitor(connection) else send)
        if scope["type"] == "websocket":
            return await send({"type": "websocket.close", "code": 1008})
        return await response(scope, receive, send)

    async def _own_response(self, connection: HTTPConnection, receive: Receive) -> Response | None:
        """None lets the request through."""
        if not access.password() and not access.is_classroom():
            return _closed() if _is_exposed(connection.scope, self._listening() or "") else None
        origin = connection.headers.get("origin")
        if origin is not None and origin.partition("://")[2] != connection.headers.get("host"):
            return _page(t("Other sites may not use this app."), 403)
        if access.is_classroom() and connection.scope["path"] == "/teacher":
            if access.matches(connection.query_params.get("key"), access.TEACHER_KEY):
                return _admit(access.TEACHER_COOKIE, access.TEACHER_KEY, "/classroom")
            return _page(t("This is not the teacher's link. It is printed where topiclab was started."), 403)
        if access.is_teacher(connection.cookies):
            return None
        if access.is_classroom() and access.TEACHER_COOKIE in connection.cookies:
            return _former_teacher(connection)
        if access.password() and not access.matches(connection.cookies.get(access.PASS_COOKIE), access.PASS):
            return await self._sign_in(connection, receive)
        return self._visitors_refusal(connection) if access.is_classroom() else None

    async def _sign_in(self, connection: HTTPConnection, receive: Receive) -> Response:
        if connection.scope.get("method") != "POST" or connection.scope["path"] != "/sign-in":
            return _password_page(t("This app needs its password."), 401)
        if not 0 < _length(connection) < 4096:
            return _password_page(t("This app needs its password."), 400)
        form = parse_qs((await Request(connection.scope, receive).body()).decode(errors="replace"))
        client = connection.client.host if connection.client else ""
        if not self._guesses.covers(client):
            return _password_page(t("Too many wrong passwords. Wait a minute, then try again."), 429)
        if access.matches(form.get("password", [""])[0], access.password()):
            return _admit(access.PASS_COOKIE, access.PASS, "/")
        self._guesses.spend(client)
        return _password_page(t("That is not the password."), 401)

    def _visitors_refusal(self, connection: HTTPConnection) -> Response | None:
        path, visitor = connection.scope["path"], access.visitor_name(connection.cookies)
        if not access.password() and not _names_this_machine(connection.headers.get("host", "")):
            # Otherwise a site could point its own name at this machine, and read what the teacher shares.
            return _page(t("Open this classroom by its numeric address. Other names need TOPICLAB_PASSWORD."), 403)
        if path.startswith("/_stcore/metrics") or (visitor is None and connection.scope.get("method") != "GET"):
            return _page(t("Open the classroom's address in a browser that accepts cookies."), 403)
        if visitor and connection.scope.get("method") == "PUT":
            size = _length(connection)
            if not size or not self._uploads.covers(visitor, size):
                return _page(t("You have uploaded a great deal. Wait ten minutes, then try again."), 413)
            self._uploads.spend(visitor, size)
        return None


def _is_exposed(scope: Scope, listening: str) -> bool:
    """Streamlit was told to listen beyond this machine, or another server that runs the app does so."""
    reached, port = scope.get("server") or ("", None)
    return not (is_loopback(listening) or listening.startswith("unix://")) or bool(port and not is_loopback(reached))


def _names_this_machine(host: str) -> bool:
    own = socket.gethostname().lower()
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in ("localhost", own, f"{own}.local") or bool(ipaddress.ip_address(name))
    except ValueError:
        return False


def _is_new_visitor(connection: HTTPConnection) -> bool:
    is_page = "text/html" in connection.headers.get("accept", "")
    return access.is_classroom() and is_page and access.visitor_name(connection.cookies) is None


def _welcoming(send: Send) -> Send:
    cookie = _admit(access.VISITOR_COOKIE, access.new_visitor_cookie(), "/").headers["set-cookie"]

    async def send_with_cookie(message: Message) -> None:
        if message["type"] == "http.response.start":
            message = {**message, "headers": [*message["headers"], (b"set-cookie", cookie.encode())]}
        await send(message)

    return send_with_cookie


def _length(connection: HTTPConnection) -> int:
    """0 unless the server will hold the body to a stated length."""
    length = connection.headers.get("content-length", "")
    return int(length) if length.isdecimal() and "transfer-encoding" not in connection.headers else 0


def _admit(cookie: str, value: str, address: str) -> Response:
    response = RedirectResponse(address, 303)
    response.set_cookie(cookie, value, _MONTH, httponly=True, samesite="lax")
    return response


def _former_teacher(connection: HTTPConnection) -> Response:
    """They must not go on as a visitor unawares, and make what a reset would delete."""
    if connection.scope["path"] == "/visitor":
        response = RedirectResponse("/", 303)
        response.delete_cookie(access.TEACHER_COOKIE)
        return response
    text = t(
        "topiclab has been restarted, so the teacher's link has changed. Open the new one, which is printed where "
        "topiclab was started. Your work is all there."
    )
    return _page(text, 403, f'<a href="/visitor">{html.escape(t("Go on as a visitor instead"))}</a>')


def _closed() -> Response:
    return _page(
        t(
            "topiclab is listening beyond this machine without a password, so it shows nothing. Set TOPICLAB_PASSWORD "
            "and start it with `topiclab app --host`, or use `topiclab app --classroom`."
        ),
        403,
    )


def _password_page(text: str, status: int) -> Response:
    form = (
        f'<form method="post" action="/sign-in"><label>{html.escape(t("Password"))} '
        '<input type="password" name="password" style="font:inherit" autofocus required></label> '
        f'<button style="font:inherit">{html.escape(t("Enter"))}</button></form>'
    )
    return _page(text, status, form)


def _page(text: str, status: int, more: str = "") -> Response:
    head = '<!doctype html><meta name="viewport" content="width=device-width"><title>topiclab</title>'
    body = f'<body style="{_STYLE}"><h1>topiclab</h1><p>{html.escape(text)}</p>{more}'
    return HTMLResponse(head + body, status, {"Cache-Control": "no-store"})
