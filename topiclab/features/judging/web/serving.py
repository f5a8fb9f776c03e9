"""Running the judges' server, and finding the one that runs."""

from __future__ import annotations

import os
import socket
import subprocess
import sys
import time
from collections.abc import Callable

from filelock import FileLock, Timeout

from topiclab.addresses import LOOPBACK, web_addresses
from topiclab.errors import InputError
from topiclab.features.judging.items import Judge
from topiclab.store.workspace import Workspace

DEFAULT_PORT = 8600


def serve(workspace: Workspace, host: str, port: int, on_listening: Callable[[], None]) -> None:
    """Serve every study of the workspace until the process is told to stop."""
    import uvicorn

    from topiclab.features.judging.web.app import judges_app

    listener = _listen(workspace, host, port)
    workspace.remember(judges_server={"host": host, "port": port})
    # Requests are not logged: their addresses hold the judges' tokens.
    config = uvicorn.Config(
        judges_app(workspace), log_level="warning", access_log=False, ws="none", timeout_graceful_shutdown=3
    )
    with listener, _lock(workspace):
        on_listening()
        uvicorn.Server(config).run([listener])


class BackgroundServer:
    """The server as a process that the analyst's app starts, and that ends with the app."""

    _process: subprocess.Popen[bytes] | None = None

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self, workspace: Workspace, host: str, port: int) -> None:
        """Returns once it listens."""
        self.stop()
        _listen(workspace, host, port).close()
        command = [sys.executable, "-P", "-m", "topiclab", "judge", "serve", "--until-input-ends"]
        self._process = subprocess.Popen(
            [*command, f"--host={host}", f"--port={port}"],
            stdin=subprocess.PIPE,
            env=os.environ | {"TOPICLAB_HOME": str(workspace.root)},
        )
        while not is_serving(workspace):
            if not self.is_running:
                raise InputError("The judges' server did not start. The window of topiclab may show the cause.")
            time.sleep(0.1)

    def stop(self) -> None:
        if process := self._process:
            self._process = None
            with process:
                process.terminate()


def _listen(workspace: Workspace, host: str, port: int) -> socket.socket:
    if is_serving(workspace):
        raise InputError("The judges' server is running already, at {address}. Stop it first.").format(
            address=addresses(workspace)[0]
        )
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InputError(
            "The judges' server cannot listen on port {port} of {host} ({cause}). Choose another port (--port), or "
            "check the address (--host)."
        ).format(port=port, host=host, cause=error.strerror) from error


def is_serving(workspace: Workspace) -> bool:
    try:
        with _lock(workspace).acquire(timeout=0.1):
            return False
    except Timeout:
        return True


def last_place(workspace: Workspace) -> tuple[str, int]:
    """The host and port on which the server listens, or listened last."""
    place = workspace.recall("judges_server", {"host": LOOPBACK, "port": DEFAULT_PORT})
    return place["host"], place["port"]


def addresses(workspace: Workspace) -> list[str]:
    """Where judges can reach it, the likeliest first."""
    return web_addresses(*last_place(workspace))


def link(address: str, judge: Judge) -> str:
    return "" if judge.token is None else f"{address.rstrip('/')}/j/{judge.token}"


def _lock(workspace: Workspace) -> FileLock:
    """The system releases it when the server dies, however that happens."""
    return FileLock(workspace.root / ".judges-server.lock")
