"""The steps from a dataset to a corpus, in order."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.corpus import Corpus
from topiclab.dataset import Dataset
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.progress import SILENT, Progress
from topiclab.store.cache import cached
from topiclab.text import phrases, reasons
from topiclab.text.cleaning import clean, own_comment
from topiclab.text.duplicates import exact_originals, near_originals
from topiclab.text.floods import flood_copies, with_short_floods
from topiclab.text.preparation import DEFAULTS, Preparation
from topiclab.text.subset import Subset
from topiclab.text.tokenising import in_batches
from topiclab.text.tokens import DROP, SENTENCE, Tokens, flags, looked_up, numbered
from topiclab.text.word_rules import WordRules

MINED_TOKENS = 12_000_000
"""Phrases are mined on evenly spaced posts with about this many tokens at most."""
_CACHED = "vocabulary", "words", "starts", "opens_sentence", "rows", "originals", "learned", "unknown"


def prepare(
    dataset: Dataset, preparation: Preparation = DEFAULTS, progress: Progress = SILENT, cache: Path | None = None
) -> Corpus:
    """The dataset's posts as words. `cache` is a folder that keeps the outcome, and the steps to it, between calls."""
    subset = Subset.chosen(dataset, preparation)
    texts = cleaned_texts(dataset, preparation.reposts == "own", progress.part(0, 0.2), cache)

    def work() -> dict[str, Any]:
        corpus = _prepared(_Posts(subset, texts), WordRules(preparation), progress.part(0.2, 1), cache)
        left_out = {reason: rows.tolist() for reason, rows in corpus.left_out.items()}
        return {name: getattr(corpus, name) for name in _CACHED} | {"left_out": left_out}

    key = preparation, list(subset.left_out), *subset.left_out.values()
    found = dict(cached(cache, "corpora", dataset.text_array, key, work))
    found["vocabulary"] = tuple(found["vocabulary"])
    found["left_out"] = {reason: np.array(rows, np.int64) for reason, rows in found["left_out"].items()}
    return Corpus(**found, texts=texts.take(found["rows"]), times=dataset.times[found["rows"]], cache=cache)


def cleaned_texts(dataset: Dataset, only_own: bool, progress: Progress = SILENT, cache: Path | None = None) -> pa.Array:
    """With `only_own`, without what each user passes on."""

    def read(batch: pa.Array) -> pa.Array:
        return clean(own_comment(batch) if only_own else batch)

    def work() -> dict[str, pa.Array]:
        return {"texts": pa.concat_arrays(in_batches(read, texts, progress, Message("Cleaning text")))}

    texts = dataset.text_array
    return cached(cache, "texts", texts, [only_own], work)["texts"]


def _prepared(posts: _Posts, rules: WordRules, progress: Progress, cache: Path | None) -> Corpus:
    preparation, tokens = rules.preparation, posts.read(rules, progress.part(0, 0.7), cache)

    progress(0.7, "Finding duplicates")
    originals = np.arange(len(tokens)) if preparation.duplicates == "keep" else exact_originals(tokens)
    tokens = _meaningful(tokens, rules)
    if preparation.duplicates == "near":
        originals = near_originals(tokens, originals, preparation.duplicate_similarity)
    is_original = originals == np.arange(len(tokens))

    progress(0.8, "Finding phrases")
    learned = _learn_phrases(tokens, is_original, rules)
    tokens = _topic_words(tokens, rules, learned)
    posts.leave_out(reasons.STOP_WORDS, tokens.lengths == 0)

    progress(0.95, "Counting words")
    if preparation.floods:
        if preparation.duplicates == "near":
            originals = with_short_floods(tokens, originals)
        copies = flood_copies(tokens, originals)
        originals[copies], learned["flood_copies"] = copies, len(copies)
        is_original = originals == np.arange(len(tokens))
    distinct = tokens.select(is_original)
    counts = distinct.posts_holding([phrase["phrase"] for phrase in learned["phrases"]])
    learned["phrases"] = [phrase | {"posts": count} for phrase, count in zip(learned["phrases"], counts, strict=True)]
    vocabulary, keys = _choose_vocabulary(distinct, rules, posts)
    learned["keys"] = {word: key for word, key in zip(vocabulary, keys, strict=True) if word != key}
    known = _over_vocabulary(tokens, rules, vocabulary, learned)
    reason = reasons.RARE_WORDS if preparation.max_post_share == 1 else reasons.RARE_OR_COMMON_WORDS
    posts.leave_out(reason, known.lengths == 0)
    return posts.corpus(known, tokens.lengths, vocabulary, originals, learned, cache)


