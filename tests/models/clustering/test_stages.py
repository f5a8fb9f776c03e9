"""Each stage against a peer library, brute force or a worked case."""

import itertools

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.metrics import silhouette_score

from tests.corpora import corpus_from_tokens
from topiclab.models.clustering import keywords
from topiclab.models.clustering import umap_layout as layout
from topiclab.models.clustering.density import find_clusters, silhouette
from topiclab.models.clustering.neighbours import nearest, originals_by_cosine
from topiclab.models.clustering.outcome import mean_cosine_to_centroid, merge_clusters
from topiclab.models.clustering.prm import Matcher
from topiclab.models.clustering.umap_layout import fuzzy_graph, spectral_start
from topiclab.scores.evaluator import nmi
from topiclab.vectors.sphere import unit


def blobs(posts, groups, spread, width=24, seed=0):
    rng = np.random.default_rng(seed)
    labels = np.arange(posts) % groups
    return unit(rng.normal(size=(groups, width))[labels] + spread * rng.normal(size=(posts, width))), labels


def test_neighbours_are_exact_for_a_small_corpus_and_nearly_so_from_a_few_cells(monkeypatch):
    vectors, _ = blobs(5000, 40, 0.6)
    exact = np.sort(1 - vectors[:300] @ vectors.T, axis=1)[:, :10]
    found = nearest(vectors, 10)
    np.testing.assert_array_equal(found.posts[:, 0], np.arange(5000))
    np.testing.assert_allclose(found.distances[:300], exact, atol=1e-5)
    rough = nearest(vectors, 10, probes=3)
    assert (rough.distances[:300] <= exact[:, -1:] + 1e-5).mean() > 0.85  # from three cells of ten
    monkeypatch.setenv("TOPICLAB_THREADS", "3")
    np.testing.assert_array_equal(nearest(vectors, 10, probes=3).posts, rough.posts)


def test_neighbours_are_complete_when_the_nearest_cell_is_too_small():
    found = nearest(blobs(1100, 5, 0.3)[0], 600, probes=1)
    assert found.posts.min() == 0
    assert all(len(set(row)) == 600 for row in found.posts)


def test_near_duplicates_do_not_chain_and_thousands_become_one():
    angles = np.radians([0, 8, 16, 24, 90])
    steps = np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32)
    assert originals_by_cosine(steps, np.cos(np.radians(10))).tolist() == [0, 0, 2, 2, 4]
    copies, labels = blobs(6000, 2, 0.02)
    np.testing.assert_array_equal(originals_by_cosine(copies, 0.98), labels)


def test_graph_and_curve_are_those_of_umap_learn():
    from umap.umap_ import find_ab_params, fuzzy_simplicial_set

    vectors, _ = blobs(400, 5, 1.0)
    found = nearest(vectors, 15)
    peer = fuzzy_simplicial_set(vectors, 15, None, "cosine", knn_indices=found.posts, knn_dists=found.distances)[0]
    np.testing.assert_allclose(fuzzy_graph(found).toarray(), peer.toarray(), atol=1e-3)
    np.testing.assert_allclose(find_ab_params(1.0, 0.0), [layout.A, layout.B], atol=1e-3)


def test_the_start_is_the_laplacians_eigenvectors():
    graph = fuzzy_graph(nearest(blobs(500, 6, 1.5)[0], 15))
    root = np.sqrt(graph.sum(axis=1))
    exact = np.linalg.eigh(graph.toarray() / root / root[:, None])[1][:, -2::-1]
    start = spectral_start(graph)
    assert min(abs(np.corrcoef(start[:, axis], exact[:, axis])[0, 1]) for axis in range(8)) > 0.99


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dimensions", [5, 13])
def test_layouts_are_as_like_umap_learns_as_its_seeds_are_like_each_other(dimensions):
    from umap import UMAP

    vectors, _ = blobs(700, 12, 1.2)
    found = nearest(vectors, 15)
    options = {"n_components": dimensions, "min_dist": 0.0, "metric": "cosine", "precomputed_knn": tuple(found)}
    peers = [UMAP(random_state=seed, compatibility_layout=True, **options).fit_transform(vectors) for seed in range(3)]
    ours = [layout.Layouts(found)(dimensions, seed) for seed in range(3)]

    def likeness(pairs):
        scores = [
            (nmi(find_clusters(a, 15, 1), find_clusters(b, 15, 1)), np.corrcoef(pdist(a), pdist(b))[0, 1])
            for a, b in pairs
        ]
        return np.mean(scores, axis=0)

    def nearness(layouts):
        return np.median([np.linalg.norm(points - points[found.posts[:, 3]], axis=1) for points in layouts])

    assert (likeness(itertools.product(ours, peers)) > likeness(itertools.combinations(peers, 2)) - 0.03).all()
    assert nearness(ours) == pytest.approx(nearness(peers), rel=0.1)


