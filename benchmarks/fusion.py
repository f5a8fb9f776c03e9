"""Fusion beside BERTopic: speed, agreement with known categories, and growth with the corpus.

    python benchmarks/fusion.py DATA_FOLDER speed|quality|encoder|small|trust|scale|large [--no-peer]

Times are of whole processes. Models are downloaded and our kernels compiled beforehand, but nothing about the corpus is
cached.
"""

from __future__ import annotations

import argparse
import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from sets import LABELLED

import topiclab
from topiclab.scores.evaluator import nmi
from topiclab.scores.pairing import best_pairs
from topiclab.store.workspace import Workspace

TWEETS, WEIBO = "tweets_health_2011_2015.csv.gz", "weibo_covid_2020.csv.gz"
ENGLISH, MULTILINGUAL = "all-MiniLM-L6-v2", "paraphrase-multilingual-MiniLM-L12-v2"
ENCODERS = dict.fromkeys(LABELLED, ENGLISH) | {"labelled_thucnews_titles": MULTILINGUAL}
BERTOPIC = """
import sys, pandas, bertopic
topics, _ = bertopic.BERTopic().fit_transform(pandas.read_csv(sys.argv[1])["text"].tolist())
print(f"{max(topics) + 1} topics, {topics.count(-1) / len(topics):.0%} outliers")
"""


def timed(*arguments: object, folder: Path | None = None) -> tuple[float, float, str]:
    """The seconds, peak gigabytes and output of Python run with these arguments in an empty workspace.

    The memory is the resident size of it and all its processes together, read 20 times a second. A topiclab in
    `folder` is used in place of the installed one.
    """
    with tempfile.TemporaryDirectory() as home, tempfile.TemporaryFile("w+") as output:
        command = [sys.executable, *(str(argument).replace("{home}", home) for argument in arguments)]
        start, peak = time.perf_counter(), 0
        environment = os.environ | {"TOPICLAB_HOME": home}
        process = psutil.Popen(command, cwd=folder, env=environment, stdout=output, stderr=subprocess.DEVNULL)
        watcher = threading.Thread(target=process.wait)
        watcher.start()
        while watcher.is_alive():
            with contextlib.suppress(psutil.Error):
                peak = max(peak, sum(own.memory_info().rss for own in (process, *process.children(recursive=True))))
            watcher.join(0.05)
        if process.returncode:
            raise SystemExit(f"Failed: {command}")
        output.seek(0)
        return time.perf_counter() - start, peak / 2**30, output.read()


def fit(file: Path, *flags: object) -> tuple[float, float, str]:
    return timed("-m", "topiclab", "fit", file, "--out", "{home}/run", *flags)


def speed(data: Path, peer: bool) -> None:
    timed("-m", "topiclab.workflow.warm_up")
    ours = {}
    for name in (TWEETS, WEIBO):
        runs = [fit(data / name) for _ in range(3)]
        ours[name] = statistics.median(seconds for seconds, _, _ in runs)
        print(f"topiclab, {name}: {ours[name]:.1f} s, {runs[0][1]:.2f} GB, {len(runs[0][2].splitlines())} topics")
    print(f"Weibo over tweets: {ours[WEIBO] / ours[TWEETS]:.1f}")
    if peer:
        timed("-c", f"import sentence_transformers as s; s.SentenceTransformer('{ENGLISH}')")
        seconds, gigabytes, found = timed("-c", BERTOPIC, data / TWEETS)
        print(f"BERTopic, {TWEETS}: {seconds:.0f} s, {gigabytes:.2f} GB, {found.strip()}")
        print(f"topiclab is {seconds / ours[TWEETS]:.0f} times as fast")


def quality(data: Path, peer: bool, with_encoder: bool = False) -> None:
    rows = {}
    for name, encoder in ENCODERS.items():
        posts = topiclab.read(data / f"{name}.csv.gz")
        classes = posts.table["label"].nunique()
        settings = {
            "label_column": "label",
            **({"encoder": encoder, "cache": Workspace.open().cache} if with_encoder else {}),
        }
        row = rows[name.removeprefix("labelled_")] = {"classes": classes}
        for title, topics in {"K given": classes, "own K": None}.items():
            runs = [topiclab.fit(posts, topics=topics, seed=seed, **settings) for seed in range(3)]
            row[f"Fusion, {title}"] = np.mean([run.info.scores["nmi"] for run in runs])
        row["its K"] = np.mean([run.info.topics for run in runs])
        if peer:
            row |= bertopic_scores(posts.texts.tolist(), posts.table["label"], encoder)
    table = pd.DataFrame(rows)
    print(table.assign(mean=table.mean(axis=1)).round(3).to_string())


def bertopic_scores(texts: list[str], labels: pd.Series, encoder: str) -> dict[str, float]:
    from bertopic import BERTopic
    from sklearn.cluster import KMeans

    model = BERTopic(embedding_model=encoder, language=None)
    topics, _ = model.fit_transform(texts)
    clusters = KMeans(labels.nunique(), n_init=3, random_state=0).fit_predict(model.umap_model.embedding_)
    return {"BERTopic, own K": nmi(labels, np.array(topics)), "its UMAP, k-means, K given": nmi(labels, clusters)}


def small(data: Path, _: bool) -> None:
    rows = {}
    for name in (LABELLED[0], LABELLED[1], LABELLED[4]):
        table = topiclab.read(data / f"{name}.csv.gz").table
        for posts in (300, 1000):
            samples = {seed: table.sample(posts, random_state=seed) for seed in range(3)}
            runs = [
                topiclab.fit(sample, topics=sample["label"].nunique(), seed=seed, label_column="label")
                for seed, sample in samples.items()
            ]
            rows[name, posts] = np.mean([run.info.scores["nmi"] for run in runs])
    print(pd.Series(rows).round(3).to_string(), f"\nmean {np.mean(list(rows.values())):.3f}")


