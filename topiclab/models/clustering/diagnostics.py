"""How posts were clustered: their map, BERTopic_Teen's three modules, and the cluster size."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.post_map import post_map
from topiclab.charts.style import FIRST_ON_TOP, GREY, LEGEND_ABOVE, color, new_figure, plain, translucent
from topiclab.language.translate import t
from topiclab.models.clustering.density import describe, find_clusters
from topiclab.models.clustering.umap_layout import MAX_DIMENSIONS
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
_BARS = 25
_LEGEND = {**LEGEND_ABOVE, "x": 0}


def clusters(run: Run, giant_share: float, has_ablation: bool) -> Section:
    tables, facts = run.result.tables, run.result.tables["clusters"].iloc[0]
    numbers = [
        Number(t("Outlier rate"), f"{outlier_share(run.result):.1%}"),
        Number(t("Silhouette"), _number(facts["silhouette"])),
        Number(t("Cosine to centroid"), _number(facts["cosine_to_centroid"])),
        Number(t("Lexical diversity"), _number(lexical_diversity(run.result, run.fitted.corpus))),
        Number(t("UMAP dimensions"), f"{facts['dimensions']:.0f}"),
        Number(t("Minimum posts per cluster"), f"{facts['min_size']:.0f}"),
    ]
    other_sizes = partial(size_sweep, run.result, giant_share)
    sweep = Slow("sizes", t("Clustering with other sizes…"), other_sizes, partial(_sizes, facts))
    tabs: list[tuple[str, Iterable[Part], bool]] = [
        (t("Map of posts"), _map(run), "post_map" in tables),
        (t("Dimensions (DDEO)"), ddeo_parts(run), "ddeo" in tables),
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
    yield Chart("post_map", post_map(posts, run, posts["reassigned"]), how_to_read, posts)
    if len(posts) < len(mapped):
        drawn = t("A random {shown:,} of {posts:,} distinct posts are drawn.", shown=len(posts), posts=len(mapped))
        yield Caption(drawn)


def ddeo_parts(run: Run) -> Iterator[Part]:
    table = run.result.tables["ddeo"]
    how_to_read = t(
        "A higher silhouette means better separated clusters. Another seed moves it by about {noise}, and the band "
        "is twice that: differences inside it are chance. It also rises when hard posts are left out as outliers. "
        "Compare diamonds with diamonds: DDEO takes the highest.",
        noise=_number(seed_noise(table)),
    )
    used = int(run.result.tables["clusters"]["dimensions"].item())
    yield Chart("ddeo", ddeo_curve(table, used), how_to_read, table)
    if table.loc[table["trial"] == "final", "silhouette"].max() > table.loc[table["chosen"], "silhouette"].item():
        yield Caption(t("A higher diamond was passed over, because it has a giant cluster that most trials divide."))
    yield Refit("dimensions", used, keeps=("ddeo",))


def seed_noise(ddeo: pd.DataFrame) -> float:
    """The standard deviation of the silhouette between seeds, from the dimensions that were screened twice."""
    pairs = ddeo[ddeo["trial"] != "final"].groupby("dimensions")["silhouette"]
    return float(np.sqrt(pairs.var().mean()))


def ddeo_curve(table: pd.DataFrame, used: int | None = None) -> go.Figure:
    """The search so far. `used` is the run's number of dimensions, which the user may have set otherwise."""
    figure = _panels({"title": t("UMAP dimensions"), "range": [1, MAX_DIMENSIONS + 1]})
    first, repeats, finals = (table[table["trial"] == kind] for kind in ("screening", "repeat", "final"))
    scored, noise = first.dropna(subset="silhouette"), seed_noise(table)
    if np.isfinite(noise):
        figure.add_scatter(
            x=[*scored["dimensions"], *scored["dimensions"][::-1]],
            y=[*(scored["silhouette"] + 2 * noise), *(scored["silhouette"][::-1] - 2 * noise)],
            mode="none",
            fill="toself",
            fillcolor=translucent(color(0), 0.15),
            hoverinfo="skip",
            name=t("Seed noise"),
        )
    screening = t("Quick trial on {posts:,} posts", posts=first["posts"].max())
    _add_trials(figure, first, "dimensions", screening, mode="lines+markers", line_color=color(0), marker_size=4)
    hollow = {"color": color(0), "symbol": "circle-open"}
    _add_trials(figure, repeats, "dimensions", t("Another seed"), mode="markers", marker=hollow)
    diamond = {"color": color(1), "symbol": "diamond", "size": 10}
    _add_trials(figure, finals, "dimensions", t("Full trial on all posts"), mode="markers", marker=diamond)
    if "chosen" in table:
        chosen = table.loc[table["chosen"], "dimensions"].item()
        if used is None or used == chosen:
            _mark(figure, chosen, t("chosen"))
        else:
            _mark(figure, chosen, t("best by DDEO"), GREY, 0.24)
            _mark(figure, used, t("this run"))
    return figure


