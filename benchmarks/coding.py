"""What checks are worth: the coverage and width of corrected shares, the accuracy of `code`, and the time to learn.

python benchmarks/coding.py DATA_FOLDER {coverage,accuracy,speed} [--redraws 200] [--checks 300] [--sets NAME ...]
"""

import argparse
import dataclasses
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import pandas as pd
from sets import LABELLED
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

import topiclab
from topiclab.features.coding.checks import Scheme
from topiclab.features.coding.post_features import post_features
from topiclab.labels import Labels, wilson_interval
from topiclab.text.subset import Subset
from topiclab.vectors.sphere import kmeans
from topiclab.workflow.coding import EMOTION_SCHEME, code_posts, column_checks
from topiclab.workflow.emotions import find_emotions, with_checks

EMOTION_SETS = [
    *("emotion_weibo_smp2020", "emotion_weibo_nlpcc2014", "emotion_goemotions"),
    *("polarity_tweeteval", "reviews_jd_phones"),
]
STARS = {"1": "negative", "2": "negative", "3": "neutral", "4": "positive", "5": "positive"}
PERIODS = 20


class Labelled:
    """A set in which people labelled every post, and of which the product is shown only some answers."""

    def __init__(self, data, name):
        table = pd.read_csv(data / f"{name}.csv.gz", dtype=str, keep_default_na=False)
        said = table.pop("label") if "label" in table else table.pop("rating").map(STARS)
        self.dataset = topiclab.read(table, text_column="text")
        self.said = said.iloc[self.dataset.table.index].set_axis(self.dataset.table.index)
        self.scored = find_emotions(self.dataset) if name in EMOTION_SETS else None
        self.scheme = EMOTION_SCHEME if self.scored else Scheme("all", "all", sorted(set(said)))
        self.truth = self.learn(np.arange(len(self.dataset)))

    def learn(self, rows):
        """The labels of `emotions --checked` or `code`, without reading and scoring the posts each time."""
        column = self.said.where(np.isin(np.arange(len(self.said)), rows), "")
        filled = dataclasses.replace(self.dataset, table=self.dataset.table.assign(checked=column))
        checks = column_checks(filled, "checked", self.scheme)
        if self.scored is None:
            return code_posts(self.dataset, checks).labels
        return with_checks(self.scored, checks).checked_apart[-1]

    def divisions(self):
        """The set's own groups and months; clusters of subjects; and periods planted with and without a change."""
        rng, truth, dataset = np.random.default_rng(0), self.truth.of_post, self.dataset
        swing = np.sin(np.linspace(0, 2 * np.pi, PERIODS) + rng.uniform(0, 2 * np.pi, (len(self.truth.names), 1)))
        planted = (0.7 * swing[truth] + rng.gumbel(size=(len(truth), PERIODS))).argmax(axis=1)
        subjects = kmeans(post_features(dataset, self.scored is None).vectors, PERIODS, rng)
        made = {"subjects": subjects, "changing": planted, "steady": rng.integers(PERIODS, size=len(truth))}
        made["thirds"] = planted * 3 // PERIODS
        found = {name: Labels(dataset, "bin", list(map(str, range(of.max() + 1))), of) for name, of in made.items()}
        if dataset.groups is not None:
            found["groups"] = Labels.of_groups(dataset)
        if dataset.is_dated:
            found["months"] = Subset(dataset).periods("month")
        return {"overall": None, **found}


