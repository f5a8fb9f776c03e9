"""PS-WETM: text extension, then word vectors, self-attention and topic vectors trained together, then LDA."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.kernels.lda import LdaSampler
from topiclab.language.message import Message
from topiclab.language.prose import listed, paragraph
from topiclab.language.translate import t
from topiclab.models.base import FEWER_TOPICS, Ablation, Entry, Model, Stages, require_posts, topics_param
from topiclab.models.chain import beta_param, convergence, run_chain, sweeps_param
from topiclab.models.diagnostics import Chart, Part
from topiclab.models.extension import (
    Extension,
    added_similarity_param,
    added_words,
    added_words_param,
    extension_methods,
    extension_note,
    learn_extension,
)
from topiclab.models.methods import LDA_CITED, chain_methods
from topiclab.models.ps_wetm.gibbs import added_weight, first_topics, post_priors, post_shares, softmax
from topiclab.models.ps_wetm.reader import Reader
from topiclab.models.ps_wetm.skipgram import WordVectors, train_skipgram
from topiclab.models.ps_wetm.start import cluster_posts
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult, row_shares
from topiclab.run import Run
from topiclab.settings import param
from topiclab.vectors.libraries import require
from topiclab.vectors.words import training_seconds

Tables = dict[str, pd.DataFrame]
VARIANTS: dict[str, dict[str, Any]] = {
    "whole": {},
    Message("without attention"): {"attention": False},
    Message("without joint training"): {"joint_training": False},
    Message("without position sensitivity"): {"position_sensitivity": False},
    Message("without extension"): {"added_words": 0},
}


@dataclass(frozen=True, kw_only=True)
class PSWETM(Model):
    """The joint-training topic model of Qin, Zhang, Hu and Li (2025)."""

    topics: int = topics_param(20)
    added_words: int = added_words_param(3)
    added_similarity: float = added_similarity_param()
    position_sensitivity: bool = param(
        True, "Position sensitivity", help="Learn how far from a word, and on which side, its context words stand."
    )
    attention: bool = param(True, "Self-attention", help="Let each word's vector draw on the other words of its post.")
    joint_training: bool = param(
        True, "Joint training", help="Without it, the posts' weights stay as clustering their mean vectors left them."
    )
    dimensions: int = param(96, "Dimensions", help="The length of the word vectors.", range=(2, 1000))
    context_words: int = param(
        5, "Context words", help="How many words on each side of a word are its context.", range=(1, 10)
    )
    training: float = param(
        1.0,
        "Amount of training",
        help="2 trains the word vectors and the joint stage twice as long.",
        range=(0.01, 20.0),
    )
    sparsity: float = param(
        0.1, "Sparsity", help="λ times the number of topics. Higher gives each post fewer topics.", range=(0.0, 100.0)
    )
    prior_weight: float = param(
        10.0, "Weight of the post's vector", help="How many words it is worth in the LDA stage.", range=(0.0, 1000.0)
    )
    beta: float = beta_param(0.01)
    sweeps: int = sweeps_param(100)

    def fit(self, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
        return self.fit_variant(Stages(corpus), progress)

    def fit_variant(self, stages: Stages, progress: Progress) -> TopicResult:
        """The stages in order. Fits of the same posts share those on whose settings they agree."""
        corpus = stages.corpus
        require(*self.libraries())
        require_posts(corpus, self.topics)
        seconds = self._stage_seconds(len(corpus.words))
        cuts = np.minimum(np.cumsum([0, *seconds.values()]) / sum(seconds.values()), 1)
        parts = {stage: progress.part(cuts[place], cuts[place + 1]) for place, stage in enumerate(seconds)}

        key: tuple[Any, ...] = "ps-wetm", self.seed, self.added_words, self.added_similarity
        extension, tables = stages.once(key, lambda: self._extend(corpus, parts["extension"]))
        key += self.position_sensitivity, self.dimensions, self.context_words, self.training
        words = stages.once(key, lambda: self._learn_words(corpus, extension, parts["words"]))
        reader, losses, notes = self._learn_topics(corpus, extension, words, parts["joint"])
        return self._sample(corpus, extension, reader, {**losses, **tables}, notes, parts["lda"])

    def _extend(self, corpus: Corpus, progress: Progress) -> tuple[Extension, Tables]:
        if not self.added_words:
            return Extension(np.zeros((corpus.n_words, 0), np.int32)), {}
        extension, table = learn_extension(corpus, self.added_words, self.added_similarity, self.seed, progress)
        return extension, {"extension": table}

    def _learn_words(self, corpus: Corpus, extension: Extension, progress: Progress) -> WordVectors:
        return train_skipgram(
            corpus,
            extension.added,
            width=self.dimensions,
            window=self.context_words,
            positions=self.position_sensitivity,
            tokens=self._skipgram_tokens(len(corpus.words)),
            seed=self.seed,
            progress=progress,
        )

    def _learn_topics(
        self, corpus: Corpus, extension: Extension, words: WordVectors, progress: Progress
    ) -> tuple[Reader, Tables, list[str]]:
        progress(0, "Clustering posts")
        rng, notes = np.random.default_rng(self.seed), list[str]()
        start, topic_vectors = cluster_posts(corpus, words.inputs, self.topics, rng)
        if (found := len(topic_vectors)) < self.topics:
            notes.append(FEWER_TOPICS.format(found=found, topics=self.topics))
        if not self.joint_training:
            return start, {}, notes
        if corpus.lengths.max() < 2:
            return start, {}, [*notes, Message("No post has two words, so there was no context to train on.")]

        from topiclab.models.ps_wetm.joint import Batches, best_device, train_jointly
        from topiclab.models.ps_wetm.network import Network

        if (device := best_device()) != "cpu":
            notes.append(
                Message("The joint stage ran on a graphics card, where the same seed may give slightly other topics.")
            )
        network = Network(words, start, topic_vectors, self.attention, rng).to(device)
        batches = Batches(corpus, extension.added, self.context_words, rng)
        tokens = self._joint_tokens(len(corpus.words))
        losses = train_jointly(network, batches, tokens, self.sparsity / found, progress)
        return network.reader(), {"losses": losses}, notes

    def _sample(
        self, corpus: Corpus, extension: Extension, reader: Reader, tables: Tables, notes: list[str], progress: Progress
    ) -> TopicResult:
        progress(0, "Reading posts")
        extended, written = extension.apply(corpus)
        post_weights = reader.post_weights(corpus)
        n_topics = post_weights.shape[1]
        sampler = LdaSampler(
            extended,
            n_topics,
            alpha=post_priors(post_weights, self.prior_weight),
            beta=self.beta,
            seed=self.seed,
            weights=np.where(written, np.float32(1), np.float32(added_weight(extension))),
            # An added word starts in the topic of the word that brought it.
            first_topics=first_topics(corpus, post_weights, reader.word_weights())[np.cumsum(written) - 1],
        )
        trace = run_chain(sampler, self.sweeps, progress.part(0.1, 0.95))
        extended_topic_word = sampler.topic_word().astype(np.float32)
        cells = sampler.token_topics()[written].astype(np.int64) * corpus.n_words + corpus.words
        counts = np.bincount(cells, minlength=n_topics * corpus.n_words).reshape(n_topics, -1)
        topic_word = row_shares(counts + self.beta)
        summary = pd.DataFrame({"largest_weight": [float(softmax(post_weights).max(axis=1).mean())]})
        return TopicResult.ranked_by(
            topic_word * (counts > 0),
            topic_word=topic_word,
            post_topic=post_shares(corpus, extension, post_weights, self.prior_weight, extended_topic_word),
            by_topic={"anchors": reader.anchors, "extended_topic_word": extended_topic_word},
            arrays={"added_words": extension.added, **reader.arrays()},
            tables={"ps_wetm": summary, **tables, "convergence": trace},
            notes=(*notes, *([extension_note(corpus, extended)] if self.added_words else [])),
        )

    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        extension, weights = Extension(result.arrays["added_words"]), Reader.of(result).post_weights(corpus)
        return post_shares(corpus, extension, weights, self.prior_weight, result.by_topic["extended_topic_word"])

    def libraries(self) -> tuple[str, ...]:
        return ("torch",) if self.joint_training else ()

    def _check_arrays(self, saved: SavedArrays) -> None:
        Extension.check(saved)
        Reader.check(saved)

    def rough_seconds(self, posts: int, tokens: int) -> float:
        return sum(self._stage_seconds(tokens).values())

    def _stage_seconds(self, tokens: int) -> dict[str, float]:
        size = self.dimensions / 96 * (1 + self.context_words) / 6
        return {
            "extension": training_seconds(tokens) if self.added_words else 0,
            "words": 0.2 + self._skipgram_tokens(tokens) * size * 2e-6,
            "joint": 2 + self._joint_tokens(tokens) * size * 5e-6 if self.joint_training else 0,
            "lda": 0.3 + tokens * (1 + self.added_words) * (self.sweeps + 20) * (10 + self.topics / 10) * 1e-9,
        }

    def _skipgram_tokens(self, tokens: int) -> int:
        """Training is bounded by tokens: many passes over few posts, and a part of one pass over very many."""
        return max(round(self.training * min(50 * tokens, 4_000_000)), 1)

    def _joint_tokens(self, tokens: int) -> int:
        return max(round(self.training * min(10 * tokens, 1_000_000)), 1)

    def methods(self) -> str:
        parts = {
            t("position sensitivity"): self.position_sensitivity,
            t("self-attention"): self.attention,
            t("joint training"): self.joint_training,
        }
        found = t(
            "Topics were found with topiclab's implementation of PS-WETM (Qin et al., 2025), with "
            "{dimensions}-dimensional vectors. The source leaves the last step open: here the learned topic weights "
            "gave each post its prior in {lda} ({chain}).",
            dimensions=self.dimensions,
            lda=LDA_CITED,
            chain=chain_methods(self.sweeps, None, self.beta),
        )
        off = [title for title, is_on in parts.items() if not is_on]
        without = t("The analyst switched off {parts}.", parts=listed(off)) if off else ""
        return paragraph([found, without, extension_methods(self.added_words)])

    def diagnostics(self, run: Run) -> Iterator[Part]:
        from topiclab.models.ps_wetm.charts import training

        yield training(run)
        yield from added_words(run)
        yield from convergence(run)

    def preview(self, name: str, table: pd.DataFrame) -> Chart | None:
        from topiclab.models.ps_wetm.charts import word_loss

        if name != "losses":
            return None
        how_to_read = t("How badly context words are predicted, as training goes on. Lower is better.")
        return Chart(name, word_loss(table), how_to_read)

    def ablation(self) -> Ablation:
        """The parts that are switched off here are put back first, so that "whole" is whole."""
        own, usual = self.as_dict(), PSWETM().as_dict()
        whole = {name: own[name] or usual[name] for off in VARIANTS.values() for name in off}
        return Ablation(
            variants={name: self.changed(whole | off) for name, off in VARIANTS.items()},
            column="variant",
            title=t("Model"),
            digits={"perplexity": 1, "umass": 1, "npmi": 3, "diversity": 3},
            invitation=t(
                "Fit these posts again with each part switched off. It takes about four times as long as the fit."
            ),
            how_to_read=t(
                "Lower is better for perplexity, higher for the other scores. Each row is fitted on nine tenths of the "
                "posts, so even the first differs a little from this run. Without joint training there is no attention "
                "either. This is one seed, so small differences are chance."
            ),
        )


ENTRIES = [
    Entry(
        "ps-wetm",
        Message("Lengthens short posts with related words, and learns from word order. Slower."),
        PSWETM(),
        110,
    )
]
