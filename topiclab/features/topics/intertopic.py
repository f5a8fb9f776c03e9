"""The intertopic map: pyLDAvis's page, which here needs no network, and its circles as a figure for print."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from topiclab.charts.font import FONT_URL
from topiclab.charts.style import color, new_figure, plain, translucent
from topiclab.errors import InputError
from topiclab.language.translate import t
from topiclab.run import Run

MAX_MAP_TOPICS = 300
_WIDEST_CIRCLE = 70
_MOST_IN_LEGEND = 24

_PAGE = """<!doctype html><meta charset="utf-8">
<style>{css}
@font-face {{ font-family: topiclab-cjk; src: url({font}); unicode-range: U+2E80-D7FF, U+F900-FAFF, U+FF00-FFEF; }}
body {{ background: white; color: black; margin: 0; padding: 6px; width: 1230px; transform-origin: 0 0; }}
html {{ background: white; overflow: hidden; }}
body, text, div {{ font-family: Arial, "PingFang SC", "Microsoft YaHei", topiclab-cjk, sans-serif !important; }}
#ranking {{ font-size: 14px; line-height: 1.5; margin: -70px 30px 0; clear: both; }}
.dot {{ opacity: 0.4 !important; }}
.dot[style*="opacity: 0.6"] {{ opacity: 0.85 !important; stroke-width: 3px; }}
.name {{ font-size: 12px; text-anchor: middle; pointer-events: none; }}
.name {{ paint-order: stroke; stroke: white; stroke-width: 3px; }}
</style>
<div id="map"></div>
<p id="ranking"></p>
<script>const numbers = {numbers}, titles = {titles}, listed = {listed};</script>
<script>{d3}</script><script>{ldavis}</script>
<script>
history.replaceState = () => {{}};  // LDAvis keeps its state in the address, which a frame refuses
new LDAvis("#map", {data});
{naming}
(onresize = () => document.body.style.transform = `scale(${{Math.min(1, innerWidth / 1245, innerHeight / 860)}})`)();
</script>"""

# The largest topics are named first. A name that would cover another shows when its circle is pointed at.
_NAMING = """
const taken = [...document.querySelectorAll(".txt")].map(number => number.getBBox());
const meet = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
for (const circle of d3.selectAll(".dot").nodes().sort((a, b) => b.__data__.Freq - a.__data__.Freq)) {
  const title = titles[circle.__data__.topics - 1], name = title.slice(title.indexOf(" ") + 1);
  d3.select(circle).append("title").text(title);
  const label = d3.select(circle.parentNode).append("text").attr("class", "name");
  label.text(name.length > 24 ? name.slice(0, 23) + "…" : name);
  const half = label.node().getBBox().width / 2;
  label.attr("x", Math.min(Math.max(circle.cx.baseVal.value, half - 25), 555 - half));
  const fits = [18, -11].some(shift => {
    const box = label.attr("y", circle.cy.baseVal.value + shift).node().getBBox();
    return !taken.some(other => meet(box, other)) && taken.push(box);
  });
  if (!fits) label.remove();
}
function tell(topic) {
  const ranking = d3.select("#ranking").text("");
  ranking.append("b").text(titles[topic - 1]);
  ranking.append("div").text("In the table of topics:").append("span").text(" " + listed[topic - 1]);
  ranking.append("div").text("At λ = 1 the bars rank words by frequency. The table uses the model's own weights.");
}"""


def intertopic_page(run: Run) -> str:
    """Topics keep their numbers. Circles' areas are their shares of the words of the distinct posts."""
    import pyLDAvis
    from pyLDAvis import urls

    result, corpus, numbers = run.result, run.corpus, run.numbers
    if not 2 <= result.n_topics <= MAX_MAP_TOPICS:
        raise InputError("A map needs 2 to {max_map_topics} topics, and this run has {n_topics}.").format(
            max_map_topics=MAX_MAP_TOPICS, n_topics=result.n_topics
        )
    if corpus.n_words < 2:
        raise InputError("A map needs at least two different words, and these posts have one.")
    topic_tokens = _tokens(run).astype(float) + 1e-6
    # pyLDAvis only sums over posts, so one post with the whole corpus's shares stands for them all.
    prepared = pyLDAvis.prepare(
        _chances(run),
        topic_tokens[None] / topic_tokens.sum(),
        [topic_tokens.sum()],
        list(corpus.vocabulary),
        corpus.word_counts,
        R=min(30, corpus.n_words),
        lambda_step=0.1,
        mds=_principal_coordinates,
        n_jobs=1,
        sort_topics=False,
    )
    css, d3, ldavis = (
        Path(path).read_text("utf-8") for path in (urls.LDAVIS_CSS_LOCAL, urls.D3_LOCAL, urls.LDAVIS_LOCAL)
    )
    ldavis = ldavis.replace("var Freq = Math.round(d.Freq", "tell(d.topics); var Freq = Math.round(d.Freq")
    if numbers[-1] != len(numbers):
        # pyLDAvis can only count topics from 1, but after edits the numbers have gaps.
        ldavis = ldavis.replace("return d.topics;", "return numbers[d.topics - 1];")
        ldavis = ldavis.replace('for Topic " + topics +', 'for Topic " + numbers[topics - 1] +')
        css += '#map-topic, label[for="map-topic"] { display: none }'
    # LDAvis paints all circles blue, and the chosen one red.
    css += "".join(
        f"#map-topic{place} {{ fill: {color(number - 1)} !important }}" for place, number in enumerate(numbers, 1)
    )
    listed = [", ".join(run.topic_words(topic)) for topic in range(result.n_topics)]
    data = {"titles": json.dumps(run.topic_names), "listed": json.dumps(listed), "data": prepared.to_json()}
    data = {name: text.replace("<", "\\u003c") for name, text in data.items()}
    return _PAGE.format(numbers=numbers, css=css, d3=d3, ldavis=ldavis, naming=_NAMING, font=FONT_URL, **data)


