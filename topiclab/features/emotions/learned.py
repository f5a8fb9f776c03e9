"""The learned scorer: a sum of weights for a post's words, its pairs of words, and what the lexicon finds in it."""

from __future__ import annotations

import dataclasses
import functools
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import softmax

from topiclab.features.emotions.cutting import UNKNOWN
from topiclab.features.emotions.mentions import Mentions, mentions_in
from topiclab.features.emotions.terms import Terms, terms_of, variants
from topiclab.features.emotions.vocabulary import Pairs, Vocabulary
from topiclab.features.emotions.weights import Weights, shipped_weights
from topiclab.text import word_lists
from topiclab.text.characters import fold_terms
from topiclab.text.lexicon import EMOTIONS, NO_EMOTION, Entry, Lexicon, built_in_lexicon

OWN_ENTRY = 0.8
"""What each point of the user's own entry adds to its emotion: at the usual intensity, one decides a short post."""
_SHOWN = 0.2
"""A word is given as a reason if it adds this share of what the post's strongest word adds."""
_SMALL = 0.2
"""In that choice a stop word counts for this much, since 了 and "the" tell a reader little."""
_KIN = (
    (("joy", "love"), ("sadness", "disgust", "fear", "anger")),
    (("disgust", "anger"),),
)
"""The labels whose chances are pooled in the first choice, and in the second."""


@dataclass(frozen=True, eq=False)
class LearnedScorer:
    """The shipped weights over one lexicon. Words that the user muted or changed have lost their learned weights."""

    weights: Weights
    terms: Terms
    vocabulary: Vocabulary
    """That of the weights, and then the user's own words, so that their parts are not read instead."""
    read_as: np.ndarray
    """For each word of the vocabulary, its number in the weights, or UNKNOWN."""
    is_own: np.ndarray
    """For each word of the lexicon, whether the user changed it."""

    @functools.cached_property
    def words(self) -> tuple[str, ...]:
        """What the reasons are numbered by."""
        return (*self.terms.words, *self.weights.vocabulary.spellings)

    def score(self, text: np.ndarray) -> tuple[np.ndarray, np.ndarray, Mentions]:
        """The (D, 8) chances of the posts in `as_codes`, their labels, and the words that are the reasons for those."""
        weights, words = self.weights, self.vocabulary.read(text)
        words = dataclasses.replace(words, numbers=self.read_as[words.numbers])
        found = mentions_in(text, self.terms)
        held = sparse.hstack([words.senses(len(weights.vocabulary.spellings)), words.pairs(self._pairs)], "csr")
        points = (found.weights * words.scales[found.posts])[:, None]
        own = OWN_ENTRY * np.eye(len(EMOTIONS))[found.emotions]
        by_mention = points * np.where(
            self.is_own[found.words, None], own, weights.of_mentions[found.emotions, found.negated.astype(int)]
        )
        odds = weights.start + held @ self._of_held
        np.add.at(odds, found.posts, by_mention)
        chances = softmax(np.pad(odds, ((0, 0), (0, 1))), axis=1)
        labels = likeliest(chances)
        return chances, labels, self._reasons(labels, held, found, by_mention)

    def _reasons(self, labels: np.ndarray, held: sparse.csr_array, found: Mentions, by_mention: np.ndarray) -> Mentions:
        """What each word adds to its post's emotion, the strongest first."""
        felt = np.flatnonzero(labels < len(EMOTIONS))
        added = held[felt]
        added.data *= self._of_held[added.indices, np.repeat(labels[felt], np.diff(added.indptr))]
        is_felt = labels[found.posts] < len(EMOTIONS)
        found, by_mention = found.where(is_felt), by_mention[is_felt]
        cells = np.searchsorted(felt, found.posts), 2 * found.words + found.negated
        mentioned = by_mention[np.arange(len(by_mention)), labels[found.posts]]
        sums = (
            added @ self._shared_out + sparse.csr_array((mentioned, cells), (len(felt), 2 * len(self.words)))
        ).tocoo()
        posts, (words, negated) = felt[sums.row], np.divmod(sums.col, 2)
        strongest, telling = np.zeros(len(felt)), np.where(self._is_small[words], _SMALL, 1) * sums.data
        np.maximum.at(strongest, sums.row, telling)
        reasons = Mentions(posts, words, labels[posts], sums.data, negated.astype(bool))
        reasons = reasons.where(telling > _SHOWN * strongest[sums.row])
        return reasons.where(np.lexsort((reasons.words, -reasons.weights, reasons.posts)))

    @functools.cached_property
    def _pairs(self) -> Pairs:
        return Pairs.of(self.weights.pairs)

    @functools.cached_property
    def _is_small(self) -> np.ndarray:
        small = word_lists.listed(word_lists.STOP_WORDS) - self.terms.numbers.keys()
        return np.array([word in small for word in self.words])

    @functools.cached_property
    def _of_held(self) -> np.ndarray:
        return np.vstack([self.weights.of_senses, self.weights.of_pairs])

    @functools.cached_property
    def _shared_out(self) -> sparse.csr_array:
        """From senses and pairs to the senses of `words`. An entry's forms are that entry, and a pair is halved."""
        numbers = self.weights.vocabulary.numbers
        names = len(self.terms.words) + np.arange(len(numbers))
        for spelling in self.terms.numbers.keys() & numbers.keys():
            names[numbers[spelling]] = self.terms.numbers[spelling]
        senses, pairs = (2 * names[:, None] + [0, 1]).ravel(), self.weights.pairs
        rows = np.r_[np.arange(len(senses)), np.tile(len(senses) + np.arange(len(pairs)), 2)]
        columns = np.r_[senses, 2 * names[pairs >> 32], 2 * names[pairs & 0xFFFFFFFF]]
        parts = np.where(rows < len(senses), 1, 0.5).astype(np.float32)
        return sparse.csr_array((parts, (rows, columns)), (len(self._of_held), 2 * len(self.words)))


