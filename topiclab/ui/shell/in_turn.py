"""Lets the app take in one message from a tab before it gets the next.

Left to itself, Streamlit abandons a run when the next message arrives, and forgets a page's controls on leaving it.
An entry that is followed at once by a link or a reload would never reach its callback.
"""

import asyncio
import contextlib

from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

_SECONDS_FOR_ENTRIES = 300
_SECONDS_FOR_A_BUTTON = 5


class InTurn:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            connection = _Connection(receive, send)
            receive, send = connection.receive, connection.send
        await self._app(scope, receive, send)


class _Connection:
    """A run announces itself, calls its callbacks, sends the navigation, draws the page, and says that it is done."""

    def __init__(self, receive: Receive, send: Send) -> None:
        self._receive, self._send = receive, send
        self._run: _Run | None = None

    async def receive(self) -> Message:
        if run := self._run:
            await _wait(run.has_saved, _SECONDS_FOR_ENTRIES)
            # A button acts where the page draws it, which is later.
            await _wait(run.is_done, _SECONDS_FOR_A_BUTTON if run.is_click else 0)
        message, self._run = await self._receive(), None
        asked = BackMsg.FromString(message.get("bytes") or b"")
        if asked.HasField("rerun_script") and not asked.rerun_script.fragment_id:
            self._run = _Run(any(widget.trigger_value for widget in asked.rerun_script.widget_states.widgets))
        return message

    async def send(self, message: Message) -> None:
        if (run := self._run) is None or run.is_done.is_set():
            await self._send(message)
            return
        run.hear(message)
        # If the tab has gone, the app would end the run on hearing so. It hears in turn, through `receive`.
        with contextlib.suppress(OSError, RuntimeError):
            await self._send(message)


class _Run:
    def __init__(self, is_click: bool) -> None:
        self.is_click, self.has_begun = is_click, False
        self.has_saved, self.is_done = asyncio.Event(), asyncio.Event()

    def hear(self, message: Message) -> None:
        kind = ForwardMsg.FromString(message.get("bytes") or b"").WhichOneof("type")
        self.has_begun |= kind == "new_session"
        is_done = message["type"] == "websocket.close" or (self.has_begun and kind == "script_finished")
        if is_done or (self.has_begun and kind == "navigation"):
            self.has_saved.set()
        if is_done:
            self.is_done.set()


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
