"""BERTopic_Teen, and Top2Vec as a preset of the same stages."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from topiclab.corpus import Corpus
from topiclab.language.message import Message
from topiclab.language.prose import clauses, paragraph
from topiclab.language.translate import t
from topiclab.models.base import Ablation, Entry, Stages
from topiclab.models.clustering import keywords
from topiclab.models.clustering.base import USUAL_DIMENSIONS, ClusterModel
from topiclab.models.clustering.ddeo import cluster_in, search_dimensions
from topiclab.models.clustering.density import Clusters
from topiclab.models.clustering.outcome import Outcome, topics_from
from topiclab.models.clustering.space import Space
from topiclab.models.diagnostics import Chart
from topiclab.models.methods import C_TF_IDF, RANKED_BY
from topiclab.progress import SILENT, Progress
from topiclab.result import TopicResult, class_tf_idf, leading_words
from topiclab.settings import param
from topiclab.vectors.sphere import centres_of

MODULES = ("pdr", "ddeo", "prm")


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

    def fit(self, corpus: Corpus, progress: Progress = SILENT) -> TopicResult:
        result, outcome = _fit_stages(self, Stages(corpus), progress)
        progress(1 - 0.06 * (1 - self.encoding_share(corpus)), "Mapping the posts")
        return outcome.with_map(result)

    def fit_variant(self, stages: Stages, progress: Progress) -> TopicResult:
        return _fit_stages(self, stages, progress)[0]

    def clustering_seconds(self, posts: int) -> float:
        search = min(posts, 4000) * 3e-3 + posts * 3e-4 if self.searches_dimensions else 0
        return 2 + posts * 4e-4 + search

    def methods(self) -> str:
        avoids = self.giant_share < 1
        printed = self.pdr_formula == "printed"
        modules = {
            t("the number of dimensions was chosen by silhouette (DDEO)"): self.searches_dimensions,
            t("that search passed over trials with such a large cluster unless most had one"): (
                self.searches_dimensions and avoids
            ),
            t("common words were damped as keywords (PDR, as printed there)"): self.pdr and printed,
            t("common words were damped as keywords (PDR, with a formula that departs from the source's)"): (
                self.pdr and not printed
            ),
            t(
                "an outlier joined its likeliest topic if that was likelier than {threshold:g} (PRM, with "
                "probabilities of topiclab's own definition)",
                threshold=self.prm_threshold,
            ): self.prm,
            t("no cluster could thereby more than double into such a large one"): self.prm and avoids,
        }
        used = clauses(text for text, is_on in modules.items() if is_on)
        nearness = t("nearness to the topic's centre, after Top2Vec (Angelov, 2020)")
        return paragraph(
            [
                t("Topics were found with topiclab's own implementation of clustering by meaning."),
                self._cluster_methods(self.dimensions),
                t(RANKED_BY, ranking=nearness if self.rank_words_by == "centroid" else C_TF_IDF),
                used and t("After BERTopic_Teen (Feng et al., 2025), {modules}.", modules=used),
            ]
        )

    def preview(self, name: str, table: pd.DataFrame) -> Chart | None:
        from topiclab.models.clustering.diagnostics import ddeo_curve

        if name != "ddeo":
            return None
        how_to_read = t("The search for the number of dimensions, as it goes. A higher silhouette is better.")
        return Chart(name, ddeo_curve(table), how_to_read)

    def ablation(self) -> Ablation:
        """The eight combinations of the modules. If the dimensions are set, they are those of the rows without DDEO."""
        variants = {}
        for on in (on for size in range(len(MODULES) + 1) for on in itertools.combinations(MODULES, size)):
            changes = {name: name in on for name in MODULES} | {"dimensions": None if "ddeo" in on else self.dimensions}
            variants[" + ".join(on).upper() or "none"] = self.changed(changes)
        scores = "npmi", "diversity", "lexical_diversity", "silhouette", "cosine_to_centroid"
        return Ablation(
            variants=variants,
            column="modules",
            title=t("Modules"),
            digits={"dimensions": 0, "topics": 0, "outlier_rate": 3, **dict.fromkeys(scores, 3), "perplexity": 0},
            invitation=t("Score these posts and settings with each of the eight combinations of PDR, DDEO and PRM."),
            how_to_read=t(
                "Lower is better for outliers and perplexity, higher for the other scores. PRM tends to lower "
                "silhouette and cosine, as it takes in the hard posts. These models have no likelihood: perplexity is "
                "that of their topics' word frequencies. This is one seed, so small differences are chance."
            ),
            chosen=lambda result: {"dimensions": int(result.tables["clusters"]["dimensions"].item())},
            shared_work=30,
        )


def _fit_stages(model: BertopicTeen, stages: Stages, progress: Progress) -> tuple[TopicResult, Outcome]:
    corpus, split = stages.corpus, model.encoding_share(stages.corpus)
    model.check_corpus(corpus)
    key: tuple[Any, ...] = model.encoder, model.duplicate_cosine, model.umap_neighbours, model.min_cluster_size
    key += model.avoid_giants, model.topics, model.seed
    space = stages.once(("space", *key), lambda: Space.of(model, corpus, progress.part(0, split)))
    progress = progress.part(split, 1)
    progress(0, "Finding each post's neighbours")
    space.layouts  # noqa: B018 (made here, before threads ask for it)

    dimensions, tables = model.dimensions or USUAL_DIMENSIONS, {}
    clusterings = stages.once(("clusterings", *key), dict[int, Clusters])
    if model.searches_dimensions:
        tried, curve = stages.once(("search", *key), lambda: search_dimensions(space, progress.part(0.25, 0.88)))
        clusterings.update(tried)
        dimensions, tables = int(curve.loc[curve["chosen"], "dimensions"].item()), {"ddeo": curve}
    progress(0.88 if tables else 0.5, "Clustering")
    if dimensions not in clusterings:
        clusterings[dimensions] = cluster_in(space, dimensions)
    threshold = model.prm_threshold if model.prm else None
    key += dimensions, threshold
    outcome = stages.once(("outcome", *key), lambda: topics_from(space, clusterings[dimensions], threshold))
    progress(0.9, "Choosing keywords")
    if model.prm:
        tables["prm"] = _prm_table(outcome)
    weights, pdr_tables, notes = _weigh_words(model, outcome)
    return outcome.result(weights, tables | pdr_tables, notes), outcome


def _weigh_words(model: BertopicTeen, outcome: Outcome) -> tuple[np.ndarray, dict[str, pd.DataFrame], list[str]]:
    space, corpus = outcome.space, outcome.space.corpus
    counts = outcome.counts if outcome.counts[0].any() else outcome.counts[1:]
    plain = class_tf_idf(counts)[-outcome.n_topics :]

    def finish(weights: np.ndarray) -> np.ndarray:
        return keywords.varied(weights, model.mmr_relevance, space.word_vectors)

    if model.rank_words_by == "centroid":
        centroids = centres_of(space.vectors, outcome.labels_before, outcome.n_topics)
        plain = keywords.nearness_to_centroids(plain, centroids, space.word_vectors)
    if not model.pdr:
        unused = Message("'Domain vocabulary' has no effect, because PDR is off.")
        return finish(plain), {}, [unused] if model.domain_words else []

    frequent, found = keywords.frequent_words(corpus), keywords.find_words(corpus, model.domain_words)
    domain = np.unique(np.array(list(found.values()), int))
    weights = plain.copy()
    factors = keywords.pdr_factors(counts, frequent, model.pdr_formula, model.pdr_decay)[-outcome.n_topics :]
    weights[:, frequent] *= np.maximum(factors, 1e-20)  # a word of the topic must keep some weight to be listed
    weights[:, domain] *= model.domain_boost
    effect = {
        f"{name}_weight": float(weights[:, words].sum() / before) if (before := plain[:, words].sum()) else np.nan
        for name, words in (("frequent", frequent), ("domain", domain))
    }
    weights = finish(weights)
    lists = {"before": _keyword_lists(finish(plain), corpus), "after": _keyword_lists(weights, corpus)}
    tables = {
        "pdr": pd.DataFrame({"topic": np.arange(1, len(weights) + 1), **lists}),
        "pdr_effect": pd.DataFrame([effect]),
    }
    missing = [word for word in model.domain_words if word not in found]
    note = Message(
        "{missing:,} of the domain words are not among the posts' words: {words}{more}. If such a term "
        "is being cut apart, add it to 'Your dictionary'."
    ).format(missing=len(missing), words=", ".join(missing[:8]), more=", …" if len(missing) > 8 else "")
    return weights, tables, [note] if missing else []


def _keyword_lists(weights: np.ndarray, corpus: Corpus) -> list[str]:
    return [", ".join(corpus.vocabulary[word] for word in words) for words in leading_words(weights, keywords.KEYWORDS)]


def _prm_table(outcome: Outcome) -> pd.DataFrame:
    """The distinct posts of each topic, with topic 0 for the outliers."""
    rows = outcome.n_topics + 1
    stages = {"before": outcome.labels_before, "after": outcome.labels}
    sizes = {name: np.bincount(labels[outcome.space.places] + 1, minlength=rows) for name, labels in stages.items()}
    return pd.DataFrame({"topic": np.arange(rows), **sizes})


ENTRIES = [
    Entry(
        "bertopic-teen",
        Message("Many fine topics found by meaning, with few posts left over. Downloads an encoder."),
        BertopicTeen(),
        160,
    ),
    Entry(
        "top2vec",
        Message("Clusters by meaning, named by the words nearest their centres. Downloads an encoder."),
        BertopicTeen(pdr=False, ddeo=False, rank_words_by="centroid", mmr_relevance=1.0),
        170,
    ),
]
