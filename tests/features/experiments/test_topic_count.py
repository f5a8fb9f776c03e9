import pandas as pd
import pytest

from topiclab.features.experiments.comparison import plan_comparison, run_comparison
from topiclab.features.experiments.grid import cross
from topiclab.features.experiments.results import score_table
from topiclab.features.experiments.summary import summarise
from topiclab.features.experiments.topic_count import recommendations
from topiclab.reading import read_frame
from topiclab.store.workspace import Workspace


def advice(npmi, diversity=1.0, spread=0.0, topics=(5, 10, 20), **more):
    columns = {"topics": topics, "topics_found": topics, "npmi": npmi, "diversity": diversity, "npmi_sd": spread}
    return [item._asdict() for item in recommendations(pd.DataFrame({"variant": "lda", "seeds": 4, **columns, **more}))]


def test_repeated_words_count_against_a_number_whatever_the_sign_of_npmi():
    assert advice([0.1, 0.12, 0.18], [0.9, 0.9, 0.1])[0]["topics"] == 10
    assert advice([-0.3, -0.2, -0.19], [0.9, 0.9, 0.1])[0]["topics"] == 10


def test_perplexity_rules_out_and_noise_favours_fewer():
    [row] = advice([0.3, 0.1, 0.2], perplexity=[200, 105, 100])
    assert row["topics"] == 20 and "of that at 10." in row["reason"] and "try more" in row["reason"]
    assert advice([0.3, 0.1, 0.2], perplexity=[200, 100, 105])[0]["topics"] == 10
    [row] = advice([0.1, 0.2, 0.21], spread=0.04)
    assert row["topics"] == 10 and "within the noise" in row["reason"]
    assert advice([0.1, 0.2, 0.21], spread=0.01)[0]["topics"] == 20


def test_two_numbers_are_too_few():
    assert advice([0.1, 0.2], topics=(5, 10)) == []


@pytest.mark.parametrize("model", ["fusion", "lda"])
def test_twelve_planted_topics(model, planted_posts):
    posts = read_frame(planted_posts(1500, topics=12, seed=3))
    trials = cross([model], [6, 8, 10, 12, 14, 16, 20, 30], [0, 1], settings={"lda": {"sweeps": 150}})
    comparison = plan_comparison(Workspace.open(), posts, trials)
    run_comparison(comparison)
    [recommended] = recommendations(summarise(score_table(comparison)))
    assert 10 <= recommended.topics <= 14
