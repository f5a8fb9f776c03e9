"""LDA in a window that slides through time: OLDA, Online Twitter LDA and PSOLDA."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from topiclab.corpus import Corpus
from topiclab.language.message import Message
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.models.base import Entry, topics_param
from topiclab.models.chain import alpha_param, beta_param, sweeps_param
from topiclab.models.methods import LDA_CITED, chain_methods
from topiclab.models.online import sentiment as topic_sentiment
from topiclab.models.online.gathering import Gathering, Step, check_windows, post_shares
from topiclab.models.online.polarity import PolarModel
from topiclab.models.online.priors import WindowFit, carried_alpha, carried_beta, history_beta
from topiclab.models.online.sentiment import MOST_NEAREST, SCORED_WORDS, Evidence
from topiclab.models.online.sliding import Windows, posts_between, slide_windows
from topiclab.models.online.window import Window
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult, rank_words
from topiclab.settings import param
from topiclab.vectors.words import TOKENS_TO_TRAIN_ON, WordTrainer, nearest_words, training_seconds

_PILOT_SHARE = 0.25


@dataclass(frozen=True, kw_only=True)
class OnlineLDA(PolarModel):
    """Each window's LDA takes its priors from the windows before it. The three models differ only in how."""

    has_windows = True

    topics: int = topics_param(20, "How many topics each window has. New topics add to the run's total.")
    slice_length: str | None = param(
        None,
        "Slice length",
        help="How far the window moves each time: day, week, month, two-months, quarter, year, or a length such as "
        "10 days. If not set, it is chosen from the dates and the number of posts.",
        basic=True,
    )
    window_slices: int = param(
        2, "Slices per window", help="How many slices a window holds.", range=(1, 100), basic=True
    )
    carry: Literal["history", "fixed", "sentiment"] = param(
        "sentiment",
        "Priors from",
        help="history: the topics of several windows (OLDA). fixed: the last window's counts (Online Twitter LDA). "
        "sentiment: the same, but less of them when sentiment turns (PSOLDA).",
    )
    contribution: float = param(
        0.5,
        "Contribution factor (c)",
        help="The share of the word prior that comes from earlier windows. PSOLDA uses it for its pilot fit only.",
        range=(0.0, 0.99),
    )
    history: int = param(3, "Windows remembered (δ)", help="How many earlier windows OLDA draws on.", range=(1, 20))
    new_below: float = param(
        0.3,
        "New below similarity",
        help="A topic less similar than this to every earlier one gets a number of its own. At 0, none does.",
        range=(0.0, 1.0),
    )
    dictionary_weight: float = param(
        3.15, "Dictionary weight (w_h)", help="The weight of listed words in a topic's sentiment.", range=(0.0, 100.0)
    )
    nearest_for_sentiment: int = param(
        3,
        "Nearest words (n_w)",
        help="An unlisted word takes its polarity from this many nearest words. At 0, no word vectors are trained.",
        range=(0, MOST_NEAREST),
    )
    alpha: float = alpha_param(0.1)
    beta: float = beta_param(0.01)
    sweeps: int = sweeps_param(200)

    def windows(self, corpus: Corpus) -> Windows:
        return slide_windows(corpus.times, self.slice_length, self.window_slices, self.topics)

    def fit(self, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
        windows = self.windows(corpus)
        gathering = Gathering(corpus, windows, self.new_below)
        for step in self.steps(corpus, windows, progress.part(0, 0.95)):
            gathering.add(step)
        progress(0.95, "Giving posts their topics")
        result = gathering.result(self.alpha, self.beta, self.polarity(corpus))
        return replace(result, notes=(*result.notes, *self._polarity_notes(corpus)))

    def steps(self, corpus: Corpus, windows: Windows, progress: Progress) -> Iterator[Step]:
        """Fit the windows in turn. None sees a later post."""
        polarity, history = self.polarity(corpus), deque[WindowFit](maxlen=self.history)
        trainer = WordTrainer(corpus.n_words, seed=self.seed) if self.nearest_for_sentiment else None
        done = np.concatenate([[0], windows.table["posts"].cumsum() / windows.table["posts"].sum()])
        seeds = np.random.default_rng(self.seed).integers(2**32, size=len(windows)).tolist()
        sentiment = np.zeros(self.topics)
        for place, days in enumerate(windows.table.itertuples()):
            window = Window(corpus, posts_between(corpus.times, days.start, days.end), history[-1] if history else None)
            report, vectors = progress.part(done[place], done[place + 1]), None
            if trainer:
                budget = int(TOKENS_TO_TRAIN_ON * (done[place + 1] - done[place])) + 1
                trainer.learn(window.part, report.part(0, 0.6), budget)
                report, vectors = report.part(0.6, 1), trainer.vectors()

            contribution, pilot_positive = self.contribution if history else np.nan, np.nan
            if history and self.carry == "sentiment":
                sweeps = max(round(self.sweeps * _PILOT_SHARE), 1)
                pilot = self._sample(window, history, contribution, sweeps, seeds[place], report.part(0, 0.2))
                now = self._sentiment(_evidence(pilot, vectors), polarity)
                contribution, pilot_positive = topic_sentiment.contribution(now, sentiment), (now >= 0).sum()
                report = report.part(0.2, 1)
            fit = self._sample(window, history, contribution, self.sweeps, seeds[place], report)
            evidence = _evidence(fit, vectors)
            sentiment = self._sentiment(evidence, polarity)
            history.append(fit)
            yield Step(fit, evidence, sentiment, window.growth_of(evidence), contribution, pilot_positive)

    def _sample(
        self, window: Window, history: deque[WindowFit], contribution: float, sweeps: int, seed: int, report: Progress
    ) -> WindowFit:
        alpha: np.ndarray | float = self.alpha
        beta: np.ndarray | float = self.beta
        if history and self.carry == "history":
            beta = history_beta(history, window.words, self.beta, contribution)
        elif history:
            alpha = carried_alpha(history[-1], window.posts, self.alpha)
            beta = carried_beta(history[-1], window.words, self.beta, contribution)
        return window.sample(self.topics, alpha, beta, sweeps, seed, report)

    def _sentiment(self, evidence: Evidence, polarity: np.ndarray) -> np.ndarray:
        return topic_sentiment.sentiment(evidence, polarity, self.dictionary_weight, self.nearest_for_sentiment)

    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        return post_shares(result, corpus, self.alpha, self.beta)

    def _check_arrays(self, saved: SavedArrays) -> None:
        check_windows(saved)

    def rough_seconds(self, posts: int, tokens: int) -> float:
        sweeps = self.sweeps * (1.6 if self.carry == "sentiment" else 1.3)
        sampling = tokens * self.window_slices * sweeps * (20 + self.topics / 5) * 1e-9
        return 1 + sampling + (training_seconds(tokens * self.window_slices) if self.nearest_for_sentiment else 0)

    def methods(self) -> str:
        priors = {
            "history": Message("the topics of the last {history} windows, as in OLDA (AlSumait et al., 2008)"),
            "fixed": Message("the window before, with a contribution factor of {contribution:g} (Lau et al., 2012)"),
            "sentiment": Message(
                "the window before (Lau et al., 2012), with a contribution factor that falls as the topics' sentiment "
                "changes between a pilot fit and that window, after PSOLDA (Huang et al., 2021)"
            ),
        }[self.carry]
        found = t(
            "Topics were found with {lda} on a window of {slices} time slices sliding over the posts ({chain}). Each "
            "window took its priors from {priors}. Topics were matched from window to window, and one less similar "
            "than {similarity:g} to every earlier topic counted as new.",
            lda=LDA_CITED,
            slices=self.window_slices,
            chain=chain_methods(self.sweeps, self.alpha, self.beta),
            priors=t(priors, history=self.history, contribution=self.contribution),
            similarity=self.new_below,
        )
        return paragraph([found, self._polarity_methods()])


def _evidence(fit: WindowFit, vectors: np.ndarray | None) -> Evidence:
    chances = fit.topic_word() * (fit.word_counts > 0)
    top = rank_words(chances, SCORED_WORDS)
    lacking = (0, 0), (0, SCORED_WORDS - top.shape[1])
    words = np.pad(fit.words[top], lacking).astype(np.int32)
    nearest, cosines = np.zeros((words.size, 0), np.int32), np.zeros((words.size, 0), np.float32)
    if vectors is not None:
        nearest, cosines = nearest_words(vectors, MOST_NEAREST, words.ravel())
    shape = (*words.shape, nearest.shape[1])
    chances = np.pad(np.take_along_axis(chances, top, axis=1), lacking).astype(np.float32)
    return Evidence(words, chances, nearest.reshape(shape), cosines.reshape(shape))


ENTRIES = [
    Entry(
        "olda",
        Message("Dated posts. Topics are found window by window, each guided by the last few."),
        OnlineLDA(carry="history", nearest_for_sentiment=0),
        120,
    ),
    Entry(
        "online-lda",
        Message("Dated posts. Online Twitter LDA follows topics through time and flags new ones."),
        OnlineLDA(carry="fixed", nearest_for_sentiment=0),
        130,
    ),
    Entry(
        "psolda",
        Message("Dated opinions. Follows topics and their sentiment, and lets go when it turns."),
        OnlineLDA(),
        140,
    ),
]
