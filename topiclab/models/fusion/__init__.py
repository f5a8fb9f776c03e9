"""Fusion: one topic per post, chosen by its words and its meaning together.

    p(z_d = k) ∝ (m_k + α) · Π_w rise(n_kw + β_w, c_dw) / rise(n_k + Σβ, N_d) · exp(κ · cos(e_d, μ_k))

e_d is the post's unit vector and μ_k the unit mean of its topic's.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.kernels.mixture import posterior
from topiclab.kernels.threads import in_blocks
from topiclab.language.message import Message
from topiclab.models.base import FEWER_TOPICS, Entry, Model, require_posts, topics_param
from topiclab.models.chain import alpha_param, beta_param, convergence, sweeps_param
from topiclab.models.diagnostics import Part
from topiclab.models.fusion.count import choose_count, why_this_count
from topiclab.models.fusion.features import check_features, learn_features, with_characters, word_parts
from topiclab.models.fusion.search import SEED_PULL, Search
from topiclab.models.methods import DMM_CITED, MARKING, chain_methods, encoder_methods
from topiclab.models.saved_arrays import SavedArrays
from topiclab.models.seeds import find_seeds, seed_methods, seed_words_param, seeded_posts, seeded_topics
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult, counts_by_label, labels_of, marking_weights, row_shares
from topiclab.run import Run
from topiclab.settings import param
from topiclab.vectors.cooccurrence import cooccurrence_vectors
from topiclab.vectors.encoder import PREFIXED, encode
from topiclab.vectors.sphere import centres_of, nearest_centre, unit

_SEARCH_POSTS = 25_000
_SEARCH_FEATURES = 600_000
_SEARCH_POSTS_PER_TOPIC = 100
_PRIOR_POWER = 0.75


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
    dimensions: int = param(128, "Dimensions", help="The length of the word vectors.", range=(2, 1000))
    sweeps: int = sweeps_param(6)
    seed_words: tuple[str, ...] = seed_words_param()

    def fit(self, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
        require_posts(corpus, self.topics or 1)
        seeds = find_seeds(self.seed_words, corpus, self.topics)
        rng = np.random.default_rng(self.seed)
        embeddings = self._embeddings(corpus, progress.part(0, 0.95))
        progress = progress.part(0 if embeddings is None else 0.95, 1)
        progress(0, "Learning word vectors")
        arrays = learn_features(corpus) | ({PREFIXED: np.array(True)} if self.encoder else {})
        features = word_parts(corpus, arrays)
        pieces = with_characters(features, corpus, arrays)
        arrays["piece_vectors"] = cooccurrence_vectors(pieces, self.dimensions, rng)
        # An even prior spends its mass on rare words, and so empties small topics of a large vocabulary.
        commonness = (features.sum(axis=0, dtype=float) + 1) ** _PRIOR_POWER
        arrays["prior"] = self.beta * commonness / commonness.mean()
        vectors = _post_vectors(pieces, embeddings, arrays)
        search = Search(features, vectors, self.alpha, arrays["prior"], self.kappa, rng)

        labels, tables, notes = self._first_labels(search, progress.part(0.25, 0.7))
        if len(seeds):
            seeded = seeded_posts(corpus, seeds.words)
            labels, search = search.around_seeds(labels, seeded), dataclasses.replace(search, seeded=seeded)
        goal = self.topics or labels.max() + 1
        sampler, trace = search.sampler(labels), []
        for sweep in range(1, self.sweeps + 1):
            search.sweep(sampler, greedy=sweep == self.sweeps)
            trace.append((sweep, sampler.log_likelihood()))
            progress(0.7 + 0.25 * sweep / self.sweeps, "Sampling topics")
        tables["convergence"] = pd.DataFrame(trace, columns=["sweep", "log_likelihood"])

        sampler = search.sampler(search.resized(search.without_crumbs(sampler.labels), goal))
        by_topic = {
            "feature_counts": sampler.word_topic.T,
            "sizes": sampler.sizes,
            "centres": centres_of(search.vectors, sampler.labels, len(sampler.sizes)),
        }
        if len(seeds):
            by_topic["seed_words"] = np.pad(seeds.words, [(0, len(sampler.sizes) - len(seeds)), (0, 0)])
        shares = self._shares(corpus, features, search.vectors, by_topic, search.beta)
        if not (used := np.bincount(labels_of(shares), minlength=shares.shape[1]) > 0).all():
            by_topic = {name: array[used] for name, array in by_topic.items()}
            shares = self._shares(corpus, features, search.vectors, by_topic, search.beta)
        for name, table in seeds.tables.items():
            tables[name] = table.assign(topic=(np.cumsum(used) * used)[: len(seeds)])
        counts = counts_by_label(corpus, labels_of(shares), shares.shape[1])
        if self.topics and len(counts) < self.topics:
            notes.append(FEWER_TOPICS.format(found=len(counts), topics=self.topics))
        return TopicResult.ranked_by(
            marking_weights(corpus, labels_of(shares), len(counts)),
            topic_word=row_shares(counts),
            post_topic=shares,
            by_topic=by_topic,
            arrays=arrays,
            tables=tables,
            notes=(*notes, *seeds.notes),
        )

    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        features = word_parts(corpus, result.arrays)
        pieces = with_characters(features, corpus, result.arrays)
        embeddings = self._embeddings(corpus, SILENT, PREFIXED in result.arrays)
        vectors = _post_vectors(pieces, embeddings, dict(result.arrays))
        return self._shares(corpus, features, vectors, result.by_topic, result.arrays["prior"])

    def _check_arrays(self, saved: SavedArrays) -> None:
        features, pieces = check_features(saved)
        width = saved.numbers("piece_vectors", pieces, None).shape[1]
        saved.numbers("mean", width)
        if self.encoder:
            width += len(saved.numbers("embedding_mean", None))
            saved.optional(PREFIXED, "b")
        saved.numbers("centres", saved.topics, width)
        saved.weights("prior", features)
        saved.weights("feature_counts", saved.topics, features)
        saved.weights("sizes", saved.topics)
        saved.optional("seed_words", "bif", saved.topics, saved.words)

    def rough_seconds(self, posts: int, tokens: int) -> float:
        return 0.5 + posts * 1e-5 + tokens * 8e-7 + (tokens / 6000 if self.encoder else 0)

    @property
    def post_encoder(self) -> str | None:
        return self.encoder

    def methods(self) -> str:
        joined = (
            f", joined to its embedding by {encoder_methods(self.encoder)}, which doubles κ" if self.encoder else ""
        )
        return (
            f"Topics were found with Fusion, topiclab's own extension of the {DMM_CITED}, in which a post's one topic "
            "depends both on its words and on the cosine between its vector and the topic's centre "
            f"({chain_methods(self.sweeps, self.alpha, self.beta, κ=self.kappa)}). A post's vector is the sum of "
            f"{self.dimensions}-dimensional word vectors learned from co-occurrence in the corpus{joined}. "
            f"Words were ranked by {MARKING}.{seed_methods(self.seed_words)}"
        )

    def diagnostics(self, run: Run) -> Iterator[Part]:
        yield from why_this_count(run)
        yield from convergence(run)
        yield from seeded_topics(run)

    def _embeddings(self, corpus: Corpus, progress: Progress, prefixed: bool = True) -> np.ndarray | None:
        if not self.encoder:
            return None
        return encode(corpus.texts, self.encoder, corpus.cache, progress, prefixed=prefixed)

    def _first_labels(
        self, search: Search, progress: Progress
    ) -> tuple[np.ndarray, dict[str, pd.DataFrame], list[str]]:
        """Search a sample of the posts, and start each other post in the topic nearest to it."""
        posts = len(search.vectors)
        enough = min(_SEARCH_POSTS, _SEARCH_FEATURES * posts // search.features.nnz)
        sample = np.sort(search.rng.permutation(posts)[: max(enough, _SEARCH_POSTS_PER_TOPIC * (self.topics or 20))])
        among, tables, notes = search.among(sample), {}, list[str]()
        progress(0, "Finding topics")
        if self.topics:
            found = among.find(self.topics, progress)
        else:
            candidates, tables["topic_count"] = among.survey(progress)
            chosen, reason = choose_count(tables["topic_count"])
            found = candidates[chosen]
            notes.append(Message("Fusion chose the number of topics {reason}.").format(reason=reason))
        labels = nearest_centre(search.vectors, centres_of(among.vectors, found, found.max() + 1))
        labels[sample] = found
        return labels, tables, notes

    def _shares(
        self,
        corpus: Corpus,
        features: sparse.csr_array,
        vectors: np.ndarray,
        topics: Mapping[str, np.ndarray],
        prior: np.ndarray,
    ) -> np.ndarray:
        seeded = seeded_posts(corpus, topics["seed_words"]) if "seed_words" in topics else None

        def pull(posts: slice) -> np.ndarray:
            # Unlike BLAS, einsum rounds a row in the same way whatever rows are beside it.
            pulls = self.kappa * np.einsum("dj,kj->dk", vectors[posts], topics["centres"])
            return pulls if seeded is None else pulls + np.float32(SEED_PULL) * seeded[posts]

        return posterior(features, topics["feature_counts"], topics["sizes"], alpha=self.alpha, beta=prior, pull=pull)


def _post_vectors(pieces: sparse.csr_array, embeddings: np.ndarray | None, arrays: dict[str, np.ndarray]) -> np.ndarray:
    """e_d. The means that centre it are taken from `arrays`, or put there by the first call."""
    vectors = np.empty((pieces.shape[0], arrays["piece_vectors"].shape[1]), np.float32)
    in_blocks(lambda posts: np.copyto(vectors[posts], unit(pieces[posts] @ arrays["piece_vectors"])), len(vectors))
    _centre(vectors, "mean", arrays)
    if embeddings is None:
        return vectors
    meanings = _centre(embeddings.copy(), "embedding_mean", arrays)
    return np.hstack([vectors, meanings]) * 0.5**0.5


def _centre(vectors: np.ndarray, name: str, arrays: dict[str, np.ndarray]) -> np.ndarray:
    mean = arrays.setdefault(name, vectors.mean(axis=0, dtype=float).astype(np.float32))
    in_blocks(lambda posts: np.copyto(vectors[posts], unit(vectors[posts] - mean)), len(vectors))
    return vectors


ENTRIES = [
    Entry("fusion", Message("Start here. Made for short posts, fast, and chooses the number of topics."), Fusion(), 10)
]
