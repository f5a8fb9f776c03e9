"""Figures of the tables that `Labels` gives. A point's customdata starts with its bin and its category."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.style import (
    FIRST_ON_TOP,
    GREY,
    LEGEND_ABOVE,
    ON_BARS,
    Look,
    Looks,
    new_figure,
    plain,
    translucent,
    whiskers,
)
from topiclab.correction import BORROWED, CHECKED, UNCHECKED
from topiclab.language.message import Message
from topiclab.language.prose import clauses, paragraph
from topiclab.language.translate import t
from topiclab.periods import FEWEST_POSTS, period_middles, period_stops

PANELS_CAPTION = Message(
    "Shares of each period's posts, with 95% intervals. Each panel has its own scale, and a band that reaches the top "
    "goes on above it."
)
_MOST_MARKERS, _MOST_LARGE_MARKERS = 80, 24
_HIGHEST_BAND = 4
"""In peaks of its line, which a higher one would flatten."""
_NARROW_NAME = 18
_MOST_TICKS = 14
_PANEL, _ABOVE_PANEL, _REMARK = 100, 42, 18  # pixels
_BETWEEN_COLUMNS = 0.12
_TITLE_WIDTH = 48
"""Of a panel as wide as a narrow figure, in Latin letters."""


def value_title(table: pd.DataFrame, counts: bool = False) -> str:
    """It says whether people checked the labels, since an image is shown without its page."""
    if "basis" not in table:
        return t("Posts") if counts else t("Share of posts")
    if counts:
        return t("Posts with the label")
    return t("Share of posts, unchecked") if (table["basis"] == UNCHECKED).all() else t("Share of posts, corrected")


def shares_over_time(
    table: pd.DataFrame, looks: Looks, *, counts: bool = False, banded: str | None = None
) -> go.Figure:
    """A line for each category, over a strip of post counts. Bands hide each other, so only one has its own."""
    figure = new_figure(
        500,
        xaxis={"type": "date", "anchor": "y2", "ticklabelmode": "period", "showgrid": True},
        yaxis={
            "domain": [0.22, 1],
            "title": value_title(table, counts),
            "tickformat": "," if counts else ".1~%",
            "rangemode": "tozero",
        },
        yaxis2={"domain": [0, 0.15], "title": t("All posts"), "nticks": 3},
        legend=LEGEND_ABOVE,
    )
    for category, look in looks.items():
        rows = table[table["category"] == category]
        if category == banded and not counts:
            figure.add_traces([_band(rows, look), *_pooled(rows, look)])
        figure.add_trace(_line(rows, look, "count" if counts else "share"))
    _add_post_counts(figure, table.drop_duplicates("period"), yaxis="y2")
    return figure


def share_panels(
    table: pd.DataFrame,
    looks: Looks,
    *,
    counts: bool = False,
    columns: int | None = None,
    about: str = "",
    remarks: Mapping[str, str] | None = None,
) -> go.Figure:
    """A small panel for each category, on a scale of its own from 0, and a last one of post counts.

    `about` names the posts, if they are one topic's, say, and `remarks` stand under the categories' titles.
    A column of panels has one time axis. `layout.meta.panels` names each category's two, for what is laid over it.
    """
    titles = [*(look.title for look in looks.values()), t("Posts")]
    is_narrow = not remarks and max(map(_width, titles)) <= _TITLE_WIDTH / 3
    columns = columns or (2 if len(titles) > 4 and is_narrow else 1)
    figure, axes = _empty_panels(titles, columns, [remarks[name] for name in looks] if remarks else [])
    for (category, look), own in zip(looks.items(), axes, strict=False):
        rows = table[table["category"] == category]
        axis = figure.layout[own["yaxis"].replace("y", "yaxis")]
        if counts:
            traces, axis.tickformat = [_line(rows, look, "count")], ","
        else:
            traces, top = _share_traces(rows, look)
            axis.update(tickformat=".2~%", range=[0, 1.08 * top])
        figure.add_traces([trace.update(own, showlegend=False) for trace in traces])
    _add_post_counts(figure, table.drop_duplicates("period"), **axes[-1])
    heading = "<br>".join(map(plain, filter(None, [shortened(about), value_title(table, counts)])))
    title = {"text": heading, "font_size": 13, "x": 0.01, "y": 1, "yanchor": "top", "pad_t": 18 if about else 6}
    return figure.update_layout(title=title, margin_t=62 if about else 44, meta={"panels": axes[:-1]})


def _empty_panels(
    titles: Sequence[str], columns: int, remarks: Sequence[str]
) -> tuple[go.Figure, list[dict[str, str]]]:
    """The figure, and the axes of each panel. They fill one column after another."""
    rows = -(-len(titles) // columns)
    height, width = rows * (_PANEL + _ABOVE_PANEL + _REMARK * bool(remarks)), (1 + _BETWEEN_COLUMNS) / columns
    layout: dict[str, Any] = {"annotations": [], "legend": {**LEGEND_ABOVE, "y": 1.0}}
    axes = []
    for place, title in enumerate(titles):
        column, row = divmod(place, rows)
        x, y = (str(number + 1) if number else "" for number in (column, place))
        bottom = 1 - (row + 1) / rows
        layout[f"xaxis{x}"] = {
            "type": "date",
            "ticklabelmode": "period",
            "showgrid": True,  # A year's name stands at its middle, and without lines is taken for its start.
            "domain": [column * width, min((column + 1) * width - _BETWEEN_COLUMNS, 1)],
            "anchor": f"y{y}",  # in the end, the column's lowest panel
            "matches": "x" if column else None,
        }
        domain = [bottom, bottom + _PANEL / height]
        layout[f"yaxis{y}"] = {"domain": domain, "anchor": f"x{x}", "rangemode": "tozero", "nticks": 4}
        corner = {"x": 0, "y": 1, "xref": f"x{x} domain", "yref": f"y{y} domain", "xanchor": "left"}
        text = {"text": f"<b>{plain(shortened(title))}</b>", "hovertext": plain(title), "showarrow": False}
        if place < len(remarks):
            text["text"] = f"{text['text']}<br>{plain(remarks[place])}"
        layout["annotations"].append({**corner, **text, "yanchor": "bottom", "align": "left"})
        axes.append({"xaxis": f"x{x}", "yaxis": f"y{y}"})
    return new_figure(height + 74, **layout), axes


def _share_traces(rows: pd.DataFrame, look: Look) -> tuple[list[go.Scatter], float]:
    """With the top of a scale that holds the line and its band. Periods of few posts are faint dots."""
    is_few = (rows["total"] < FEWEST_POSTS) & ((rows["total"] >= FEWEST_POSTS).sum() > 1)
    lines = rows.columns.intersection(["share", "pooled_share"])
    steady = rows.assign(**rows[lines].mask(is_few))
    traces = [_band(steady, look), _line(steady, look, "share"), *_pooled(steady, look)]
    if len(few := rows[is_few & (rows["total"] > 0)]):
        traces.append(_line(few, look, "share").update(mode="markers", opacity=0.4, marker_size=5))
    peak = steady[lines].max(axis=None)
    highs, limit = rows["high"][~is_few], _HIGHEST_BAND * peak
    band = highs[highs <= limit].max() if (highs <= limit).any() else limit
    return traces, float(np.nanmax([peak, band, 0.01]))


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)


def shortened(title: str, width: int = _TITLE_WIDTH) -> str:
    kept = [end for end in range(min(len(title), width) + 1) if _width(title[:end]) <= width][-1]
    return title if kept == len(title) else title[: kept - 1] + "…"


def _line(rows: pd.DataFrame, look: Look, value: str) -> go.Scatter:
    alone = rows["share"].shift(1).isna() & rows["share"].shift(-1).isna()
    size = 7 if len(rows) <= _MOST_LARGE_MARKERS else 5
    return go.Scatter(
        x=period_middles(rows),
        y=rows[value],
        name=plain(look.title),
        legendgroup=plain(look.title),
        mode="lines+markers",
        line={"color": look.color, "width": 2},
        cliponaxis=False,
        marker={
            "size": np.where(alone | (len(rows) <= _MOST_MARKERS), size, 2),
            "symbol": np.where(rows["partial"], "circle-open", "circle"),
            "line_width": np.where(rows["partial"], 2, 0),
        },
        **points(rows, look.title, "period"),
    )


def _pooled(rows: pd.DataFrame, look: Look) -> list[go.Scatter]:
    """Beside shares that hold the mix constant, a dotted line of all posts as they came."""
    if "pooled_share" not in rows:
        return []
    line, marks = {"color": look.color, "width": 1.3, "dash": "dot"}, {"mode": "lines", "hoverinfo": "skip"}
    shown = {"legendgroup": plain(look.title), "showlegend": False}
    return [go.Scatter(x=period_middles(rows), y=rows["pooled_share"], line=line, **marks, **shown)]


def pooled_note(table: pd.DataFrame, is_drawn: bool = True) -> str:
    """For a caption."""
    if "pooled_share" not in table:
        return ""
    held = t(
        "A solid line counts a flood of copies once, and holds constant who posts if authors or groups allow that."
    )
    return paragraph([held, t("A dotted one pools all posts.")]) if is_drawn else held


def posts_over_time(periods: pd.DataFrame) -> go.Figure:
    figure = new_figure(260, xaxis={"type": "date", "ticklabelmode": "period"}, yaxis={"title": t("Posts")})
    _add_post_counts(figure, periods)
    return figure


def _add_post_counts(figure: go.Figure, periods: pd.DataFrame, **axes: str) -> None:
    """A bar as wide as each period, hatched where the period is partial."""
    are_months = (periods["start"].dt.is_month_start & periods["end"].dt.is_month_end).all()
    if are_months and len(periods) * len(list(figure.select_xaxes())) <= _MOST_TICKS:
        first = periods.iloc[0]
        months = round((first["end"] - first["start"]).days / 30.4)
        figure.update_xaxes(tick0=first["start"], dtick=f"M{months}", tickformat="%Y" if months == 12 else "%Y-%m")
    figure.add_bar(
        x=period_middles(periods),
        y=periods["posts"],
        width=(period_stops(periods) - periods["start"]).dt.total_seconds() * 900,
        marker={"color": GREY, "pattern_shape": np.where(periods["partial"], "/", "")},
        customdata=np.where(periods["partial"], periods["period"] + t(" (partial)"), periods["period"]),
        hovertemplate="%{customdata}: %{y:,}<extra></extra>",
        showlegend=False,
        **axes,
    )


def shares_by_group(table: pd.DataFrame, looks: Looks, column: str = "group") -> go.Figure:
    """For each value of `column`, a dot and its interval for each category."""
    figure = new_figure(
        130 + table[column].nunique() * (14 + 9 * len(looks)),
        xaxis={"title": value_title(table), "tickformat": ".1~%", "rangemode": "tozero", "showgrid": True},
        yaxis={**FIRST_ON_TOP, "tickson": "boundaries", "dtick": 1},
        legend={**LEGEND_ABOVE, "y": 1.0},
        scattermode="group",
    )
    for category, (title, dot_color) in looks.items():
        rows = table[table["category"] == category]
        figure.add_scatter(
            x=rows["share"],
            y=rows[column].map(plain),
            orientation="h",
            name=plain(title),
            mode="markers",
            marker={"color": dot_color, "size": 8},
            error_x=whiskers(rows, "share", width=0),
            **points(rows, title, column),
        )
    return figure


def stacked_shares(table: pd.DataFrame, looks: Looks, column: str) -> go.Figure:
    """A bar for each value of `column`, divided among the categories."""
    figure = new_figure(
        130 + 26 * table[column].nunique(),
        barmode="stack",
        xaxis={"title": value_title(table), "tickformat": ".0%"},
        yaxis={**FIRST_ON_TOP, "dtick": 1},
        legend={**LEGEND_ABOVE, "y": 1.0, "traceorder": "normal"},
    )
    for category, (title, bar_color) in looks.items():
        rows = table[table["category"] == category]
        figure.add_bar(
            x=rows["share"],
            y=rows[column].map(plain),
            orientation="h",
            name=plain(title),
            marker_color=bar_color,
            **points(rows, title, column),
        )
    return figure


def with_short_names(figure: go.Figure, names: Sequence[str]) -> go.Figure:
    """For a phone, on which the names of the rows would leave the bars no room. Hovers keep them whole."""
    texts = [plain(shortened(name, _NARROW_NAME)) for name in names]
    return figure.update_yaxes(tickvals=[*map(plain, names)], ticktext=texts)


def total_bars(totals: pd.DataFrame, looks: Looks) -> go.Figure:
    """A bar and its interval for each row."""
    axis = {"title": value_title(totals), "tickformat": ".1~%"}
    figure = new_figure(90 + 32 * len(totals), xaxis=axis, yaxis=FIRST_ON_TOP)
    titles, colors = zip(*(looks[name] for name in totals["category"]), strict=True)
    rows = totals.to_dict("records")
    figure.add_bar(
        x=totals["share"],
        y=[_with_count(title, row) for title, row in zip(titles, rows, strict=True)],
        orientation="h",
        marker_color=colors,
        error_x=whiskers(totals, "share", width=3, color=ON_BARS),
        customdata=totals.assign(bin="")[["bin", "category"]],
        hovertext=[_hover(row, title) for title, row in zip(titles, rows, strict=True)],
        hoverinfo="text",
    )
    return figure


def printed_totals(totals: pd.DataFrame, looks: Looks) -> pd.DataFrame:
    """As `total_bars`, in a table. A corrected share stands beside that of the labels."""
    percent, rows = "{:.1%}".format, totals.dropna(subset="share")
    columns = {
        t("Category"): [looks[name].title for name in rows["category"]],
        t("Posts with the label"): rows["count"].map("{:,}".format),
        t("Share"): (rows["count"] / rows["total"]).map(percent),
    }
    if (rows["basis"] != UNCHECKED).any():
        columns[t("Corrected share")] = rows["share"].map(percent)
    ends = zip(rows["low"].map(percent), rows["high"].map(percent), strict=True)
    return pd.DataFrame(columns | {t("95% interval"): [t("{first} to {last}", first=a, last=b) for a, b in ends]})


def commonest(totals: pd.DataFrame, looks: Looks, count: int = 3) -> str:
    """The largest shares, for a sentence."""
    rows = totals[totals["share"].round(3) > 0].nlargest(count, "share").to_dict("records")
    said = Message("“{name}” {share:.1%} ({low:.1%} to {high:.1%})")
    return clauses(t(said, **row, name=looks[row["category"]].title) for row in rows)


def _with_count(title: str, row: Mapping[str, Any]) -> str:
    """A corrected share is not the count's, so the two do not stand together."""
    return plain(title) if row.get("basis") in (CHECKED, BORROWED) else f"{plain(title)}  {row['count']:,}"


