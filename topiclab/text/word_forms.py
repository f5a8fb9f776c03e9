"""The base form of an English word: recipes → recipe, smoking → smoke.

Only endings of grammar go, never those that make another word (organic, university). Where the rules guess a spelling
wrongly the result is no word, so two forms stay apart; the words for which it would be another word are listed.
"""

from __future__ import annotations

import functools
import re

from topiclab.corpus import Corpus
from topiclab.text.names import CAPITAL_NAMES
from topiclab.text.word_lists import FORMS, listed

_SHORT = "[^aeiou]*[aeiouy]"
"""A word's only syllable, up to its one vowel."""
_INITIALS = re.compile(r"(?:[a-z]\.)+[a-z]")
_PLURAL = tuple(
    (re.compile(pattern), ending)
    for pattern, ending in (
        (r"(.{2,})ies", "y"),
        (r"(.+(?:ss|x|zz|tz|ch|sh))es", ""),
        # Not after s, u or i (loss, virus, crisis), nor on what may be initials (cms, ios) or a field (economics).
        (r"((?=.*[aeiouy]).{2,}[^sui](?<!ic))s", ""),
    )
)
_VERB = re.compile(r"(?=.*[aeiouy].*(?:ing|ed)$)([a-z-]{2,})(?:ing|(?<!e)ed)")
_DOUBLED = re.compile(r".{2,}([bdgmnprt])\1|.*[aeiou].*[^aeiou][eo]ll")
_LOST_AN_E = re.compile(
    rf"(?:{_SHORT}|s?qu[aeiou])[^aeiouwxy]"  # hoping is hope's, since hop has hopping
    r"|.*(?:[cuv]|[^s]s|[^z]z|[^gn]g|(?:[er]a|cha|e|u|fri)ng|[^aeioulrwy]l|[aeo]ath|[^aeo]at|creat|plet|let|pet"
    r"|(?:[^aeiou]|qu)(?:[aiu]r|[aiou][bdk]|in|[ou]t|[au]m|[aiu]p|[iu]l|un)|(?:pl|gn|st|sc)or|(?:xc|v|un|wr|gn)it|com)"
)


@functools.lru_cache(1 << 18)
def base_form(word: str) -> str:
    """Of a word or phrase as preparation spells it. It serves to tell which words are one, and is never shown."""
    if " " in word:
        return " ".join(map(base_form, word.split(" ")))
    known = _listed_forms()
    if word in known or not word.isascii():
        return known.get(word, word)
    if _INITIALS.fullmatch(word):
        letters = word.replace(".", "")
        return letters.upper() if letters.upper() in CAPITAL_NAMES else letters
    if not word.replace("-", "").isalpha():
        return word
    if word.endswith("s"):
        word = next((found[1] + ending for rule, ending in _PLURAL if (found := rule.fullmatch(word))), word)
    return known.get(word) or _infinitive(word)


def base_forms(corpus: Corpus) -> list[str]:
    """For each word of the vocabulary, the spelling under which preparation gathered its forms."""
    keys = corpus.learned.get("keys", {})
    return [keys.get(word, word) for word in corpus.vocabulary]


def _infinitive(word: str) -> str:
    if not (found := word.endswith(("ing", "ed")) and _VERB.fullmatch(word)):
        return word
    stem = found[1]
    if word.endswith("ied"):
        return stem[:-1] + ("y" if len(stem) > 2 else "ie")
    if _DOUBLED.fullmatch(stem):
        return stem[:-1]
    return stem + "e" if _LOST_AN_E.fullmatch(stem) else stem


@functools.cache
def _listed_forms() -> dict[str, str]:
    """`child=children` names a base and its forms. A word alone is a form of nothing."""
    groups = (entry.split("=") for entry in listed(FORMS))
    return {form: group[0] for group in groups for form in group}
