"""Comparisons from published studies, ready to run."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from topiclab.features.experiments.grid import Trial, cross
from topiclab.language.message import Message


@dataclass(frozen=True)
class Arm:
    models: tuple[str, ...]
    topics: tuple[int | None, ...]
    vary: Mapping[str, Sequence[Any]] = field(default_factory=dict)


@dataclass(frozen=True)
class Preset:
    title: str
    about: str
    arms: tuple[Arm, ...]
    period: str | None = None
    perplexity: bool = False
    coherence: str = "npmi"
    """The coherence that the study reports, and that the curves show first."""

    def trials(self, seeds: Sequence[int] = (0,), topics: Sequence[int | None] | None = None) -> list[Trial]:
        """`topics` replaces the study's numbers of topics, for the models that it gave any."""
        return [
            trial
            for arm in self.arms
            for trial in cross(arm.models, topics if topics and any(arm.topics) else arm.topics, seeds, arm.vary)
        ]


PRESETS = {
    "weighting": Preset(
        Message("Term weighting, year by year"),
        Message("Plain LDA and the four weighting schemes, with 20 topics for each year, ready to hand to judges."),
        (
            Arm(("lda",), (20,)),
            Arm(("weighted-lda",), (20,), {"weighting": ("category-utility", "bdc", "tf-bdc", "tf-idf")}),
        ),
        period="year",
    ),
    "clustering": Preset(
        Message("LDA and NMF against clustering"),
        Message(
            "LDA and NMF with 30 to 200 topics, against Top2Vec, BERTopic and BERTopic_Teen, which choose their own "
            "number. Downloads an encoder."
        ),
        (Arm(("lda", "nmf"), (30, 50, 100, 150, 200)), Arm(("top2vec", "bertopic", "bertopic-teen"), (None,))),
    ),
    "ps-wetm": Preset(
        Message("PS-WETM against the short-text models"),
        Message(
            "PS-WETM, DMM, PTM, SPTM, GPU-DMM and our GLTM-like and WETM-like with 5, 10, 15 and 20 topics, by "
            "held-out perplexity and UMass coherence."
        ),
        (Arm(("ps-wetm", "dmm", "ptm", "sptm", "gpu-dmm", "gltm-like", "wetm-like"), (5, 10, 15, 20)),),
        perplexity=True,
        coherence="umass",
    ),
}
