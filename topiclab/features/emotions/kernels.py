"""Finding a lexicon's words in text, and reading the negations and degree words around them.

Text is an array of folded code points in which a 0 ends each post.
"""

from typing import NamedTuple

import numpy as np

from topiclab.kernels.trie import Trie, child
from topiclab.kernels.uncounted import uncounted

# What a node of the trie is, as bits. assets/lexicons/grammar.txt explains the roles.
TERM = 1
SHORT_CHINESE = 2
NEGATION = 4
CANCELLING = 8
NEGATION_AFTER = 16
BRIDGE = 32
OR = 64
DEGREE = 128
DEGREE_AFTER = 256
ENDING = 512
ALONE = 1024
MODIFIER = NEGATION | CANCELLING | BRIDGE | DEGREE

# How a word that was found is meant.
AFFIRMED, NEGATED, CANCELLED = 0, 1, 2

CONTEXT = 3
"""Characters on each side of a short Chinese word that the segmenter sees."""
UNAMBIGUOUS_LENGTH = 4
"""Chinese entries of this length need no segmenter: they are not met by chance."""
LONGEST_TITLE = 40
LARGEST_DEGREE = 2.5

FIRST_CHINESE, LAST_CHINESE = 0x3400, 0x9FFF
SPACE, HYPHEN, APOSTROPHE, HASH, COLON, NEWLINE = (ord(mark) for mark in " -'#:\n")
MARKS_IN_NUMBERS = tuple(ord(mark) for mark in ".,-:/")
UNITS = tuple(ord(unit) for unit in "%例人名位元块万亿个只件份家条次年月日号天岁点分米吨股手票路")
PARTICLES = tuple(ord(particle) for particle in "啊呀啦哦")
TITLE_OPENS, TITLE_CLOSES = ord("《"), ord("》")


class TermTrie(NamedTuple):
    """The terms' spellings, and what each node of their trie means."""

    spellings: Trie
    word: np.ndarray
    """For each node, the emotion word that ends there, or -1."""
    roles: np.ndarray
    factor: np.ndarray


@uncounted
def is_chinese(code: int) -> bool:
    return FIRST_CHINESE <= code <= LAST_CHINESE


@uncounted
def _is_letter(code: int) -> bool:
    return 97 <= code <= 122 or (0xDF <= code < 0x530 and code != 0xF7)


@uncounted
def _is_digit(code: int) -> bool:
    return 48 <= code <= 57


@uncounted
def is_spelled(code: int) -> bool:
    """Part of a word in a script that puts spaces between words."""
    return _is_letter(code) or _is_digit(code)


def contexts(text: np.ndarray, trie: TermTrie) -> np.ndarray:
    """Which characters the segmenter must see: the Chinese around each short word, and one more to part the pieces."""
    wanted = np.zeros(len(text), bool)
    _mark_contexts(text, trie, wanted)
    return wanted


@uncounted
def _mark_contexts(text: np.ndarray, trie: TermTrie, wanted: np.ndarray) -> None:
    for start in range(len(text)):
        if not is_chinese(text[start]):
            continue
        node, end = trie.spellings.first[text[start]], start + 1
        while node and end - start < UNAMBIGUOUS_LENGTH:
            if trie.roles[node] & SHORT_CHINESE:
                left, right = start, end
                while left > max(start - CONTEXT, 0) and is_chinese(text[left - 1]):
                    left -= 1
                while right < end + CONTEXT and is_chinese(text[right]):
                    right += 1
                wanted[left : right + 1] = True
            node, end = child(trie.spellings, node, text[end]), end + 1


@uncounted
def _ends_chinese_word(text: np.ndarray, opens: np.ndarray, trie: TermTrie, end: int, is_single: bool) -> bool:
    """The segmenter ends a word here, or the rest of its word is an ending (幸福|感) or another entry (幸福|快乐)."""
    if opens[end]:
        return True
    node, at = trie.spellings.first[text[end]], end + 1
    while node:
        if opens[at]:
            is_entry = trie.word[node] >= 0 and at - end > 1 and not is_single
            return is_entry or trie.roles[node] & (ENDING | DEGREE_AFTER | NEGATION_AFTER) != 0
        node, at = child(trie.spellings, node, text[at]), at + 1
    return False


@uncounted
def _ends_word(text: np.ndarray, start: int, end: int) -> bool:
    after = text[end]
    if text[start] == COLON:  # A face, unlike "如下:(一)" and "note:(a)".
        return not (is_spelled(after) or is_chinese(after))
    if _is_digit(text[end - 1]):  # Slang, unlike "666例" and "1,666.5".
        continues = (after in MARKS_IN_NUMBERS and _is_digit(text[end + 1])) or (
            start > 1 and text[start - 1] in MARKS_IN_NUMBERS and _is_digit(text[start - 2])
        )
        return not (continues or is_spelled(after) or after in UNITS)
    if not is_spelled(text[end - 1]):
        return True
    return not is_spelled(after) and not (after == APOSTROPHE and text[end + 1] == 116)  # won't


@uncounted
def _stands_alone(text: np.ndarray, start: int, end: int, is_modified: bool) -> bool:
    opens_clause = is_modified or start == 0 or not is_chinese(text[start - 1])
    return opens_clause and not is_chinese(text[end + (text[end] in PARTICLES)])


