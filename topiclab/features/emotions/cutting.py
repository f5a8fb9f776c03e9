"""Cutting posts into the words that the learned scorer knows. The text is as in `kernels`."""

from typing import NamedTuple

import numpy as np

from topiclab.features.emotions.kernels import HASH, SPACE, TITLE_OPENS, after_title, is_chinese, is_spelled
from topiclab.kernels.trie import Trie, child
from topiclab.kernels.uncounted import uncounted

UNKNOWN = 0
"""The number of every word or sign that is not in the vocabulary."""
NEGATES, ENDS_CLAUSE = 1, 2
NEGATION_REACH = 3
"""Words."""
_UNKNOWN_COST = 25.0
_SHORTEST_IN_TAG, _LONGEST_RUN = 2, 40


class WordTrie(NamedTuple):
    spellings: Trie
    word: np.ndarray
    """For each node, the word that ends there, or UNKNOWN."""
    costs: np.ndarray
    """For each word, −log of how common it is."""
    roles: np.ndarray
    """For each word, NEGATES, ENDS_CLAUSE or 0."""


def cut(text: np.ndarray, trie: WordTrie) -> list[np.ndarray]:
    """Each word or sign of the likeliest cut: its post, its number, and whether a negation reaches it."""
    ends, words = np.zeros((2, len(text)), np.int32)
    _cheapest(text, trie, ends, words, np.zeros(len(text)), np.zeros(len(text), bool))
    room = tuple(np.empty(len(text), kind) for kind in (np.int32, np.int32, bool))
    count = _follow(text, trie, ends, words, room)
    return [column[:count] for column in room]


@uncounted
def _follow(text: np.ndarray, trie: WordTrie, ends: np.ndarray, words: np.ndarray, room: tuple[np.ndarray, ...]) -> int:
    posts, found, negated = room
    count = post = at = reach = 0
    while at < len(text) - 1:
        code, word, end = text[at], words[at], ends[at]
        if code == 0:
            post, reach = post + 1, 0
        elif code in (TITLE_OPENS, HASH):
            end = max(after_title(text, at), at + 1)
        elif code != SPACE:
            role = trie.roles[word] if is_spelled(code) or is_chinese(code) else ENDS_CLAUSE
            posts[count], found[count], negated[count] = post, word, reach > 0 and role == 0
            reach = NEGATION_REACH if role == NEGATES else 0 if role == ENDS_CLAUSE else reach - 1
            count += 1
        at = end
    return count


@uncounted
def _cheapest(
    text: np.ndarray, trie: WordTrie, ends: np.ndarray, words: np.ndarray, costs: np.ndarray, in_tag: np.ndarray
) -> None:
    """For each place, the end, the number and the cost of the first word in the cheapest cut of the rest of its post.

    In a tag, words run together: #fakenews.
    """
    for at in range(1, len(text)):
        in_tag[at] = is_spelled(text[at]) and (text[at - 1] == HASH or in_tag[at - 1])
    for start in range(len(text) - 1, -1, -1):
        if text[start] == 0:
            ends[start] = start + 1
            continue
        ends[start] = _run_end(text, start)
        costs[start] = _UNKNOWN_COST + costs[ends[start]]
        if start and is_spelled(text[start]) and is_spelled(text[start - 1]) and not in_tag[start]:
            continue
        node, at = 0, start
        while text[at]:
            node, at = child(trie.spellings, node, text[at]), at + 1
            if node == 0:
                break
            word = trie.word[node]
            is_whole = not (is_spelled(text[at - 1]) and is_spelled(text[at]))
            is_whole = at - start >= _SHORTEST_IN_TAG if in_tag[start] else is_whole
            if word != UNKNOWN and is_whole and trie.costs[word] + costs[at] < costs[start]:
                ends[start], words[start], costs[start] = at, word, trie.costs[word] + costs[at]


@uncounted
def _run_end(text: np.ndarray, start: int) -> int:
    """An unknown word is a run of letters and digits, or else one character."""
    end = start + 1
    while is_spelled(text[start]) and is_spelled(text[end]) and end - start < _LONGEST_RUN:
        end += 1
    return end
