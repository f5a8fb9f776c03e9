"""The pyLDAvis intertopic map, as a page that needs no network."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from topiclab.charts.font import FONT_URL
from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.result import TopicResult

MAX_MAP_TOPICS = 300

_PAGE = """<!doctype html><meta charset="utf-8">
<style>{css}
@font-face {{ font-family: topiclab-cjk; src: url({font}); unicode-range: U+2E80-D7FF, U+F900-FAFF, U+FF00-FFEF; }}
body {{ background: white; color: black; margin: 0; padding: 6px; width: 1230px; transform-origin: 0 0; }}
html {{ background: white; overflow: hidden; }}
body, text, div {{ font-family: Arial, "PingFang SC", "Microsoft YaHei", topiclab-cjk, sans-serif !important; }}
</style>
<div id="map"></div>
<script>const numbers = {numbers};</script><script>{d3}</script><script>{ldavis}</script>
<script>
new LDAvis("#map", {data});
(onresize = () => document.body.style.transform = `scale(${{Math.min(1, innerWidth / 1245)}})`)();
</script>"""


def intertopic_page(result: TopicResult, corpus: Corpus, numbers: Sequence[int] | None = None) -> str:
    """Topics keep their numbers. Circles' areas are their shares of the words of the distinct posts."""
    import pyLDAvis
    from pyLDAvis import urls

    if not 2 <= result.n_topics <= MAX_MAP_TOPICS:
        raise InputError("A map needs 2 to {max_map_topics} topics, and this run has {n_topics}.").format(
            max_map_topics=MAX_MAP_TOPICS, n_topics=result.n_topics
        )
    if corpus.n_words < 2:
        raise InputError("A map needs at least two different words, and these posts have one.")
    lengths = np.where(corpus.is_original, corpus.lengths, 0).astype(np.float32)
    topic_tokens = (lengths @ result.post_topic).astype(float) + 1e-6
    topic_word = result.topic_word.astype(float) + 1e-12
    # pyLDAvis only sums over posts, so one post with the whole corpus's shares stands for them all.
    prepared = pyLDAvis.prepare(
        topic_word / topic_word.sum(axis=1, keepdims=True),
        topic_tokens[None] / topic_tokens.sum(),
        [topic_tokens.sum()],
        list(corpus.vocabulary),
        corpus.word_counts,
        R=min(30, corpus.n_words),
        lambda_step=0.1,
        mds=principal_coordinates,
        n_jobs=1,
        sort_topics=False,
    )
    css, d3, ldavis = (
        Path(path).read_text("utf-8") for path in (urls.LDAVIS_CSS_LOCAL, urls.D3_LOCAL, urls.LDAVIS_LOCAL)
    )
    numbers = list(numbers or range(1, result.n_topics + 1))
    if numbers[-1] != len(numbers):
        # pyLDAvis can only count topics from 1, but after edits the numbers have gaps.
        ldavis = ldavis.replace("return d.topics;", "return numbers[d.topics - 1];")
        ldavis = ldavis.replace('for Topic " + topics +', 'for Topic " + numbers[topics - 1] +')
        css += '#map-topic, label[for="map-topic"] { display: none }'
    return _PAGE.format(
        numbers=numbers, css=css, d3=d3, ldavis=ldavis, font=FONT_URL, data=prepared.to_json().replace("<", "\\u003c")
    )


def principal_coordinates(topic_word: np.ndarray) -> np.ndarray:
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