def test_silhouette_is_scikit_learns_without_the_outliers():
    points, labels = blobs(300, 4, 0.8, width=5)
    labels[::7], labels[1] = -1, 9
    kept = labels >= 0
    assert silhouette(points, labels) == pytest.approx(silhouette_score(points[kept], labels[kept]), abs=1e-4)
    assert np.isnan(silhouette(points, np.minimum(labels, 0)))


def test_cosine_to_centroid_of_a_worked_case():
    vectors = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]], np.float32)
    assert mean_cosine_to_centroid(vectors, np.array([0, 0, 1, -1])) == pytest.approx((2 * 0.5**0.5 + 1) / 3)


@pytest.mark.parametrize("count", [1, 4, 17, 40])
def test_merging_is_wards_on_the_posts(count):
    means = blobs(40, 40, 0)[0]
    labels = np.repeat(np.arange(40), np.random.default_rng(0).integers(1, 9, 40))
    expected = fcluster(linkage(means[labels], "ward"), count, "maxclust")
    assert nmi(merge_clusters(means[labels], labels, count)[labels], expected) == pytest.approx(1)


def test_prm_takes_in_near_posts_and_leaves_far_and_doubtful_ones():
    vectors, truth = blobs(440, 4, 0.8, width=200)
    vectors[400:] = blobs(40, 40, 1, width=200, seed=1)[0]
    vectors[399] = unit(vectors[:300][truth[:300] < 2].mean(axis=0, keepdims=True))
    corpus = corpus_from_tokens([[f"own{post}"] for post in range(440)])
    labels = np.where(np.arange(440) < 300, truth, -1)
    matcher = Matcher.from_arrays(Matcher.of(corpus, vectors, labels).as_arrays())
    after = matcher.reassign(corpus, vectors, labels, 0.15)
    assert (after[:399] == truth[:399]).mean() > 0.99
    assert (after[400:] == -1).all()
    assert after[399] in (0, 1)
    assert matcher.reassign(corpus, vectors, labels, 0.99)[399] == -1


def test_pdr_formulas_on_a_worked_case():
    counts = np.array([[50, 40, 10], [50, 10, 40]])
    first, second = np.exp(-0.05), np.exp(-0.1)

    def factors(formula):
        return keywords.pdr_factors(counts, np.array([0, 1]), formula, 0.05)

    np.testing.assert_allclose(factors("printed"), [[first, second]] * 2)
    np.testing.assert_allclose(factors("inverted"), [[1 - first, 1 - second]] * 2)
    # Word 1 is four times as common in topic 0, which is half way from 1 to 7.
    np.testing.assert_allclose(factors("shared"), [[1 - first, 1 - second / 2], [1 - first, 1 - second]])


def test_mmr_passes_over_a_twin_and_keeps_it_listed():
    weights = np.linspace(1, 0.9, 12, dtype=np.float32)[None]
    vectors = np.eye(12, dtype=np.float32)[[0, 0, *range(2, 12)]]
    after = keywords.varied(weights, 0.7, lambda words: vectors[words])[0]
    assert np.argsort(-after, kind="stable").tolist() == [0, *range(2, 11), 1, 11]
    np.testing.assert_array_equal(after[2:11], weights[0, 2:11])