def map_table(run: Run) -> pd.DataFrame:
    """topic, name, x, y and share (of the words of the distinct posts), as the page has them."""
    words, (x, y) = _tokens(run), _principal_coordinates(_chances(run)).T
    return pd.DataFrame({"topic": run.numbers, "name": run.topic_names, "x": x, "y": y, "share": words / words.sum()})


def map_figure(table: pd.DataFrame) -> go.Figure:
    axis = {"showticklabels": False, "showgrid": False, "zeroline": True}
    figure = new_figure(
        540,
        xaxis={**axis, "title": t("First principal coordinate")},
        yaxis={**axis, "title": t("Second principal coordinate"), "scaleanchor": "x"},
    )
    colors = [color(number - 1) for number in table["topic"]]
    figure.add_scatter(
        x=table["x"],
        y=table["y"],
        mode="markers+text",
        text=table["topic"].astype(str),
        marker={
            "size": _WIDEST_CIRCLE * np.sqrt(table["share"] / table["share"].max()),
            "color": [translucent(ink, 0.3) for ink in colors],
            "line": {"color": colors, "width": 1.2},
            "opacity": 1,
        },
        hovertext=[f"{plain(row.name)}<br>{row.share:.1%}" for row in table.itertuples()],
        hoverinfo="text",
        showlegend=False,
    )
    if len(table) <= _MOST_IN_LEGEND:
        for name, ink in zip(table["name"], colors, strict=True):
            figure.add_scatter(x=[None], y=[None], mode="markers", marker_color=ink, name=plain(name))
        # Beneath, since at the side it would leave a narrow figure no room for the map.
        below = {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "maxheight": 0.6}
        figure.update_layout(legend=below, height=480 + 19 * len(table))
    return figure


def _tokens(run: Run) -> np.ndarray:
    """(K,): how many words of the distinct posts each topic accounts for."""
    return np.where(run.corpus.is_original, run.corpus.lengths, 0).astype(np.float32) @ run.result.post_topic


def _chances(run: Run) -> np.ndarray:
    """(K, V): p(word | topic), nowhere 0."""
    topic_word = run.result.topic_word.astype(float) + 1e-12
    return topic_word / topic_word.sum(axis=1, keepdims=True)


def _principal_coordinates(topic_word: np.ndarray) -> np.ndarray:
    """(K, 2): classical scaling of the topics' Jensen-Shannon divergences, real also when topics are identical."""
    topics = np.asarray(topic_word, np.float32)

    def entropy(rows: np.ndarray) -> np.ndarray:
        return -(rows * np.log(rows)).sum(axis=1, dtype=float)

    own = entropy(topics)
    divergence = np.zeros((len(topics), len(topics)))
    for k in range(1, len(topics)):
        divergence[k, :k] = divergence[:k, k] = entropy((topics[:k] + topics[k]) / 2) - (own[:k] + own[k]) / 2
    centring = np.eye(len(topics)) - 1 / len(topics)
    values, vectors = np.linalg.eigh(-centring @ divergence**2 @ centring / 2)
    return vectors[:, :-3:-1] * np.sqrt(np.maximum(values[:-3:-1], 1e-12))
