"""How well words, names and the mixture flag describe Fusion's topics.

    python benchmarks/topic_words.py DATA_FOLDER

Each corpus is fitted once. Its topics are then ranked by c-TF-IDF and named by their first words, and ranked and named
as topiclab does. Coverage is the mean share of a topic's posts that hold a word of its name.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from sets import LABELLED

import topiclab
from topiclab.features.topics.flags import topic_flags
from topiclab.naming import first_words
from topiclab.result import NO_WORD, TopicResult, class_tf_idf, counts_by_label, holdings
from topiclab.run import Run
from topiclab.scores.evaluator import coherence, diversity

CORPORA = "tweets_health_2011_2015", "weibo_covid_2020", "weibo_covid_short_10k", "reviews_jd_phones"


def described(run: Run, result: TopicResult) -> str:
    saved, holds = result.name_words, holdings(run.corpus)
    names = first_words(result, result) if saved is None else [row[row != NO_WORD].tolist() for row in saved]
    coverage = [(holds[:, name].sum(axis=1)[result.labels == topic] > 0).mean() for topic, name in enumerate(names)]
    words = result.word_lists()
    npmi, most = coherence(words, run.corpus.distinct)["npmi"].mean(), np.bincount(np.concatenate(words)).max()
    return f"NPMI {npmi:.3f}, diversity {diversity(words):.2f}, one word in {most}, coverage {np.mean(coverage):.2f}"


def purities(run: Run) -> pd.DataFrame:
    classes = run.dataset.table["label"].to_numpy()
    counts = pd.crosstab(run.row_labels, classes).reindex(range(run.result.n_topics))
    flagged = [any(flag.kind == "mixture" for flag in flags) for flags in topic_flags(run)]
    return pd.DataFrame({"purity": counts.max(axis=1) / counts.sum(axis=1), "flagged": flagged})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    data = parser.parse_args().data
    for name in CORPORA:
        run = topiclab.fit(data / f"{name}.csv.gz")
        ours, labels = run.result, run.result.labels[run.corpus.is_original]
        weights = class_tf_idf(counts_by_label(run.corpus.distinct, labels, ours.n_topics))
        plain = TopicResult.ranked_by(weights, topic_word=ours.topic_word, post_topic=ours.post_topic)
        print(f"{name}, {ours.n_topics} topics\n  c-TF-IDF: {described(run, plain)}\n  ours: {described(run, ours)}")
    table = pd.concat(purities(topiclab.fit(data / f"{name}.csv.gz")) for name in LABELLED)
    print(table.assign(impure=table["purity"] < 0.5).groupby("flagged").agg(["count", "mean"]))


if __name__ == "__main__":
    main()
