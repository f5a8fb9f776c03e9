"""The figures in a topic's row, as HTML: a chart for each would make a long list slow. They hold no text of users'."""

from __future__ import annotations

import base64
import html
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from topiclab.charts.shares import basis_of
from topiclab.charts.sparkline import sparklines
from topiclab.features.emotions.charts import looks
from topiclab.features.emotions.scoring import LABELS
from topiclab.language.translate import t
from topiclab.text.lexicon import NO_EMOTION

NO_EMOTIONS_YET = '<div class="topic-cell"></div>'


def figures(cells: Iterable[str]) -> str:
    """A row's cells as one element. The browser draws every element of the page anew at each click."""
    return f'<div class="topic-figures">{"".join(cells)}</div>'


def heading_cell(title: str, column: str = "") -> str:
    return f'<div class="topic-cell topic-heading {column}">{title}</div>'


def number_cell(number: int, ink: str) -> str:
    return f'<span class="topic-number" style="background:{ink}">{number}</span>'


def share_cell(share: float, posts: int, largest: float, ink: str) -> str:
    return (
        f'<div class="topic-cell"><b>{_percent(share)}</b> <small>{posts:,}</small>'
        f'<div class="topic-bar">{_part(share / largest, ink)}</div></div>'
    )


def trend_cells(shares: pd.DataFrame, inks: Mapping[str, str]) -> dict[str, str]:
    """For the topics whose names are in `inks`. Images, since Streamlit takes SVG out of HTML."""
    peaks = shares.loc[shares.groupby("category")["share"].idxmax()].set_index("category").to_dict("index")

    def cell(peak: Mapping[str, Any], line: str) -> str:
        said = html.escape(t("Highest: {share} in {period}", share=_percent(peak["share"]), period=peak["period"]))
        image = f"data:image/svg+xml;base64,{base64.b64encode(line.encode()).decode()}"
        return f'<img class="topic-cell trend" src="{image}" alt="{said}" title="{said}">'

    return {topic: cell(peaks[topic], line) for topic, line in sparklines(shares, inks).items()}


def emotion_cells(shares: pd.DataFrame) -> dict[str, str]:
    """By the topic's name. The topic with most emotion fills its bar: in news, few posts have any."""
    mixes = shares.pivot(index="topic", columns="category", values="share")[list(LABELS)].fillna(0)
    longest, styles = mixes.drop(columns=NO_EMOTION).sum(axis=1).max(), looks(LABELS)

    bases = {row["topic"]: basis_of(row) for row in shares.drop_duplicates("topic").to_dict("records")}

    def cell(mix: dict[str, float], basis: str) -> str:
        said = {name: f"{styles[name].title} {_percent(share)}" for name, share in mix.items()}
        felt = {name: share for name, share in mix.items() if share and name != NO_EMOTION}
        parts = "".join(_part(share / longest, styles[name].color) for name, share in felt.items())
        first = max(felt, key=felt.__getitem__, default=None)
        commonest = _keyed(said[first], styles[first].color) if first else "–"
        return (
            f'<div class="topic-cell" title="{html.escape(", ".join(said.values()))}\n{basis}">{commonest}'
            f'<div class="topic-bar">{parts}</div></div>'
        )

    return {topic: cell(mix, bases[topic]) for topic, mix in mixes.to_dict("index").items()}


def emotion_key() -> str:
    felt = looks(name for name in LABELS if name != NO_EMOTION).values()
    entries = "".join(_keyed(title, ink) for title, ink in felt)
    return f'<div class="topic-key">{entries}</div>'


def stability_cell(stability: float) -> str:
    """It carries its heading, for windows too narrow for the line of headings."""
    said = "–" if pd.isna(stability) else f"{stability:.0%}"
    return f'<div class="topic-cell stability" data-heading="{t("Stability")}">{said}</div>'


def _keyed(text: str, ink: str) -> str:
    return f'<small><span style="color:{ink}">■</span> {text}</small>'


def _part(share: float, ink: str) -> str:
    return f'<span style="width:{share:.2%};background:{ink}"></span>'


def _percent(share: float) -> str:
    return f"{share:.2%}" if 0 < share < 0.001 else f"{share:.1%}"
