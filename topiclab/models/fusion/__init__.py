"""Fusion: one topic per post, chosen by its words and its meaning together.

`posts` reads the posts, `count` chooses how many topics, `search` finds them several times, `consensus` keeps what
the searches agree on, `scorer` refines that on all posts, and `confidence` says how sure each label is.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.language.message import Message
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.models.base import FEWER_TOPICS, Entry, Model, require_posts, topics_param
from topiclab.models.chain import alpha_param, beta_param, convergence, sweeps_param
from topiclab.models.diagnostics import Part
from topiclab.models.fusion import earlier
from topiclab.models.fusion.confidence import Confidence
from topiclab.models.fusion.consensus import MOST_VOTERS, SEARCHES, agreed, search_often, stability
from topiclab.models.fusion.count import choose_count, count_methods, survey, why_this_count
from topiclab.models.fusion.posts import Posts, check_posts, learn_posts, read_posts
from topiclab.models.fusion.scorer import BY_TOPIC, Learner, Scorer
from topiclab.models.fusion.search import Search
from topiclab.models.methods import C_TF_IDF, DMM_CITED, MARKING, RANKED_BY, chain_methods, encoder_methods
from topiclab.models.saved_arrays import SavedArrays, from_arrays
from topiclab.models.seeds import find_seeds, seed_methods, seed_words_param, seeded_posts, seeded_topics
from topiclab.progress import SILENT, Progress
from topiclab.result import STABILITY, TopicResult, counts_by_label, labels_of, marking_weights, row_shares
from topiclab.run import Run
from topiclab.settings import param
from topiclab.vectors.encoder import PREFIXED, encode
from topiclab.vectors.posts import DIMENSIONS
from topiclab.vectors.shipped import SHIPPED_FROM


@dataclass(frozen=True, kw_only=True)
class Fusion(Model):
    """A Dirichlet-multinomial mixture whose topics also pull on the posts' vectors."""

    topics: int | None = topics_param(None, "How many topics to find. If not set, Fusion chooses, and shows why.")
    encoder: str | None = param(
        None,
        "Sentence encoder",
        help="A model that knows the language, such as paraphrase-multilingual-MiniLM-L12-v2. For Fusion it is "
        "optional: better topics, but a download and minutes instead of seconds.",
        source="model",
    )
    alpha: float = alpha_param(0.1, "Higher makes small topics likelier.")
    beta: float = beta_param(0.4)
    kappa: float = param(
        20.0, "Weight of meaning", help="How much a post's vector counts beside its words.", range=(0.0, 100.0)
    )
    dimensions: int = param(DIMENSIONS, "Dimensions", help="The length of the word vectors.", range=(2, 1000))
    sweeps: int = sweeps_param(6)
    seed_words: tuple[str, ...] = seed_words_param()

    def fit(self, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
        require_posts(corpus, self.topics or 1)
        seeds = find_seeds(self.seed_words, corpus, self.topics)
        embeddings = self._embeddings(corpus, progress.part(0, 0.95))
        progress = progress.part(0 if embeddings is None else 0.95, 1)
        progress(0, "Learning word vectors")
        arrays, posts = learn_posts(corpus, embeddings, self.dimensions)
        arrays |= {PREFIXED: np.array(True)} if self.encoder else {}
        if len(seeds):
            posts = dataclasses.replace(posts, seeded=seeded_posts(corpus, seeds.words))
        learner = Learner(posts, self.alpha, self.beta, self.kappa)
        search = Search.of(learner, np.random.default_rng(self.seed))

        tables, notes, goal = {}, list[str](), self.topics
        if goal is None:
            tables["topic_count"] = survey(learner, progress.part(0.15, 0.4))
            chosen, reason = choose_count(tables["topic_count"])
            goal = int(tables["topic_count"]["topics"][chosen])
            notes.append(Message("Fusion chose the number of topics {reason}.").format(reason=reason))
        voters = search.sample(MOST_VOTERS)
        labellings = search_often(search.among(voters), goal, progress.part(0.4, 0.8))
        labels = search.resized(search.extended(voters, agreed(labellings)), goal)
        if posts.seeded is not None:
            labels = search.around_seeds(labels, posts.seeded)
        scorer, tables["convergence"] = self._refined(learner, search, labels, progress.part(0.8, 0.95))

        confidence, shares = Confidence.learn(scorer, learner)
        by_topic = {name: getattr(scorer, name) for name in BY_TOPIC}
        arrays |= {"word_weights": scorer.word_weights, **vars(confidence)}
        if len(seeds):
            by_topic["seed_words"] = np.pad(seeds.words, [(0, shares.shape[1] - len(seeds)), (0, 0)])
        if not (used := np.bincount(labels_of(shares) + 1, minlength=shares.shape[1] + 1)[1:] > 0).all():
            by_topic = {name: array[used] for name, array in by_topic.items()}
            shares = _shares(corpus, posts, by_topic | arrays)
        for name, table in seeds.tables.items():
            tables[name] = table.assign(topic=(np.cumsum(used) * used)[: len(seeds)])
        labels, found = labels_of(shares), shares.shape[1]
        steady = stability(labels[voters], found, labellings)
        tables[STABILITY] = pd.DataFrame({"topic": np.arange(1, found + 1), "stability": steady})
        if self.topics and found < self.topics:
            notes.append(FEWER_TOPICS.format(found=found, topics=self.topics))
        return TopicResult.ranked_by(
            marking_weights(corpus, labels, found),
            topic_word=row_shares(counts_by_label(corpus, labels, found)),
            post_topic=shares,
            by_topic=by_topic,
            arrays=arrays,
            tables=tables,
            notes=(*notes, *seeds.notes),
        )

    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        embeddings = self._embeddings(corpus, SILENT, PREFIXED in result.arrays)
        if earlier.MARK in result.by_topic:
            return earlier.assign(result, corpus, embeddings, self.alpha, self.kappa)
        return _shares(corpus, read_posts(corpus, embeddings, result.arrays), {**result.by_topic, **result.arrays})

    def _check_arrays(self, saved: SavedArrays) -> None:
        saved.optional("seed_words", "bif", saved.topics, saved.words)
        encoder_width = len(saved.numbers("embedding_mean", None)) if self.encoder else 0
        if self.encoder:
            saved.optional(PREFIXED, "b")
        if earlier.MARK in saved:
            earlier.check_arrays(saved, encoder_width)
            return
        features, languages, width = check_posts(saved)
        saved.numbers("log_chances", saved.topics, features)
        saved.numbers("directions", saved.topics, width + encoder_width)
        saved.numbers("offsets", saved.topics, languages)
        saved.weights("word_weights", features)
        saved.require(saved.numbers("temperature") > 0, "temperature")
        saved.numbers("least_fit")

    def rough_seconds(self, posts: int, tokens: int) -> float:
        return 0.5 + min(posts, 12_000) * 2e-4 + posts * 2e-5 + tokens * 8e-7 + (tokens / 6000 if self.encoder else 0)

    @property
    def post_encoder(self) -> str | None:
        return self.encoder

    def methods(self) -> str:
        shipped = t(
            "It is also made of vectors for single words that were taken once from {encoder}.",
            encoder=encoder_methods(SHIPPED_FROM),
        )
        agreed = t(
            "Topics are those on which {searches} searches from different starts agreed, refined by EM. A post whose "
            "words were far less likely under its best topic than is usual got none.",
            searches=SEARCHES,
        )
        return self._methods(shipped, agreed, MARKING)

    def methods_behind(self, result: TopicResult) -> str:
        return self._methods("", "", C_TF_IDF) if earlier.MARK in result.by_topic else self.methods()

    def count_methods(self, result: TopicResult) -> str:
        return "" if earlier.MARK in result.by_topic else count_methods(result.tables["topic_count"])

    def grounds(self, run: Run) -> Iterator[Part]:
        yield from why_this_count(run)
        yield from convergence(run)

    def diagnostics(self, run: Run) -> Iterator[Part]:
        yield from self.grounds(run)
        yield from seeded_topics(run)

    def _methods(self, shipped: str, agreed: str, ranking: str) -> str:
        opening = t(
            "Topics were found with Fusion, topiclab's own extension of the {dmm}, in which a post's one topic depends "
            "both on its words and on how near its vector is to the topic's centre ({chain}). A post's vector is made "
            "of {dimensions}-dimensional word vectors learned from co-occurrence in the corpus.",
            dmm=DMM_CITED,
            chain=chain_methods(self.sweeps, self.alpha, self.beta, κ=self.kappa),
            dimensions=self.dimensions,
        )
        joined = self.encoder and t(
            "It was joined with equal weight to the post's embedding by {encoder}.",
            encoder=encoder_methods(self.encoder),
        )
        ranked = t(RANKED_BY, ranking=ranking)
        return paragraph([opening, shipped, joined or "", agreed, ranked, seed_methods(self.seed_words)])

    def _embeddings(self, corpus: Corpus, progress: Progress, prefixed: bool = True) -> np.ndarray | None:
        if not self.encoder:
            return None
        return encode(corpus.texts, self.encoder, corpus.cache, progress, prefixed=prefixed)

    def _refined(
        self, learner: Learner, search: Search, labels: np.ndarray, progress: Progress
    ) -> tuple[Scorer, pd.DataFrame]:
        goal, scorer, trace = labels.max() + 1, learner.from_labels(labels), []
        for sweep in range(1, self.sweeps + 1):
            scorer, labels, likelihood = learner.sweep(scorer)
            trace.append((sweep, likelihood))
            progress(sweep / self.sweeps, "Sampling topics")
        n_seeded = 0 if learner.posts.seeded is None else learner.posts.seeded.shape[1]
        if (kept := search.without_crumbs(labels, n_seeded)).max() + 1 < goal:
            scorer = learner.from_labels(search.resized(kept, goal))
        return scorer, pd.DataFrame(trace, columns=["sweep", "log_likelihood"])


def _shares(corpus: Corpus, posts: Posts, saved: Mapping[str, np.ndarray]) -> np.ndarray:
    if "seed_words" in saved:
        posts = dataclasses.replace(posts, seeded=seeded_posts(corpus, saved["seed_words"]))
    return from_arrays(Confidence, saved).shares(from_arrays(Scorer, saved), posts)


ENTRIES = [
    Entry("fusion", Message("Start here. Made for short posts, fast, and chooses the number of topics."), Fusion(), 10)
]