def differences(table: pd.DataFrame, looks: Looks) -> go.Figure:
    """A row for each category, with `difference`, `low` and `high` in percentage points."""
    axis = {"title": t("Difference in percentage points"), "zeroline": True, "zerolinecolor": GREY}
    figure = new_figure(100 + 30 * len(table), xaxis=axis, yaxis=FIRST_ON_TOP)
    titles, colors = zip(*(looks[name] for name in table["category"]), strict=True)
    gaps = table[["difference", "low", "high"]]
    figure.add_scatter(
        x=gaps["difference"],
        y=[plain(title) for title in titles],
        mode="markers",
        marker={"color": colors, "size": 10},
        error_x=whiskers(gaps, "difference", width=3, color=GREY),
        customdata=gaps[["low", "high"]],
        hovertemplate="%{x:.1f} (%{customdata[0]:.1f} – %{customdata[1]:.1f})<extra></extra>",
    )
    return figure


def _band(rows: pd.DataFrame, look: Look) -> go.Scatter:
    """One outline for each unbroken stretch, so that no band is drawn across an empty period."""
    x: list[object] = []
    y: list[object] = []
    known = rows["share"].notna()
    for _, stretch in rows[known].groupby((~known).cumsum()):
        middles = list(period_middles(stretch))
        x += [*middles, *middles[::-1], None]
        y += [*stretch["high"], *stretch["low"][::-1], None]
    return go.Scatter(
        x=x,
        y=y,
        mode="lines",
        line_width=0,
        fill="toself",
        fillcolor=translucent(look.color, 0.2),
        legendgroup=plain(look.title),
        showlegend=False,
        hoverinfo="skip",
    )


