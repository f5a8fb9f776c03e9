"""Following topics from window to window. A line is one topic of the run: one theme in all its windows."""

from __future__ import annotations

import numpy as np

from topiclab.errors import InputError
from topiclab.models.base import MAX_TOPICS
from topiclab.models.online.priors import WindowFit
from topiclab.scores.pairing import best_pairs, topic_similarity


class Lines:
    """The word counts of each line, summed over its windows so far."""

    def __init__(self, n_words: int, least: float) -> None:
        self.counts = np.zeros((0, n_words), np.float32)
        self._least = least

    def __len__(self) -> int:
        return len(self.counts)

    def extend(self, fit: WindowFit, surges: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Put each of a window's topics on a line. Returns the lines, and each topic's similarity to its line or,
        if it opens one, to the nearest (NaN in the first window).

        Topics are matched one to one with all lines, so a theme that returns has its old number. A topic that is
        left over joins the nearest line as a second part; only one that is like none opens a line. A topic whose
        words surge must be twice as similar, since a new theme brings along some posts of the topic it displaces.
        """
        topics = np.arange(len(fit.word_counts))
        lines, similarity = np.full(len(topics), -1), np.full(len(topics), np.nan)
        if len(self):
            here = self.counts[:, fit.words]
            elsewhere = np.maximum(self.counts.sum(axis=1) - here.sum(axis=1), 0)
            alike = topic_similarity(np.pad(fit.word_counts, ((0, 0), (0, 1))), np.c_[here, elsewhere])
            least = np.where(surges, min(2 * self._least, 1), self._least)
            lines, pairs = alike.argmax(axis=1), best_pairs(alike * (alike >= least[:, None]), self._least)
            lines[pairs.first] = pairs.second
            similarity = alike[topics, lines]
            lines[(similarity < least) & fit.word_counts.any(axis=1)] = -1
        opened = np.flatnonzero(lines < 0)
        if len(self) + len(opened) > MAX_TOPICS:
            raise InputError(
                "The windows hold more than {max_topics:,} different topics, which is the limit. Choose longer "
                "slices (--slice-length) or fewer topics (--topics), or lower 'New below similarity' (--new-below)."
            ).format(max_topics=MAX_TOPICS)
        lines[opened] = len(self) + np.arange(len(opened))
        if len(opened):
            self.counts = np.pad(self.counts, ((0, len(opened)), (0, 0)))
        for line, counts in zip(lines, fit.word_counts, strict=True):
            self.counts[line, fit.words] += counts
        return lines, similarity
