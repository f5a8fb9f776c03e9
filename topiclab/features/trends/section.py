"""The report's section on the topics' shares over time."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.charts.section import Exhibit, Section
from topiclab.charts.style import Looks
from topiclab.features.trends import wording
from topiclab.features.trends.charts import change_panels, panels_note
from topiclab.features.trends.result import Trends
from topiclab.labels import Labels
from topiclab.periods import Periods
from topiclab.run import Run
from topiclab.text.subset import Subset

_PANELS = 7
_METHOD = (
    "Each topic's curve was tested for a straight line, a step and a peak, against authors, copies and the variation "
    "between periods, allowing for the choice of shape and date and, at 5%, for the number of topics (Benjamini & "
    "Hochberg, 1995)."
)


def trends_section(run: Run, topics: Labels, looks: Looks, periods: Periods | None) -> Section | None:
    if periods is None:
        return None
    trends = Trends(topics, Subset.of(run), periods, True, run.fitted.corpus, run.glossary)
    if not trends.has_changes:
        return None
    changes = trends.changes
    by_size = changes.set_index("category").loc[[topics.names[k] for k in np.argsort(-run.result.sizes)]].reset_index()
    shown = pd.concat([trends.findings, by_size]).drop_duplicates("category")[:_PANELS]
    figure, table = change_panels(trends, shown, looks), trends.shares
    caption = (
        "The largest changes, then the largest topics: shares of each period's posts that have a topic, with 95% "
        "intervals, each on its own scale. Hatching and open dots mark a period that the posts cover only in part. "
    )
    facts = {
        "headline": wording.headline(changes),
        "findings": wording.listed(trends.findings, looks),
        "breaks": trends.breaks["sentence"].tolist(),
        "notes": [*trends.notes, *trends.subset.notes_on_dates],
    }
    exhibit = Exhibit("trends", figure, table, caption + panels_note(trends))
    methods = [*trends.held.methods, _METHOD]
    return Section("trends", "Over time", [exhibit], "features/trends/section.html", facts, methods)
