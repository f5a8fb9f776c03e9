"""Every model on the five labelled sets, with K set to the number of classes.

    python benchmarks/all_models.py DATA_FOLDER [--models A,B] [--again] [--cache FOLDER]

Each fit is a row of all_models.csv beside this script. Only missing rows are computed, unless --again is given. The
table goes to standard output. Seconds are the CPU time of the fit on one thread, after a small fit that loads the
kernels and libraries; reading, preparing and encoding the posts are left out.
"""

import argparse
import dataclasses
import os
import sys
import time
from pathlib import Path

os.environ |= dict.fromkeys(("TOPICLAB_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

import numpy as np
import pandas as pd
from sets import TITLES

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.models import make_model, registry
from topiclab.models.fitting import fit_corpus
from topiclab.reading import ReadOptions, read_files
from topiclab.scores.evaluator import score_topics
from topiclab.scores.scoring import agreement
from topiclab.store.workspace import Workspace
from topiclab.text import prepare
from topiclab.vectors.encoder import DEFAULT_ENCODER, encode

WITH_ENCODER = "fusion with encoder"
NEED_DATES = ("olda", "online-lda", "psolda")
RESULTS = Path(__file__).with_suffix(".csv")
COLUMNS = ["model", "set", "topics", "nmi", "npmi", "diversity", "seconds"]

warmed: set[str] = set()


def load(folder: Path, name: str, cache: Path) -> tuple[Dataset, Corpus]:
    dataset = read_files([folder / f"labelled_{name}.csv.gz"], ReadOptions(text_column="text"))
    return dataset, prepare(dataset, cache=cache)


def with_made_up_dates(corpus: Corpus) -> Corpus:
    """The sets have no dates, so the online models get the posts in a random order, spread over thirty days."""
    days = np.random.default_rng(0).integers(30, size=len(corpus)).astype("timedelta64[D]")
    return dataclasses.replace(corpus, times=np.datetime64("2020-01-01", "s") + days)


def measure(row: str, name: str, dataset: Dataset, corpus: Corpus) -> dict[str, object]:
    model_name = row.split()[0]
    settings: dict[str, object] = {"topics": dataset.table["label"].nunique()}
    if row == WITH_ENCODER or getattr(make_model(model_name, {}), "encoder", None):
        settings["encoder"] = encoder = DEFAULT_ENCODER if name == "thucnews_titles" else "all-MiniLM-L6-v2"
        encode(corpus.distinct.texts, encoder, corpus.cache)
    corpus = with_made_up_dates(corpus) if model_name in NEED_DATES else corpus
    model = make_model(model_name, settings)
    if row not in warmed:
        warmed.add(row)
        sample = np.sort(np.random.default_rng(0).permutation(len(corpus))[:400])
        fit_corpus(model.changed({"topics": 3}), corpus.select(sample))
    start = time.process_time()
    result = fit_corpus(model, corpus)
    seconds = time.process_time() - start
    scores = score_topics(result, corpus) | {"nmi": agreement(dataset, corpus, result, "label")}
    return {"model": row, "set": name, "topics": result.n_topics, "seconds": seconds} | scores


def saved() -> pd.DataFrame:
    return pd.read_csv(RESULTS) if RESULTS.exists() else pd.DataFrame(columns=COLUMNS)


def print_table(rows: list[str]) -> None:
    print("| Model | " + " | ".join(TITLES.values()) + " | Mean NMI | NPMI | Diversity | Seconds |")
    print("| --- |" + " ---: |" * (len(TITLES) + 4))
    for row in rows:
        fits = saved().query("model == @row").set_index("set").reindex(list(TITLES))
        if fits["nmi"].notna().all():
            means = [*fits["nmi"], fits["nmi"].mean(), fits["npmi"].mean()]
            cells = [*(f"{mean:.3f}" for mean in means), f"{fits.diversity.mean():.2f}", f"{fits.seconds.mean():.1f}"]
            name = row.replace(row.split()[0], f"`{row.split()[0]}`")
            print(f"| {name} | " + " | ".join(cells).replace("-", "−") + " |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--models", help="Compute only these rows.")
    parser.add_argument("--again", action="store_true")
    parser.add_argument("--cache", type=Path, help="Where sentence vectors are kept; by default in the workspace.")
    arguments = parser.parse_args()
    rows = list(registry())
    rows.insert(rows.index("fusion") + 1, WITH_ENCODER)
    loaded: dict[str, tuple[Dataset, Corpus]] = {}
    for row in arguments.models.split(",") if arguments.models else rows:
        for name in TITLES:
            if len(saved().query("model == @row and set == @name")) and not arguments.again:
                continue
            if name not in loaded:
                loaded[name] = load(arguments.data, name, arguments.cache or Workspace.open().cache)
            try:
                fit = measure(row, name, *loaded[name])
            except InputError as error:
                print(f"{row} on {name}: {error}", file=sys.stderr)
                continue
            others = saved().query("model != @row or set != @name").to_dict("records")
            table = pd.DataFrame([*others, fit])[COLUMNS].sort_values(["model", "set"])
            table.to_csv(RESULTS, index=False, float_format="%.4f")
    print_table(rows)


if __name__ == "__main__":
    main()