@uncounted
def _longest(text: np.ndarray, opens: np.ndarray, trie: TermTrie, start: int, lead: int) -> tuple[int, int, int]:
    """The longest term at `start`: its node (0 if there is none), its end, and the emotion word that it is here, or -1.

    A short Chinese word may start inside one of the segmenter's words if it has at least `lead` characters.
    A letter drawn out ("sooo goood") is read as two, and then as one.
    """
    best, best_end, word = 0, start, -1
    for repeats in (2, 1):
        node, at, is_drawn_out = 0, start, False
        while text[at]:
            code = text[at]
            node, at = child(trie.spellings, node, code), at + 1
            if 97 <= code <= 122 and text[at] == code and text[at + 1] == code:
                is_drawn_out = True
                while text[at] == code:
                    at += 1
                if node and repeats == 2:
                    node = child(trie.spellings, node, code)
            if node == 0:
                break
            roles = trie.roles[node]
            if not roles & TERM or at <= best_end or not _ends_word(text, start, at):
                continue
            is_word = not roles & SHORT_CHINESE or (
                (opens[start] or at - start >= lead) and _ends_chinese_word(text, opens, trie, at, at - start == 1)
            )
            is_word = is_word and (not roles & ALONE or _stands_alone(text, start, at, lead == 1))
            if is_word or roles & MODIFIER:
                best, best_end, word = node, at, trie.word[node] if is_word else -1
        if not is_drawn_out:
            break
    return best, best_end, word


@uncounted
def after_title(text: np.ndarray, start: int) -> int:
    """The end of the 《title》 or Chinese #topic# that opens here, else `start`."""
    closing = TITLE_CLOSES if text[start] == TITLE_OPENS else HASH
    has_chinese = closing == TITLE_CLOSES
    for at in range(start + 1, start + LONGEST_TITLE):
        if text[at] == 0 or text[at] == NEWLINE:
            break
        if text[at] == closing:
            return at + 1 if has_chinese else start
        has_chinese |= is_chinese(text[at])
    return start


@uncounted
def _skip(text: np.ndarray, at: int) -> tuple[int, bool]:
    """Pass over what is no term. Returns where to go on, and whether it parts the terms on its two sides."""
    code = text[at]
    if code in (SPACE, HYPHEN):
        # Not even in Chinese does a space part them: a file may be segmented already (不 开心).
        return at + 1, code == HYPHEN and not _is_letter(text[at + 1])
    if code in (TITLE_OPENS, HASH):
        return max(after_title(text, at), at + 1), True
    at += 1
    while is_spelled(code) and is_spelled(text[at]):
        at += 1
    return at, True


def read(text: np.ndarray, opens: np.ndarray, trie: TermTrie) -> list[np.ndarray]:
    """Each emotion word of the text, leftmost and longest first: its post, its number, its degree and how it is meant.

    `opens` is False inside the segmenter's words. The text ends with two 0s.
    """
    room = tuple(np.empty(len(text), kind) for kind in (np.int32, np.int32, np.float32, np.int8))
    found = _read(text, opens, trie, room)
    return [column[:found] for column in room]


@uncounted
def _read(text: np.ndarray, opens: np.ndarray, trie: TermTrie, room: tuple[np.ndarray, ...]) -> int:
    posts, words, degrees, senses = room
    found = post = at = 0
    sense, degree = AFFIRMED, 1.0  # What waits for the next emotion word.
    doubtful = 0  # The last words found that may yet turn out to modify another: "damn" swears, but not in "damn good".
    follows_word, lead = False, UNAMBIGUOUS_LENGTH
    while at < len(text) - 1:
        node, end, word = _longest(text, opens, trie, at, lead) if trie.spellings.first[text[at]] else (0, 0, -1)
        if node == 0:
            post += text[at] == 0
            at, is_parted = (at + 1, True) if text[at] == 0 else _skip(text, at)
            if is_parted:
                sense, degree, doubtful, follows_word, lead = AFFIRMED, 1.0, 0, False, UNAMBIGUOUS_LENGTH
            continue
        roles = trie.roles[node]
        if follows_word and roles & (DEGREE_AFTER | NEGATION_AFTER):
            degrees[found - 1] = min(degrees[found - 1] * trie.factor[node], LARGEST_DEGREE)
            senses[found - 1] = NEGATED if roles & NEGATION_AFTER else senses[found - 1]
            roles, word = 0, -1
        elif word >= 0:
            if not (_is_letter(text[at]) or is_chinese(text[at])):
                sense, degree = AFFIRMED, 1.0  # Nothing modifies an emoji.
            elif not roles & MODIFIER:
                found -= doubtful
            posts[found], words[found], degrees[found], senses[found] = post, word, min(degree, LARGEST_DEGREE), sense
            found += 1
        doubtful = doubtful + (word >= 0) if roles & MODIFIER else 0
        if roles & OR and follows_word:
            sense = senses[found - 1]
        else:
            sense, degree = _modified(sense, degree, roles, trie.factor[node])
        follows_word, lead, at = word >= 0, _lead(roles, word >= 0 and end - at > 1), end
    return found


@uncounted
def _lead(roles: int, is_long_word: bool) -> int:
    """The least length of a word that may start inside the segmenter's word after this term: 别|怕, 令人|感动."""
    if roles & (DEGREE | NEGATION | CANCELLING):
        return 1
    return 2 if roles & BRIDGE or is_long_word else UNAMBIGUOUS_LENGTH


@uncounted
def _modified(sense: int, degree: float, roles: int, factor: float) -> tuple[int, float]:
    """What waits for the next emotion word after a term with these roles."""
    if roles & NEGATION:
        return (AFFIRMED if sense == NEGATED else NEGATED), degree
    if roles & CANCELLING:
        return (AFFIRMED if sense == NEGATED else CANCELLED), degree
    if roles & DEGREE:
        return sense, degree if sense == NEGATED else degree * factor  # "Not very happy" is no worse than "not happy".
    return (NEGATED if roles & BRIDGE and sense == NEGATED else AFFIRMED), 1.0
