"""A lexicon joined with the built-in one, or with words muted."""

from collections.abc import Sequence

from topiclab.errors import InputError
from topiclab.text.characters import fold_terms
from topiclab.text.lexicon import BUILT_IN, Lexicon, built_in_lexicon


def with_built_in(lexicon: Lexicon) -> Lexicon:
    """The lexicon's words, and the built-in entries for all other words."""
    as_scored = fold_terms([entry.word for entry in lexicon.entries], simplified=True)
    return Lexicon(f"{lexicon.name} + {BUILT_IN}", built_in_lexicon().replacing(as_scored, lexicon.entries).entries)


def with_muted(lexicon: Lexicon, words: Sequence[str]) -> Lexicon:
    """Mute these words, and refuse one that the lexicon does not have: a slip would leave the real word counted."""
    known = {entry.word.casefold() for entry in lexicon.entries}
    for word in words:
        if word.casefold() not in known:
            raise InputError(
                "'{word}' cannot be muted: the lexicon does not have it. Spell it as words.csv does."
            ).format(word=word)
    return lexicon.muting(words) if words else lexicon
