"""`fit` and `report` beside those of another version of topiclab, such as the last release.

    git worktree add ../released COMMIT
    python benchmarks/versions.py ../released FILE...

The two take turns, as whole processes in empty workspaces. The first round compiles their kernels and is not counted.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from fusion import timed

ROUNDS = 3


def compare(file: Path, other: Path) -> None:
    versions = {"this": Path(__file__).resolve().parents[1], "other": other}
    seconds = defaultdict(list)
    for _ in range(1 + ROUNDS):
        for version, folder in versions.items():
            with tempfile.TemporaryDirectory() as scratch:
                run = Path(scratch, "run")
                for name, *arguments in ("fit", file, "--out", run), ("report", run, "--out", "{home}/report.html"):
                    seconds[name, version].append(timed("-m", "topiclab", name, *arguments, folder=folder)[0])
    for name in ("fit", "report"):
        ours, theirs = (statistics.median(seconds[name, version][1:]) for version in versions)
        print(
            f"{file.name}, {name}: {ours:.1f} s against {theirs:.1f} s, {theirs / ours:.2f} times as fast", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=Path, help="a checkout of the other version")
    parser.add_argument("files", nargs="+", type=Path)
    arguments = parser.parse_args()
    for file in arguments.files:
        compare(file.resolve(), arguments.other)


if __name__ == "__main__":
    main()
