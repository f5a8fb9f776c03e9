"""The words that plotly and pyLDAvis bring with them, in the interface's language."""

from __future__ import annotations

import json
from typing import Any

from topiclab.language.message import Message
from topiclab.language.translate import ENGLISH, language, t


def plotly_wording() -> dict[str, Any]:
    """To add to a chart's config: the dates on its axes, and its toolbar."""
    if language() == ENGLISH:
        return {}
    dates = {"year": "%Y", "month": t("%b %Y"), "dayMonth": t("%b %-d"), "dayMonthYear": t("%b %-d, %Y")}
    toolbar = {
        "Zoom": t("Zoom"),
        "Pan": t("Pan"),
        Message("Zoom in"): t("Zoom in"),
        Message("Zoom out"): t("Zoom out"),
        "Autoscale": t("Autoscale"),
        Message("Reset axes"): t("Reset axes"),
        Message("Double-click to zoom back out"): t("Double-click to zoom back out"),
        Message("Double-click on legend to isolate one trace"): t("Double-click on legend to isolate one trace"),
    }
    return {"locale": language(), "locales": {language(): {"dictionary": toolbar, "format": dates}}}


def with_map_wording(page: str) -> str:
    """An intertopic map's page with its labels translated. The page itself can thus be cached for all languages."""
    if language() == ENGLISH:
        return page
    labels = {
        Message("Marginal topic distribution"): t("Marginal topic distribution"),
        "Intertopic Distance Map (via multidimensional scaling)": t(
            "Distances between topics (multidimensional scaling)"
        ),
        Message("Overall term frequency"): t("Overall term frequency"),
        Message("Estimated term frequency within the selected topic"): t(
            "Estimated term frequency within the selected topic"
        ),
        Message("Previous Topic"): t("Previous Topic"),
        Message("Next Topic"): t("Next Topic"),
        Message("Clear Topic"): t("Clear Topic"),
        Message("Slide to adjust relevance metric:"): t("Slide to adjust relevance metric:"),
    }
    # Each piece holds a bare quotation mark after code, which the posts' words in the page's JSON cannot.
    pieces = {
        f'{code}"{english}"': code + json.dumps(label)
        for english, label in labels.items()
        for code in (".text(", "HTML = ")
    }
    topic = "numbers[topics - 1]" if "numbers[topics - 1]" in page else "topics"
    pieces |= {
        'HTML = "Selected Topic:': "HTML = " + json.dumps(t("Selected Topic:"))[:-1],
        '"Top-" + R + " Most Salient Terms"': _script(t("The {count} most salient words", count="${R}")),
        f'"Top-" + R + " Most Relevant Terms for Topic " + {topic} + " (" + Freq + "% of tokens)"': _script(
            t(
                "The {count} most relevant words of topic {topic} ({share}% of the text)",
                count="${R}",
                topic="${numbers[topics - 1]}",
                share="${Freq}",
            )
        ),
        '"Conditional topic distribution given term = \'" + term.innerHTML + "\'"': _script(
            t("Topics of the word “{word}”", word="${term.innerHTML}")
        ),
    }
    for english, wording in pieces.items():
        page = page.replace(english, wording)
    return page.replace("</style>", "button, label { font: inherit !important }</style>", 1)


def _script(template: str) -> str:
    return f"`{template}`"
