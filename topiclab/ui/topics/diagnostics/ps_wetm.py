"""PS-WETM's loss curves, its attention within a post, and its ablation."""

from __future__ import annotations

from functools import partial

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from topiclab.charts.plots import curve
from topiclab.features.experiments.ablations import saved_ablation
from topiclab.language.translate import t
from topiclab.models.ps_wetm.charts import attention_grid
from topiclab.run import Run
from topiclab.ui.shell import state, work
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.common import download_csv, explain, page_of, show_chart, show_tabs
from topiclab.ui.widgets.post_picker import pick_post
from topiclab.workflow.ps_wetm import ablation_task, attention_in


def _training(run: Run) -> None:
    st.subheader(t("Joint training"))
    views = [
        (t("Losses"), _losses, "losses" in run.result.tables),
        (t("Attention"), _attention, "value" in run.result.arrays),
        (t("Ablation"), _ablation, True),
    ]
    show_tabs({title: partial(view, run) for title, view, offered in views if offered}, "ps_wetm_views")


def _word_loss(table: pd.DataFrame) -> go.Figure:
    return curve(table, "tokens", "word_loss", t("Words trained on"), t("L_w, per pair of words"))


def _losses(run: Run) -> None:
    table, (words, posts) = run.result.tables["losses"], st.columns(2)
    with words:
        how_to_read = t(
            "How badly context words and their sides are predicted, in a fixed sample of the posts. It should fall and "
            "level off. If it still falls steeply at the right, raise 'Amount of training'."
        )
        show_chart(_word_loss(table), "word_loss", how_to_read, table)
    with posts:
        how_to_read = t(
            "Lower means that posts lean on fewer topics. It rises where L_w is better served by mixing them. At the "
            "end, a post's largest topic had {share:.0%} of its weight on average.",
            share=run.result.tables["ps_wetm"]["largest_weight"].item(),
        )
        figure = curve(table, "tokens", "post_loss", t("Words trained on"), t("L_d, per post"))
        show_chart(figure, "post_loss", how_to_read, table)


def _growing_losses(table: pd.DataFrame) -> None:
    st.plotly_chart(_word_loss(table), key="losses_preview", config={"displayModeBar": False})
    explain(t("How badly context words are predicted, as training goes on. Lower is better."))


def _attention(run: Run) -> None:
    post = pick_post(run.corpus, f"attention.{state.run_id()}")
    if post is None:
        return
    pieces = attention_in(run, post)
    shares = pieces[page_of(len(pieces), 1, "attention.piece").start]
    show_chart(
        attention_grid(shares),
        "attention",
        t(
            "Each row shares out one word's attention among the words of the post, and adds up to 100%. A dark column "
            "is a word that the others draw on. It shows what the model uses, which need not be what the writer "
            "meant. A very long post is read in pieces, one on each page."
        ),
        shares.rename_axis(index="word", columns="attended_to")
        .melt(value_name="share", ignore_index=False)
        .reset_index(),
    )


def _ablation(run: Run) -> None:
    work.follow_job("ps_wetm_ablation")
    table = saved_ablation(workspace(), str(state.run_id()))
    if table is None:
        st.write(t("Fit these posts again with each part switched off. It takes about four times as long as the fit."))
        if st.button(t("Run the ablation"), type="primary", disabled=work.is_busy("ps_wetm_ablation")):
            work.start_job("ps_wetm_ablation", ablation_task, run=state.run_id())
        return
    columns = {
        "perplexity": (t("Perplexity"), "%.1f"),
        "umass": (t("UMass"), "%.1f"),
        "npmi": (t("NPMI"), "%.3f"),
        "diversity": (t("Diversity"), "%.3f"),
    }
    formats = {name: st.column_config.NumberColumn(label, format=form) for name, (label, form) in columns.items()}
    st.dataframe(
        table.assign(variant=table["variant"].map(t)),
        hide_index=True,
        column_order=["variant", *columns],
        column_config={"variant": t("Model"), **formats},
    )
    explain(
        t(
            "Lower is better for perplexity, higher for the other scores. Each row is fitted on nine tenths of the "
            "posts, so even the first differs a little from this run. Without joint training there is no attention "
            "either. This is one seed, so small differences are chance."
        )
    )
    download_csv(table, "ablation")


VIEWS = {"ps_wetm": _training}
PREVIEWS = {"losses": _growing_losses}
