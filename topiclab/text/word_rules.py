"""Which words are kept, and which count as one. Each rule looks at a word alone, so new posts meet the same rules."""

from __future__ import annotations

import functools
import re
from collections.abc import Collection, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.errors import InputError
from topiclab.text import chinese
from topiclab.text.characters import fold_terms
from topiclab.text.cleaning import clean
from topiclab.text.names import listed_names
from topiclab.text.phrases import Parts, spell
from topiclab.text.preparation import Preparation
from topiclab.text.tokenising import Tokeniser, dictionary_terms
from topiclab.text.tokens import flags
from topiclab.text.word_forms import base_form
from topiclab.text.word_lists import FRAGMENTS, STOP_WORDS, listed

_NUMERAL = "[〇零一二两三四五六七八九十百千万亿几]"
_NUMBER = (
    r"^(?:[\d._-]+(?:st|nd|rd|th|s|am|pm|bn|mg|kg|km|cm|mm|ml|lbs?|oz|min|hrs?|yrs?)?|[\d.]{2,}[kmw]|\d+x\d+"
    rf"|第{_NUMERAL}+.?|{_NUMERAL}*[十百千万亿几]{_NUMERAL}*[多余]?[个位名只条件次种点份张家例批天年月日号岁元块人]?"
    rf"|{_NUMERAL}[多余]?[个位名只条件次种点份张家例批天年月日号岁元块人倍])$"
)
_NAMES_LIKE_NUMBERS = ("十一",)
_NOISE = (
    r"^(?:(?:ha|he|ah){2,}h?|h{2,}|e+m{2,}|lo+l+|so{2,}|no{2,}|[aou]+[hw]{2,}|23{3,}"
    r"|[哈呵嘿嘻啊呜嗯哦啦呀哇嘤嗷吼]+|\pM.*)$"
)
_LONGEST_WORD = 60
_NOUN_TAGS = ("n", "j", "s", "vn", "an", "l")
_TAGS = {
    "nouns": _NOUN_TAGS,
    "nouns-verbs": (*_NOUN_TAGS, "v"),
    "nouns-verbs-adjectives": (*_NOUN_TAGS, "v", "a", "b", "z", "i"),
}


