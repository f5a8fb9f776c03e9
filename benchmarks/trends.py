"""Whether intervals and verdicts can be trusted, on synthetic posts; and how long `topiclab trends` takes.

python -m benchmarks.trends trust
python -m benchmarks.trends speed FILE    its posts, repeated to a million with new dates and authors
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import topiclab
from tests.streams import stream, usual_shares
from topiclab.features.trends.result import Trends
from topiclab.text.subset import Subset

KINDS = {
    "independent posts": {},
    "40 new authors a month": {"authors": 40},
    "40 authors who stay": {"authors": 40, "stay": True},
    "20 floods": {"floods": 20},
    "authors who stay, floods": {"authors": 40, "stay": True, "floods": 20},
    "bursts": {"bursts": 0.3},
    "authors who stay, floods, bursts": {"authors": 40, "stay": True, "floods": 20, "bursts": 0.3},
    "bursts, 6 months": {"bursts": 0.3, "months": 6},
    "bursts that last": {"bursts": 0.3, "lasting": 0.5},
    "bursts, 48 months, 20 topics": {"bursts": 0.3, "months": 48, "topics": 20},
}
RUNS, PLANTED_RUNS, POSTS = 300, 40, 20_000


def trends(seed: int, **kind: object) -> Trends:
    labels = stream(seed, posts=POSTS, **kind)
    return Trends(labels, subset := Subset(labels.dataset), subset.periods("month"))


def trust() -> None:
    """With bursts a month has no fixed true share, so only the change is held against the truth."""
    print("kind | shares covered | change covered | runs with a false finding | rise found | peak found and dated")
    for name, kind in KINDS.items():
        shares, changes, false, months = [], [], [], np.arange(kind.get("months", 12))
        for seed in range(RUNS):
            found = trends(seed, **kind)
            table, truth = found.labels.shares(found.periods), np.tile(usual_shares(len(found.changes)), len(months))
            shares.append(np.mean((table["low"] <= truth) & (truth <= table["high"])))
            changes.append(np.mean((found.changes["low"] <= 0) & (found.changes["high"] >= 0)))
            false.append(len(found.findings) > 0)
        planted = []
        for gain, wanted in ((0.05 * months / months[-1], "rose"), (0.15 * (months == 3), "peaked 2020-04")):
            runs = (trends(seed, gain=gain, **kind) for seed in range(PLANTED_RUNS))
            rows = (own.changes.set_index("category").loc[own.labels.names[-1]] for own in runs)
            planted.append(np.mean([f"{row['verdict']} {row['period']}".startswith(wanted) for row in rows]))
        figures = [np.nan if "bursts" in kind else np.mean(shares), np.mean(changes), np.mean(false), *planted]
        print(name, *(f"{figure:.1%}" for figure in figures), sep=" | ", flush=True)


def speed(file: Path, count: int = 1_000_000) -> None:
    rng, posts = np.random.default_rng(0), pd.read_csv(file, dtype=str)
    times = np.datetime64("2020-01-01T00:00:00") + rng.integers(0, 4 * 365 * 86_400, count)
    halves = (
        posts["text"].str[:50].sample(count, replace=True, random_state=0).to_numpy(),
        rng.choice(posts["text"].str[50:], count),
    )
    table = pd.DataFrame({"text": halves[0] + " " + halves[1], "time": times, "user": rng.zipf(1.2, count) % 50_000})
    with tempfile.TemporaryDirectory() as folder:
        topiclab.save(topiclab.fit(table, topics=40), f"{folder}/run")
        for period in ("month", "day"):
            start, flags = time.perf_counter(), ["--period", period, "--out", f"{folder}/out"]
            subprocess.run(
                [sys.executable, "-m", "topiclab", "trends", f"{folder}/run", *flags], check=True, capture_output=True
            )
            print(f"{count:,} posts by {period}: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["trust", "speed"])
    parser.add_argument("file", type=Path, nargs="?")
    arguments = parser.parse_args()
    trust() if arguments.what == "trust" else speed(arguments.file)
