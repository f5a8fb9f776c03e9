"""How posts were clustered: their map, BERTopic_Teen's three modules, and the cluster size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

import pandas as pd

from topiclab.language.translate import t
from topiclab.models.clustering import charts
from topiclab.models.clustering.ddeo import seed_noise
from topiclab.models.clustering.density import describe, find_clusters
from topiclab.models.diagnostics import (
    AblationView,
    Caption,
    Chart,
    Number,
    Numbers,
    Part,
    Refit,
    Section,
    Slow,
    Table,
    Tabs,
)
from topiclab.result import TopicResult
from topiclab.run import Run
from topiclab.scores.evaluator import lexical_diversity, outlier_share

_SWEEP = (0.3, 0.5, 1, 2, 3)  # the source's 30, 50, 100, 200 and 300, as multiples of the size in use
_MAPPED_POSTS = 10_000


def clusters(run: Run, has_ablation: bool) -> Section:
    tables, facts = run.result.tables, run.result.tables["clusters"].iloc[0]
    numbers = [
        Number(t("Outlier rate"), f"{outlier_share(run.result):.1%}"),
        Number(t("Silhouette"), _number(facts["silhouette"])),
        Number(t("Cosine to centroid"), _number(facts["cosine_to_centroid"])),
        Number(t("Lexical diversity"), _number(lexical_diversity(run.result, run.fitted.corpus))),
        Number(t("UMAP dimensions"), f"{facts['dimensions']:.0f}"),
        Number(t("Minimum posts per cluster"), f"{facts['min_size']:.0f}"),
    ]
    sweep = Slow("sizes", t("Clustering with other sizes…"), partial(size_sweep, run.result), partial(_sizes, facts))
    tabs: list[tuple[str, Iterable[Part], bool]] = [
        (t("Map of posts"), _map(run), "post_map" in tables),
        (t("Dimensions (DDEO)"), _ddeo(run), "ddeo" in tables),
        (t("Outliers (PRM)"), _prm(run), "prm" in tables),
        (t("Keywords (PDR)"), _pdr(run), "pdr" in tables),
        (t("Cluster size"), [sweep], True),
        (t("Ablation"), [AblationView()], has_ablation),
    ]
    offered = {title: parts for title, parts, is_offered in tabs if is_offered}
    return Section(t("Clusters"), [Numbers(numbers), Tabs("cluster_views", offered)])


def _number(value: float) -> str:
    return "–" if pd.isna(value) else f"{value:.3f}"


def _map(run: Run) -> Iterator[Part]:
    mapped = run.result.tables["post_map"]
    posts = mapped.sample(min(len(mapped), _MAPPED_POSTS), random_state=0).sort_values("row")
    rows = posts.pop("row").to_numpy()
    posts = posts.assign(topic=run.row_labels[rows] + 1, text=run.dataset.texts.iloc[rows].to_numpy())
    how_to_read = t(
        "Each dot is a post; point at it to read it. Near dots are alike in meaning, but wide gaps mean little. "
        "Crosses have no topic, and pale dots were reassigned. Numbers mark the largest topics."
    )
    yield Chart("post_map", charts.post_map(posts, run.topic_names), how_to_read, posts)
    if len(posts) < len(mapped):
        yield Caption(
            t("A random {shown:,} of {posts:,} distinct posts are drawn.", shown=len(posts), posts=len(mapped))
        )


def _ddeo(run: Run) -> Iterator[Part]:
    table = run.result.tables["ddeo"]
    how_to_read = t(
        "A higher silhouette means better separated clusters. Another seed moves it by about {noise}, and the band "
        "is twice that: differences inside it are chance. It also rises when hard posts are left out as outliers. "
        "Compare diamonds with diamonds: the highest was chosen.",
        noise=_number(seed_noise(table)),
    )
    yield Chart("ddeo", charts.ddeo_curve(table), how_to_read, table)
    yield Refit("dimensions", int(table.loc[table["chosen"], "dimensions"].item()))


def _prm(run: Run) -> Iterator[Part]:
    # Counts, not shares: the outlier rate counts copies, and a share of the distinct posts would contradict it.
    table, meaning = run.result.tables["prm"].sort_values("topic"), t("Distinct posts with no topic.")
    stages = {"before": t("Before PRM"), "after": t("After PRM")}
    yield Numbers([Number(title, f"{table[stage].iloc[0]:,}", meaning) for stage, title in stages.items()])
    how_to_read = t(
        "PRM gives an outlier its likeliest topic, unless it is far from all of them. A topic that grew a lot is "
        "broader than its core: read some of its posts. The largest topics are shown."
    )
    yield Chart("prm", charts.reassigned_bars(table, run.topic_names), how_to_read, table)


def _pdr(run: Run) -> Iterator[Part]:
    table, effect = keyword_changes(run.result), run.result.tables["pdr_effect"].iloc[0]
    changed, ratio = table[table["before"] != table["after"]], t("Their weight after PDR, over their weight before.")
    frequent = Number(t("Weight of frequent words"), _number(effect["frequent_weight"]), ratio)
    domain = Number(t("Weight of domain words"), _number(effect["domain_weight"]), ratio)
    yield Numbers([frequent, domain, Number(t("Topics whose keywords changed"), f"{len(changed)} / {len(table)}")])
    titles = {"topic": t("Topic"), "left": t("Left the keywords"), "joined": t("Joined them")}
    titles |= {"before": t("Before PDR"), "after": t("After PDR")}
    how_to_read = t(
        "PDR moves down the words that all topics use, and moves up your domain words. No post changes topic."
    )
    yield Table(changed, titles, how_to_read, (table, "pdr"))


def _sizes(facts: pd.Series, sweep: pd.DataFrame) -> Iterator[Part]:
    how_to_read = t(
        "The same layout, clustered with other minimum sizes, before any merging or PRM. Larger sizes give fewer, "
        "broader topics. Prefer a size at which the number of clusters changes slowly."
    )
    yield Chart("cluster_sizes", charts.size_curve(sweep, int(facts["min_size"])), how_to_read, sweep)
    yield Refit("min_cluster_size", int(facts["min_size"]), {"dimensions": int(facts["dimensions"])})


def keyword_changes(result: TopicResult) -> pd.DataFrame:
    """Each topic's keywords before and after PDR, with those that left and those that joined."""
    table = result.tables["pdr"].sort_values("topic")
    before, after = (table[stage].str.split(", ") for stage in ("before", "after"))

    def only_in(first: pd.Series, second: pd.Series) -> list[str]:
        return [", ".join(word for word in one if word not in other) for one, other in zip(first, second, strict=True)]

    changes = table.assign(left=only_in(before, after), joined=only_in(after, before))
    return changes[["topic", "left", "joined", "before", "after"]]


def size_sweep(result: TopicResult) -> pd.DataFrame:
    """HDBSCAN again on the run's layout, for smaller and larger minimum cluster sizes. Nothing is merged or moved."""
    points, used = result.arrays["layout"], int(result.tables["clusters"]["min_size"].item())
    sizes = sorted({min(max(round(used * factor), 2), len(points) // 2, 1000) for factor in _SWEEP})
    return pd.DataFrame([{"min_size": size, **describe(points, find_clusters(points, size))} for size in sizes])
