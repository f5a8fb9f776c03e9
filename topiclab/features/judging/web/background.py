"""The judges' server as a process that the analyst's app starts, and that ends with the app."""

from __future__ import annotations

import os
import subprocess
import sys
import time

from topiclab.errors import InputError
from topiclab.features.judging.web.serving import is_serving, listen
from topiclab.store.workspace import Workspace


class BackgroundServer:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self, workspace: Workspace, host: str, port: int) -> None:
        """Returns once it listens."""
        self.stop()
        listen(workspace, host, port).close()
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
