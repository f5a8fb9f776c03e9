"""The limits that a program may tighten. It hands them in as it starts, and they hold in all its threads."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Limits:
    """A million Weibo posts, about 800 MB, fit well inside the usual ones."""

    size: int = 2000 * 2**20
    """Bytes of all the files of one reading, after unpacking."""
    rows: int = 5_000_000
    cells: int = 100_000_000
    files: int = 100_000
    fits: int = 2000
    """Of one experiment."""
    sources: bool = True
    """Whether settings may name files on this machine, models to download and clusters."""


WITH_DISK = Limits(size=50_000 * 2**20, rows=50_000_000, cells=5_000_000_000)
"""Of the commands that keep a large file on disk and work in parts."""

_limits = Limits()


def in_force() -> Limits:
    return _limits


def impose(limits: Limits) -> None:
    global _limits
    _limits = limits
