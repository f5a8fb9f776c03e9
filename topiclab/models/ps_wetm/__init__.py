"""PS-WETM: text extension, then word vectors, self-attention and topic vectors trained together, then LDA."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.models.base import Ablation, Entry, Model, Stages, topics_param
from topiclab.models.chain import beta_param, convergence, sweeps_param
from topiclab.models.diagnostics import Chart, Part
from topiclab.models.extension import (
    Extension,
    added_similarity_param,
    added_words,
    added_words_param,
    extension_methods,
)
from topiclab.models.methods import LDA_CITED, chain_methods
from topiclab.models.ps_wetm.gibbs import post_shares
from topiclab.models.ps_wetm.reader import Reader
from topiclab.models.ps_wetm.stages import fit_stages, stage_seconds
from topiclab.models.saved_arrays import SavedArrays
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult
from topiclab.run import Run
from topiclab.settings import param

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
        return fit_stages(self, stages, progress)

    def assign(self, result: TopicResult, corpus: Corpus) -> np.ndarray:
        extension, weights = Extension(result.arrays["added_words"]), Reader.of(result).post_weights(corpus)
        return post_shares(corpus, extension, weights, self.prior_weight, result.by_topic["extended_topic_word"])

    def libraries(self) -> tuple[str, ...]:
        return ("torch",) if self.joint_training else ()

    def _check_arrays(self, saved: SavedArrays) -> None:
        Extension.check(saved)
        Reader.check(saved)

    def rough_seconds(self, posts: int, tokens: int) -> float:
        return sum(stage_seconds(self, tokens).values())

    def methods(self) -> str:
        parts = {
            "position sensitivity": self.position_sensitivity,
            "self-attention": self.attention,
            "joint training": self.joint_training,
        }
        off = " or ".join(title for title, is_on in parts.items() if not is_on)
        return (
            f"Topics were found with topiclab's implementation of PS-WETM (Qin et al., 2025), with {self.dimensions}-"
            f"dimensional vectors{off and ' and without ' + off}. The source leaves the last step open: here the "
            f"learned topic weights gave each post its prior in {LDA_CITED} "
            f"({chain_methods(self.sweeps, None, self.beta)}).{extension_methods(self.added_words)}"
        )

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
