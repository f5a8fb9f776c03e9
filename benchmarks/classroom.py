"""A class fits the demo at the same moment, each visitor with a seed of their own.

    python benchmarks/classroom.py [--visitors 30] [--language chinese]

Starts `topiclab app --classroom` on the loopback address with an empty workspace. The visitors speak Streamlit's
WebSocket protocol as browsers do, since thirty browsers would take the cores from the server: drawing in the browser
is therefore not timed. One more visitor opens a page every second meanwhile.
"""

from __future__ import annotations

import argparse
import asyncio
import contextlib
import itertools
import os
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect

from topiclab.kernels.threads import thread_count
from topiclab.models import DEFAULT_MODEL
from topiclab.serving.classroom import Classroom
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.workflow.demo import demo_dataset
from topiclab.workflow.fit import fit_dataset

LONGEST_SECONDS = 600


class Visitor:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._page = socket, ""
        self._polled: tuple[float, str] | None = None
        self.elements: list[tuple[str, Any]] = []

    async def open(self, page: str) -> float:
        self._page = page
        return await self.send()

    async def send(self, *widgets: WidgetState, fragment: str = "") -> float:
        """Ask for a rerun, and return the seconds until the page is whole."""
        start, message = time.perf_counter(), BackMsg()
        message.rerun_script.page_name = self._page
        message.rerun_script.fragment_id = fragment
        message.rerun_script.is_auto_rerun = bool(fragment)
        message.rerun_script.widget_states.widgets.extend(widgets)
        await self._socket.send(message.SerializeToString())
        while not self._read(ForwardMsg.FromString(await self._socket.recv())):
            pass
        return time.perf_counter() - start

    async def wait_for_topics(self) -> list[float]:
        """Poll the progress bar as often as the page asks. Returns the seconds that each poll took."""
        polls = []
        while self._polled:
            await asyncio.sleep(self._polled[0])
            polls.append(await self.send(fragment=self._polled[1]))
        if self.find("heading").body != "Topics" or not self.find("dataframe"):
            raise RuntimeError(f"A visitor did not get their topics: {self.elements}")
        return polls

    def find(self, kind: str, label: str | None = None) -> Any:
        return next(e for its_kind, e in self.elements if its_kind == kind and (label is None or e.label == label))

    def _read(self, reply: ForwardMsg) -> bool:
        kind = reply.WhichOneof("type")
        if kind == "new_session" and not reply.metadata.run.fragment_ids:
            self.elements, self._polled = [], None
        elif kind == "auto_rerun":
            self._polled = reply.auto_rerun.interval, reply.auto_rerun.fragment_id
        elif kind == "delta" and (element := reply.delta.new_element.WhichOneof("type")):
            self.elements.append((element, getattr(reply.delta.new_element, element)))
            if element == "exception":
                raise RuntimeError(f"A page failed: {self.elements[-1]}")
        return kind == "script_finished" and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN


@contextlib.asynccontextmanager
async def join(port: int) -> AsyncIterator[Visitor]:
    request = urllib.request.Request(f"http://127.0.0.1:{port}/", headers={"Accept": "text/html"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        cookies = "; ".join(cookie.split(";")[0] for cookie in reply.headers.get_all("Set-Cookie"))
    address = f"ws://127.0.0.1:{port}/_stcore/stream"
    async with connect(address, additional_headers={"Cookie": cookies}, max_size=None, proxy=None) as socket:
        yield Visitor(socket)


async def fit(visitor: Visitor, seed: int, start: float) -> tuple[float, float, list[float]]:
    click = await visitor.send(
        WidgetState(id=visitor.find("number_input", "Seed").id, double_value=seed),
        WidgetState(id=visitor.find("button", "Fit").id, trigger_value=True),
    )
    polls = await visitor.wait_for_topics()
    return time.perf_counter() - start, click, polls


async def lesson(port: int, size: int) -> None:
    async with contextlib.AsyncExitStack() as stack, asyncio.timeout(LONGEST_SECONDS):
        onlooker, *visitors = [await stack.enter_async_context(join(port)) for _ in range(size + 1)]
        report("Model page, opened by all at once", await asyncio.gather(*(v.open("model") for v in visitors)))
        start, pages = time.perf_counter(), []
        fits = asyncio.gather(*(fit(visitor, seed, start) for seed, visitor in enumerate(visitors, 1)))
        for page in itertools.cycle(("", "data", "model", "topics")):
            if (await asyncio.wait([fits], timeout=1))[0]:
                break
            pages.append(await onlooker.open(page))
        waits, clicks, polls = zip(*fits.result(), strict=True)
        report("Fit, clicked by all at once, to the queue", clicks)
        report("Fit to the table of topics", waits)
        report("Progress bars meanwhile", list(itertools.chain(*polls)))
        report("Another visitor's pages meanwhile", pages)


def report(name: str, seconds: Any) -> None:
    median, high, longest = np.percentile(seconds, [50, 95, 100])
    print(f"{name:44} n={len(seconds):<5} median {median:6.2f} s   95% {high:6.2f} s   longest {longest:6.2f} s")


@contextlib.contextmanager
def serve(home: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [sys.executable, "-m", "topiclab", "app", "--classroom", "--host=127.0.0.1", f"--port={port}"]
    with subprocess.Popen(command, env=os.environ | {"TOPICLAB_HOME": str(home)}, stdout=subprocess.PIPE) as server:
        try:
            server.stdout.readline()
            time.sleep(3)
            yield port
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--visitors", type=int, default=30, choices=range(1, 101), metavar="N")
    parser.add_argument("--language", choices=["chinese", "english"], default="chinese")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        room, demo = Classroom(Workspace.open(Path(home))), demo_dataset(arguments.language)
        run = fit_dataset(demo, DEFAULT_MODEL, {}, Preparation())
        room.share("datasets", room.teacher.add_dataset(demo))
        room.share("runs", room.teacher.add_run(run))
        print(f"{arguments.visitors} visitors, {DEFAULT_MODEL} on {len(demo):,} posts, {thread_count()} cores")
        with serve(Path(home)) as port:
            asyncio.run(lesson(port, arguments.visitors))
        fitted = [info for own in room.visitors() for info in own.runs().values() if info.settings["seed"]]
        seeds = sorted(info.settings["seed"] for info in fitted if info.model == DEFAULT_MODEL)
        if seeds != list(range(1, arguments.visitors + 1)):
            raise RuntimeError(f"The saved runs do not have a seed for each visitor: {seeds}")


if __name__ == "__main__":
    main()
