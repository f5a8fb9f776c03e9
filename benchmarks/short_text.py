"""Quality and speed of term-weighted LDA and the short-text models.

python benchmarks/short_text.py DATA weights     the weightings beside plain LDA
python benchmarks/short_text.py DATA dmm         DMM on Google News titles, from 500 topics
python benchmarks/short_text.py DATA ptm         PTM beside tomotopy's
python benchmarks/short_text.py DATA seconds     every model at its defaults on 63,000 tweets
"""

from __future__ import annotations

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sets import LABELLED

from topiclab.corpus import Corpus
from topiclab.kernels.fold_in import fold_in
from topiclab.models import make_model
from topiclab.models.fitting import fit_corpus
from topiclab.reading import ReadOptions, read_files
from topiclab.result import TopicResult
from topiclab.scores.evaluator import nmi, score_topics
from topiclab.text import prepare

MODELS = ["weighted-lda", "dmm", "gpu-dmm", "ptm", "sptm", "gltm-like", "wetm-like", "nmf"]
Rows = Iterator[dict[str, Any]]


def load(folder: Path, name: str) -> tuple[Corpus, np.ndarray | None, int]:
    """The corpus, its known categories if it has any, and the number of topics: theirs, or 20."""
    dataset = read_files([folder / f"{name}.csv.gz"], ReadOptions(text_column="text"))
    corpus = prepare(dataset)
    known = dataset.table["label"].to_numpy()[corpus.rows] if "label" in dataset.table else None
    return corpus, known, 20 if known is None else len(set(known))


def clocked(work: Callable[[], Any]) -> tuple[Any, dict[str, float]]:
    wall, cpu = time.perf_counter(), time.process_time()
    return work(), {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}


def warm_up(corpus: Corpus, name: str) -> None:
    """Compile the kernels and import the libraries."""
    fit_corpus(make_model(name, {"topics": 2}), corpus.select(np.arange(50)))


def repeats(result: TopicResult, corpus: Corpus) -> int:
    """Places in the topics' first ten words that one of the 100 commonest words takes for a second time or more."""
    places = np.bincount(np.concatenate(result.word_lists()), minlength=corpus.n_words)
    return int(np.maximum(places[np.argsort(-corpus.distinct.word_counts, kind="stable")[:100]] - 1, 0).sum())


def weights(options: argparse.Namespace) -> Rows:
    for name in options.sets or ["weibo_covid_short_10k", "finance_guba_2017_2018", *LABELLED]:
        corpus, known, topics = load(options.data, name)
        for weighting in ("lda", "none", "category-utility", "bdc", "tf-bdc", "tf-idf"):
            model, settings = ("lda", {}) if weighting == "lda" else ("weighted-lda", {"weighting": weighting})
            for seed in range(options.seeds):
                result = fit_corpus(make_model(model, {"topics": topics, "seed": seed, **settings}), corpus)
                scores = score_topics(result, corpus) | {"repeats": repeats(result, corpus)}
                agreement = np.nan if known is None else nmi(known, result.labels)
                yield {"set": name, "model": weighting, "nmi": agreement, **scores}


def dmm(options: argparse.Namespace) -> Rows:
    corpus, known, _ = load(options.data, "labelled_googlenews")
    warm_up(corpus, "dmm")
    for sweeps in (30, make_model("dmm", {}).sweeps):
        for seed in range(options.seeds):
            model = make_model("dmm", {"topics": 500, "sweeps": sweeps, "seed": seed})
            result, took = clocked(partial(fit_corpus, model, corpus))
            scores = {"nmi": nmi(known, result.labels), "topics": result.n_topics}
            yield {"set": "labelled_googlenews", "model": f"dmm, {sweeps} sweeps", **scores, **took}


def ptm(options: argparse.Namespace) -> Rows:
    """Both sides: 200 sweeps, α = 0.1 held fixed, β = 0.01, and tomotopy's fixed λ = 0.01 and regrouping every 10."""
    import tomotopy

    warnings.simplefilter("ignore", RuntimeWarning)  # that several workers defeat the seed
    for name in options.sets or LABELLED:
        corpus, known, topics = load(options.data, name)
        distinct, pseudo = corpus.distinct, options.pseudo_documents
        known = known[np.searchsorted(corpus.rows, distinct.rows)]
        warm_up(corpus, "ptm")
        for seed in range(options.seeds):
            settings = {"topics": topics, "pseudo_documents": pseudo, "spread": 0.01, "sweeps": 200, "seed": seed}
            result, took = clocked(partial(fit_corpus, make_model("ptm", settings), distinct))
            yield {"set": name, "model": "ptm", "nmi": nmi(known, result.labels), **took}
            for workers in options.workers:
                peer = tomotopy.PTModel(k=topics, p=pseudo, alpha=0.1, eta=0.01, seed=seed)
                peer.optim_interval = 0
                for post in range(len(distinct)):
                    peer.add_doc(distinct.tokens(post))
                _, took = clocked(partial(peer.train, 200, workers=workers))
                # It is given the better of its own labels and ours from its topics.
                columns = pd.Index(list(peer.used_vocabs)).get_indexer(distinct.vocabulary)
                topic_word = np.array([peer.get_topic_word_dist(k) for k in range(topics)])[:, columns]
                shares = [doc.get_topic_dist() for doc in peer.docs], fold_in(distinct.counts, topic_word, 0.1)
                best = max(nmi(known, np.argmax(each, axis=1)) for each in shares)
                yield {"set": name, "model": f"tomotopy, workers={workers}", "nmi": best, **took}


def seconds(options: argparse.Namespace) -> Rows:
    for name in options.sets or ["tweets_health_2011_2015"]:
        corpus, _, _ = load(options.data, name)
        for model_name in options.models:
            model = make_model(model_name, {})
            warm_up(corpus, model_name)
            result, took = clocked(partial(fit_corpus, model, corpus))
            foretold = model.rough_seconds(len(corpus.distinct), len(corpus.distinct.words))
            yield {"set": name, "model": model_name, **took, "foretold": foretold, **score_topics(result, corpus)}


def main() -> None:
    parts = {part.__name__: part for part in (weights, dmm, ptm, seconds)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of .csv.gz corpora")
    parser.add_argument("part", choices=parts)
    parser.add_argument("--sets", nargs="+", help="corpora, by their names without .csv.gz")
    parser.add_argument("--models", nargs="+", default=MODELS, help="those that `seconds` times")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--pseudo-documents", type=int, default=1000)
    parser.add_argument("--workers", type=int, nargs="+", default=[1, 2], help="tomotopy's")
    options = parser.parse_args()
    rows = []
    for row in parts[options.part](options):
        rows.append(row)
        print(*(f"{value:.3f}" if isinstance(value, float) else value for value in row.values()), flush=True)
    means = pd.DataFrame(rows).groupby(["set", "model"], sort=False).mean()
    print("\nMean over seeds", means.round(3).to_string(), sep="\n")
    if "nmi" in means:
        print("\nMean NMI over sets", means["nmi"].groupby("model", sort=False).mean().round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