class WordRules:
    """The rules of one `Preparation`, with the user's lists spelt as words are spelt in tokens."""

    def __init__(self, preparation: Preparation) -> None:
        self.preparation = preparation
        self.tokeniser = Tokeniser.of(preparation)
        self.dictionary = set(dictionary_terms(preparation))
        groups = [_synonym_group(entry) for entry in preparation.synonyms if entry.strip()]
        stop_words = [word for word in preparation.stop_words if word.strip()]
        parts = self.parts([*stop_words, *(term for group in groups for term in group)])
        struck = set(preparation.folded(preparation.struck_phrases))
        names = [name for name in listed_names() if preparation.keep_names and spell(name) not in struck]
        self.compounds: list[Parts] = sorted({*names, *(cut for cut in parts.values() if len(cut) > 1)})
        """Names, stop words and synonyms that the segmenter cuts up, and which must be joined to be recognised."""
        spellings = {
            term: {folded, self._cased(folded), spell(cut or (folded,))}
            for (term, cut), folded in zip(parts.items(), preparation.folded(list(parts)), strict=True)
        }
        # As a synonym, WHO means the name alone. Its lower case would bring in every "who".
        spellings |= {term: {term} for group in groups for term in group if term in self.tokeniser.capital_names}
        self.protected = self.dictionary.union(*(spellings[term] for group in groups for term in group))
        self._terms = [term for group in groups for term in group]
        self.shown: dict[str, str] = {}
        """Key → its spelling, such as the first word of a group of synonyms, where that is not the commonest."""
        self._synonyms: dict[str, str] = {}
        for group in groups:
            keys = self._stems(sorted(set().union(*(spellings[term] for term in group))))
            head = self.spelt(group[:1])[0]
            self._merge(keys, self._stems([head])[0], head)
        self.shown = {name: name for name in self.tokeniser.capital_names} | self.shown  # US, even if U.S. is commoner
        as_in_japanese = fold_terms(stop_words, False) if preparation.regional_characters else ()
        self._stopped = set(self._keys(sorted(set(as_in_japanese).union(*(spellings[word] for word in stop_words)))))

    def keys(self, words: pa.Array) -> pa.Array:
        """Words that count as one have the same key."""
        if not (self.preparation.stemming or self.preparation.word_forms or self._synonyms):
            return words
        may_change = _match(words, "[[:ascii:]]") | _among(words, self._synonyms)
        keys = pa.array(self._keys(words.filter(may_change).to_pylist()), words.type)
        return pc.replace_with_mask(words, pa.array(may_change), keys)

    def key_of(self, term: str) -> str:
        """For a term that the user typed."""
        return self._keys(self.spelt([term]))[0]

    def synonyms_of(self, term: str) -> list[str]:
        """As the user wrote them."""
        keys, key = self._keys(self.spelt(self._terms)), self.key_of(term)
        return [other for other, own in zip(self._terms, keys, strict=True) if own == key]

    def meaningful(self, words: pa.Array) -> np.ndarray:
        """Whether each word may be a topic word, or a part of one."""
        preparation = self.preparation
        empty = pc.utf8_length(words).to_numpy() > _LONGEST_WORD
        if preparation.built_in_stop_words:
            spelt = words if preparation.simplified else self._simplified(words)
            empty |= _among(spelt, listed(STOP_WORDS)) | _match(spelt, _NOISE)
        if not preparation.numbers:
            empty |= _is_number(words)
        if not preparation.emoticons:
            empty |= _match(words, r"^\[")
        kept = ~empty | _among(words, self.protected)
        return kept & ~_among(self.keys(words), self._stopped) if self._stopped else kept

    def joinable(self, words: pa.Array) -> np.ndarray:
        """Whether each meaningful word may be part of a mined phrase."""
        stop_words = _among(words, listed(STOP_WORDS))
        return ~(_match(words, r"^[\[#]") | _is_number(words) | stop_words | _among(words, self.protected))

    def kept_alone(self, words: pa.Array) -> np.ndarray:
        """Whether each meaningful word or phrase may be a topic word by itself."""
        preparation = self.preparation
        is_chinese = _match(words, r"^\p{Han}+$")
        is_short = pc.utf8_length(words).to_numpy() == 1
        kept = np.ones(len(words), bool)
        if preparation.one_character_words != "all":
            kept[is_short] = False
        if preparation.one_character_words == "nouns":
            lone = self._simplified(words.filter(is_short & is_chinese))
            kept[is_short & is_chinese] = (np.array(self._tags(lone), str) == "n") & ~_among(lone, listed(FRAGMENTS))
        if preparation.parts_of_speech != "all":
            wanted = _TAGS[preparation.parts_of_speech]
            kept[is_chinese] &= np.array([tag.startswith(wanted) for tag in self._tags(words.filter(is_chinese))], bool)
        return kept | _among(words, self.protected)

    def parts(self, terms: Sequence[str]) -> dict[str, Parts]:
        if not terms:
            return {}
        tokens = self.tokeniser(clean(pa.array(terms, pa.large_string())))
        return {term: tuple(tokens.words_of(number)) for number, term in enumerate(terms)}

    def spelt(self, terms: Sequence[str]) -> list[str]:
        """Terms that the user typed, as they would be among a post's words."""
        folded = self.preparation.folded(terms)
        return [term if term in self.tokeniser.capital_names else own for term, own in zip(terms, folded, strict=True)]

    def _simplified(self, words: pa.Array) -> pa.Array:
        return pa.array(fold_terms(words.to_pylist(), True, self.preparation.regional_characters), pa.string())

    def _tags(self, words: pa.Array) -> list[str]:
        # The segmenter's dictionary is in simplified Chinese.
        return chinese.tags(self._simplified(words).to_pylist())

    def _cased(self, word: str) -> str:
        return word.upper() if word.upper() in self.tokeniser.capital_names else word

    def _merge(self, keys: Collection[str], head_key: str, head: str) -> None:
        """Make these keys one. Groups that share a word become one group, named by the earliest."""
        heads = {self._synonyms[key] for key in keys if key in self._synonyms}
        target = next((key for key in self.shown if key in heads), head_key) if heads else head_key
        members = [key for key, old in self._synonyms.items() if old in heads] if heads else []
        self._synonyms.update(dict.fromkeys([*keys, *members], target))
        self.shown.setdefault(target, head)

    def _keys(self, words: list[str]) -> list[str]:
        return [self._synonyms.get(stem, stem) for stem in self._stems(words)]

    def _stems(self, words: list[str]) -> list[str]:
        if not self.preparation.stemming:
            as_one = self.preparation.word_forms
            return [base_form(word) if as_one and word not in self.dictionary else word for word in words]
        import snowballstemmer

        stem = functools.cache(snowballstemmer.stemmer("english").stemWord)
        return [
            " ".join(map(stem, word.split(" "))) if word.isascii() and word not in self.dictionary else word
            for word in words
        ]


def keeping(preparation: Preparation, words: Sequence[str]) -> Preparation:
    """With those of these words in its dictionary that it would cut up, leave out (涨) or count under another form."""
    if not words:
        return preparation
    rules = WordRules(preparation)
    spelt = pa.array(rules.spelt(words), pa.string())
    cuts, is_kept = rules.parts(words), rules.meaningful(spelt) & rules.kept_alone(spelt)
    if preparation.word_forms:
        is_kept &= np.array([base_form(word) == word for word in spelt.to_pylist()])
    lost = [word for word, kept in zip(words, is_kept, strict=True) if cuts[word] and (cuts[word][1:] or not kept)]
    return preparation.changed({"dictionary": tuple(dict.fromkeys([*preparation.dictionary, *lost]))})


def _synonym_group(entry: str) -> list[str]:
    group = [term.strip() for term in re.split("[=＝,，、;；\t]", entry) if term.strip()]
    if len(group) < 2:
        raise InputError(
            "The entry {entry} in 'Synonyms' (--synonyms) names fewer than two words. Join the words that mean the "
            "same with =, as in 新冠=新冠肺炎=covid-19."
        ).format(entry=repr(entry))
    return group


def _among(words: pa.Array, listed: Collection[str]) -> np.ndarray:
    return flags(pc.is_in(words, pa.array(list(listed), pa.string())))


def _match(words: pa.Array, pattern: str) -> np.ndarray:
    return flags(pc.match_substring_regex(words, pattern))


def _is_number(words: pa.Array) -> np.ndarray:
    return _match(words, _NUMBER) & ~_among(words, _NAMES_LIKE_NUMBERS)
