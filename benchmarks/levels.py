"""Levels of the tree beside direct fits, and how long a change of level takes.

python benchmarks/levels.py DATA_FOLDER
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sets import LABELLED, TITLES

import topiclab
from topiclab.run import Run
from topiclab.scores.evaluator import nmi
from topiclab.workflow.edits import at_level


def agreement(run: Run) -> float:
    return nmi(run.result.labels, pd.factorize(run.dataset.table["label"])[0][run.corpus.rows])


def quality(file: Path) -> pd.Series:
    """NMI at the true number of classes, as a mean over three seeds."""
    posts, rows = topiclab.read(file), []
    classes = posts.table["label"].nunique()
    for seed in range(3):
        half, direct, twice = (topiclab.fit(posts, topics=k, seed=seed) for k in (classes // 2, classes, 2 * classes))
        runs = half, at_level(half, classes), direct, at_level(twice, classes), twice
        rows.append(list(map(agreement, runs)))
    return pd.Series(np.mean(rows, axis=0), ["half", "divided", "direct", "joined", "twice"])


def speed(file: Path) -> dict[str, float]:
    """Seconds, with the topics' names. The first change grows the tree."""
    run, seconds = topiclab.fit(file, topics=25), {}
    for title, level in {"first, to 8": 8, "to 10": 10, "to 50": 50, "to 100": 100}.items():
        start = time.perf_counter()
        run = at_level(run, level)
        assert len(run.topic_names) == level
        seconds[title] = round(time.perf_counter() - start, 2)
    return seconds


if __name__ == "__main__":
    data = Path(sys.argv[1])
    table = pd.DataFrame([quality(data / f"{name}.csv.gz") for name in LABELLED], list(TITLES.values()))
    print(pd.concat([table, table.mean().to_frame("Mean").T]).round(3))
    for name in ("tweets_health_2011_2015", "weibo_covid_2020"):
        print(name, speed(data / f"{name}.csv.gz"))
