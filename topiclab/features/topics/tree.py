"""Growing the tree of a run's topics, from its posts and their labels alone, and so for any model."""

from __future__ import annotations

import operator
import threading
from collections.abc import Iterator
from functools import partial
from itertools import count
from weakref import WeakKeyDictionary

import numpy as np
from threadpoolctl import threadpool_limits

from topiclab.edits import Edit, grouping_after, replay
from topiclab.errors import InputError
from topiclab.features.topics.tree_division import Divided, Divider
from topiclab.grouping import Grouping
from topiclab.kernels.threads import in_threads
from topiclab.result import NO_TOPIC
from topiclab.run import Run
from topiclab.tree import Branch, Division, Tree, cut
from topiclab.vectors.sphere import unit

_TIMES_FINER = 4
_LEAST_FINEST = 12
_MOST_DIVISIONS = 300
_LEAST_POSTS = 5
_SIZE_POWER = 0.25

_grown: WeakKeyDictionary[Run, Tree] = WeakKeyDictionary()
_growing = threading.Lock()


def tree_of(run: Run) -> Tree:
    """The one that its edits hold, or else a new one, which is the same each time."""
    if run.topics and run.topics.grouping.tree:
        return run.topics.grouping.tree
    if run.fitted not in _grown:
        with _growing, threadpool_limits(1, "blas"):
            _grown[run.fitted] = _grown.get(run.fitted) or _grow(run.fitted)
    return _grown[run.fitted]


def level_of(run: Run) -> int:
    return run.topics.grouping.level if run.topics else run.info.topics


def level_edit(run: Run, level: int) -> Edit:
    return Edit("level", (), level=operator.index(level), tree=tree_of(run))


def grouping_with_tree(run: Run) -> Grouping:
    """The run's topics as they are now, among all those of its tree."""
    return grouping_after(run.info.topics, [*run.edits, level_edit(run, level_of(run))])


def holders(run: Run, level: int) -> np.ndarray:
    """For each of the run's topics, the tree's number for that topic of a level which holds most of its posts."""
    fitted, labels = run.fitted, run.result.labels
    theirs = replay([level_edit(run, level)], fitted.corpus, fitted.result.post_topic)
    common = np.zeros((run.result.n_topics, level))
    np.add.at(common, (labels[labels != NO_TOPIC], theirs.labels[labels != NO_TOPIC]), 1)
    return np.array(list(theirs.columns))[common.argmax(axis=1)]


def division_of(run: Run, number: int) -> Division:
    """The tree's own if it has one for these posts, so that a split and a finer level give the same topics."""
    corpus = run.fitted.corpus
    posts = np.flatnonzero((run.result.labels == run.position(number)) & corpus.is_original)
    grouping = grouping_with_tree(run)
    if (topic := grouping.shown.get(number)) and not topic.pieces & grouping.hidden_pieces:
        for branch in grouping.tree:
            if branch.division and grouping.nodes[branch.whole].pieces == topic.pieces:
                return branch.division
    with threadpool_limits(1, "blas"):
        if len(posts) > 1 and (divided := Divider.of(corpus, [posts]).divide(posts, 1)):
            return divided.division
    raise InputError("Topic {number} cannot be split: its posts are too few, or too much alike.").format(number=number)


def _grow(fitted: Run) -> Tree:
    labels = np.where(fitted.corpus.is_original, fitted.result.labels, NO_TOPIC)
    topics = [np.flatnonzero(labels == topic) for topic in range(fitted.result.n_topics)]
    divider = Divider.of(fitted.corpus, topics)
    return *_colored_apart(tuple(_joins(divider, topics))[::-1]), *_divisions(divider, topics)


def _joins(divider: Divider, topics: list[np.ndarray]) -> Iterator[Branch]:
    """Each joins the two topics whose centres are nearest by cosine, with small topics going somewhat sooner."""
    sums = np.array([divider.vectors_of(posts).sum(axis=0) for posts in topics], float)
    sizes, numbers = np.array([max(len(posts), 1) for posts in topics], float), np.arange(1, len(topics) + 1)
    centres = unit(sums)

    def costs_for(topic: int) -> np.ndarray:
        costs = (1 - centres @ centres[topic]) * (sizes * sizes[topic] / (sizes + sizes[topic])) ** _SIZE_POWER
        return np.where((numbers > 0) & (numbers != numbers[topic]), costs, np.inf)

    costs = np.array([costs_for(topic) for topic in range(len(topics))])
    for whole in range(len(topics) + 1, 2 * len(topics)):
        kept, gone = sorted(divmod(int(costs.argmin()), len(topics)), key=lambda topic: -sizes[topic])
        yield Branch(whole, (int(numbers[kept]), int(numbers[gone])))
        sums[kept], sizes[kept], numbers[[kept, gone]] = sums[kept] + sums[gone], sizes[kept] + sizes[gone], (whole, 0)
        centres[kept] = unit(sums[[kept]])[0]
        costs[gone] = costs[:, gone] = np.inf
        costs[kept] = costs[:, kept] = costs_for(kept)


def _colored_apart(joins: Tree) -> Tree:
    """Renumbered. A topic's colour follows its number, and the few topics of a broad level should not share one."""
    from topiclab.charts.style import COLORS, color  # it loads plotly, which the commands start without

    fitted = len(joins) + 1
    numbers, free = {number: number for number in range(1, fitted + 1)}, list(range(fitted + 1, 2 * fitted))
    levels = [cut(joins, level) for level in range(1, len(COLORS))]
    for whole in (branch.whole for branch in joins):
        # The broadest level at which each colour stands beside it.
        taken = {color(numbers[n] - 1): len(lv) for lv in levels[::-1] if whole in lv for n in lv if n in numbers}
        numbers[whole] = free[int(np.argmax([taken.get(color(number - 1), fitted) for number in free]))]
        free.remove(numbers[whole])
    return tuple(Branch(numbers[b.whole], (numbers[b.parts[0]], numbers[b.parts[1]])) for b in joins)


def _divisions(divider: Divider, topics: list[np.ndarray]) -> Iterator[Branch]:
    """Each divides the topic that gains most by it. Gains grow with size, so a large one must gain somewhat more."""
    waiting: list[tuple[int, Divided]] = []
    new, unused = dict(enumerate(topics, 1)), count(2 * len(topics))
    for _ in range(min(max(_TIMES_FINER * len(topics), _LEAST_FINEST) - len(topics), _MOST_DIVISIONS)):
        tried = in_threads(partial(divider.divide, least=_LEAST_POSTS), new.values())
        waiting += [(number, divided) for number, divided in zip(new, tried, strict=True) if divided]
        if not waiting:
            return
        waiting.sort(key=lambda entry: entry[1].gain / sum(map(len, entry[1].sides)) ** _SIZE_POWER)
        whole, divided = waiting.pop()
        parts = next(unused), next(unused)
        new = dict(zip(parts, divided.sides, strict=True))
        yield Branch(whole, parts, divided.division)
