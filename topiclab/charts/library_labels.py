"""The words that plotly and pyLDAvis bring with them, in the interface's language."""

from __future__ import annotations

import json
from typing import Any

from topiclab.language.message import Message
from topiclab.language.translate import ENGLISH, language, t

_TOOLBAR = (
    Message("Zoom"),
    Message("Pan"),
    Message("Zoom in"),
    Message("Zoom out"),
    Message("Autoscale"),
    Message("Reset axes"),
    Message("Double-click to zoom back out"),
    Message("Double-click on legend to isolate one trace"),
)
_MAP_LABELS = (
    Message("Marginal topic distribution"),
    Message("Overall term frequency"),
    Message("Estimated term frequency within the selected topic"),
    Message("Previous Topic"),
    Message("Next Topic"),
    Message("Clear Topic"),
    Message("Slide to adjust relevance metric:"),
    Message("In the table of topics:"),
    Message("At λ = 1 the bars rank words by frequency. The table uses the model's own weights."),
)


def plotly_wording() -> dict[str, Any]:
    """To add to a chart's config: the dates on its axes, and its toolbar."""
    if language() == ENGLISH:
        return {}
    dates = {"year": "%Y", "month": t("%b %Y"), "dayMonth": t("%b %-d"), "dayMonthYear": t("%b %-d, %Y")}
    toolbar = {label: t(label) for label in _TOOLBAR}
    return {"locale": language(), "locales": {language(): {"dictionary": toolbar, "format": dates}}}


def with_map_wording(page: str) -> str:
    """An intertopic map's page with its labels translated. The page itself can thus be cached for all languages."""
    if language() == ENGLISH:
        return page
    labels: dict[str, str] = {label: t(label) for label in _MAP_LABELS}
    title = t("Distances between topics (multidimensional scaling)")
    labels["Intertopic Distance Map (via multidimensional scaling)"] = title
    # Each piece holds a bare quotation mark after code, which the posts' words in the page's JSON cannot.
    pieces = {
        f'{code}"{english}"': code + json.dumps(label)
        for english, label in labels.items()
        for code in (".text(", "HTML = ")
    }
    places = {"count": "${R}", "topic": "${numbers[topics - 1]}", "share": "${Freq}", "word": "${term.innerHTML}"}
    salient = t("The {count} most salient words", **places)
    relevant = t("The {count} most relevant words of topic {topic} ({share}% of the text)", **places)
    of_word = t("Topics of the word “{word}”", **places)
    topic = "numbers[topics - 1]" if "numbers[topics - 1]" in page else "topics"
    pieces |= {
        'HTML = "Selected Topic:': "HTML = " + json.dumps(t("Selected Topic:"))[:-1],
        '"Top-" + R + " Most Salient Terms"': f"`{salient}`",
        f'"Top-" + R + " Most Relevant Terms for Topic " + {topic} + " (" + Freq + "% of tokens)"': f"`{relevant}`",
        '"Conditional topic distribution given term = \'" + term.innerHTML + "\'"': f"`{of_word}`",
    }
    for english, wording in pieces.items():
        page = page.replace(english, wording)
    return page.replace("</style>", "button, label { font: inherit !important }</style>", 1)