def trust(data: Path, _: bool) -> None:
    """Other seeds, the truth of topic_share, and foreign posts."""
    for name in ("reviews_jd_phones.csv.gz", "weibo_covid_short_10k.csv.gz", TWEETS):
        posts = topiclab.read(data / name)
        labels = [topiclab.fit(posts, topics=25, seed=seed).result.labels for seed in range(3)]
        pairs = [best_pairs(pd.crosstab(*pair).to_numpy()) for pair in combinations(labels, 2)]
        print(f"{name}: {', '.join(f'{pair.similarity.sum() / len(labels[0]):.1%}' for pair in pairs)} stay")
    for name in LABELLED:
        posts = topiclab.read(data / f"{name}.csv.gz")
        for topics in (posts.table["label"].nunique(), None):
            found = pd.DataFrame([sureness(topiclab.fit(posts, topics=topics, seed=seed)) for seed in range(3)])
            print(f"{name}, K = {topics}: {found.mean().round(2).to_dict()}")
    tweets = topiclab.read(data / TWEETS).table.sample(frac=1, random_state=0)
    for fitted in (2000, len(tweets) - 5000):
        runs = [topiclab.fit(tweets[:fitted], seed=seed) for seed in range(3)]
        for name, new in {"unseen tweets": tweets[-5000:], "StackOverflow": data / f"{LABELLED[1]}.csv.gz"}.items():
            turned_away = np.mean([topiclab.label(run, new)["topic"].isna().mean() for run in runs])
            print(f"A run on {fitted:,} tweets turns away {turned_away:.1%} of {name}")


def sureness(run: topiclab.run.Run) -> dict[str, float]:
    """A post is right if its class is its topic's commonest. The fifths run from the least sure."""
    posts = run.posts().dropna(subset="topic").sort_values("topic_share", kind="stable")
    right = (posts["label"] == posts.groupby("topic")["label"].transform(lambda found: found.mode()[0])).to_numpy()
    fifths = {f"fifth {number}": part.mean() for number, part in enumerate(np.array_split(right, 5), 1)}
    return {"share": posts["topic_share"].mean(), "right": right.mean(), **fifths}


def recombined(file: Path, posts: int, seed: int = 0) -> pd.DataFrame:
    """Synthetic posts of the file's length and vocabulary: half of one post, and half of one soon after."""
    table, rng = pd.read_csv(file), np.random.default_rng(seed)
    texts = table["text"].tolist()
    cuts = [max(text.rfind(" ", 0, len(text) // 2), text.rfind("，", 0, len(text) // 2), 0) for text in texts]
    firsts = rng.integers(len(texts), size=posts)
    seconds = (firsts + rng.integers(1, 500, size=posts)) % len(texts)
    joined = [texts[a][: cuts[a]] + " " + texts[b][cuts[b] :] for a, b in zip(firsts, seconds, strict=True)]
    return table.iloc[firsts].assign(text=joined)


def scale(data: Path, _: bool) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "posts.csv"
        for posts in (1000, 100_000, 600_000, 1_000_000):
            recombined(data / TWEETS, posts).to_csv(file, index=False)
            commands = {"fusion": lambda: fit(file)}
            if posts in (1000, 600_000):
                commands["lda"] = lambda: fit(file, "--model", "lda")
                commands["read"] = lambda: timed("-m", "topiclab", "read", file)
                commands["emotions"] = lambda: timed("-m", "topiclab", "emotions", file, "--out", "{home}/emotions")
            for name, command in commands.items():
                seconds, gigabytes, _ = command()
                print(f"{posts:9,} posts, {name}: {seconds:.1f} s, {gigabytes:.2f} GB", flush=True)


def write_millions(data: Path, millions: int, file: Path) -> None:
    """Synthetic tweets, by 300,000 synthetic authors of whom a few write much."""
    for seed in range(millions):
        table = recombined(data / TWEETS, 1_000_000, seed)
        table["author"] = (300_000 * np.random.default_rng(seed).random(len(table)) ** 3).astype(int)
        table.to_csv(file, index=False, header=not seed, mode="a" if seed else "w")


def large(data: Path, _: bool) -> None:
    """One million posts in memory, and ten million in parts. It needs 10 GB in the temporary folder."""
    timed("-m", "topiclab.workflow.warm_up")
    for millions in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            file, run = Path(folder, "posts.csv"), Path(folder, "run")
            write_millions(data, millions, file)
            commands = {
                "fit": (file, "--out", run),
                "trends": (run, "--out", "{home}/out"),
                "label": (run, file, "--out", "{home}/out.csv"),
                "emotions": (file, "--out", "{home}/out"),
            }
            for name, arguments in commands.items():
                seconds, gigabytes, _ = timed("-m", "topiclab", name, *arguments)
                print(f"{millions:2} million posts, {name}: {seconds:.0f} s, {gigabytes:.2f} GB", flush=True)


def main() -> None:
    parts = {"speed": speed, "quality": quality, "encoder": lambda data, _: quality(data, False, True), "scale": scale}
    parts |= {"small": small, "trust": trust, "large": large}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--no-peer", action="store_true", help="leave out BERTopic, which takes minutes")
    arguments = parser.parse_args()
    parts[arguments.part](arguments.data, not arguments.no_peer)


if __name__ == "__main__":
    main()
