"""How emotions were read and checked, for a paper."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from topiclab.agreement import checks_methods
from topiclab.features.emotions.result import Emotions
from topiclab.language.translate import t
from topiclab.text.lexicon import BUILT_IN, LEARNED, Lexicon, built_in_lexicon

ACCURACY = {LEARNED: (0.50, 0.67), "lexicon": (0.53, 0.61)}
"""The least and the most right labels in docs/emotions.md, to which a test holds them."""


def emotions_methods(
    emotions: Emotions, is_masked: bool, shown: Callable[[Sequence[str]], Sequence[str]]
) -> Iterator[str]:
    if emotions.is_scored:
        yield from _scorer(emotions.lexicon, is_masked)
        yield t(
            "Text passed on in a repost was read too."
            if emotions.reposted_text
            else "Text passed on in a repost was not read."
        )
        if muted := emotions.lexicon.muted:
            yield t("These words were muted: {words}.", words=", ".join(shown(muted)))
    if emotions.from_column:
        yield t(
            "Each post's polarity was taken from a column that the analyst supplied."
            if emotions.column_is_coarse
            else "Each post's emotion was taken from a column that the analyst supplied."
        )
    if count := emotions.silent_posts:
        yield t("Posts with no words of their own ({count:,}) are in no share of emotions.", count=count)
    if count := emotions.unlabelled_posts:
        yield t("Posts with no label there ({count:,}) are in no share of emotions.", count=count)
    if len(emotions.checked_apart) == 1:
        yield t("Joy and love count as positive; sadness, disgust, fear and anger as negative; all else as neutral.")
    for labels in emotions.checked_apart:
        yield from checks_methods(labels)


def _scorer(lexicon: Lexicon, is_masked: bool) -> Iterator[str]:
    is_built_in = lexicon.name == BUILT_IN
    if is_built_in:
        described = t("topiclab's built-in, model-labelled lexicon")
    elif is_masked:  # It is named after its file, which may name its owner.
        described = t("the lexicon that the analyst supplied")
    else:
        described = t("the lexicon {name}", name=lexicon.name)
    if lexicon.scorer == LEARNED:
        yield t(
            "Each post was given one of seven emotions, or none, by topiclab's learned scorer: a logistic regression "
            "on its words, its pairs of words and the entries of {lexicon}. The scorer is model-labelled: it learned "
            "from posts that a language model wrote or labelled, and from GoEmotions (Demszky et al., 2020).",
            lexicon=described,
        )
    else:
        yield t(
            "Each post was given the one of seven emotions whose words have the greatest summed intensity in "
            "{lexicon}, allowing for negation and degree words, or none if that sum was small for the post's length.",
            lexicon=described,
        )
    yield t("The seven classes are those of the DUTIR ontology (Xu et al., 2008), where disgust includes blame.")
    if not is_built_in:
        yield t("How accurate this lexicon is has not been measured in topiclab.")
        return
    yield t("DUTIR's word list was not used: a language model wrote topiclab's lexicon.")
    least, most = ACCURACY[lexicon.scorer]
    yield t(
        "On four public sets of Chinese and English posts, parts of which served to tune it, this method gave "
        "{least:.0%} to {most:.0%} of the posts the emotion or polarity that people had given. On the posts of this "
        "study it may do better or worse.",
        least=least,
        most=most,
    )
    unmuted, built_in = lexicon.muting(lexicon.muted, False), built_in_lexicon().muting(lexicon.muted, False)
    if set(unmuted.entries) != set(built_in.entries):
        yield t("The lexicon was then edited by the analyst.")