def prepare_like(dataset: Dataset, preparation: Preparation, fitted: Corpus) -> Corpus:
    """New posts over the vocabulary of a fitted corpus. Each gets the words that it would get alone.

    The subset is ignored, every post stands for itself, and there may be no posts left.
    """
    rules = WordRules(preparation)
    posts = _Posts(Subset(dataset), cleaned_texts(dataset, preparation.reposts == "own"))
    tokens = _topic_words(_meaningful(posts.read(rules, SILENT, None), rules), rules, fitted.learned)
    posts.leave_out(reasons.STOP_WORDS, tokens.lengths == 0)
    known = _over_vocabulary(tokens, rules, fitted.vocabulary, fitted.learned)
    posts.leave_out(reasons.UNKNOWN_WORDS, known.lengths == 0)
    return posts.corpus(known, tokens.lengths, fitted.vocabulary, np.arange(len(tokens)), fitted.learned, fitted.cache)


class _Posts:
    """A dataset's cleaned texts, and the first reason for which each is left out."""

    def __init__(self, subset: Subset, texts: pa.Array) -> None:
        self.dataset, self.texts = subset.dataset, texts
        self.kept = subset.holds.copy()
        self.left_out = dict(subset.left_out)

    def leave_out(self, reason: str, applies: np.ndarray) -> None:
        rows = np.flatnonzero(self.kept & applies)
        if len(rows):
            self.left_out[reason] = rows
            self.kept[rows] = False

    def read(self, rules: WordRules, progress: Progress, cache: Path | None) -> Tokens:
        """All their words. Posts outside the subset come back empty."""
        # The whole dataset is segmented, so that one cache entry serves every subset.
        cut = rules.tokeniser
        tokens = Tokens(**cached(cache, "tokens", self.texts, [cut], lambda: vars(cut(self.texts, progress))))
        if rules.preparation.reposts == "own":
            is_repost = np.zeros(len(tokens), bool)
            whole = self.dataset.part(is_empty := tokens.lengths == 0).text_array
            is_repost[is_empty] = flags(pc.not_equal(whole, own_comment(whole)))
            self.leave_out(reasons.BARE_REPOST, is_repost)
        self.leave_out(reasons.NO_WORDS, tokens.lengths == 0)
        return tokens.emptied(~self.kept)

    def corpus(
        self,
        tokens: Tokens,
        whole_lengths: np.ndarray,
        vocabulary: tuple[str, ...],
        originals: np.ndarray,
        learned: Mapping[str, Any],
        cache: Path | None,
    ) -> Corpus:
        rows = np.flatnonzero(self.kept)
        # An original can have lost its words while a near copy has some: the first that is left stands for the set.
        _, firsts, sets = np.unique(originals[rows], return_index=True, return_inverse=True)
        return Corpus(
            vocabulary=vocabulary,
            words=tokens.ids,
            starts=np.append(tokens.starts[rows], len(tokens.ids)),
            opens_sentence=tokens.gaps == SENTENCE,
            texts=self.texts.take(rows),
            times=self.dataset.times[rows],
            rows=rows,
            originals=firsts[sets],
            left_out=self.left_out,
            learned=learned,
            unknown=(whole_lengths - tokens.lengths)[rows],
            cache=cache,
        )


def _meaningful(tokens: Tokens, rules: WordRules) -> Tokens:
    tokens = phrases.join(tokens, rules.compounds)
    return tokens.keep(rules.meaningful(tokens.words))


