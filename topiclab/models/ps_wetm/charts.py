"""PS-WETM's loss curves, and its attention within a post."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.plots import curve
from topiclab.charts.style import color, new_figure, plain, translucent
from topiclab.errors import InputError
from topiclab.language.translate import t
from topiclab.models.diagnostics import AblationView, Chart, Columns, Part, PerPost, Section, Tabs
from topiclab.models.ps_wetm.reader import Reader, piece_starts
from topiclab.run import Run


def training(run: Run) -> Section:
    tabs: dict[str, Iterable[Part]] = {}
    if "losses" in run.result.tables:
        tabs[t("Losses")] = _losses(run)
    if "value" in run.result.arrays:
        pages = PerPost("attention", lambda post: [partial(_attention, piece) for piece in attention_in(run, post)])
        tabs[t("Attention")] = [pages]
    return Section(t("Joint training"), [Tabs("ps_wetm_views", {**tabs, t("Ablation"): [AblationView()]})])


def word_loss(table: pd.DataFrame) -> go.Figure:
    return curve(table, "tokens", "word_loss", t("Words trained on"), t("L_w, per pair of words"))


def _losses(run: Run) -> Iterator[Part]:
    table = run.result.tables["losses"]
    words = t(
        "How badly context words and their sides are predicted, in a fixed sample of the posts. It should fall and "
        "level off. If it still falls steeply at the right, raise 'Amount of training'."
    )
    posts = t(
        "Lower means that posts lean on fewer topics. It rises where L_w is better served by mixing them. At the "
        "end, a post's largest topic had {share:.0%} of its weight on average.",
        share=run.result.tables["ps_wetm"]["largest_weight"].item(),
    )
    post_loss = curve(table, "tokens", "post_loss", t("Words trained on"), t("L_d, per post"))
    yield Columns([Chart("word_loss", word_loss(table), words, table), Chart("post_loss", post_loss, posts, table)])


def attention_in(run: Run, post: int) -> list[pd.DataFrame]:
    """For a post of `run.corpus`, a square table for each piece: how each row's word shares out its attention."""
    reader = Reader.of(run.result)
    if reader.value is None:
        raise InputError("This run was fitted without attention. Fit ps-wetm with self-attention and joint training.")
    alone = run.corpus.select(np.array([post]))
    names = np.array(alone.tokens(0), object)
    pieces = np.split(np.arange(len(names)), piece_starts(alone)[1:-1])
    return [pd.DataFrame(reader.attention(alone.words[piece]), names[piece], names[piece]) for piece in pieces]


def _attention(shares: pd.DataFrame) -> Chart:
    how_to_read = t(
        "Each row shares out one word's attention among the words of the post, and adds up to 100%. A dark column "
        "is a word that the others draw on. It shows what the model uses, which need not be what the writer "
        "meant. A very long post is read in pieces, one on each page."
    )
    data = shares.rename_axis(index="word", columns="attended_to").melt(value_name="share", ignore_index=False)
    return Chart("attention", attention_grid(shares), how_to_read, data.reset_index())


def attention_grid(shares: pd.DataFrame) -> go.Figure:
    """A square table of words by words. The axes count places, since a word may occur twice."""
    words, places = [plain(word) for word in shares.index], list(range(len(shares)))
    axis = {"tickvals": places, "ticktext": words, "showgrid": False, "zeroline": False, "constrain": "domain"}
    figure = new_figure(
        min(200 + 26 * len(words), 1800),
        xaxis={**axis, "title": t("Word attended to"), "side": "top", "tickangle": -45},
        yaxis={**axis, "title": t("Attending word"), "autorange": "reversed"},
    )
    figure.add_heatmap(
        z=shares.to_numpy(),
        zmin=0,
        zmax=shares.to_numpy().max(),
        text=[[f"{row} → {column}" for column in words] for row in words],
        colorscale=[[0, translucent(color(0), 0.03)], [1, color(0)]],
        colorbar={"tickformat": ".0%", "thickness": 12},
        xgap=1,
        ygap=1,
        hovertemplate="%{text}: %{z:.1%}<extra></extra>",
    )
    return figure
