"""The evaluator against worked cases, gensim and scikit-learn."""

from math import log

import numpy as np
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.errors import InputError
from topiclab.scores.evaluator import (
    category_utility,
    coherence,
    diversity,
    nmi,
    perplexity,
    split_held_out,
)

SMALL = corpus_from_tokens([post.split() for post in ["a a b c", "a b", "a d", "c d", "e"]])


def topics_of(corpus, *topics):
    return [np.array([corpus.vocabulary.index(word) for word in topic], int) for topic in topics]


def test_coherence_of_a_worked_case():
    # Of five posts, a is in 3, b and c in 2; a with b in 2, a with c in 1, b with c in 1.
    [(npmi, umass)] = coherence(topics_of(SMALL, "abc"), SMALL).to_numpy()
    pairs = [log(10 / 6) / log(5 / 2), log(5 / 6) / log(5), log(5 / 4) / log(5)]
    assert npmi == pytest.approx(sum(pairs) / 3)
    assert umass == pytest.approx(log(3 / 3) + log(2 / 3) + log(2 / 2))


def test_the_ends_of_npmi_and_the_order_in_umass():
    scores = coherence(topics_of(SMALL, "ae", "ea", "a"), SMALL)
    assert scores["npmi"][:2].tolist() == [-1, -1]
    assert scores["umass"][:2].tolist() == pytest.approx([log(1 / 3), log(1 / 1)])
    assert scores.iloc[2].isna().all()
    for posts in (["xy", "xy", "z"], ["xy", "xy"]):
        twins = corpus_from_tokens(posts)
        assert coherence(topics_of(twins, "xy"), twins)["npmi"].item() == pytest.approx(1)


@pytest.mark.parametrize("seed", range(3))
def test_coherence_agrees_with_gensim(seed):
    """gensim's UMass is a mean, and adds ε to a probability where ours adds 1 to a count: ε = 1/D makes them one."""
    from gensim.corpora import Dictionary
    from gensim.models import CoherenceModel
    from gensim.topic_coherence import direct_confirmation_measure

    rng = np.random.default_rng(seed)
    shares = rng.dirichlet(np.full(30, 4.0), 3)
    posts = [[f"w{n}" for n in rng.choice(30, rng.integers(6, 15), p=shares[post % 3])] for post in range(600)]
    corpus, words = corpus_from_tokens(posts), Dictionary(posts)
    topics = [[f"w{n}" for n in np.argsort(-row)[:10]] for row in shares]
    ours = coherence(topics_of(corpus, *topics), corpus)

    # A window longer than any post makes gensim count by posts.
    theirs = CoherenceModel(
        topics=topics, texts=posts, dictionary=words, coherence="c_npmi", window_size=99, processes=1
    )
    assert ours["npmi"].tolist() == pytest.approx(theirs.get_coherence_per_topic(), abs=1e-7)

    bags = [words.doc2bow(post) for post in posts]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(direct_confirmation_measure, "EPSILON", 1 / len(posts))
        theirs = CoherenceModel(topics=topics, corpus=bags, dictionary=words, coherence="u_mass")
        assert (ours["umass"] / 45).tolist() == pytest.approx(theirs.get_coherence_per_topic(), abs=1e-9)


def test_diversity():
    assert diversity(topics_of(SMALL, "ab", "cd")) == 1
    assert diversity(topics_of(SMALL, "abc", "abd", "ab")) == 4 / 8


def test_category_utility_of_a_worked_case():
    # Without the outlier: {abc, ab} and {ad, cd}. Σp(w|c)² is 2.25 and 1.5; Σp(w)² is 9/16 + 3/4.
    expected = (0.5 * 2.25 + 0.5 * 1.5 - (9 / 16 + 3 / 4)) / 2
    assert category_utility(SMALL, np.array([0, 0, 7, 7, -1])) == pytest.approx(expected)
    assert category_utility(SMALL, np.zeros(5, int)) == pytest.approx(0)
    assert np.isnan(category_utility(SMALL, np.full(5, -1)))


@pytest.mark.parametrize("seed", range(3))
def test_nmi_agrees_with_scikit_learn(seed):
    from sklearn.metrics import normalized_mutual_info_score

    rng = np.random.default_rng(seed)
    known = rng.integers(5, size=200)
    found = np.where(rng.random(200) < 0.6, known, rng.integers(-1, 8, size=200))
    assert nmi(known.astype(str), found) == pytest.approx(normalized_mutual_info_score(known, found))


def test_perplexity_of_one_topic_is_that_of_its_smoothed_words_on_every_second_word():
    topic = np.array([[0.4, 0.3, 0.2, 0.1, 0.0]], np.float32)
    chance = dict(zip("abcde", 0.99 * topic[0] + 0.01 * np.array([5, 3, 3, 3, 2]) / 16, strict=True))
    expected = (chance["a"] * chance["c"] * chance["b"] * chance["d"]) ** (-1 / 4)
    assert perplexity(topic, SMALL, SMALL.select(np.arange(3))) == pytest.approx(expected, rel=1e-5)


def test_perplexity_prefers_the_true_topics_and_the_split_is_clean():
    rng = np.random.default_rng(0)
    corpus = corpus_from_tokens([[f"{post % 2}-{n}" for n in rng.integers(20, size=12)] for post in range(400)])
    fitted, held_out = split_held_out(corpus)
    assert len(held_out) == 40 and sorted([*fitted.rows, *held_out.rows]) == list(range(400))
    true = np.array([[word[0] == side for word in corpus.vocabulary] for side in "01"], np.float32) / 20
    assert 20 < perplexity(true, fitted, held_out) < 21
    assert perplexity(np.full((2, 40), 1 / 40, np.float32), fitted, held_out) == pytest.approx(40, rel=0.01)
    with pytest.raises(InputError, match="at least 10"):
        split_held_out(SMALL)


def test_nmi_of_a_worked_case_in_which_a_missing_category_is_one_class():
    halves, quarters = np.array(["a", "a", None, None], object), np.array([0, 1, 2, -1])
    assert nmi(halves, quarters) == pytest.approx(2 / 3)
    assert nmi(np.zeros(3), np.ones(3)) == 1
