"""Words and names of topics, on posts whose topics are given."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

import topiclab
from topiclab.edits import Edit
from topiclab.naming import choose_names
from topiclab.reading import read_frame
from topiclab.result import leading_words, marking_weights
from topiclab.text import Preparation, prepare
from topiclab.workflow.edits import edited_run


def labelled(*topics, duplicates="keep"):
    texts = [text for posts in topics for text in posts]
    corpus = prepare(
        read_frame(pd.DataFrame({"text": texts})), Preparation(duplicates=duplicates, min_posts=1, phrases=False)
    )
    return corpus, np.repeat(np.arange(len(topics)), list(map(len, topics)))


def ranked(corpus, labels):
    lists = leading_words(marking_weights(corpus, labels, labels.max() + 1), 20)
    return [[corpus.vocabulary[word] for word in words] for words in lists]


def names(corpus, labels):
    candidates = dict(enumerate(leading_words(marking_weights(corpus, labels, labels.max() + 1), 20)))
    return [[corpus.vocabulary[word] for word in name] for name in choose_names(corpus, labels, candidates).values()]


def test_a_worked_weight():
    corpus, labels = labelled(["flu"] * 4 + ["rain"], ["rain"] * 15)
    share = (4 - 0.8) / 5
    weight = marking_weights(corpus, labels, 2)[0, corpus.vocabulary.index("flu")]
    assert weight == pytest.approx(share * (np.log(share / (1.25 * 4 / 20)) + 0.02))


def test_common_repeated_and_lone_words_do_not_lead():
    flu = ["crisis flu"] * 20 + ["crisis fever"] * 10 + ["crisis cough"] * 5 + ["sea " * 80] * 2 + ["zebra"]
    assert ranked(*labelled(flu, ["crisis rain"] * 60))[0] == ["flu", "fever", "cough", "crisis", "sea", "zebra"]


def test_copies_count_once():
    flu = ["spam offer"] * 50 + [f"flu w{n}x" for n in range(5)]
    assert ranked(*labelled(flu, [f"rain v{n}x" for n in range(20)], duplicates="exact"))[0][0] == "flu"


def test_a_lone_topic_is_ranked_by_frequency():
    assert ranked(*labelled(["flu fever cough", "flu fever", "flu"])) == [["flu", "fever", "cough"]]


def test_a_name_covers_the_posts_and_not_a_corner():
    pets = ["cat kitten purr"] * 40 + ["dog"] * 30 + ["hamster"] * 22 + ["garfield"] * 8
    assert names(*labelled(pets, ["rain hamster"] * 20 + ["rain"] * 400))[0] == ["cat", "dog", "hamster"]


def test_a_name_does_not_repeat_itself():
    cases = ["确诊病例"] * 9 + ["病例"] * 8 + ["医院"] * 3
    corpus, labels = labelled(cases, ["天气"] * 50)
    corpus = dataclasses.replace(corpus, vocabulary=tuple(w.replace("确诊", "确诊病例") for w in corpus.vocabulary))
    assert sum("病例" in word for word in names(corpus, labels)[0]) == 1


def test_names_differ():
    first, second, _ = names(*labelled(*[["flu fever cough shot"] * 10] * 2, ["rain"] * 50))
    assert set(first) != set(second)


def test_names_outlast_saving_and_the_edits_of_other_topics(tmp_path):
    rng = np.random.default_rng(0)
    texts = [" ".join(f"{'abcd'[n % 4]}{w}x" for w in rng.choice(15, 4, replace=False)) for n in range(400)]
    run = topiclab.fit(texts, model="lda", topics=4, sweeps=30)
    topiclab.save(run, tmp_path / "run")
    assert topiclab.load(tmp_path / "run").topic_names == run.topic_names
    merged = edited_run(run, [Edit("merge", (1, 2))])
    assert merged.topic_names[1:] == run.topic_names[2:]
    assert {word[0] for word in merged.topic_title(0).split(" · ")} == {run.topic_title(k)[0] for k in (0, 1)}
    assert edited_run(run, [*merged.edits, Edit("hide", (3,))]).topic_names == merged.topic_names[::2]
