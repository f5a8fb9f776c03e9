"""PS-WETM's quality and cost.

python benchmarks/ps_wetm.py DATA labelled      NMI and diversity on the five labelled sets, beside LDA
python benchmarks/ps_wetm.py DATA comparison    the published comparison on weibo_covid_2020
python benchmarks/ps_wetm.py DATA ablation      each part switched off, on weibo_covid_2020
python benchmarks/ps_wetm.py DATA cost          seconds and memory of one fit at the defaults
"""

from __future__ import annotations

import argparse
import resource
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
from sets import LABELLED

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.features.experiments.ablation import ablate
from topiclab.features.experiments.runner import Posts
from topiclab.models import make_model
from topiclab.models.base import Stages
from topiclab.models.fitting import fit_corpus
from topiclab.models.ps_wetm import PSWETM, VARIANTS
from topiclab.progress import Progress
from topiclab.reading import ReadOptions, read_files
from topiclab.result import TopicResult
from topiclab.scores.evaluator import perplexity, score_topics, split_held_out
from topiclab.scores.scoring import agreement
from topiclab.text import prepare

WEIBO = "weibo_covid_2020"
COMPARED = ["ps-wetm", "dmm", "ptm", "sptm", "gpu-dmm", "gltm-like", "wetm-like", "lda"]
Rows = Iterator[dict[str, Any]]


def load(folder: Path, name: str) -> tuple[Dataset, Corpus]:
    dataset = read_files([folder / f"{name}.csv.gz"], ReadOptions(text_column="text"))
    return dataset, prepare(dataset)


class Fitter:
    """`fit_corpus` on one corpus, where fits of PS-WETM share their stages. The results are the same."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._stages = corpus, Stages(corpus.distinct)

    def __call__(self, name: str, settings: dict[str, Any]) -> TopicResult:
        model = make_model(name, settings)
        return fit_corpus(_Staged(self._stages, model) if name == "ps-wetm" else model, self._corpus)


class _Staged:
    def __init__(self, stages: Stages, model: PSWETM) -> None:
        self.fit = lambda _, progress: model.fit_variant(stages, progress)


def labelled(options: argparse.Namespace) -> Rows:
    models = {"lda": ("lda", {}), "lda, 3 added words": ("lda", {"added_words": 3})}
    models |= {name: ("ps-wetm", off) for name, off in VARIANTS.items()}
    for name in options.sets or LABELLED:
        dataset, corpus = load(options.data, name)
        for seed in range(options.seeds):
            fit, common = Fitter(corpus), {"topics": dataset.table["label"].nunique(), "seed": seed}
            for title in options.models or models:
                result = fit(models[title][0], common | models[title][1])
                nmi = agreement(dataset, corpus, result, "label")
                yield {"set": name, "model": title, "nmi": nmi, **score_topics(result, corpus)}


def comparison(options: argparse.Namespace) -> Rows:
    """One fit for each cell, on nine tenths of the distinct posts. Perplexity is that of the other tenth."""
    for name in options.sets or [WEIBO]:
        fitted, held_out = split_held_out(load(options.data, name)[1].distinct)
        for seed in range(options.seeds):
            fit = Fitter(fitted)
            for model in options.models or COMPARED:
                for topics in (5, 10, 15, 20):
                    result = fit(model, {"topics": topics, "seed": seed, "sweeps": options.sweeps})
                    scores = {"perplexity": perplexity(result.topic_word, fitted, held_out)}
                    yield {"set": name, "model": f"{model}, K = {topics}", **scores, **score_topics(result, fitted)}


def ablation(options: argparse.Namespace) -> Rows:
    for name in options.sets or [WEIBO]:
        _, corpus = load(options.data, name)
        for seed in range(options.seeds):
            for row in ablate("ps-wetm", {"seed": seed, "sweeps": options.sweeps}, Posts(corpus)).to_dict("records"):
                yield {"set": name, "model": row.pop("variant"), **row}


def cost(options: argparse.Namespace) -> Rows:
    """From file to topics, with torch's and gensim's imports. The peak is the process's, in Linux's units."""
    for name in options.sets or [WEIBO]:
        wall, cpu, stages = time.perf_counter(), time.process_time(), {}
        _, corpus = load(options.data, name)
        fit_corpus(PSWETM(), corpus, Progress(lambda _, stage, at=stages: at.setdefault(stage, time.perf_counter())))
        took = {"seconds": time.perf_counter() - wall, "cpu_seconds": time.process_time() - cpu}
        print(*(f"{start - wall:6.1f} s  {stage}" for stage, start in stages.items()), sep="\n")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        yield {"set": name, "model": "ps-wetm", **took, "peak_gb": peak}


def main() -> None:
    parts = {part.__name__: part for part in (labelled, comparison, ablation, cost)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of .csv.gz corpora")
    parser.add_argument("part", choices=parts)
    parser.add_argument("--sets", nargs="+", help="corpora, by their names without .csv.gz")
    parser.add_argument("--models", nargs="+", help="only these rows")
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--sweeps", type=int, default=100, help="of every model, in comparison and ablation")
    options = parser.parse_args()
    rows = []
    for row in parts[options.part](options):
        rows.append(row)
        print(*(f"{value:.3f}" if isinstance(value, float) else value for value in row.values()), sep=" | ", flush=True)
    table = pd.DataFrame(rows).drop(columns="set")
    print("\nMean over sets and seeds", table.groupby("model", sort=False).mean().round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
