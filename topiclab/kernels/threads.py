"""Threads for work that releases the GIL. How many there are never changes a result, only its speed."""

import functools
import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Output = TypeVar("Output")
_IN_POOL = "topiclab-kernels"


def thread_count() -> int:
    """TOPICLAB_THREADS if set, else the cores this process may use."""
    asked = os.environ.get("TOPICLAB_THREADS", "")
    if asked.isdecimal() and int(asked) > 0:
        return int(asked)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@functools.cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads, _IN_POOL)


def _keeps_to_its_thread() -> bool:
    """The pool's own threads must never wait for the pool."""
    return thread_count() == 1 or threading.current_thread().name.startswith(_IN_POOL)


def in_threads(work: Callable[[Item], Output], items: Iterable[Item]) -> list[Output]:
    """`work` on each item, with the outputs in order. Called from within such work, it keeps to its thread."""
    items = list(items)
    if len(items) < 2 or _keeps_to_its_thread():
        return [work(item) for item in items]
    return list(_pool(thread_count()).map(work, items))


def in_blocks(work: Callable[[slice], Output], length: int, block: int = 2048) -> list[Output]:
    """`work` on consecutive slices of `range(length)`. The cuts do not depend on the number of threads."""
    return in_threads(work, (slice(start, min(start + block, length)) for start in range(0, length, block)))


def together(first: Callable[[], Item], second: Callable[[], Output]) -> tuple[Item, Output]:
    """Both at once. The first keeps the caller's thread, and either may use `in_threads`."""
    if _keeps_to_its_thread():
        return first(), second()
    with ThreadPoolExecutor(1) as aside:
        later = aside.submit(second)
        return first(), later.result()
