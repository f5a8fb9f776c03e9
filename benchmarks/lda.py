"""Our LDA sampler beside tomotopy's and topica's, on the same tokens, priors and sweeps.

    python benchmarks/lda.py DATA_FOLDER [--avx2] [--sweeps N] [--rounds N] [--corpora NAME ...] [--topics K ...]

It needs `pip install topica`. `--avx2` holds numba and tomotopy to AVX2; topica's build has nothing later. The peers
tune no priors, and run with each number of threads up to the machine's cores. The samplers take turns, and each one's
fastest run counts. topica's default sampler is exact Gibbs, like the others. Its WarpLDA gains less in a sweep, so
beside its rate stands the time that ours takes to pass the log-likelihood at which it ends.
"""

from __future__ import annotations

import argparse
import time
import warnings
from functools import partial
from pathlib import Path
from typing import NamedTuple

import avx2
import tomotopy
import topica

import topiclab
from topiclab.corpus import Corpus
from topiclab.kernels.threads import thread_count
from topiclab.models.counts.lda import LDA
from topiclab.text import prepare

CORPORA = {"tweets": "tweets_health_2011_2015", "weibo": "weibo_covid_2020", "snippets": "labelled_searchsnippets"}


class Timing(NamedTuple):
    seconds: float
    log_likelihood: float
    threads: int


def ours(corpus: Corpus, topics: int, sweeps: int) -> Timing:
    sampler = LDA(topics=topics).sampler(corpus)
    sampler.sweep()
    start = time.perf_counter()
    for _ in range(sweeps):
        sampler.sweep()
    return Timing(time.perf_counter() - start, sampler.log_likelihood(), thread_count())


def seconds_to_reach(log_likelihood: float, corpus: Corpus, topics: int, most_sweeps: int) -> float:
    sampler, seconds = LDA(topics=topics).sampler(corpus), 0.0
    for _ in range(most_sweeps):
        start = time.perf_counter()
        sampler.sweep()
        seconds += time.perf_counter() - start
        if sampler.log_likelihood() >= log_likelihood:
            return seconds
    return float("nan")


def with_tomotopy(posts: list[list[str]], topics: int, sweeps: int, threads: int) -> Timing:
    model = tomotopy.LDAModel(k=topics, alpha=LDA().alpha, eta=LDA().beta, seed=0)
    model.optim_interval = 0
    for post in posts:
        model.add_doc(post)
    model.train(1, workers=threads)
    start = time.perf_counter()
    model.train(sweeps, workers=threads)
    return Timing(time.perf_counter() - start, model.ll_per_word, threads)


def with_topica(posts: list[list[str]], topics: int, sweeps: int, threads: int, sampler: str = "sparse") -> Timing:
    """It cannot go on from a first sweep, so the time of a fit with one sweep is taken off."""
    corpus, priors = topica.Corpus.from_documents(posts), {"alpha_sum": topics * LDA().alpha, "beta": LDA().beta}
    seconds = []
    for length in (1, 1 + sweeps):
        model = topica.LDA(topics, **priors, optimize_interval=0, seed=0, num_threads=threads, sampler=sampler)
        start = time.perf_counter()
        model.fit(
            corpus,
            iters=length,
            num_samples=1,
            sample_interval=0,
            keep_theta_draws=False,
            check_every=0,
            progress=False,
        )
        seconds.append(time.perf_counter() - start)
    return Timing(seconds[1] - seconds[0], model.log_likelihood() / sum(map(len, posts)), threads)


def compare(corpus: Corpus, topics: int, sweeps: int, rounds: int) -> None:
    posts, millions = list(map(corpus.tokens, range(len(corpus)))), len(corpus.words) * sweeps / 1e6
    peers = {"tomotopy": with_tomotopy, "topica": with_topica, "topica's WarpLDA": partial(with_topica, sampler="warp")}
    timings: dict[str, list[Timing]] = {name: [] for name in ("topiclab", *peers)}
    for _ in range(rounds):
        timings["topiclab"].append(ours(corpus, topics, sweeps))
        for name, peer in peers.items():
            choices = [min(timings[name]).threads] if timings[name] else range(1, thread_count() + 1)
            timings[name] += [peer(posts, topics, sweeps, threads) for threads in choices]
    best = {name: min(tried) for name, tried in timings.items()}
    for name, (seconds, reached, threads) in best.items():
        ratio = seconds / best["topiclab"].seconds
        print(f"  {name:<17}{millions / seconds:6.1f} ({reached:.3f}), {threads} threads, {ratio:.1f} times as long")
    warp = best["topica's WarpLDA"]
    sooner = warp.seconds / seconds_to_reach(warp.log_likelihood, corpus, topics, 2 * sweeps)
    print(f"  topiclab reaches WarpLDA's log-likelihood {sooner:.1f} times as soon", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--avx2", action="store_true")
    parser.add_argument("--sweeps", type=int, default=100)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    parser.add_argument("--topics", nargs="+", type=int, default=[20, 50, 100])
    arguments = parser.parse_args()
    if arguments.avx2:
        avx2.restart_with_switches()
    warnings.filterwarnings("ignore", "The training result may differ")
    print(f"Million tokens a second (log-likelihood per token). tomotopy uses {tomotopy.isa}.")
    for name in arguments.corpora:
        corpus = prepare(topiclab.read(arguments.data / f"{CORPORA[name]}.csv.gz")).distinct
        for topics in arguments.topics:
            print(f"{name}, K = {topics}")
            compare(corpus, topics, arguments.sweeps, arguments.rounds)


if __name__ == "__main__":
    main()