def points(rows: pd.DataFrame, title: str, column: str) -> dict[str, Any]:
    """What a trace needs for a click on one category's rows, and for pointing at them. `column` names their bins."""
    records = rows.to_dict("records")
    places = [row[column] + (t(" (partial)") if row.get("partial") else "") for row in records]
    hovers = [_hover(row, title, place) for row, place in zip(records, places, strict=True)]
    return {"customdata": rows[[column, "category"]], "hovertext": hovers, "hoverinfo": "text"}


def _hover(row: Mapping[str, Any], *headings: str) -> str:
    return "<br>".join([*map(plain, headings), *_said_of(row)])


def _said_of(row: Mapping[str, Any]) -> list[str]:
    if not row["total"]:
        return [t("No posts")]
    if "pooled_share" in row:
        pooled = t("Pooled: {pooled_share:.1%} of {total:,} posts", **row)
        basis = [basis_of(row)] if "basis" in row else []
        return [t("{share:.1%} ({low:.1%} to {high:.1%})", **row), pooled, *basis]
    if "basis" not in row:
        return [t("{count:,} of {total:,} posts: {share:.1%} ({low:.1%} to {high:.1%})", **row)]
    # A corrected share is not count / total.
    share = t("{share:.1%} ({low:.1%} to {high:.1%})", **row)
    return [share, basis_of(row), t("{count:,} of {total:,} posts have this label", **row)]


def basis_of(row: Mapping[str, Any]) -> str:
    """What people's checks did for a row of `Labels.shares`."""
    if row["basis"] == BORROWED:
        return t("Too few checks here ({checked:,}): it borrows the overall correction", **row)
    return t("Corrected by {checked:,} checks", **row) if row["basis"] == CHECKED else t("Not checked by people")