def _prm(run: Run) -> Iterator[Part]:
    # Counts, not shares: the outlier rate counts copies, and a share of the distinct posts would contradict it.
    table, meaning = run.result.tables["prm"].sort_values("topic"), t("Distinct posts with no topic.")
    stages = {"before": t("Before PRM"), "after": t("After PRM")}
    yield Numbers([Number(title, f"{table[stage].iloc[0]:,}", meaning) for stage, title in stages.items()])
    how_to_read = t(
        "PRM gives an outlier its likeliest topic, unless it is far from all of them. A topic that grew a lot is "
        "broader than its core: read some of its posts. The largest topics are shown."
    )
    shown = table.head(1 + _BARS)
    labels = [plain(run.topic_names[topic - 1]) if topic else t("No topic") for topic in shown["topic"]]
    axes = {"xaxis": {"title": t("Distinct posts")}, "yaxis": {**FIRST_ON_TOP, "dtick": 1}}
    figure = new_figure(110 + 24 * len(shown), **axes, legend=_LEGEND)
    for (stage, title), bar_color in zip(stages.items(), (GREY, color(0)), strict=True):
        figure.add_bar(x=shown[stage], y=labels, orientation="h", name=title, marker_color=bar_color)
    yield Chart("prm", figure, how_to_read, table)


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


def keyword_changes(result: TopicResult) -> pd.DataFrame:
    """Each topic's keywords before and after PDR, with those that left and those that joined."""
    table = result.tables["pdr"].sort_values("topic")
    before, after = (table[stage].str.split(", ") for stage in ("before", "after"))

    def only_in(first: pd.Series, second: pd.Series) -> list[str]:
        return [", ".join(word for word in one if word not in other) for one, other in zip(first, second, strict=True)]

    changes = table.assign(left=only_in(before, after), joined=only_in(after, before))
    return changes[["topic", "left", "joined", "before", "after"]]


def _sizes(facts: pd.Series, sweep: pd.DataFrame) -> Iterator[Part]:
    how_to_read = t(
        "The same layout, clustered with other minimum sizes, before any merging or PRM. Larger sizes give fewer, "
        "broader topics. Prefer a size at which the number of clusters changes slowly."
    )
    figure = _panels({"title": t("Minimum posts per cluster"), "tickvals": sweep["min_size"]}, 440)
    _add_trials(figure, sweep, "min_size", "", mode="lines+markers", line_color=color(0))
    _mark(figure, int(facts["min_size"]), t("this run"))
    yield Chart("cluster_sizes", figure, how_to_read, sweep)
    yield Refit("min_cluster_size", int(facts["min_size"]), {"dimensions": int(facts["dimensions"])})


def size_sweep(result: TopicResult, giant_share: float) -> pd.DataFrame:
    """HDBSCAN again on the run's layout, for smaller and larger minimum cluster sizes. Nothing is merged or moved."""
    points, used = result.arrays["layout"], int(result.tables["clusters"]["min_size"].item())
    sizes = sorted({min(max(round(used * factor), 2), len(points) // 2, 1000) for factor in _SWEEP})
    rows = [{"min_size": size, **describe(points, find_clusters(points, size, giant_share))} for size in sizes]
    return pd.DataFrame(rows)


def _panels(x_axis: dict[str, object], height: int = 520) -> go.Figure:
    """Silhouette above outlier share above topic count, over one x axis."""
    return new_figure(
        height,
        xaxis={**x_axis, "anchor": "y3"},
        yaxis={"title": t("Silhouette"), "domain": [0.54, 1], "hoverformat": ".3f"},
        yaxis2={"title": t("Outliers"), "domain": [0.27, 0.48], "tickformat": ".0%", "rangemode": "tozero"},
        yaxis3={"title": t("Clusters"), "domain": [0, 0.21], "rangemode": "tozero"},
        legend=_LEGEND,
    )


def _add_trials(figure: go.Figure, trials: pd.DataFrame, x: str, name: str, **style: object) -> None:
    for column, axis in (("silhouette", "y"), ("outlier_share", "y2"), ("topics", "y3")):
        shown = {"showlegend": axis == "y" and bool(name), "legendgroup": name}
        figure.add_scatter(x=trials[x], y=trials[column], yaxis=axis, name=name, **shown, **style)


def _mark(figure: go.Figure, x: int, text: str, ink: str = color(1), y: float = 0.51) -> None:
    figure.add_shape(type="line", x0=x, x1=x, y0=0, y1=1, yref="paper", line={"dash": "dot", "color": ink})
    figure.add_annotation(x=x, y=y, yref="paper", text=text, showarrow=False, xanchor="left", font_color=ink)
