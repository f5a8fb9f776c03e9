"""Studies of the first release do not record what they judged, so their questions are compared with a run's words."""

from __future__ import annotations

from topiclab.features.judging.items import PRECISION, TOPIC_INTRUSION, Item
from topiclab.features.judging.study import Study
from topiclab.result import RANKED_WORDS
from topiclab.run import Run


def asks_about(study: Study, model: str, run: Run) -> bool:
    items, n_topics = [item for item in study.items if item.model == model], study.facts["models"][model]
    if not items or n_topics != run.result.n_topics:
        return False
    words = [tuple(run.topic_words(topic, RANKED_WORDS)) for topic in range(n_topics)]
    lines = {" · ".join(topic[:length]) for topic in words for length in range(1, 21)}

    def fits(item: Item) -> bool:
        if item.task == TOPIC_INTRUSION:
            return lines.issuperset(item.options)
        own = item.options if item.task == PRECISION else item.options[:-1]
        return words[item.number - 1][: len(own)] == own

    return all(map(fits, items))
