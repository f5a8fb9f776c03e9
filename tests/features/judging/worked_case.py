"""Two runs of two topics, three judges' answers, and the results worked out on paper."""

import numpy as np
import pandas as pd
import pytest

from tests.corpora import corpus_from_tokens
from topiclab.features.judging.items import BAD, GOOD, PRECISION, Answer, marks_of
from topiclab.reading import read_frame
from topiclab.result import TopicResult
from topiclab.run import Run, RunInfo
from topiclab.workflow.judging import StudyDesign, create_study, open_study

SKIP = "skip"
# For each judge: bad, skipped, or the ranks of the wrong words. A negative rank is a word that they do not know.
RATINGS = {
    ("alpha-model", 1): [[], [3, 12], [8, 18]],
    ("alpha-model", 2): [[1, 2], "bad", SKIP],
    ("beta-model", 1): ["bad", "bad", [6, 7, 8, 9, 10]],
    ("beta-model", 2): [[-1, 5], [20], [10, 15]],
}
# Whether each judge finds the intruder, in each of the model's questions.
FINDS = {"alpha-model": [True, True, SKIP], "beta-model": [True, False, False]}


def planted_run(name, themes):
    """A topic and three posts for each theme. The word of rank 7 in the theme "sea" is "sea7"."""
    posts = [[f"{theme}{rank}" for rank in range(1, 21 - cut)] for theme in themes for cut in range(3)]
    corpus = corpus_from_tokens(posts)
    weights = np.zeros((len(themes), corpus.n_words))
    for topic, theme in enumerate(themes):
        for rank in range(1, 21):
            weights[topic, corpus.vocabulary.index(f"{theme}{rank}")] = 21 - rank
    shares = np.repeat(np.eye(len(themes)), 3, axis=0) * 0.8 + 0.2 / len(themes)
    result = TopicResult.ranked_by(weights, topic_word=weights / weights.sum(1, keepdims=True), post_topic=shares)
    dataset = read_frame(pd.DataFrame({"text": [" ".join(post) for post in posts]}))
    facts = {"model": name, "dataset": dataset.name, "created": "", "topics": len(themes), "posts": len(posts)}
    info = RunInfo(**facts, settings={"seed": 0}, preparation={}, rows={}, scores={}, seconds={}, versions={}, notes=())
    return Run(info, dataset, corpus, result)


def make_study(workspace, **design):
    sources = [planted_run("alpha-model", ["sea", "山"]), planted_run("beta-model", ["sky", "<i>x"])]
    design = StudyDesign(**{"judges": 3, "intrusion_posts": 1, "topics_per_post": 1, **design})
    return open_study(workspace, create_study(workspace, sources, design))


def answer_of(judge, item):
    """`judge` counts from 0."""
    plan = RATINGS[item.model, item.number][judge] if item.task == PRECISION else FINDS[item.model][judge]
    if plan == SKIP:
        return Answer(None)
    if item.task != PRECISION:
        return Answer(item.key if plan else 0)
    if plan == "bad":
        return Answer(BAD)
    return Answer(GOOD, marks_of(20, [rank - 1 for rank in plan if rank > 0], [-rank - 1 for rank in plan if rank < 0]))


def check_results(tables):
    # Precision@10. Alpha: (1 + .9 + .9) / 3 and (.8 + 0) / 2. Beta: (0 + 0 + .5) / 3 and (8/9 + 1 + .9) / 3.
    summary = tables["summary"]
    assert list(summary["model"]) == ["alpha-model", "beta-model"]
    assert list(summary["p5"]) == pytest.approx([37 / 60, 5 / 8])
    assert list(summary["p10"]) == pytest.approx([2 / 3, 296 / 540])
    assert list(summary["p15"]) == pytest.approx([41 / 60, 727 / 1260])
    assert list(summary["p20"]) == pytest.approx([83 / 120, (0.75 + 18 / 19 + 1.85) / 6])
    assert list(summary["ratings"]) == [5, 6]
    assert list(summary["uninterpretable"]) == [0, 1]
    assert list(tables["topics"]["p10"]) == pytest.approx([14 / 15, 0.4, 1 / 6, 251 / 270])
    assert list(tables["topics"]["verdicts"]) == [3, 2, 3, 3]
    good = tables["precision"].query("over == 'good' and n == 10")
    assert list(good["precision"]) == pytest.approx([13 / 15, 251 / 270])
    assert list(good["marked_words"]) == [40, 29]
    assert tables["comparison"].query("measure == 'precision@10'")["difference"].item() == pytest.approx(64 / 540)
    intrusion = tables["intrusion"]
    assert list(intrusion["score"]) == pytest.approx([1, 1 / 3, 1, 1 / 3])
    assert list(intrusion["answers"]) == [4, 6, 2, 3]
    assert list(intrusion["log_odds"][2:]) == pytest.approx([0, 2 / 3 * np.log(0.1 / 0.9)])
    # Verdicts GGG, GB, BBG, GGG: 1 − (11 − 1) · (2 + 2) / (2 · 8 · 3).
    assert tables["agreement"].set_index("question").at["topic_verdict", "alpha"] == pytest.approx(1 / 6)
    assert list(tables["judges"]["topic_verdict"]) == pytest.approx([5 / 7, 5 / 7, 4 / 6])
