"""The pseudo-document topic models, PTM and SPTM."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from topiclab.corpus import Corpus
from topiclab.kernels.pseudo import PseudoSampler, pseudo_fold_in
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.models.base import Entry, topics_param
from topiclab.models.chain import alpha_param, beta_param, run_chain, sweeps_param
from topiclab.models.extension import CountModel
from topiclab.models.methods import chain_methods
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import Progress
from topiclab.result import TopicResult
from topiclab.settings import param


@dataclass(frozen=True, kw_only=True)
class PTM(CountModel):
    """Posts gather into pseudo-documents, which hold the topic shares (Zuo et al., 2016)."""

    topics: int = topics_param(20)
    pseudo_documents: int = param(
        1000, "Pseudo-documents", help="The most groups that posts may gather into.", range=(1, 20_000)
    )
    sparse_topics: bool = param(
        False, "Sparse topics", help="Let each pseudo-document switch off the topics that it does not use (SPTM)."
    )
    alpha: float = alpha_param(0.1, "Lower gives each pseudo-document fewer topics.")
    beta: float = beta_param(0.01)
    spread: float = param(
        0.1, "Lambda", help="Lower gathers the posts into fewer, larger pseudo-documents.", range=(0.0001, 100.0)
    )
    sweeps: int = sweeps_param(500)
    regroup_every: int = param(
        10, "Sweeps between regroupings", help="How often posts redraw their pseudo-document.", range=(1, 100)
    )

    def _fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        sampler = PseudoSampler(
            corpus,
            self.topics,
            self.pseudo_documents,
            alpha=self.alpha,
            beta=self.beta,
            spread=self.spread,
            seed=self.seed,
            regroup_every=self.regroup_every,
            sparse=self.sparse_topics,
        )
        trace = run_chain(sampler, self.sweeps, progress.part(0, 0.95))
        topic_word = sampler.lda.topic_word().astype(np.float32)
        pseudo_topic, sizes = sampler.pseudo_documents()
        return TopicResult.ranked_by(
            topic_word * (sampler.lda.word_counts() > 0),
            topic_word=topic_word,
            post_topic=pseudo_fold_in(corpus.words, corpus.starts, topic_word, pseudo_topic, sizes),
            by_topic={"pseudo_topic": pseudo_topic.astype(np.float32)},
            arrays={"pseudo_sizes": sizes},
            tables={"convergence": trace},
        )

    def _assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        pseudo_topic, sizes = result.by_topic["pseudo_topic"], result.arrays["pseudo_sizes"]
        return pseudo_fold_in(corpus.words, corpus.starts, result.topic_word, pseudo_topic, sizes)

    def _check_arrays(self, saved: SavedArrays) -> None:
        super()._check_arrays(saved)
        sizes = saved.weights("pseudo_sizes", None)
        saved.require(sizes.any(), "pseudo_sizes")
        saved.weights("pseudo_topic", saved.topics, len(sizes))

    def _rough_seconds(self, posts: int, tokens: int) -> float:
        regrouping = (tokens * 0.15 + posts * 0.6) * self.pseudo_documents + tokens * 50
        sweeping = tokens * (12 + self.topics / 10) * (self.sweeps + 100)
        return 0.5 + (sweeping + regrouping * self.sweeps / self.regroup_every) * 1e-9

    def _methods(self) -> str:
        sparse = t("sparsity-enhanced pseudo-document topic model (SPTM; Zuo et al., 2016)")
        return t(
            "Topics were found with the {model}, with at most {documents:,} pseudo-documents ({chain}; posts were "
            "regrouped every {every} sweeps).",
            model=sparse if self.sparse_topics else t("pseudo-document topic model (PTM; Zuo et al., 2016)"),
            documents=self.pseudo_documents,
            chain=chain_methods(self.sweeps, self.alpha, self.beta, λ=self.spread),
            every=self.regroup_every,
        )


ENTRIES = [
    Entry(
        "ptm", Message("Pools like posts into longer ones, so that even a very short post can mix topics."), PTM(), 60
    ),
    Entry("sptm", Message("Like ptm, but each pool keeps to a few topics."), PTM(sparse_topics=True), 70),
]