def _learn_phrases(tokens: Tokens, is_original: np.ndarray, rules: WordRules) -> dict[str, Any]:
    preparation = rules.preparation
    if not preparation.phrases:
        return {"phrases": [], "pruned": []}
    distinct = tokens.select(is_original & (tokens.lengths > 0))
    step = len(distinct.ids) // MINED_TOKENS + 1
    sample = distinct.select(np.arange(len(distinct)) % step == 0)
    support = preparation.phrase_support or max(5, len(distinct) // 2000)
    found = phrases.mine(sample, rules.joinable(tokens.words), max(2, support // step), preparation.phrase_confidence)
    found, pruned = phrases.prune(distinct, found, set(preparation.folded(preparation.struck_phrases)))
    table = [
        {"phrase": phrase.text, "parts": list(phrase.parts), "confidence": round(phrase.confidence, 3)}
        for phrase in found
    ]
    return {"phrases": table, "pruned": pruned}


def _topic_words(tokens: Tokens, rules: WordRules, learned: Mapping[str, Any]) -> Tokens:
    tokens = phrases.join(tokens, [tuple(phrase["parts"]) for phrase in learned.get("phrases", ())])
    pruned = flags(pc.is_in(tokens.words, pa.array(learned.get("pruned", ()), pa.string())))
    return tokens.keep(rules.meaningful(tokens.words) & rules.kept_alone(tokens.words) & ~pruned)


def _choose_vocabulary(distinct: Tokens, rules: WordRules, posts: _Posts) -> tuple[tuple[str, ...], list[str]]:
    """The words within the limits on posts, commonest first, each in its commonest form; and their keys."""
    preparation = rules.preparation
    n_posts = int(np.count_nonzero(distinct.lengths))
    if not n_posts:
        raise InputError(
            "No words are left to model in the {kept:,} posts ({posts}). Check that the text column is the right "
            "one, shorten your stop words, or load other posts."
        ).format(
            kept=len(posts.kept), posts=reasons.account(reasons.tally(posts.left_out)) or Message("there are none")
        )
    keys, key_of = numbered(rules.keys(distinct.words))
    holders = Tokens(keys, looked_up(key_of, distinct.ids), distinct.starts, distinct.gaps).posts_per_word()
    least = preparation.min_posts or min(_usual_min_posts(n_posts), holders.max())
    wanted = (holders >= least) & (holders / n_posts <= preparation.max_post_share)
    if not wanted.any():
        raise InputError(
            "No words are left to model: none of the {count:,} distinct words is in at least {least:,} and at most "
            "{max_post_share:.1%} of the {n_posts:,} distinct posts. Lower 'Minimum posts per word' (--min-posts), "
            "raise 'Maximum share of posts per word', or load more posts."
        ).format(
            count=np.count_nonzero(holders), least=least, max_post_share=preparation.max_post_share, n_posts=n_posts
        )
    counts = np.bincount(distinct.ids, minlength=len(key_of))
    totals = np.bincount(key_of, counts)
    forms = pa.table({"total": totals[key_of], "key": keys.take(key_of), "count": counts, "word": distinct.words})
    order = [("total", "descending"), ("key", "ascending"), ("count", "descending"), ("word", "ascending")]
    forms = forms.filter(wanted[key_of]).sort_by(order)
    shown: dict[str, str] = {}
    for key, word in zip(forms["key"].to_pylist(), forms["word"].to_pylist(), strict=True):
        shown.setdefault(key, rules.shown.get(key, word))
    return tuple(shown.values()), list(shown)


def _usual_min_posts(n_posts: int) -> int:
    return 1 if n_posts < 3000 else 2 if n_posts < 30_000 else max(3, n_posts // 100_000)


def _over_vocabulary(
    tokens: Tokens, rules: WordRules, vocabulary: tuple[str, ...], learned: Mapping[str, Any]
) -> Tokens:
    key_of = learned.get("keys", {})
    keys = pa.array([key_of.get(word, word) for word in vocabulary], pa.string())
    return tokens.renumber(pc.index_in(rules.keys(tokens.words), keys).fill_null(DROP).to_numpy(), keys)
