"""Counts, lists and paragraphs of a report, in the language that is spoken."""

from collections.abc import Iterable, Sequence

from topiclab.language.message import Message
from topiclab.language.translate import CHINESE, language, t

# Chinese has a measure word for each noun, and no plural.
_COUNTED = {
    "answer": Message("{count:,} answer{s}"),
    "fitted topic": Message("{count:,} fitted topic{s}"),
    "judge": Message("{count:,} judge{s}"),
    "post": Message("{count:,} post{s}"),
    "rating": Message("{count:,} rating{s}"),
    "row": Message("{count:,} row{s}"),
    "set": Message("{count:,} set{s}"),
    "sweep": Message("{count:,} sweep{s}"),
    "term": Message("{count:,} term{s}"),
    "theme": Message("{count:,} theme{s}"),
    "topic": Message("{count:,} topic{s}"),
    "word": Message("{count:,} word{s}"),
}


def counted(count: int, noun: str) -> Message:
    """A value for `t`, or for another message."""
    return _COUNTED[noun].format(count=count, s="" if count == 1 else "s")


def listed(items: Sequence[object]) -> str:
    *others, last = map(str, items)
    return t("{others} and {last}", others=_joined(others, ", ", "、"), last=last) if others else last


def clauses(parts: Iterable[str]) -> str:
    return _joined(parts, "; ", "；")


def paragraph(sentences: Iterable[str]) -> str:
    return _joined(sentences, " ", "")


def _joined(parts: Iterable[str], in_english: str, in_chinese: str) -> str:
    """Messages are translated, and empty parts passed over."""
    between = in_chinese if language() == CHINESE else in_english
    return between.join(t(part) if isinstance(part, Message) else part for part in parts if part)
