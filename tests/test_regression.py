import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from statsmodels.stats.multitest import multipletests

from tests.streams import drawn, labels_of
from topiclab.clusters import Cells
from topiclab.regression import Regression, adjusted


def worked(authors):
    rng = np.random.default_rng(0)
    posts = pd.DataFrame({"author": rng.integers(0, authors, 4000), "place": rng.integers(0, 6, 4000)})
    posts = posts.assign(paid=posts["author"] % 2, age=rng.integers(18, 30, 4000))
    taste = rng.dirichlet([4, 3, 2], authors)[posts["author"]]
    return posts.assign(
        topic=drawn(rng, taste + 0.2 * np.outer(posts["paid"], [1, 0, 0])), likes=rng.poisson(posts["age"])
    )


def regression(posts, terms, strata=None, outcome="topic"):
    labels = labels_of(posts["topic"].to_numpy(), **posts[["author"]] if "author" in posts else {})
    cells = Cells(
        labels.clusters,
        np.zeros(len(posts), int),
        1,
        *(posts[n].to_numpy() for n in (*terms, strata or outcome, outcome)),
    )
    own = posts.iloc[cells.posts]
    return Regression(cells, own[terms].to_numpy(float), strata and own[strata].to_numpy()), own[outcome].to_numpy()


@pytest.mark.parametrize("strata", [None, "place"])
def test_estimates_and_clustered_errors_are_those_of_statsmodels(strata):
    posts = worked(300)
    model, topics = regression(posts, ["paid", "age"], strata)
    ours = model.of_labels(topics, 3)
    for topic in range(3):
        formula = f"I(1.0 * (topic == {topic})) ~ paid + age" + (" + C(place)" if strata else "")
        theirs = smf.ols(formula, posts).fit(cov_type="cluster", cov_kwds={"groups": posts["author"]}, use_t=True)
        np.testing.assert_allclose(ours.value[:, topic], theirs.params[["paid", "age"]])
        np.testing.assert_allclose(ours.error[:, topic], theirs.bse[["paid", "age"]])
        widths = np.diff(ours.interval(), axis=0)[0, :, topic] / np.diff(theirs.conf_int().loc[["paid", "age"]])[:, 0]
        assert (widths >= 1).all() and (widths < 1.04).all()


def test_lone_posts_get_the_robust_errors_of_statsmodels():
    posts = worked(300).drop(columns="author")
    model, likes = regression(posts, ["paid", "age"], outcome="likes")
    ours, theirs = model.of_numbers(likes), smf.ols("likes ~ paid + age", posts).fit(cov_type="HC1")
    np.testing.assert_allclose(ours.value[:, 0], theirs.params[1:])
    np.testing.assert_allclose(ours.error[:, 0], theirs.bse[1:])


def test_a_term_that_the_others_explain_has_no_estimate():
    posts = worked(300).assign(twice=lambda own: 2 * own["paid"], placed=lambda own: own["place"] ** 2, same=0.1)
    model, topics = regression(posts, ["paid", "twice", "placed", "same", "age"], "place")
    assert np.isnan(model.of_labels(topics, 3).value).all(axis=1).tolist() == [True, True, True, True, False]


def test_a_group_of_one_author_is_as_uncertain_as_an_author():
    """Its clustered error is nearly 0, since its residuals sum to 0."""
    posts = worked(40).assign(alone=lambda own: 1 * (own["author"] == 0))
    model, topics = regression(posts, ["alone"])
    fit, spread = model.of_labels(topics, 3), pd.crosstab(posts["author"], posts["topic"], normalize="index").std()
    assert (fit.error[0] < spread / 4).all()
    np.testing.assert_allclose(np.sqrt(fit.variance[0]), spread, rtol=0.15)


def test_p_values_are_adjusted_as_statsmodels_does():
    p = np.random.default_rng(0).random((5, 4)) ** 3
    p[0, 0] = np.nan
    np.testing.assert_allclose(adjusted(p).ravel()[1:], multipletests(p.ravel()[1:], method="fdr_bh")[1])
    assert np.isnan(adjusted(p)[0, 0])