def coverage(data, names, redraws, size):
    for name in names:
        labelled, figures = Labelled(data, name), defaultdict(list)
        divisions, is_used = labelled.divisions(), labelled.truth.shares()["count"].to_numpy() > 0
        truths = {title: labelled.truth.shares(by) for title, by in divisions.items()}
        for seed in range(redraws):
            labels = labelled.learn(np.random.default_rng(seed).choice(len(labelled.dataset), size, replace=False))
            figures["refused"].append(not labels.evidence.corrects)
            for title, by in divisions.items():
                found, truth = labels.shares(by), truths[title]
                true = (truth["count"] / truth["total"]).to_numpy()
                # A category that the set does not have would be covered for nothing.
                cells = np.tile(is_used, len(found) // len(is_used)) & (truth["total"] > 0).to_numpy()
                low, share, high = found[["low", "share", "high"]].to_numpy().T
                figures[title].append(((low - 1e-9 <= true) & (true <= high + 1e-9))[cells])
                figures[f"{title} width"].append((high - low)[cells].mean())
                figures[f"{title} error"].append(np.abs(share - true)[cells].mean())
                if title == "changing":
                    seen, real = (shares.reshape(PERIODS, -1) for shares in (share, true))
                    real = real - real.mean(axis=0)
                    figures["change seen"].append(np.sum(seen * real) / np.sum(real**2))
                    gaps, gap = labels.difference(by, "2", "12"), real[2] - real[12]
                    figures["differences"].append(((gaps["low"] <= gap) & (gap <= gaps["high"]))[is_used].mean())
            answers = labels.of_post[labels.evidence.sample]
            low, high = wilson_interval(np.bincount(answers, minlength=len(is_used)), np.array(max(len(answers), 1)))
            figures["alone"].append((high - low)[is_used].mean())
        mean = {title: np.mean(values) for title, values in figures.items()}
        print(
            f"{name}: covered {mean['overall']:.1%} (worst category {np.mean(figures['overall'], axis=0).min():.1%}), "
            f"{1 - mean['overall width'] / mean['alone']:.1%} narrower than the checks alone; "
            f"refused as not random {mean['refused']:.1%}; of a planted change {mean['change seen']:.0%} is seen, "
            f"and differences are covered {mean['differences']:.1%}"
        )
        for title in divisions:
            width, error = mean[f"{title} width"], mean[f"{title} error"]
            print(f"    {title:9}covered {mean[title]:.1%}, width {width:.3f}, error {error:.3f}", flush=True)


def accuracy(data, names, redraws, size):
    """On the unchecked posts. The baseline gets the best of three strengths for each draw, which favours it."""
    gains = []
    for name in names:
        labelled, scores = Labelled(data, name), []
        words = {"analyzer": "char", "ngram_range": (1, 2)} if "thucnews" in name else {}
        counts, truth = (
            TfidfVectorizer(sublinear_tf=True, **words).fit_transform(labelled.dataset.texts),
            labelled.truth.of_post,
        )
        for seed in range(redraws):
            rows, others = np.split(np.random.default_rng(seed).permutation(len(truth)), [size])
            seen = counts[:, np.unique(counts[rows].indices)]
            fits = (LogisticRegression(C=c, max_iter=500).fit(seen[rows], truth[rows]) for c in (1, 10, 100))
            baseline = max(fit.score(seen[others], truth[others]) for fit in fits)
            scores.append((np.mean(labelled.learn(rows).of_post[others] == truth[others]), baseline))
        ours, baseline = np.mean(scores, axis=0)
        gains.append(ours - baseline)
        print(f"{name}: code {ours:.3f}, TF-IDF with logistic regression {baseline:.3f}", flush=True)
    print(f"mean gain {np.mean(gains):.3f}")


def speed(data, names, redraws, size):
    """Seconds of one core. The answers are made up, since only their number matters."""
    dataset, rng = topiclab.read(data / "weibo_covid_2020.csv.gz"), np.random.default_rng(0)
    scored = find_emotions(dataset)
    for title, count in ("first time", size), ("again", size), ("again", 1000), ("again", 10_000):
        column = np.where(
            rng.permutation(len(dataset)) < count, rng.choice(EMOTION_SCHEME.categories, len(dataset)), ""
        )
        filled = dataclasses.replace(dataset, table=dataset.table.assign(checked=column))
        checks, start = column_checks(filled, "checked", EMOTION_SCHEME), time.process_time()
        with_checks(scored, checks).shares("day")
        print(f"{len(dataset):,} posts, {count:,} checks, {title}: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measure", choices=["coverage", "accuracy", "speed"])
    parser.add_argument("--redraws", type=int)
    parser.add_argument("--checks", type=int, default=300)
    parser.add_argument("--sets", nargs="+")
    options = parser.parse_args()
    measure, sets, redraws = {
        "coverage": (coverage, [*EMOTION_SETS, *LABELLED, "labelled_biomedical"], 200),
        "accuracy": (
            accuracy,
            ["labelled_searchsnippets", "labelled_stackoverflow_full", "labelled_thucnews_titles"],
            10,
        ),
        "speed": (speed, [], 1),
    }[options.measure]
    measure(options.data, options.sets or sets, options.redraws or redraws, options.checks)
