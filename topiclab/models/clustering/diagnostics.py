"""Reading the runs of the models that cluster sentence vectors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.models.clustering.density import describe, find_clusters
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult
from topiclab.run import Run
from topiclab.scores.evaluator import top_word_lists

_COMMONEST = 100
_SWEEP = (0.3, 0.5, 1, 2, 3)  # the source's 30, 50, 100, 200 and 300, as multiples of the size in use
MAPPED_POSTS = 10_000


def lexical_diversity(result: TopicResult, corpus: Corpus) -> float:
    """The mean share of a topic's top 10 words that are neither among the 100 commonest nor vary a higher word."""
    commonest = set(np.argsort(-corpus.distinct.word_counts, kind="stable")[:_COMMONEST].tolist())
    shares = []
    for words in filter(len, top_word_lists(result)):
        shown = [corpus.vocabulary[word] for word in words]
        fresh = [word not in commonest and not _varies(shown[rank], shown[:rank]) for rank, word in enumerate(words)]
        shares.append(np.mean(fresh))
    return float(np.mean(shares))


def _varies(word: str, earlier: Sequence[str]) -> bool:
    """One holds the other: 肺炎 and 新冠肺炎; by whole stems in English, as vaccines and flu vaccine."""
    import snowballstemmer

    def form(text: str) -> str:
        return f" {' '.join(stemmer.stemWords(text.casefold().split()))} " if text.isascii() else text

    stemmer = snowballstemmer.stemmer("english")
    mine = form(word)
    return any(mine in other or other in mine for other in map(form, earlier))


def cluster_scores(result: TopicResult) -> dict[str, float | None]:
    """Silhouette, cosine to centroid and PDR's effect, as far as the model has them. The fit works them out."""
    wanted = {"clusters": ("silhouette", "cosine_to_centroid"), "pdr_effect": ("frequent_weight", "domain_weight")}
    found = {
        name: result.tables[table][name].item() for table in wanted if table in result.tables for name in wanted[table]
    }
    return {name: None if pd.isna(value) else float(value) for name, value in found.items()}


def keyword_changes(result: TopicResult) -> pd.DataFrame:
    """Each topic's keywords before and after PDR, with those that left and those that joined."""
    table = result.tables["pdr"].sort_values("topic")
    before, after = (table[stage].str.split(", ") for stage in ("before", "after"))

    def only_in(first: pd.Series, second: pd.Series) -> list[str]:
        return [", ".join(word for word in one if word not in other) for one, other in zip(first, second, strict=True)]

    changes = table.assign(left=only_in(before, after), joined=only_in(after, before))
    return changes[["topic", "left", "joined", "before", "after"]]


def seed_noise(ddeo: pd.DataFrame) -> float:
    """The standard deviation of the silhouette between seeds, from the dimensions that were screened twice."""
    pairs = ddeo[ddeo["trial"] != "final"].groupby("dimensions")["silhouette"]
    return float(np.sqrt(pairs.var().mean()))


def size_sweep(result: TopicResult, progress: Progress = SILENT) -> pd.DataFrame:
    """HDBSCAN again on the run's layout, for smaller and larger minimum cluster sizes. Nothing is merged or moved."""
    points, used = result.arrays["layout"], int(result.tables["clusters"]["min_size"].item())
    sizes = sorted({min(max(round(used * factor), 2), len(points) // 2, 1000) for factor in _SWEEP})
    rows: list[dict[str, float]] = []
    for size in sizes:
        progress(len(rows) / len(sizes), "Clustering")
        rows.append({"min_size": size, **describe(points, find_clusters(points, size))})
    return pd.DataFrame(rows)


def mapped_posts(run: Run) -> pd.DataFrame:
    """`x`, `y`, `reassigned`, `topic` (from 1; 0 is none) and `text`, for a fixed sample if there are many."""
    table = run.result.tables["post_map"]
    table = table.sample(min(len(table), MAPPED_POSTS), random_state=0).sort_values("row")
    rows = table.pop("row").to_numpy()
    return table.assign(topic=run.row_labels[rows] + 1, text=run.dataset.texts.iloc[rows].to_numpy())
