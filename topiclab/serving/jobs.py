"""Long work in a process of its own, with a queue, progress and cancelling.

A task is a function `task(workspace, progress, **arguments)` in `topiclab.workflow`, with arguments and a result that
JSON can hold. The worker, which is this module run as a program, reports in lines of JSON.
"""

from __future__ import annotations

import contextlib
import importlib
import io
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import pandas as pd

from topiclab.errors import InputError
from topiclab.executor import Failure
from topiclab.language.message import Message, from_json, to_json
from topiclab.limits import Limits, impose
from topiclab.progress import Progress
from topiclab.serving import policy
from topiclab.serving.classroom import VisitorWorkspace
from topiclab.store.workspace import Workspace

State = Literal["waiting", "running", "done", "failed", "cancelled"]


@dataclass(eq=False)
class Job:
    workspace: Workspace
    kind: str
    request: dict[str, Any]
    state: State = "waiting"
    done: float = 0.0
    stage: str = Message("Starting")
    previews: dict[str, pd.DataFrame] = field(default_factory=dict)
    result: Any = None
    error: str = ""
    has_had_its_turn: bool = False
    _first_report: tuple[float, float] | None = None
    _process: subprocess.Popen[str] | None = None

    @property
    def is_active(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def is_visitors(self) -> bool:
        return isinstance(self.workspace, VisitorWorkspace)

    @property
    def seconds_left(self) -> float | None:
        if self._first_report is None:
            return None
        since, done_then = self._first_report
        gained = self.done - done_then
        return (time.monotonic() - since) * (1 - self.done) / gained if gained > 0.02 else None

    def cancel(self, reason: str = "") -> None:
        if self.is_active:
            self.error, self.state = reason, "failed" if reason else "cancelled"
            if self._process:
                self._process.kill()

    def run(self) -> None:
        try:
            with contextlib.suppress(BrokenPipeError):  # the worker was ended before it had read its request
                self._follow_worker()
        finally:
            if self.state == "running":
                self.error = Message(
                    "The work stopped unexpectedly, perhaps for lack of memory. Earlier runs are unharmed. The "
                    "window in which topiclab was started may show the cause."
                )
                self.state = "failed"
            if self.state != "done":
                with contextlib.suppress(OSError):
                    self.workspace.tidy()

    def _follow_worker(self) -> None:
        command = [sys.executable, "-P", "-m", __name__]
        environment, pipe = os.environ | (policy.VISITOR_ENVIRONMENT if self.is_visitors else {}), subprocess.PIPE
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8", env=environment) as process:
            self._process = process
            assert process.stdin and process.stdout
            if not self.is_active:
                process.kill()
                return
            if self.is_visitors:
                _yield_to_pages(process.pid)
            limits = asdict(policy.VISITOR_LIMITS if self.is_visitors else Limits())
            process.stdin.write(json.dumps({**self.request, "root": str(self.workspace.root), "limits": limits}))
            process.stdin.close()
            for line in process.stdout:
                if self.state == "running":
                    self._receive(**from_json(line))

    def _receive(self, event: str, **content: Any) -> None:
        if event == "progress":
            self.done, self.stage = min(max(content["done"], self.done), 1.0), content["stage"]
            self._first_report = self._first_report or (time.monotonic(), self.done)
        elif event == "preview":
            table = pd.read_json(io.StringIO(content["table"]), orient="table")
            self.previews = {**self.previews, content["name"]: table}
        elif event == "result":
            self.result, self.state = content["result"], "done"
        else:
            self.error, self.state = content["message"], "failed"


class JobQueue:
    """Runs a few jobs at a time. A workspace has one job of each kind.

    The owner's jobs go first. A classroom's visitors take turns in the order in which they came, with one job each,
    which gives way after `turn_seconds` if others are waiting.
    """

    def __init__(self, at_once: int = 2, turn_seconds: float = 60) -> None:
        self._at_once, self._turn_seconds = at_once, turn_seconds
        self._jobs: dict[tuple[Workspace, str], Job] = {}
        self._threads: dict[Job, threading.Thread] = {}
        self._lock = threading.RLock()

    def start(self, workspace: Workspace, kind: str, task: Callable[..., Any], **arguments: Any) -> Job:
        if isinstance(workspace, VisitorWorkspace):
            workspace.require_room()
        job = Job(workspace, kind, {"module": task.__module__, "task": task.__name__, "arguments": arguments})
        with self._lock:
            if (current := self.find(workspace, kind)) and current.is_active:
                return current
            if job.is_visitors and any(other.workspace == workspace for other in self.active()):
                raise InputError("You have other work in the queue. Wait for it to end, or cancel it on its page.")
            self.forget(workspace, kind)
            self._jobs[workspace, kind] = job
            self._advance()
        return job

    def find(self, workspace: Workspace, kind: str) -> Job | None:
        return self._jobs.get((workspace, kind))

    def forget(self, workspace: Workspace, kind: str) -> None:
        with self._lock:
            self._jobs.pop((workspace, kind), None)

    def active(self) -> list[Job]:
        return [job for job in list(self._jobs.values()) if job.is_active]

    def place(self, job: Job) -> int:
        """A waiting job's place in the queue, from 1."""
        waiting = self._waiting()
        return waiting.index(job) + 1 if job in waiting else 0

    def cancel_all(self, only_visitors: bool = False) -> None:
        """Returns when their processes have ended, so that nothing more is written."""
        with self._lock:
            jobs = {key: job for key, job in self._jobs.items() if job.is_visitors or not only_visitors}
            for key, job in jobs.items():
                job.cancel()
                del self._jobs[key]
            ending = [thread for job, thread in self._threads.items() if job in jobs.values()]
        for thread in ending:
            thread.join(10)

    def _waiting(self) -> list[Job]:
        return sorted((job for job in self.active() if job.state == "waiting"), key=lambda job: job.is_visitors)

    def _advance(self) -> None:
        with self._lock:
            waiting = self._waiting()
            while waiting and len(self._threads) < self._at_once:
                job = waiting.pop(0)
                job.state = "running"
                self._threads[job] = threading.Thread(target=self._run, args=(job,), daemon=True)
                self._threads[job].start()
            overdue = [job for job in self._threads if job.has_had_its_turn]
            if waiting and overdue and all(job.is_active for job in self._threads):
                overdue[0].cancel(
                    Message(
                        "This was stopped after more than {turn_seconds:.0f} seconds, because others were waiting. "
                        "Try fewer posts or a quicker model, or try again when the queue is empty."
                    ).format(turn_seconds=self._turn_seconds)
                )

    def _run(self, job: Job) -> None:
        def end_turn() -> None:
            job.has_had_its_turn = job.is_visitors
            self._advance()

        timer = threading.Timer(self._turn_seconds, end_turn)
        timer.start()
        try:
            job.run()
        finally:
            timer.cancel()
            with self._lock:
                del self._threads[job]
                self._advance()


def _yield_to_pages(pid: int) -> None:
    import psutil

    with contextlib.suppress(psutil.Error):
        psutil.Process(pid).nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", 15))


def _work() -> None:
    # Libraries print; only our lines may reach the pipe.
    pipe = os.fdopen(os.dup(1), "w", encoding="utf-8", errors="replace")
    os.dup2(2, 1)
    last_report = 0.0, ""

    def send(event: str, **content: Any) -> None:
        pipe.write(to_json({"event": event, **content}) + "\n")
        pipe.flush()

    def report(done: float, stage: str) -> None:
        nonlocal last_report
        if time.monotonic() - last_report[0] > 0.1 or stage != last_report[1]:
            last_report = time.monotonic(), stage
            send("progress", done=float(done), stage=stage)

    def preview(name: str, table: pd.DataFrame) -> None:
        send("preview", name=name, table=table.to_json(orient="table", index=False))

    request = json.load(sys.stdin)
    impose(Limits(**request["limits"]))
    task = getattr(importlib.import_module(request["module"]), request["task"])
    try:
        result = task(Workspace(Path(request["root"])), Progress(report, preview), **request["arguments"])
    except BrokenPipeError:
        return  # the app was closed
    except Exception as error:
        failure = Failure.of(error)
        send("error", message=failure.message)
        sys.stderr.write(failure.trace)
    else:
        send("result", result=result)


if __name__ == "__main__":
    _work()
