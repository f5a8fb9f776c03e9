"""LDA in which telling words count for more than general ones."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.kernels.fold_in import fold_in
from topiclab.kernels.lda import LdaSampler
from topiclab.language.message import Message
from topiclab.language.prose import counted, paragraph
from topiclab.language.translate import t
from topiclab.models.base import Entry, topics_param
from topiclab.models.chain import alpha_param, beta_param, run_chain, sweeps_param
from topiclab.models.counts.lda import LDA, lda_methods
from topiclab.models.counts.term_weights import NEEDS_PILOT, term_weights
from topiclab.models.diagnostics import Part
from topiclab.models.extension import CountModel
from topiclab.models.methods import chain_methods
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import Progress
from topiclab.result import TopicResult, row_shares
from topiclab.run import Run
from topiclab.settings import param


@dataclass(frozen=True, kw_only=True)
class WeightedLDA(CountModel):
    """Fit plain LDA, weigh each word by how well it tells those topics apart, and fit again with the weights."""

    topics: int = topics_param(20)
    weighting: Literal["category-utility", "bdc", "tf-bdc", "tf-idf", "none"] = param(
        "category-utility",
        "Weighting",
        help="How words are weighed. bdc, tf-bdc and tf-idf are for comparison, and none is the control.",
        basic=True,
    )
    alpha: float = alpha_param(0.1)
    beta: float | None = beta_param(
        None, "Lower gives each topic fewer words. If not set: 0.1, or less where there is little text per topic."
    )
    pilot_sweeps: int = param(
        300, "Pilot sweeps", help="Passes of the plain fit from which the weights come.", range=(1, 100_000)
    )
    sweeps: int = sweeps_param(1000)

    def _fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        beta = self.beta or suitable_beta(corpus, self.topics)
        plain = LDA(topics=self.topics, alpha=self.alpha, beta=beta, sweeps=self.pilot_sweeps, seed=self.seed)
        split = 0.97 * self._pilot_sweeps / (self._pilot_sweeps + self.sweeps)
        pilot = plain.fit(corpus, progress.part(0, split)) if self._pilot_sweeps else None
        scores, weights = term_weights(self.weighting, corpus, pilot)
        counts, trace = _mean_counts(
            plain.sampler(corpus, weights[corpus.words]), self.sweeps, progress.part(split, 0.97)
        )

        # Weighted counts label posts. What is shown and scored is counted in the words that people wrote.
        weighted, written = row_shares(counts + beta).astype(np.float32), counts / weights
        result = TopicResult.ranked_by(
            self.word_ranking(written),
            topic_word=row_shares(written + beta),
            post_topic=fold_in(corpus.counts, weighted, self.alpha, weights),
            by_topic={"weighted_topic_word": weighted},
            arrays={"word_weights": weights},
            tables={"convergence": trace},
            notes=() if self.beta else (Message("Beta was set to {beta:g} for these posts.").format(beta=beta),),
        )
        if self.weighting == "none" or self.added_words:  # the table's counts would include the added words
            return result
        words = pd.DataFrame(
            {"word": corpus.vocabulary, "count": corpus.word_counts, "score": scores, "weight": weights}
        )
        if pilot is not None:
            words = words.assign(topics_in_pilot=_topics_led(pilot), topics_now=_topics_led(result))
        words = words[words["count"] > 0].reset_index(drop=True)
        return dataclasses.replace(result, tables={"word_weights": words, **result.tables})

    @property
    def _pilot_sweeps(self) -> int:
        return self.pilot_sweeps if self.weighting in NEEDS_PILOT else 0

    def _assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        weighted = result.by_topic["weighted_topic_word"]
        return fold_in(corpus.counts, weighted, self.alpha, result.arrays["word_weights"])

    def word_ranking(self, counts: np.ndarray) -> np.ndarray:
        """p(w | topic) − p(w). Words no commoner in the topic than elsewhere keep a trace of p(w | topic)."""
        inside = super().word_ranking(counts)
        return np.maximum(inside - counts.sum(axis=0) / counts.sum(), 0.01 * inside)

    def _check_arrays(self, saved: SavedArrays) -> None:
        super()._check_arrays(saved)
        saved.weights("weighted_topic_word", saved.topics, saved.words)
        saved.weights("word_weights", saved.words)

    def _rough_seconds(self, posts: int, tokens: int) -> float:
        sweeps = LDA(topics=self.topics, sweeps=self.sweeps).rough_seconds(posts, tokens)
        return sweeps * (1 + self._pilot_sweeps / self.sweeps)

    def _methods(self) -> str:
        plain = lda_methods(chain_methods(self.sweeps, self.alpha, self.beta))
        if self.weighting == "none":
            return plain
        score = {
            "category-utility": t("the squared rank of its category utility"),
            "bdc": t("its balanced distributional concentration"),
            "tf-bdc": t("the squared rank of its frequency times its balanced distributional concentration"),
            "tf-idf": t("the squared rank of its TF-IDF"),
        }[self.weighting]
        weighted = t(
            "Adapting the weighted LDA of Chen et al., 2018, each token counted not as 1 but in proportion to {score}.",
            score=score,
        )
        pilot = t("That came from a plain pilot fit of {sweeps}.", sweeps=counted(self.pilot_sweeps, "sweep"))
        return paragraph([plain, weighted, pilot * (self.weighting != "tf-idf")])

    def diagnostics(self, run: Run) -> Iterator[Part]:
        from topiclab.models.counts.weight_charts import weighted_words

        yield from weighted_words(run)
        yield from super().diagnostics(run)


def _mean_counts(sampler: LdaSampler, sweeps: int, progress: Progress) -> tuple[np.ndarray, pd.DataFrame]:
    """n_kw averaged over the last fifth of the chain, which steadies the word lists; and the chain's trace."""
    kept = set(np.linspace(0.8 * sweeps, sweeps, 20).round().astype(int).tolist())
    total = np.zeros((sampler.n_topics, sampler.n_words))

    def add_counts(done: int) -> None:
        if done in kept:
            total[:] += sampler.word_counts()

    trace = run_chain(sampler, sweeps, progress, add_counts)
    return total / len(kept), trace


def suitable_beta(corpus: Corpus, topics: int) -> float:
    """0.1, unless the prior would then weigh more than a fifth of a mean topic's tokens."""
    beta = 0.2 * len(corpus.words) / (topics * np.count_nonzero(corpus.word_counts))
    return float(f"{min(max(beta, 0.01), 0.1):.2g}")


def _topics_led(result: TopicResult) -> np.ndarray:
    """(V,): in how many topics each word is among the first ten."""
    return np.bincount(np.concatenate(result.word_lists()), minlength=result.topic_word.shape[1])


ENTRIES = [
    Entry(
        "weighted-lda", Message("LDA for posts in which the same general words crowd every topic."), WeightedLDA(), 30
    )
]
