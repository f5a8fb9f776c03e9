"""PSOLDA beside Online Twitter LDA and OLDA, by held-out perplexity in each window.

python benchmarks/evolution.py DATA_FOLDER [--seeds 10]
"""

import argparse
import dataclasses
from pathlib import Path

import numpy as np
from scipy import stats

from topiclab.corpus import Corpus
from topiclab.models import make_model
from topiclab.models.fitting import fit_corpus
from topiclab.reading import read_files
from topiclab.text import prepare
from topiclab.workflow.online import perplexity_by_window

CORPORA = ("finance_guba_2017_2018", "reviews_jd_phones")
SETTINGS = {"defaults": {}, "the source's K and alpha": {"topics": 40, "alpha": 0.625}}


def percent_gap(log_ratios: np.ndarray) -> str:
    """The mean over seeds, with the half-width of its 95% interval."""
    reach = stats.t.ppf(0.975, len(log_ratios) - 1) * stats.sem(log_ratios)
    return f"{np.expm1(log_ratios.mean()):+.1%} ± {reach:.1%}"


def compare(corpus: Corpus, settings: dict, seeds: int) -> None:
    """Each seed holds out other posts. Perplexities are geometric means; the gap is paired by seed."""
    tables = [perplexity_by_window(corpus, {**settings, "seed": seed}) for seed in range(seeds)]
    windows = tables[0].drop_duplicates("window")
    olda, online, psolda = np.log([table["perplexity"].to_numpy().reshape(3, -1) for table in tables]).swapaxes(0, 1)
    c = np.mean([table.loc[table["model"] == "psolda", "c"] for table in tables], axis=0)
    print("| Window | Days | Posts | OLDA | Online Twitter LDA | PSOLDA | PSOLDA against Online Twitter LDA | Mean c |")
    print("| --- | --- | --- | --- | --- | --- | --- | --- |")

    def scores(columns: slice) -> str:
        means = " | ".join(f"{np.exp(logs[:, columns].mean()):,.0f}" for logs in (olda, online, psolda))
        return f"{means} | {percent_gap((psolda - online)[:, columns].mean(axis=1))} | {c[columns].mean():.2f} |"

    for place, row in list(enumerate(windows.itertuples()))[1:]:
        print(f"| {row.window} | {row.start:%F} to {row.end:%F} | {row.posts:,} | {scores(slice(place, place + 1))}")
    print(f"| All | | | {scores(slice(1, None))}")
    wins = ((psolda - online)[:, 1:].mean(axis=0) < 0).sum()
    print(f"\nPSOLDA is lower in {wins} of {len(windows) - 1} windows. In the first, the three are the same model.")


def false_alarms(corpus: Corpus, seeds: int) -> None:
    """With the dates shuffled nothing changes over time, so every flag is false and c should stay at 0.5."""
    flagged, topics, c = 0, 0, []
    for seed in range(seeds):
        shuffled = dataclasses.replace(corpus, times=np.random.default_rng(seed).permutation(corpus.times))
        tables = fit_corpus(make_model("psolda", {"seed": seed}), shuffled).tables
        status = tables["window_topics"]["status"]
        flagged, topics = flagged + status.isin(["new", "surges"]).sum(), topics + (status != "first").sum()
        c += tables["windows"]["c"].dropna().tolist()
    print(f"Dates shuffled: {flagged} of {topics:,} topics flagged; mean c {np.mean(c):.2f}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    arguments = parser.parse_args()
    for name in CORPORA:
        corpus = prepare(read_files([arguments.data / f"{name}.csv.gz"]))
        for title, settings in SETTINGS.items():
            print(f"\n## {name}, {title}\n")
            compare(corpus, settings, arguments.seeds)
        false_alarms(corpus, arguments.seeds)


if __name__ == "__main__":
    main()
