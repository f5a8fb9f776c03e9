"""Independent tasks: in this process, on its threads, on a pool of local processes, or on a Dask cluster.

A task is `work(shared, item, progress)`, where `work` is a function at the top level of a module. `shared` travels once
to each worker. No disk is assumed to be shared, and where a task runs never changes its output.
"""

from __future__ import annotations

import contextlib
import logging
import os
import threading
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, ThreadPoolExecutor, wait
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

from topiclab.errors import FIXABLE, InputError, explained
from topiclab.kernels.threads import thread_count
from topiclab.language.message import Message
from topiclab.limits import in_force
from topiclab.progress import SILENT, Progress
from topiclab.version import __version__

Output = TypeVar("Output")
Work = Callable[[Any, Any, Progress], Output]
Locally = Literal["in turn", "threads", "processes"]
_Outputs = Generator[tuple[int, Any], None, None]
"""Each task's place and output, as it is ready. Closing it stops the other tasks."""

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 60
_BYTES_PER_PROCESS = 3 * 2**30
_DIED = Message("The process that did this work ended unexpectedly, more than once, perhaps for lack of memory.")

_WORKING = Message("Working")

_cluster: ContextVar[Any] = ContextVar("cluster", default=None)
_worker_cache: ContextVar[Path | None] = ContextVar("worker_cache", default=None)
_one_at_a_time = threading.Lock()
_shared_in_pool: list[Any] = []


@dataclass(frozen=True)
class Failure:
    """Stands in for the output of a task that failed."""

    message: str
    trace: str = ""
    """Empty unless the fault is ours."""

    @classmethod
    def of(cls, error: Exception) -> Failure:
        if isinstance(error, FIXABLE):
            return cls(explained(error))
        message = Message("A fault in topiclab: {name}: {error}").format(name=type(error).__name__, error=error)
        return cls(message, "".join(traceback.format_exception(error)))


@contextlib.contextmanager
def on_cluster(scheduler: str | None) -> Iterator[None]:
    """Within this block, tasks go to the Dask scheduler at this address. With None they stay on this machine."""
    if not scheduler:
        yield
        return
    if not in_force().sources:
        raise InputError("In a classroom only the teacher can use a cluster.")
    client = _connect(scheduler)
    token = _cluster.set(client)
    try:
        _check_workers(client, scheduler)
        yield
    finally:
        _cluster.reset(token)
        client.close()


def is_on_cluster() -> bool:
    return _cluster.get() is not None


def cache_here(cache: Path | None) -> Path | None:
    """The cache that a task may use: the caller's on the caller's machine, and a worker's own on a cluster."""
    return _worker_cache.get() or cache


def run_tasks(
    work: Work[Output],
    shared: Any,
    items: Sequence[Any],
    progress: Progress = SILENT,
    stage: str = _WORKING,
    *,
    costs: Sequence[float] | None = None,
    locally: Locally = "in turn",
    most_processes: int | None = None,
) -> Iterator[tuple[int, Output | Failure]]:
    """Each item's place and output, as it is ready. A task that fails, or kills its worker, does not stop the others.

    `costs` are the tasks' relative lengths, for the progress. `locally` says how they run when there is no cluster.
    """
    costs = [1.0] * len(items) if costs is None else costs
    total, done = sum(costs) or 1.0, 0.0

    def progress_of(place: int) -> Progress:
        return Progress(lambda part, _: progress((done + part * costs[place]) / total, stage))

    if is_on_cluster():
        outputs = _on_workers(_cluster.get(), work, shared, items)
    elif locally == "processes" and (size := pool_size(min(len(items), most_processes or len(items)))) > 1:
        outputs = _on_processes(size, work, shared, items)
    elif locally == "threads":
        outputs = _on_threads(work, shared, items)
    else:
        outputs = ((place, _attempt(work, shared, item, progress_of(place))) for place, item in enumerate(items))
    progress(0, stage)
    with contextlib.closing(outputs):
        for place, output in outputs:
            done += costs[place]
            progress(done / total, stage)
            yield place, output


