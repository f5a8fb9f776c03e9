"""Timing work without the loading that only the first of its kind in a process has to wait for."""

from __future__ import annotations

import builtins
import functools
import threading
import time
from collections.abc import Iterator
from contextlib import ContextDecorator, contextmanager
from typing import Any


class _Loading(ContextDecorator):
    """Stops the clock while any thread is inside, since a fit's kernels are loaded by the threads that run them."""

    def __init__(self) -> None:
        self._lock, self._inside, self._since, self._lost = threading.RLock(), 0, 0.0, 0.0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._since = time.perf_counter()
            self._inside += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                self._lost += time.perf_counter() - self._since

    def clock(self) -> float:
        with self._lock:
            return (self._since if self._inside else time.perf_counter()) - self._lost


loading = _Loading()
"""A block or a function that is not to count. Imports and numba's kernels need no such mark."""


@contextmanager
def timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    _watch_kernels()
    # Libraries import parts of themselves on first use, so importing them beforehand would not do.
    usual = builtins.__import__
    if is_outermost := not hasattr(usual, "__wrapped__"):
        builtins.__import__ = loading(usual)
    start = loading.clock()
    try:
        yield
    finally:
        if is_outermost:
            builtins.__import__ = usual
    seconds[stage] = round(loading.clock() - start, 3)


@functools.cache
def _watch_kernels() -> None:
    from numba.core import event

    class Listener(event.Listener):
        def on_start(self, _: Any) -> None:
            loading.__enter__()

        def on_end(self, _: Any) -> None:
            loading.__exit__()

    event.register("numba:compiler_lock", Listener())  # held to compile a kernel, and to read one from the cache
