"""Reading and default preparation, beside pandas with jieba's segmenting alone.

    python benchmarks/preparation.py DATA_FOLDER [--repeats N] [--quality]

Each figure is the median wall time in a fresh process, from before the imports to the end of the work, with nothing
about the corpus cached. Our kernels are compiled, and jieba's dictionary is cached, by a first run that is not timed.
With --quality: Fusion's NMI on the labelled sets, with one setting of preparation changed at a time.
"""

from __future__ import annotations

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from sets import LABELLED

CHINESE, ENGLISH = "weibo_covid_2020.csv.gz", "tweets_health_2011_2015.csv.gz"
WARM_UP = "finance_guba_2017_2018.csv.gz"
CHANGES = (
    {},
    {"phrases": False},
    {"word_forms": False},
    {"stemming": True},
    {"duplicates": "keep"},
    {"min_posts": 3},
    {"one_character_words": "none"},
    {"one_character_words": "all"},
)
READ = "from topiclab.reading import read_files; dataset = read_files([Path(file)])"
PREPARE = "from topiclab.text import prepare; prepare(dataset)"
CACHE = "from topiclab.text import Preparation, prepare; prepare(dataset, cache=Path(folder))"
STOP_WORD = "prepare(dataset, Preparation(stop_words=('疫情',)), cache=Path(folder))"
PEER = (
    "import jieba, pandas; jieba.setLogLevel(30); texts = pandas.read_csv(file)['text'].dropna();"
    "words = [jieba.lcut(text) for text in texts]"
)


def seconds(work: str, file: Path, repeats: int, before: str = "") -> float:
    script = (
        f"import sys, time; from pathlib import Path; file, folder = sys.argv[1:]\n{before}\n"
        f"start = time.perf_counter()\n{work}\nprint(time.perf_counter() - start)"
    )
    times = []
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            times.append(float(subprocess.check_output([sys.executable, "-c", script, file, folder])))
    return statistics.median(times)


def quality(data: Path, seeds: int) -> None:
    from topiclab.models import make_model
    from topiclab.models.fitting import fit_corpus
    from topiclab.reading import read_files
    from topiclab.scores.scoring import agreement
    from topiclab.text import Preparation, prepare

    datasets = [read_files([data / f"{name}.csv.gz"]) for name in LABELLED]
    print("setting", *LABELLED, "mean", sep="\t")
    for change in CHANGES:
        means = []
        for dataset in datasets:
            corpus, topics = prepare(dataset, Preparation(**change)), dataset.table["label"].nunique()
            fits = (fit_corpus(make_model("fusion", {"topics": topics, "seed": seed}), corpus) for seed in range(seeds))
            means.append(statistics.mean(agreement(dataset, corpus, fit, "label") for fit in fits))
        print(change or "defaults", *(f"{mean:.3f}" for mean in (*means, statistics.mean(means))), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--quality", action="store_true")
    arguments = parser.parse_args()
    data, repeats = arguments.data, arguments.repeats
    if arguments.quality:
        quality(data, repeats)
        return

    seconds(f"{READ}\n{PREPARE}\n{PEER}", data / WARM_UP, 1)
    ours = seconds(f"{READ}\n{PREPARE}", data / CHINESE, repeats)
    peer = seconds(PEER, data / CHINESE, repeats)
    print(f"{CHINESE}: pandas and jieba {peer:.2f} s, topiclab {ours:.2f} s, {peer / ours:.1f} times as fast")
    print(f"  again with a new stop word: {seconds(STOP_WORD, data / CHINESE, repeats, f'{READ}; {CACHE}'):.2f} s")
    print(f"{ENGLISH}: preparation with its imports {seconds(PREPARE, data / ENGLISH, repeats, READ):.2f} s")


if __name__ == "__main__":
    main()
