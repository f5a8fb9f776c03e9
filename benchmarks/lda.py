"""Our LDA sampler beside tomotopy's, on the same tokens, priors and sweeps.

    python benchmarks/lda.py DATA_FOLDER [--sweeps N]

tomotopy runs with each number of workers up to the machine's cores, and its fastest counts. Its tuning of alpha is off.
"""

from __future__ import annotations

import argparse
import time
import warnings
from pathlib import Path

import tomotopy

import topiclab
from topiclab.corpus import Corpus
from topiclab.kernels.threads import thread_count
from topiclab.models.counts.lda import LDA
from topiclab.text import prepare


def ours(corpus: Corpus, topics: int, sweeps: int) -> tuple[float, float]:
    sampler = LDA(topics=topics).sampler(corpus)
    sampler.sweep()
    start = time.perf_counter()
    for _ in range(sweeps):
        sampler.sweep()
    return time.perf_counter() - start, sampler.log_likelihood()


def peer(posts: list[list[str]], topics: int, sweeps: int, workers: int) -> tuple[float, float]:
    model = tomotopy.LDAModel(k=topics, alpha=LDA().alpha, eta=LDA().beta, seed=0)
    model.optim_interval = 0
    for post in posts:
        model.add_doc(post)
    model.train(1, workers=workers)
    start = time.perf_counter()
    model.train(sweeps, workers=workers)
    return time.perf_counter() - start, model.ll_per_word


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sweeps", type=int, default=100)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "The training result may differ")
    print("corpus, K: million tokens a second (log-likelihood per token)")
    for name in ("tweets_health_2011_2015", "weibo_covid_2020"):
        corpus = prepare(topiclab.read(arguments.data / f"{name}.csv.gz")).distinct
        posts, millions = list(map(corpus.tokens, range(len(corpus)))), len(corpus.words) * arguments.sweeps / 1e6
        for topics in (20, 100):
            seconds, reached = ours(corpus, topics, arguments.sweeps)
            tried = [(*peer(posts, topics, arguments.sweeps, n), n) for n in range(1, thread_count() + 1)]
            best, their_reached, workers = min(tried)
            print(
                f"{name}, {topics}: topiclab {millions / seconds:.1f} ({reached:.3f}), tomotopy with {workers} "
                f"workers {millions / best:.1f} ({their_reached:.3f}), ratio {best / seconds:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
