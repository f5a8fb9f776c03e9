"""BERTopic_Teen, and Top2Vec as a preset of the same stages."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from topiclab.corpus import Corpus
from topiclab.models.base import Entry
from topiclab.models.clustering.base import ClusterModel
from topiclab.progress import Progress
from topiclab.result import TopicResult
from topiclab.settings import param


@dataclass(frozen=True, kw_only=True)
class BertopicTeen(ClusterModel):
    """BERTopic's stages, with three modules that can each be switched off: PDR, DDEO and PRM."""

    pdr: bool = param(
        True, "PDR: damp common words", help="Keep words that all topics share out of the keywords.", basic=True
    )
    ddeo: bool = param(
        True,
        "DDEO: search the dimensions",
        help="Try 2 to 40 UMAP dimensions and keep the best silhouette, unless 'UMAP dimensions' is set.",
        basic=True,
    )
    prm: bool = param(
        True, "PRM: reassign outliers", help="Give an outlier its likeliest topic, if it is near one.", basic=True
    )
    domain_words: tuple[str, ...] = param(
        (), "Domain vocabulary", help="Words of your field, which PDR favours as keywords.", basic=True
    )
    domain_boost: float = param(
        1.5, "Domain boost", help="What PDR multiplies a domain word's weight by.", range=(1.0, 10.0)
    )
    pdr_formula: Literal["shared", "inverted", "printed"] = param(
        "shared",
        "PDR formula",
        help="shared damps a common word in the topics that use it no more than others do; inverted damps it "
        "everywhere; printed is the published formula, which erases most topic words and serves replication only.",
    )
    pdr_decay: float = param(
        0.05, "PDR decay", help="How fast the damping changes with a word's rank by frequency.", range=(0.001, 1.0)
    )
    prm_threshold: float = param(
        0.15, "PRM threshold", help="An outlier joins its likeliest topic above this probability.", range=(0.0, 1.0)
    )
    rank_words_by: Literal["c-tf-idf", "centroid"] = param(
        "c-tf-idf",
        "Rank words by",
        help="How much more the topic uses a word (BERTopic), or how near the word is to its centre (Top2Vec).",
    )

    @property
    def searches_dimensions(self) -> bool:
        return self.ddeo and self.dimensions is None

    def fit(self, corpus: Corpus, progress: Progress) -> TopicResult:
        self.check_corpus(corpus)
        from topiclab.models.clustering.teen import fit_variants

        [result] = fit_variants([self], corpus, progress)
        return result

    def clustering_seconds(self, posts: int) -> float:
        search = min(posts, 4000) * 3e-3 + posts * 3e-4 if self.searches_dimensions else 0
        return 2 + posts * 4e-4 + search

    def rough_seconds(self, posts: int, tokens: int) -> float:
        return self.encoding_seconds(posts, tokens) + self.clustering_seconds(posts)


ENTRIES = [
    Entry(
        "bertopic-teen",
        "Many fine topics found by meaning, with few posts left over. Downloads an encoder.",
        BertopicTeen(),
        160,
    ),
    Entry(
        "top2vec",
        "Clusters by meaning, named by the words nearest their centres. Downloads an encoder.",
        BertopicTeen(pdr=False, ddeo=False, rank_words_by="centroid", mmr_relevance=1.0),
        170,
    ),
]