def likeliest(chances: np.ndarray) -> np.ndarray:
    """The polarity is chosen first: a complaint whose chances are spread over anger, disgust and sadness is one of
    those, although `none` beats each."""
    labels = [*EMOTIONS, NO_EMOTION]
    for families in _KIN:
        pooled = chances.copy()
        for family in families:
            members = np.isin(labels, family)
            pooled[:, members] = chances[:, members].sum(axis=1, keepdims=True)
        chances = chances * (pooled == pooled.max(axis=1, keepdims=True))
    return chances.argmax(axis=1).astype(np.int8)


@functools.lru_cache(maxsize=2)
def learned_scorer(lexicon: Lexicon) -> LearnedScorer:
    weights, terms, built_in = shipped_weights(), terms_of(lexicon), built_in_lexicon()
    edits, undone = built_in.edits_to(lexicon), lexicon.edits_to(built_in)
    changed = [word for word, entries in edits.items() if _felt(entries) != _felt(undone[word])]
    own = {form for word in fold_terms(changed, simplified=True) for form in (word, *variants(word))}
    vocabulary, known = weights.vocabulary, len(weights.vocabulary.spellings)
    if new := sorted(set(fold_terms(list(edits), simplified=True)) - vocabulary.numbers.keys()):
        vocabulary = Vocabulary([*vocabulary.spellings, *new], np.pad(vocabulary.costs, (0, len(new))))
    read_as = np.arange(len(vocabulary.spellings), dtype=np.int32)
    read_as[known:] = read_as[[vocabulary.numbers.get(form, UNKNOWN) for form in own]] = UNKNOWN
    is_own = np.zeros(len(terms.words), bool)
    is_own[[terms.numbers[word] for word in fold_terms(changed, simplified=True) if word in terms.numbers]] = True
    return LearnedScorer(weights, terms, vocabulary, read_as, is_own)


def _felt(entries: list[Entry]) -> set[tuple[str, float, bool]]:
    """What of a word's entries bears on emotions."""
    return {(e.emotion, e.intensity, e.muted) for e in entries if e.emotion != NO_EMOTION or e.muted}