def map_tasks(
    work: Work[Output],
    shared: Any,
    items: Sequence[Any],
    progress: Progress = SILENT,
    stage: str = _WORKING,
    *,
    locally: Locally = "in turn",
    most_processes: int | None = None,
) -> list[Output]:
    """All outputs, in order. The first failure stops the rest, and is raised."""
    outputs: dict[int, Output] = {}
    for place, output in run_tasks(
        work, shared, items, progress, stage, locally=locally, most_processes=most_processes
    ):
        outputs[place] = or_raise(output)
    return [outputs[place] for place in range(len(items))]


def or_raise(output: Output | Failure) -> Output:
    if isinstance(output, Failure):
        raise RuntimeError(output.trace) if output.trace else InputError(output.message)
    return output


def pool_size(tasks: int) -> int:
    import psutil

    return max(1, min(tasks, thread_count(), psutil.virtual_memory().available // _BYTES_PER_PROCESS))


def _attempt(work: Work[Output], shared: Any, item: Any, progress: Progress = SILENT) -> Output | Failure:
    try:
        return work(shared, item, progress)
    except BrokenPipeError:
        raise  # nobody is listening to the progress any more
    except Exception as error:
        return Failure.of(error)


def _on_threads(work: Work[Any], shared: Any, items: Sequence[Any]) -> _Outputs:
    threads = ThreadPoolExecutor(thread_count())
    try:
        yield from enumerate(threads.map(partial(_attempt, work, shared), items))
    finally:
        threads.shutdown(cancel_futures=True)


def _deal(
    items: Sequence[Any],
    workers: Callable[[], Iterable[Any]],
    submit: Callable[[Any, Any], Any],
    wait_for: Callable[[list[Any], float, str], Any],
    death: type[Exception],
) -> _Outputs:
    """Hand each of the `workers` one item at a time. `death` is what a future raises if its worker died.

    Left to itself, Dask piles a few long tasks on the worker that holds `shared`. A task whose worker died runs again
    at the end, alone, since another may have been to blame.
    """
    waiting, suspects, is_alone = deque(range(len(items))), deque[int](), False
    running: dict[Any, tuple[int, Any]] = {}
    while waiting or running or suspects:
        if not waiting and not running:
            waiting, is_alone = deque([suspects.popleft()]), True
        for worker in sorted(set(workers()) - {worker for _, worker in running.values()})[: len(waiting)]:
            place = waiting.popleft()
            running[submit(worker, items[place])] = place, worker
        wait_for(list(running), 1, FIRST_COMPLETED)
        for future in [future for future in running if future.done()]:
            place, _ = running.pop(future)
            try:
                yield place, future.result()
            except death:
                if is_alone:
                    yield place, Failure(_DIED)
                else:
                    suspects.append(place)


def _on_processes(size: int, work: Work[Any], shared: Any, items: Sequence[Any]) -> _Outputs:
    """Each process is a pool of its own, since a death breaks every task of its pool."""
    # Unlike the standard library's pool, loky does not run the user's script again in each process.
    from joblib.externals.loky import ProcessPoolExecutor

    threads = dict.fromkeys(("TOPICLAB_THREADS", "OMP_NUM_THREADS"), str(thread_count() // size))
    pools: dict[int, Any] = {}

    def submit(number: int, item: Any) -> Future[Any]:
        if number in pools:
            with contextlib.suppress(BrokenExecutor):
                return pools[number].submit(_in_pool, work, item)
            pools[number].shutdown()
        pools[number] = ProcessPoolExecutor(1, initializer=_end_with, initargs=(os.getpid(),), env=threads)
        pools[number].submit(_keep, shared)
        return pools[number].submit(_in_pool, work, item)

    is_interrupted = True
    try:
        yield from _deal(items, lambda: range(size), submit, wait, BrokenExecutor)
        is_interrupted = False
    finally:
        for pool in pools.values():
            pool.shutdown(kill_workers=is_interrupted)


def _end_with(parent: int) -> None:
    """Cancelling a job kills its process, which then cannot end its pool."""
    import psutil

    def watch() -> None:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(parent)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.3)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _keep(shared: Any) -> None:
    from joblib.externals.loky import process_executor

    # loky takes a growth of 300 MB for a leak, and puts a process that lacks `shared` in this one's place.
    process_executor._MAX_MEMORY_LEAK_SIZE = float("inf")
    _shared_in_pool.append(shared)


def _in_pool(work: Work[Any], item: Any) -> Any:
    return _attempt(work, _shared_in_pool[0], item)


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'A cluster needs Dask, which is not installed. Run pip install "topiclab[cluster]", or work without '
            "one (--scheduler)."
        ) from None
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we say what went wrong, without tracebacks
    try:
        return Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise InputError(
            "No Dask scheduler answers at '{scheduler}'. Check that it is running, and give the address "
            "(--scheduler) that it printed, such as tcp://127.0.0.1:8786."
        ).format(scheduler=scheduler) from error


def _check_workers(client: Any, scheduler: str) -> None:
    try:
        client.wait_for_workers(1, CONNECT_SECONDS)
    except TimeoutError:
        raise InputError("The cluster at '{scheduler}' has no workers. Start some with `dask worker`.").format(
            scheduler=scheduler
        ) from None

    def version() -> str:
        # Nested, so that it travels as code and can run where topiclab is missing.
        try:
            from topiclab.version import __version__
        except ImportError:
            return Message("no topiclab")
        return f"topiclab {__version__}"

    found = client.run(version) | {Message("the scheduler"): client.run_on_scheduler(version)}
    for machine, installed in found.items():
        if installed != f"topiclab {__version__}":
            raise InputError(
                "On the cluster, {machine} has {installed}. Install topiclab {version} there, as it is here."
            ).format(machine=machine, installed=installed, version=__version__)


@dataclass(frozen=True)
class _Parcel:
    """Keeps Dask from looking into lists and dicts for its own keys and tasks."""

    content: Any


def _on_workers(client: Any, work: Work[Any], shared: Any, items: Sequence[Any]) -> _Outputs:
    """Not through `client.get_executor`, whose futures never end if a worker dies while its output is fetched."""
    import distributed

    def send(*call: Any, **options: Any) -> Any:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # of large arguments
            return client.submit(*call, pure=False, **options)

    def submit(worker: str, item: Any) -> Any:
        return send(_in_worker, work, sent, _Parcel(item), workers=[worker], allow_other_workers=True)

    def wait_for(futures: list[Any], seconds: float, until: str) -> None:
        with contextlib.suppress(TimeoutError), client.as_current():
            distributed.wait(futures, seconds, until)

    try:
        # Scattered data is lost with its worker. As a task's argument it stays with the scheduler.
        sent = send(_Parcel, _Parcel(shared))
        yield from _deal(items, partial(_workers_of, client), submit, wait_for, distributed.KilledWorker)
    except (OSError, CancelledError) as error:
        raise InputError("The connection to the cluster was lost. Check its scheduler, and try again.") from error


def _workers_of(client: Any) -> Iterable[str]:
    """Waits a while if there are none, since a dead one may be started again."""
    deadline = time.monotonic() + WORKERLESS_SECONDS
    while client.status == "running":
        if workers := client.nthreads():
            return workers
        if time.monotonic() >= deadline:
            raise InputError("All the cluster's workers have gone. Start some, and try again.")
        time.sleep(1)
    raise ConnectionError


def _in_worker(work: Work[Any], shared: _Parcel, item: _Parcel) -> Any:
    from distributed import get_worker

    # The limit on BLAS threads and torch's seed belong to the process, so tasks side by side would disturb each other.
    with _one_at_a_time:
        _worker_cache.set(Path(get_worker().local_directory) / "topiclab-cache")
        return _attempt(work, shared.content.content, item.content)
