import numpy as np
from scipy import sparse

from topiclab.kernels.mixture import MixtureSampler, Posts, Tallies
from topiclab.kernels.urn import UrnSampler, _draw_flags
from topiclab.models.counts.dmm import blended, related_words
from topiclab.vectors.sphere import unit

RNG = np.random.default_rng(0)
COUNTS = sparse.csr_array(RNG.poisson(0.3, (600, 12)) + np.eye(12, dtype=int)[RNG.integers(12, size=600)])
LABELS = RNG.integers(3, size=600)
PRIORS = {"alpha": 0.1, "beta": 0.1, "seed": 1}


def test_the_counts_are_the_words_plus_exactly_what_the_flags_add():
    related = sparse.csr_array(np.eye(12, k=1) + np.eye(12, k=5))
    sampler = UrnSampler(COUNTS, LABELS, 3, related=related, promotion=0.3, **PRIORS)
    for _ in range(20):
        sampler.sweep()
    flagged = sparse.csr_array((sampler.flags, COUNTS.indices, COUNTS.indptr), COUNTS.shape)
    assert 0 < flagged.sum() < COUNTS.sum() and (sampler.flags <= COUNTS.data).all()
    expected = (COUNTS + 0.3 * flagged @ related).T @ np.eye(3)[sampler.labels]
    np.testing.assert_allclose(sampler.word_topic, expected, atol=1e-9)
    np.testing.assert_allclose(sampler._totals, expected.sum(axis=0))


def test_without_related_words_it_is_the_exact_mixture_chain():
    urn = UrnSampler(COUNTS, LABELS, 3, related=sparse.csr_array((12, 12)), promotion=0.3, **PRIORS)
    plain = MixtureSampler(COUNTS, LABELS, 3, **PRIORS)
    for _ in range(5):
        urn.sweep()
        plain.sweep()
    np.testing.assert_array_equal(urn.labels, plain.labels)


def test_tokens_are_flagged_by_how_well_their_word_suits_the_topic():
    # p(k | word 0) ∝ 2 · 9/10 and 3 · 2/10, so a token in topic 1 is flagged one time in three.
    word_topic, flags = np.array([[8.0, 1.0], [0.0, 7.0]]), np.zeros(2, np.int32)
    posts = Posts(np.array([0, 1, 2]), np.zeros(2, np.uint32), np.full(2, 9000, np.int32))
    tallies = Tallies(word_topic, word_topic.sum(axis=0), np.array([2.0, 3.0]))
    links = np.array([0, 1, 1], np.int32), np.array([1], np.int32)
    _draw_flags(posts, np.array([0, 1], np.int32), flags, links, tallies, 1.0, np.random.default_rng(0))
    np.testing.assert_allclose(flags / 9000, [1, 1 / 3], atol=0.02)


def test_a_word_with_too_many_neighbours_promotes_none():
    angles = np.radians([0, 30, 60, 180])
    related, _ = related_words(np.column_stack([np.cos(angles), np.sin(angles)]).astype(np.float32), 0.7, 1)
    assert list(zip(*related.nonzero(), strict=True)) == [(0, 1), (2, 1)]


def test_blended_vectors_have_the_blended_cosine():
    wide, local = unit(RNG.normal(size=(5, 3))), unit(RNG.normal(size=(5, 4)))
    both = blended(wide, local, 0.3)
    np.testing.assert_allclose(both @ both.T, 0.3 * wide @ wide.T + 0.7 * local @ local.T, atol=1e-6)
