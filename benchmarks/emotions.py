"""How well both scorers agree with people's labels, and how long `topiclab emotions` takes beside `fit`.

python benchmarks/emotions.py DATA_FOLDER [--speed]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score

from topiclab.reading import ReadOptions, read_frame
from topiclab.text.lexicon import SCORERS, built_in_lexicon
from topiclab.workflow.emotions import find_emotions

# The column to compare, its labels under each set's names, and the classes that the mean is over.
SETS = {
    "emotion_weibo_smp2020": (
        "emotion",
        {"joy": "happy", "love": "happy", "anger": "angry", "disgust": "angry", "sadness": "sad", "none": "neutral"},
        ["happy", "angry", "sad", "fear", "surprise", "neutral"],
    ),
    "emotion_weibo_nlpcc2014": (
        "emotion",
        {"joy": "happiness", "love": "like"},
        ["happiness", "like", "surprise", "sadness", "disgust", "fear", "anger"],
    ),
    "polarity_tweeteval": ("polarity", {}, ["positive", "neutral", "negative"]),
    "emotion_goemotions": (
        "emotion",
        {"love": "joy", "none": "neutral"},
        ["joy", "surprise", "sadness", "disgust", "fear", "anger", "neutral"],
    ),
}
LEARNED_FROM = {"emotion_goemotions": 40_000}
"""So many first rows are left out."""
# Synthetic, and not among the posts that the weights were learned from.
NEUTRAL = {
    "emotion_weibo_smp2020": ["会议定于周四下午举行。", "这条线路共设十二个车站。", "表格可以在网站上下载。"],
    "polarity_tweeteval": [" The meeting is on Thursday.", " The line has twelve stops.", " The form is online."],
}
MOURNING = "2020-04-04"
ROUNDS = 3


def table_of(name: str) -> pd.DataFrame:
    return pd.read_csv(ARGS.data / f"{name}.csv.gz", dtype=str, keep_default_na=False)[LEARNED_FROM.get(name, 0) :]


def scored(table: pd.DataFrame, scorer: str):
    return find_emotions(read_frame(table, ReadOptions(text_column="text")), built_in_lexicon().read_by(scorer))


def agreement(scorer: str) -> None:
    """A post with no words of its own counts as one with no emotion."""
    for name, (column, renamed, classes) in SETS.items():
        posts = scored(table_of(name), scorer).posts()
        found = posts[column].astype(object).fillna("").replace({"": "none" if column == "emotion" else "neutral"})
        truth, found = posts["label"], found.replace(renamed)
        whole = f1_score(truth, found, labels=classes, average=None)
        # Only the first, third, fifth... rows were in view while the scorers were made.
        unseen = f1_score(truth[1::2], found[1::2], labels=classes, average="macro")
        error = truth.value_counts().sub(found.value_counts(), fill_value=0).abs().sum() / 2 / len(posts)
        print(f"{name}: {len(posts):,} posts, macro-F1 {whole.mean():.3f}, on the unseen half {unseen:.3f}")
        print(
            f"    right {np.mean(truth == found):.3f}, error of the shares {error:.3f};",
            *(f"{c} {f:.2f}," for c, f in zip(classes, whole, strict=True)),
        )


def plausibility(scorer: str) -> None:
    reviews = scored(table_of("reviews_jd_phones"), scorer).posts()
    for stars, polarity in (("1", "negative"), ("5", "positive")):
        found = reviews["polarity"][reviews["rating"] == stars]
        print(f"{stars}-star reviews {polarity}: {np.mean(found == polarity):.1%}")
    days = scored(table_of("weibo_covid_2020"), scorer).shares("day").pivot(index="period", columns="category")["share"]
    places = days.rank(ascending=False).loc[MOURNING]
    print(
        f"{MOURNING}, of {len(days)} days: {places['sadness']:.0f}. in sadness, {places['positive']:.0f}. in positive"
    )
    for name, sentences in NEUTRAL.items():
        table = table_of(name)
        longer = (table.assign(text=table["text"] + "".join(sentences[:count])) for count in range(len(sentences) + 1))
        shares = (1 - scored(posts, scorer).totals().set_index("category")["share"]["none"] for posts in longer)
        print(f"{name}, with an emotion after 0 to 3 neutral sentences:", *(f"{share:.1%}" for share in shares))


def speed() -> None:
    """Whole processes with an empty workspace, in turns. A first round, on few posts, compiles the kernels."""
    seconds: dict[str, list[float]] = {"emotions": [], "fit": []}
    for file in ["weibo_covid_short_10k", *["weibo_covid_2020"] * ROUNDS]:
        for command, times in seconds.items():
            with tempfile.TemporaryDirectory() as folder:
                arguments = [command, str(ARGS.data / f"{file}.csv.gz"), "--out", f"{folder}/out"]
                start = time.perf_counter()
                subprocess.run(
                    [sys.executable, "-m", "topiclab", *arguments],
                    env=os.environ | {"TOPICLAB_HOME": f"{folder}/home"},
                    check=True,
                    capture_output=True,
                )
                times.append(time.perf_counter() - start)
    for command, times in seconds.items():
        print(f"topiclab {command} on weibo_covid_2020: {statistics.median(times[1:]):.1f} s, median of {ROUNDS}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--speed", action="store_true", help="time the commands instead")
    ARGS = parser.parse_args()
    if ARGS.speed:
        speed()
    for scorer in () if ARGS.speed else SCORERS:
        print(f"\n--scorer {scorer}")
        agreement(scorer)
        plausibility(scorer)
