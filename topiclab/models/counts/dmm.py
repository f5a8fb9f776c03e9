"""The Dirichlet multinomial mixture, and its two variants whose words also count for related words."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from topiclab.corpus import Corpus
from topiclab.kernels.mixture import MixtureSampler, posterior
from topiclab.kernels.urn import UrnSampler
from topiclab.language.message import Message, sentences
from topiclab.language.translate import t
from topiclab.models.base import EMPTY_TOPICS, Entry, topics_param
from topiclab.models.chain import alpha_param, beta_param, run_chain, sweeps_param
from topiclab.models.counts.word_source import WordVectorModel
from topiclab.models.diagnostics import Part, Section, Table, displayed
from topiclab.models.extension import CountModel
from topiclab.models.methods import DMM_CITED, chain_methods
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import Progress
from topiclab.result import TopicResult, counts_by_label, row_shares
from topiclab.run import Run
from topiclab.settings import param
from topiclab.vectors.cooccurrence import cooccurrence_vectors
from topiclab.vectors.sphere import unit
from topiclab.vectors.words import centred, nearest_words, train_word_vectors, training_seconds


@dataclass(frozen=True, kw_only=True)
class DMM(CountModel):
    """One topic per post, by collapsed Gibbs sampling from a random start (Yin and Wang, 2014)."""

    topics: int = topics_param(20, "The most topics to find. Those that end up without posts are dropped.")
    alpha: float = alpha_param(0.1, "Higher makes an empty topic likelier to be taken up again.")
    beta: float = beta_param(0.1)
    sweeps: int = sweeps_param(200)

    def _fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        return self._sample(MixtureSampler, corpus, progress)

    def _sample(self, kind: type[MixtureSampler], corpus: Corpus, progress: Progress, **urn: Any) -> TopicResult:
        labels = np.random.default_rng(self.seed).integers(self.topics, size=len(corpus))
        sampler = kind(corpus.counts, labels, self.topics, alpha=self.alpha, beta=self.beta, seed=self.seed, **urn)
        trace = run_chain(sampler, self.sweeps, progress.part(0, 0.98))
        kept = np.flatnonzero(sampler.sizes)
        counts = np.maximum(sampler.word_topic.T, 0).astype(np.float32)
        shares = self._shares(corpus, counts[kept], sampler.sizes[kept])
        # A topic that held a few posts by chance may be the likeliest for none.
        if len(winners := np.unique(shares.argmax(axis=1))) < len(kept):
            kept = kept[winners]
            shares = self._shares(corpus, counts[kept], sampler.sizes[kept])
        dropped = self.topics - len(kept)
        return TopicResult.ranked_by(
            self.word_ranking(counts_by_label(corpus, shares.argmax(axis=1), len(kept))),
            topic_word=row_shares(counts[kept].astype(np.float64) + self.beta),
            post_topic=shares,
            by_topic={"word_counts": counts[kept], "post_counts": sampler.sizes[kept]},
            tables={"convergence": trace},
            notes=(EMPTY_TOPICS.format(dropped=dropped, topics=self.topics),) if dropped else (),
        )

    def _shares(self, corpus: Corpus, counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        return posterior(corpus.counts, counts, sizes, alpha=self.alpha, beta=self.beta)

    def _assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        return self._shares(corpus, result.by_topic["word_counts"], result.by_topic["post_counts"])

    def _check_arrays(self, saved: SavedArrays) -> None:
        super()._check_arrays(saved)
        saved.weights("word_counts", saved.topics, saved.words)
        saved.weights("post_counts", saved.topics)

    def _rough_seconds(self, posts: int, tokens: int) -> float:
        return 0.5 + tokens * self.sweeps * (15 + self.topics / 2) * 1e-9

    def _methods(self) -> str:
        return t(
            "Topics were found with the {dmm}, which gives each post one topic, by Gibbs sampling ({chain}).",
            dmm=DMM_CITED,
            chain=chain_methods(self.sweeps, self.alpha, self.beta),
        )


@dataclass(frozen=True, kw_only=True)
class GPUDMM(WordVectorModel, DMM):
    """DMM with a generalised Pólya urn: a word that suits its topic promotes its nearest words (Li et al., 2016)."""

    promotion: float = param(
        0.1, "Promotion", help="How much a word counts for each of its related words.", range=(0.0, 1.0)
    )
    word_similarity: float | None = param(
        None,
        "Similarity of related words",
        help="Words whose cosine is above this are related. If not set: where half the words have a related word.",
        range=(0.0, 1.0),
    )
    most_related: int = param(
        20, "Most related words", help="A word with more than this is too general, and promotes none.", range=(1, 200)
    )

    def _fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        tokens = len(corpus.words)
        split = self.vector_seconds(tokens) / self._rough_seconds(len(corpus), tokens)
        vectors, source = self.vectors(corpus, progress.part(0, split))
        progress(split, "Finding related words")
        related, least = related_words(vectors, self.word_similarity, self.most_related)
        result = self._sample(UrnSampler, corpus, progress.part(split, 1), related=related, promotion=self.promotion)
        share = np.count_nonzero(np.diff(related.indptr)) / np.count_nonzero(corpus.word_counts)
        reach: str = Message("{share:.0%} of the words have related words, at a cosine above {least:.2f}.").format(
            share=share, least=least
        )
        if not related.nnz:
            reach = sentences([reach, Message("So this fit is plain DMM.")])
        tables = {**result.tables, "related_words": _listed(related, corpus)}
        return dataclasses.replace(result, tables=tables, notes=(*result.notes, source, reach))

    def _rough_seconds(self, posts: int, tokens: int) -> float:
        return self.vector_seconds(tokens) + self.sweeps * (0.01 + tokens * (40 + self.topics) * 1e-9)

    def _methods(self) -> str:
        return t(
            "Topics were found with GPU-DMM (Li et al., 2016), a {dmm} in which a word also adds {promotion:g} to the "
            "counts of the words nearest to it ({chain}). Word vectors {source}.",
            dmm=DMM_CITED,
            promotion=self.promotion,
            chain=chain_methods(self.sweeps, self.alpha, self.beta),
            source=self._source_methods(),
        )

    def diagnostics(self, run: Run) -> Iterator[Part]:
        yield from super().diagnostics(run)
        if len(table := run.result.tables.get("related_words", pd.DataFrame())):
            shown = table.assign(word=displayed(table["word"], run), related=displayed(table["related"], run))
            how_to_read = t(
                "The commonest words that have related words. If these look unrelated to you, raise 'Similarity of "
                "related words' or use pretrained vectors."
            )
            titles = {"word": t("Word"), "related": t("Also counts for")}
            yield Section(t("Related words"), [Table(shown, titles, how_to_read)])


@dataclass(frozen=True, kw_only=True)
class GLTM(GPUDMM):
    """GPU-DMM on a blend of global and local similarity. Our own design, after the idea of GLTM.

    Local vectors are skip-gram on the posts. Global ones are the pretrained vectors if any are named, and else come
    from which words share a post anywhere in the corpus.
    """

    global_share: float = param(
        0.5, "Share of global similarity", help="The rest is similarity among nearby words.", range=(0.0, 1.0)
    )

    def vectors(self, corpus: Corpus, progress: Progress) -> tuple[np.ndarray, str]:
        if self.pretrained:
            wide, source = super().vectors(corpus, progress.part(0, 0.5))
        else:
            wide = centred(cooccurrence_vectors(corpus.counts > 0, 100, np.random.default_rng(self.seed)))
            wide[corpus.word_counts == 0] = 0
            source = Message(
                "No pretrained vectors were named, so global similarity came from the words that share a post."
            )
        local = train_word_vectors(corpus, progress.part(0.5 if self.pretrained else 0.1, 1), seed=self.seed)
        return blended(wide, local, self.global_share), source

    def vector_seconds(self, tokens: int) -> float:
        return training_seconds(tokens) + (super().vector_seconds(tokens) if self.pretrained else 1)

    def _methods(self) -> str:
        return t(
            "Topics were found with topiclab's own design after the abstract of GLTM, which is not that model itself: "
            "GPU-DMM (Li et al., 2016; {chain}) on a blend of global ({share:.0%}) and local word similarity. Global "
            "vectors {source}. Local ones were trained on the posts by skip-gram (Mikolov et al., 2013).",
            chain=chain_methods(self.sweeps, self.alpha, self.beta),
            share=self.global_share,
            source=self._source_methods() if self.pretrained else t("came from co-occurrence in posts"),
        )


def blended(wide: np.ndarray, local: np.ndarray, share: float) -> np.ndarray:
    """Unit vectors whose cosine is share · the cosine in `wide` + (1 − share) · that in `local`, for words in both."""
    return unit(np.hstack([share**0.5 * wide, (1 - share) ** 0.5 * local]))


def related_words(vectors: np.ndarray, least: float | None, most: int) -> tuple[sparse.csr_array, float]:
    """(V, V): the cosine of each word to those above `least`, or to none if more than `most` are. Also `least`."""
    neighbours, cosines = nearest_words(vectors, most + 1)
    if least is None:
        nearest = cosines[cosines[:, 0] > 0, 0]
        least = float(np.median(nearest)) if len(nearest) else 1.0
    linked = (cosines > least) & (cosines[:, -1:] <= least)
    links = cosines[linked], (np.nonzero(linked)[0], neighbours[linked])
    return sparse.csr_array(links, (len(vectors), len(vectors))), least


def _listed(related: sparse.csr_array, corpus: Corpus, limit: int = 200) -> pd.DataFrame:
    """The commonest words that have related words, with those words."""
    rows = []
    for word in np.flatnonzero(np.diff(related.indptr))[:limit]:
        links = slice(related.indptr[word], related.indptr[word + 1])
        others = related.indices[links][np.argsort(-related.data[links], kind="stable")]
        rows.append((corpus.vocabulary[word], ", ".join(corpus.vocabulary[other] for other in others)))
    return pd.DataFrame(rows, columns=["word", "related"])


ENTRIES = [
    Entry(
        "dmm", Message("One topic per post. Give it too many topics and it drops those it does not need."), DMM(), 40
    ),
    Entry("gpu-dmm", Message("Like dmm, and related words back each other up. Needs no graphics card."), GPUDMM(), 50),
    Entry("gltm-like", Message("Like gpu-dmm, blending pretrained word vectors with those of your posts."), GLTM(), 80),
]
