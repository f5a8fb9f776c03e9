"""Giving a flood of copies enough weight to form a topic.

Models are fitted on one post from each set of copies, and every copy is then counted. An advert that was posted 18,000
times would weigh nothing in the fit, land in some topic, and be nearly all of that topic's count. So some of a flood's
copies stand for themselves: enough for any model to see them, and too few to crowd out the other posts' subjects.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from topiclab.text.duplicates import exact_originals
from topiclab.text.tokens import Tokens, ranges, starts_of

FEWEST_COPIES, LEAST_SHARE = 20, 0.01
"""A flood has this many copies, and this share of the number of distinct posts: the size of a small topic."""
WEIGHT, ALL_WEIGHT = 0.1, 0.4
"""The most posts that stand for one flood, and for all floods, as shares of the number of distinct posts."""
FEWEST_WORDS = 2
_ALIKE = 0.5
_MOST_SETS = 2000


def with_short_floods(tokens: Tokens, originals: np.ndarray) -> np.ndarray:
    """`originals`, in which a short advert's variants are copies too, if they are more than a flood may weigh.

    They differ only by a number or a code, but have too few words to be found as near copies.
    """
    common = tokens.keep(tokens.posts_per_word() >= FEWEST_COPIES)
    is_distinct = (originals == np.arange(len(originals))) & (tokens.lengths > 0)
    is_candidate = is_distinct & (common.lengths >= FEWEST_WORDS) & (tokens.lengths - common.lengths <= 1)
    posts, firsts = np.flatnonzero(is_candidate), exact_originals(common.select(is_candidate))
    is_flood = np.bincount(firsts)[firsts] > max(WEIGHT * np.count_nonzero(is_distinct), FEWEST_COPIES)
    joined = np.arange(len(originals))
    joined[posts[is_flood]] = posts[firsts[is_flood]]
    return joined[originals]


def flood_copies(tokens: Tokens, originals: np.ndarray) -> np.ndarray:
    """The copies that are to stand for themselves, evenly spaced over each flood."""
    is_original = originals == np.arange(len(originals))
    distinct = np.count_nonzero(is_original & (tokens.lengths > 0))
    families = _families(tokens, originals)
    copies = np.bincount(families[~is_original] + 1, minlength=families.max(initial=0) + 2)[1:]
    standing = np.bincount(families[is_original] + 1, minlength=len(copies) + 1)[1:]
    wanted = np.clip(WEIGHT * distinct - standing, 0, copies) * (copies >= max(FEWEST_COPIES, LEAST_SHARE * distinct))
    if wanted.sum() > ALL_WEIGHT * distinct:
        wanted *= ALL_WEIGHT * distinct / wanted.sum()
    chosen = [np.arange(0)]
    for family in np.flatnonzero(wanted >= 1):
        posts = np.flatnonzero((families == family) & ~is_original)
        chosen.append(posts[np.linspace(0, len(posts) - 1, int(wanted[family])).astype(int)])
    return np.concatenate(chosen)


def _families(tokens: Tokens, originals: np.ndarray) -> np.ndarray:
    """For each post, a number that it shares with the variants of its template, or -1.

    A loose template is many sets of near copies. Each joins the largest set whose words are like its own.
    """
    sizes = np.bincount(originals, minlength=len(originals)) * (tokens.lengths >= FEWEST_WORDS)
    firsts = np.argsort(-sizes, kind="stable")[: min(_MOST_SETS, np.count_nonzero(sizes > 1))]
    ids = tokens.ids[ranges(tokens.starts[firsts], lengths := tokens.lengths[firsts])]
    holds = sparse.csr_array((np.ones(len(ids), bool), ids, starts_of(lengths)), (len(firsts), len(tokens.words)))
    holds.sum_duplicates()
    holds = holds.astype(np.float32)
    shared, lengths = (holds @ holds.T).tocoo(), holds.sum(axis=1)
    is_alike = shared.data >= _ALIKE * np.sqrt(lengths[shared.row] * lengths[shared.col])
    of_set = [-1] * len(firsts)
    for leader, other in zip(shared.row[is_alike].tolist(), shared.col[is_alike].tolist(), strict=True):
        if of_set[leader] in (-1, leader) and of_set[other] < 0:
            of_set[other] = leader
    families = np.full(len(originals), -1)
    families[firsts] = of_set
    return families[originals]
