"""Phrase mining by association rules, with compactness and p-support pruning."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.text.chinese import HAS_HAN
from topiclab.text.sequences import BARRIER, Patterns
from topiclab.text.tokens import ABSORB, ADJACENT, SENTENCE, Tokens, count_holders, flags, numbered, ranges

MIN_P_SUPPORT = 3
MIN_LIFT = 8
"""How many times more often than by chance the parts must meet. It matters where a corpus has few words."""
FRAGMENT_DISCOUNT = 0.5
"""A lone Chinese character is often a piece of a word that the segmenter does not know, so it needs less confidence."""
MOST_PARTS = 4
MOST_CHINESE_CHARACTERS = 8
ROUNDS = 2
"""Each round joins pairs, so two give phrases of up to four parts."""
Parts = tuple[str, ...]


@dataclass(frozen=True)
class Phrase:
    parts: Parts
    support: int
    """Posts in which the last two parts to be joined were adjacent."""
    confidence: float

    @property
    def text(self) -> str:
        return spell(self.parts)


def spell(parts: Sequence[str]) -> str:
    """The parts as one word, with spaces only where neither side is Chinese."""
    text = parts[0]
    for part in parts[1:]:
        text += part if HAS_HAN.match(text[-1]) or HAS_HAN.match(part[0]) else f" {part}"
    return text


def mine(tokens: Tokens, joinable: np.ndarray, min_support: int, min_confidence: float) -> list[Phrase]:
    """Phrases of the `joinable` words in these distinct posts, the best supported first."""
    found: dict[Parts, Phrase] = {}
    for _ in range(ROUNDS):
        joined = join(tokens, list(found))
        parts_of = {spell(parts): parts for parts in found}
        allowed = np.concatenate([joinable, np.ones(len(joined.words) - len(joinable), bool)])
        known = len(found)
        for left, right, support, confidence in _rules(joined, allowed, min_support, min_confidence):
            parts = parts_of.get(left, (left,)) + parts_of.get(right, (right,))
            if len(parts) <= MOST_PARTS and len(HAS_HAN.findall(left + right)) <= MOST_CHINESE_CHARACTERS:
                found.setdefault(parts, Phrase(parts, support, confidence))
        if len(found) == known:
            break
    return sorted(found.values(), key=lambda phrase: (-phrase.support, phrase.parts))


def _rules(
    tokens: Tokens, joinable: np.ndarray, min_support: int, min_confidence: float
) -> list[tuple[str, str, int, float]]:
    """Left word, right word, support and confidence of the adjacent pairs that pass both thresholds."""
    posts = tokens.posts_per_word()
    frequent = (joinable & (posts >= min_support))[tokens.ids]
    compact = frequent[:-1] & frequent[1:] & (tokens.gaps[1:] == ADJACENT) & (tokens.ids[:-1] != tokens.ids[1:])
    at = np.flatnonzero(compact)
    pairs, pair_ids = numbered(pa.array(tokens.ids[at].astype(np.int64) << 32 | tokens.ids[at + 1]))
    support = count_holders(pair_ids.copy(), np.searchsorted(at, tokens.starts), np.zeros(len(pairs), np.int64))
    left, right = np.divmod(pairs.to_numpy()[support >= min_support], 1 << 32)
    support = support[support >= min_support]
    lefts, rights = tokens.words.take(left), tokens.words.take(right)
    # The geometric mean of the confidences of left → right and right → left. One of them alone would tie every
    # rare word to a common one, such as cancer, and so hide the word that posts have in common.
    confidence = support / np.sqrt(posts[left] * posts[right])
    lift = support * len(tokens.ids) / (posts[left] * posts[right])
    is_fragment = _is_character(lefts) | _is_character(rights)
    passed = (confidence >= min_confidence * np.where(is_fragment, FRAGMENT_DISCOUNT, 1)) & (lift >= MIN_LIFT)
    columns = lefts.filter(passed).to_pylist(), rights.filter(passed).to_pylist()
    return list(zip(*columns, support[passed].tolist(), confidence[passed].tolist(), strict=True))


def _is_character(words: pa.Array) -> np.ndarray:
    return flags(pc.match_substring_regex(words, r"^\p{Han}$"))


def join(tokens: Tokens, phrases: Sequence[Parts]) -> Tokens:
    """Each phrase as one token wherever its parts are adjacent. Words keep their numbers, and phrases follow them."""
    if not phrases:
        return tokens
    part_numbers = iter(tokens.numbers_of([part for parts in phrases for part in parts]).tolist())
    patterns = [[next(part_numbers) for _ in parts] for parts in phrases]
    present = [number for number, pattern in enumerate(patterns) if min(pattern) >= 0]
    if not present:
        return tokens
    texts = pa.array([spell(phrases[number]) for number in present], pa.string())
    words, numbers = numbered(pa.concat_arrays([tokens.words, texts]))
    joints = (tokens.gaps != ADJACENT) * np.uint8(BARRIER)
    wanted = Patterns((patterns[number] for number in present), len(tokens.words))
    starts, ends, matched = wanted.longest_matches(tokens.ids, joints)
    ids = tokens.ids.copy()
    ids[ranges(starts, ends - starts)] = ABSORB
    ids[starts] = numbers[len(tokens.words) :][matched]
    return tokens.replace(ids, words)


def p_supports(joined: Tokens, phrases: Sequence[Parts]) -> dict[str, int]:
    """For each word or phrase inside a longer phrase: the sentences that hold it but no such longer phrase."""
    longer: dict[str, set[str]] = {}
    for parts in phrases:
        for size in range(1, len(parts)):
            for first in range(len(parts) - size + 1):
                longer.setdefault(spell(parts[first : first + size]), set()).add(spell(parts))
    names = sorted({*longer, *map(spell, phrases)})
    holding = dict(zip(names, _sentences_holding(joined, names), strict=True))
    is_taken = np.zeros(np.count_nonzero(joined.gaps == SENTENCE) + 1, bool)
    supports = {}
    for name, containers in longer.items():
        taken = np.concatenate([holding[container] for container in containers])
        is_taken[taken] = True
        supports[name] = len(holding[name]) - int(np.count_nonzero(is_taken[holding[name]]))
        is_taken[taken] = False
    return supports


def _sentences_holding(tokens: Tokens, words: Sequence[str]) -> list[np.ndarray]:
    from scipy import sparse

    starts = np.append(np.flatnonzero(tokens.gaps == SENTENCE), len(tokens.ids)).astype(np.int32)
    # The last column stays empty, for words that do not occur.
    shape = len(starts) - 1, len(tokens.words) + 1
    by_word = sparse.csr_array((np.ones(len(tokens.ids), bool), tokens.ids, starts), shape).tocsc()
    by_word.sum_duplicates()
    columns = tokens.numbers_of(words) % shape[1]
    return [by_word.indices[by_word.indptr[column] : by_word.indptr[column + 1]] for column in columns.tolist()]


def prune(tokens: Tokens, phrases: Sequence[Phrase], struck: Collection[str]) -> tuple[list[Phrase], list[str]]:
    """The phrases that stand by themselves, and the words that do not. A pruned phrase falls back into its parts."""
    phrases = [phrase for phrase in phrases if phrase.text not in struck]
    if not phrases:
        return [], []
    parts = [phrase.parts for phrase in phrases]
    joined = join(tokens, parts)
    # A phrase can lose all its places to others that overlap it.
    posts = joined.posts_holding([phrase.text for phrase in phrases])
    phrases = [
        phrase for phrase, count in zip(phrases, posts, strict=True) if count >= min(MIN_P_SUPPORT, phrase.support)
    ]
    supports = p_supports(joined, [phrase.parts for phrase in phrases])
    phrases = [phrase for phrase in phrases if supports.get(phrase.text, MIN_P_SUPPORT) >= MIN_P_SUPPORT]
    inside = {part for phrase in phrases for part in phrase.parts}
    return phrases, sorted(word for word in inside if supports[word] < MIN_P_SUPPORT)
