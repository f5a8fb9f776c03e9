"""Each word's polarity for the online models: the user's marks, over her lexicon as it was at the fit.

The lexicon is recorded in the settings, as words with a sign before them, so that a run can be fitted again anywhere.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.language.prose import counted, paragraph
from topiclab.language.translate import t
from topiclab.models.base import Model
from topiclab.run import Run
from topiclab.settings import param
from topiclab.text.characters import fold_terms
from topiclab.text.lexicon import BUILT_IN, Lexicon, built_in_lexicon
from topiclab.text.word_forms import base_forms

LISTS = {"positive_words": 1, "negative_words": -1, "neutral_words": 0}
_SIGNS = {1: "+", -1: "-", 0: "="}
_MOST_NAMED = 8


@dataclass(frozen=True, kw_only=True)
class PolarModel(Model):
    built_in_polarity: bool = param(
        True, "The lexicon's polarity", help="Use the lexicon's polarity for words that are in none of your lists."
    )
    positive_words: tuple[str, ...] = param((), "Positive words", help="Words that are positive in this domain.")
    negative_words: tuple[str, ...] = param((), "Negative words", help="Words that are negative in this domain.")
    neutral_words: tuple[str, ...] = param(
        (), "Neutral words", help="Words to take off the lexicon, such as virus in posts about one."
    )
    lexicon_name: str = param("", "Lexicon", help="Empty for the built-in one.", recorded=True)
    lexicon_words: tuple[str, ...] | None = param(
        (), "Words of the lexicon", help="None in a copy to which they could not be passed on.", recorded=True
    )
    lexicon_edits: tuple[str, ...] = param((), "Changes to the lexicon", help="The user's own.", recorded=True)
    lexicon_may_travel: bool = param(True, "Lexicon may be passed on", help="Not so for DUTIR.", recorded=True)

    def polarity(self, corpus: Corpus) -> np.ndarray:
        """x, (V,): 1, −1 or 0 for each word of the vocabulary."""
        known = {**self._lexicon(), **self._marks()}
        spellings = zip(folded(corpus.vocabulary), base_forms(corpus), strict=True)
        return np.array([known.get(word, known.get(base, 0)) for word, base in spellings], np.int8)

    def wanted_words(self) -> list[str]:
        edits = _unsigned(self.lexicon_edits) if self.built_in_polarity else {}
        return [word for word, sign in (edits | self._marks()).items() if sign]

    def narrowed_to(self, corpus: Corpus) -> Self:
        used = {*folded(corpus.vocabulary), *base_forms(corpus)}
        words, edits = (
            whole and tuple(signed for signed in whole if signed[1:] in used)
            for whole in (self.lexicon_words, self.lexicon_edits)
        )
        return replace(self, lexicon_words=words, lexicon_edits=edits or ())

    def shareable(self, run: Run, with_imported: bool) -> Run:
        if not self.lexicon_name or (self.lexicon_may_travel and with_imported):
            return run
        arrays = {**run.result.arrays, "polarity": np.zeros(run.corpus.n_words, np.int8)}
        info = replace(run.info, settings={**run.info.settings, "lexicon_words": None})
        return replace(run, info=info, result=replace(run.result, arrays=arrays))

    def _lexicon(self) -> Mapping[str, int]:
        if not self.built_in_polarity:
            return {}
        if self.lexicon_words is None:
            raise InputError(
                "This run took the polarity of words from the lexicon '{name}', which did not come with it. To fit it "
                "again, import your own copy on the Emotions page (--lexicon), and fit from 'Domain dictionary'."
            ).format(name=self.lexicon_name)
        unedited = _unsigned(self.lexicon_words) if self.lexicon_name else built_in_lexicon().polarities
        return unedited | _unsigned(self.lexicon_edits)

    def _marks(self) -> dict[str, int]:
        marks: dict[str, int] = {}
        for name, sign in LISTS.items():
            for word in folded(getattr(self, name)):
                if marks.setdefault(word, sign) != sign:
                    raise InputError(
                        "'{word}' is in two of the lists of positive, negative and neutral words. Keep it in one."
                    ).format(word=word)
        return marks

    def _polarity_notes(self, corpus: Corpus) -> Iterator[str]:
        used = {*folded(corpus.vocabulary), *base_forms(corpus)}
        if unused := [word for word, sign in self._marks().items() if sign and word not in used]:
            yield Message(
                "Marked words that are not among the prepared words, and so count for nothing: {count:,} ({words}). "
                "They are absent, too rare, among your stop words, or counted under another form."
            ).format(count=len(unused), words=", ".join(unused[:_MOST_NAMED]) + ", …" * (len(unused) > _MOST_NAMED))

    def _polarity_methods(self) -> str:
        marks = t("The analyst marked the polarity of {words}.", words=counted(len(self._marks()), "word"))
        if not self.built_in_polarity:
            return marks if self._marks() else t("No word had a polarity.")
        named = t("the lexicon {name}", name=self.lexicon_name)
        source = t(
            "Words that the analyst had not marked took their polarity from {lexicon}.",
            lexicon=named if self.lexicon_name else t("topiclab's built-in, model-labelled lexicon"),
        )
        edits = t("The analyst changed {count:,} of its words.", count=len(self.lexicon_edits))
        return paragraph([marks * bool(self._marks()), source, edits * bool(self.lexicon_edits)])


def lexicon_settings(unedited: Lexicon, edited: Lexicon) -> dict[str, Any]:
    before, after = unedited.polarities, edited.polarities
    edits = {word: after.get(word, 0) for word in before | after if before.get(word) != after.get(word)}
    is_built_in = unedited.name == BUILT_IN
    return {
        "lexicon_name": "" if is_built_in else unedited.name,
        "lexicon_words": () if is_built_in else _signed(before),
        "lexicon_edits": _signed(edits),
        "lexicon_may_travel": unedited.may_travel,
    }


def folded(words: Iterable[str]) -> list[str]:
    """The one spelling under which a word has its polarity."""
    return fold_terms(list(words), simplified=True)


def _signed(signs: Mapping[str, int]) -> tuple[str, ...]:
    return tuple(sorted({_SIGNS[sign] + word for word, sign in zip(folded(signs), signs.values(), strict=True)}))


def _unsigned(words: Iterable[str]) -> dict[str, int]:
    return {word[1:]: word.startswith("+") - word.startswith("-") for word in words}
