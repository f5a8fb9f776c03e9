"""The words of a part of the corpus."""

from __future__ import annotations

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.result import counts_by_label, leading_words

_PRIOR_SHARE = 0.1


def words_of_posts(corpus: Corpus, chosen: np.ndarray, *, distinctive: bool = False, limit: int = 100) -> pd.DataFrame:
    """word, count and weight for the posts in the mask `chosen`, heaviest first.

    The weight is the count or, if `distinctive`, the z-score of the word's log-odds here against the other posts, with
    the whole corpus as prior (Monroe, Colaresi and Quinn, 2008).
    """
    here = counts_by_label(corpus, np.where(chosen, 0, -1), 1)[0]
    weights = here.astype(float)
    if distinctive and not chosen.all():
        weights = np.where(here > 0, _log_odds_z(here, corpus.word_counts - here), 0)
    top = leading_words(weights[None], limit)[0]
    return pd.DataFrame({"word": [corpus.vocabulary[w] for w in top], "count": here[top], "weight": weights[top]})


def _log_odds_z(here: np.ndarray, elsewhere: np.ndarray) -> np.ndarray:
    prior = _PRIOR_SHARE * (here + elsewhere) + 0.01
    a, b = here + prior, elsewhere + prior
    return (np.log(a / (a.sum() - a + 0.01)) - np.log(b / (b.sum() - b + 0.01))) / np.sqrt(1 / a + 1 / b)
