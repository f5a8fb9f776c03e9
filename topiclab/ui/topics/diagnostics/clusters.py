"""How posts were clustered: their map, BERTopic_Teen's three modules, the cluster size, and the ablation."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from topiclab.features.experiments.ablations import saved_ablation
from topiclab.language.translate import t
from topiclab.models import registry
from topiclab.models.clustering import charts
from topiclab.models.clustering.base import MAX_DIMENSIONS
from topiclab.models.clustering.bertopic_teen import BertopicTeen
from topiclab.models.clustering.diagnostics import (
    MAPPED_POSTS,
    keyword_changes,
    lexical_diversity,
    mapped_posts,
    seed_noise,
    size_sweep,
)
from topiclab.run import Run
from topiclab.ui.shell import state, work
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.topics.diagnostics import show_preview
from topiclab.ui.widgets.common import download_csv, explain, show_chart, show_tabs
from topiclab.workflow.ablation import ablation_task
from topiclab.workflow.refit import refit_task


def _clusters(run: Run) -> None:
    tables = run.result.tables
    facts = tables["clusters"].iloc[0]
    st.subheader(t("Clusters"))
    scores = {
        t("Silhouette"): _number(facts["silhouette"]),
        t("Cosine to centroid"): _number(facts["cosine_to_centroid"]),
        t("Lexical diversity"): _number(_lexical_diversity(state.run_id(), run)),
        t("UMAP dimensions"): f"{facts['dimensions']:.0f}",
        t("Minimum posts per cluster"): f"{facts['min_size']:.0f}",
    }
    for column, (label, value) in zip(st.columns(len(scores)), scores.items(), strict=True):
        column.metric(label, value)
    if work.follow_job("refit", show_preview):
        st.rerun()
    views = [
        (t("Map of posts"), _map, "post_map" in tables),
        (t("Dimensions (DDEO)"), _ddeo, "ddeo" in tables),
        (t("Outliers (PRM)"), _prm, "prm" in tables),
        (t("Keywords (PDR)"), _pdr, "pdr" in tables),
        (t("Cluster size"), _sweep, True),
        (t("Ablation"), _ablation, isinstance(registry()[run.info.model].defaults, BertopicTeen)),
    ]
    show_tabs({title: partial(view, run) for title, view, offered in views if offered}, "cluster_views")


def _number(value: float) -> str:
    return "–" if pd.isna(value) else f"{value:.3f}"


def _map(run: Run) -> None:
    posts, mapped = mapped_posts(run), len(run.result.tables["post_map"])
    show_chart(
        charts.post_map(posts, run.topic_names),
        "post_map",
        t(
            "Each dot is a post; point at it to read it. Near dots are alike in meaning, but wide gaps mean little. "
            "Crosses have no topic, and pale dots were reassigned. Numbers mark the largest topics."
        ),
        posts,
    )
    if mapped > MAPPED_POSTS:
        st.caption(t("A random {shown:,} of {posts:,} distinct posts are drawn.", shown=len(posts), posts=mapped))


def _ddeo(run: Run) -> None:
    table = run.result.tables["ddeo"]
    show_chart(
        charts.ddeo_curve(table),
        "ddeo",
        t(
            "A higher silhouette means better separated clusters. Another seed moves it by about {noise}, and the band "
            "is twice that: differences inside it are chance. It also rises when hard posts are left out as outliers. "
            "Compare diamonds with diamonds: the highest was chosen.",
            noise=_number(seed_noise(table)),
        ),
        table,
    )
    chosen = int(table.loc[table["chosen"], "dimensions"].item())
    _offer_refit(t("UMAP dimensions"), "dimensions", chosen, MAX_DIMENSIONS, {})


def _growing_curve(table: pd.DataFrame) -> None:
    st.plotly_chart(charts.ddeo_curve(table), key="ddeo_preview", config={"displayModeBar": False})
    explain(t("The search for the number of dimensions, as it goes. A higher silhouette is better."))


def _prm(run: Run) -> None:
    table = run.result.tables["prm"].sort_values("topic")
    for column, stage, label in zip(
        st.columns(5), ("before", "after"), (t("Before PRM"), t("After PRM")), strict=False
    ):
        column.metric(
            label, f"{table[stage].iloc[0] / table[stage].sum():.1%}", help=t("Distinct posts with no topic.")
        )
    show_chart(
        charts.reassigned_bars(table, run.topic_names),
        "prm",
        t(
            "PRM gives an outlier its likeliest topic, unless it is far from all of them. A topic that grew a lot is "
            "broader than its core: read some of its posts. The largest topics are shown."
        ),
        table,
    )


def _pdr(run: Run) -> None:
    table, effect = keyword_changes(run.result), run.result.tables["pdr_effect"].iloc[0]
    changed = table[table["before"] != table["after"]]
    frequent, domain, topics = st.columns(3)
    ratio = t("Their weight after PDR, over their weight before.")
    frequent.metric(t("Weight of frequent words"), _number(effect["frequent_weight"]), help=ratio)
    domain.metric(t("Weight of domain words"), _number(effect["domain_weight"]), help=ratio)
    topics.metric(t("Topics whose keywords changed"), f"{len(changed)} / {len(table)}")
    titles = {"topic": t("Topic"), "left": t("Left the keywords"), "joined": t("Joined them")}
    titles |= {"before": t("Before PDR"), "after": t("After PDR")}
    st.dataframe(changed, hide_index=True, column_config=titles)
    explain(t("PDR moves down the words that all topics use, and moves up your domain words. No post changes topic."))
    download_csv(table, "pdr")


def _sweep(run: Run) -> None:
    facts = run.result.tables["clusters"].iloc[0]
    with st.spinner(t("Clustering with other sizes…")):
        table = _size_sweep(state.run_id(), run)
    show_chart(
        charts.size_curve(table, int(facts["min_size"])),
        "cluster_sizes",
        t(
            "The same layout, clustered with other minimum sizes, before any merging or PRM. Larger sizes give fewer, "
            "broader topics. Prefer a size at which the number of clusters changes slowly."
        ),
        table,
    )
    same_layout = {"dimensions": int(facts["dimensions"])}
    _offer_refit(t("Minimum posts per cluster"), "min_cluster_size", int(facts["min_size"]), 1000, same_layout)


def _offer_refit(label: str, setting: str, value: int, largest: int, also: Mapping[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        wanted = st.number_input(label, 2, largest, value, key=f"refit.{setting}.{state.run_id()}", width=220)
        if st.button(t("Fit again with this"), key=f"refit.{setting}", disabled=work.is_busy("refit")):
            work.start_job("refit", refit_task, run=state.run_id(), changes={**also, setting: wanted})


def _ablation(run: Run) -> None:
    work.follow_job("ablation", show_preview)
    table = saved_ablation(workspace(), str(state.run_id()))
    if table is None:
        st.write(t("Score these posts and settings with each of the eight combinations of PDR, DDEO and PRM."))
        if st.button(t("Run the ablation"), type="primary", disabled=work.is_busy("ablation")):
            work.start_job("ablation", ablation_task, run=state.run_id())
        return
    columns = {
        "modules": (t("Modules"), None),
        "dimensions": (t("Dimensions"), "%d"),
        "topics": (t("Topics"), "%d"),
        "outlier_rate": (t("Outliers"), "percent"),
        "npmi": (t("NPMI"), "%.3f"),
        "diversity": (t("Diversity"), "%.3f"),
        "lexical_diversity": (t("Lexical diversity"), "%.3f"),
        "silhouette": (t("Silhouette"), "%.3f"),
        "cosine_to_centroid": (t("Cosine to centroid"), "%.3f"),
        "perplexity": (t("Perplexity"), "%.0f"),
    }
    formats = {name: st.column_config.NumberColumn(label, format=form) for name, (label, form) in columns.items()}
    st.dataframe(table, hide_index=True, column_order=list(columns), column_config=formats | {"modules": t("Modules")})
    explain(
        t(
            "Lower is better for outliers and perplexity, higher for the other scores. PRM tends to lower silhouette "
            "and cosine, as it takes in the hard posts. These models have no likelihood: perplexity is that of "
            "their topics' word frequencies. This is one seed, so small differences are chance."
        )
    )
    download_csv(table, "ablation")


@st.cache_data(max_entries=16, show_spinner=False)
def _size_sweep(run_id: str | None, _run: Run) -> pd.DataFrame:
    return size_sweep(_run.result)


@st.cache_data(max_entries=16, show_spinner=False)
def _lexical_diversity(run_id: str | None, _run: Run) -> float:
    return lexical_diversity(_run.fitted.result, _run.fitted.corpus)


VIEWS = {"clusters": _clusters}
PREVIEWS = {"ddeo": _growing_curve}
