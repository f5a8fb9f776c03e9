"""Flags and floods, on planted subjects."""

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import topiclab
from topiclab.cli.fit import command
from topiclab.export.sharing import Sharing
from topiclab.features.topics.flags import topic_flags
from topiclab.features.topics.tables import typical_rows
from topiclab.result import TopicResult
from topiclab.run import Run
from topiclab.text import Preparation, prepare
from topiclab.workflow.report import make_report

ADVERT = "Win a free prize, claim your gift voucher and bonus holiday"


def subject(name, posts=100, words=25):
    rng = np.random.default_rng(list(name.encode()))
    return [", ".join(f"{name}{word}x" for word in rng.choice(words, 5, replace=False)) for _ in range(posts)]


def ordinary():
    return [f"free, {post}" if n % 4 == 0 else post for n, post in enumerate(subject("food"))] + [
        post for name in ("flu", "pet", "rain") for post in subject(name)
    ]


def adverts(count, first=0):
    return [f"{ADVERT} with code q{number}z" for number in range(first, first + count)]


def flags_of(topics, groups=None, role="group"):
    """The flags of a run whose topics are these lists of posts."""
    frame = pd.DataFrame({"text": [post for posts in topics for post in posts]})
    run = topiclab.fit(
        frame.assign(who=groups or ""), "lda", topics=2, sweeps=1, min_posts=1, **{f"{role}_column": "who"}
    )
    shares = np.eye(len(topics))[np.repeat(np.arange(len(topics)), list(map(len, topics)))]
    counts = shares.T @ run.corpus.counts
    return topic_flags(
        Run(run.info, run.dataset, run.corpus, TopicResult.ranked_by(counts, topic_word=counts, post_topic=shares))
    )


def kinds(flags):
    return [[flag.kind for flag in own] for own in flags]


def test_each_planted_fault_is_flagged_and_nothing_else():
    chat = [f"A{n % 9}: {post}" for n, post in enumerate(subject("chat"))]
    daily = [f"{post}. Read the whole of our morning briefing here" for post in subject("daily", words=60)]
    mixture = [post for name in "abcdefghij" for post in subject(name, 10, 8)]
    topics = [subject("flu"), subject("pet"), subject("rain"), chat, daily, mixture, adverts(90) + subject("food", 10)]
    groups = ["vet" if n // 100 == 1 and n % 10 else f"paper_{'abcdef'[n % 6]}" for n in range(700)]
    flags = flags_of(topics, groups)
    assert kinds(flags) == [[], ["account"], [], ["template"], ["template"], ["mixture"], ["copies"]]
    assert flags[1][0].why == "90% of its posts are from vet, which has 13% of all posts."
    assert "“A0:”" in flags[3][0].why
    assert flags[6][0].why.startswith(f"90% of its posts are copies or near copies, such as “{ADVERT}")


def test_one_authors_topic_is_flagged_but_not_that_of_deleted_accounts():
    authors = ["7"] * 100 + ["[deleted]"] * 100 + [str(n) for n in range(100, 300)]
    assert kinds(flags_of([subject(name) for name in "abcd"], authors, "author")) == [["account"], [], [], []]


@pytest.mark.parametrize("names", ["12345", ["1 star", "2 stars", "3.0", "四星", "5分"], ["men", *["women"] * 4]])
def test_ratings_and_a_few_groups_are_not_accounts(names):
    assert not any(flags_of([subject(name) for name in "abcde"], [name for name in names for _ in range(100)]))


@pytest.mark.parametrize(("model", "copies"), [("fusion", 45), ("fusion", 3600), ("lda", 3600), ("nmf", 400)])
def test_a_flood_is_a_topic_with_its_own_words(model, copies):
    run = topiclab.fit(ordinary() + adverts(copies), model=model, topics=5)
    (topic,) = set(run.row_labels[400:])
    assert np.count_nonzero(run.row_labels[:400] == topic) <= 4
    named = set(" ".join([*run.topic_title(topic).split(" · "), *run.topic_words(topic, 5)]).split())
    assert named <= {*ADVERT.lower().replace(",", "").split(), "code"}
    assert kinds(topic_flags(run))[topic] == ["copies"]
    assert topiclab.label(run, adverts(5, copies))["topic"].tolist() == [topic + 1] * 5


def test_floods_weigh_within_bounds_and_a_few_copies_nothing():
    def weights(texts, **settings):
        corpus = prepare(topiclab.read(ordinary() + texts), Preparation(**settings))
        return np.count_nonzero(corpus.is_original[corpus.rows >= 400])

    assert weights([ADVERT] * 15, min_posts=1) == weights([ADVERT] * 5000, floods=False, min_posts=1) == 1
    assert weights([ADVERT] * 5000) == 40
    assert weights(["恭喜转发抽奖送手机，点击链接免费领取大奖"] * 5000) == 40
    assert 150 < weights([post for post in subject("spam", 20, 2000) for _ in range(100)]) <= 20 + 0.4 * 420
    # No set of these is a flood by itself.
    assert weights([f"{ADVERT}, {post}" for post in subject("spam", 10, 2000) for _ in range(10)]) == 41


def test_the_advert_is_reported_as_an_advert(tmp_path):
    pd.DataFrame({"text": ordinary() + [f"{ADVERT} @prize_bot"] * 3600}).to_csv(tmp_path / "posts.csv", index=False)
    done = CliRunner().invoke(command, [str(tmp_path / "posts.csv"), "--out", str(tmp_path / "run"), "--topics", "5"])
    assert f"Topic 1 (copies): 100% of its posts are copies or near copies, such as “{ADVERT}”" in done.output
    first = pd.read_csv(tmp_path / "run" / "topics.csv").iloc[0]
    assert (first["posts"], first["flags"], ADVERT in first["flagged_because"]) == (3600, "copies", True)

    run = topiclab.load(tmp_path / "run")
    report, without_text = (make_report(run, Sharing(mask_handles=True, text=text)).decode() for text in (True, False))
    assert f"such as “{ADVERT}”" in report
    assert "39 other copies" in report
    assert "prize_bot" not in report
    assert "are copies or near copies." in without_text
    assert "claim your gift" not in without_text
    assert run.topic_title(0) in without_text


def test_typical_posts_do_not_repeat_a_flood():
    run = topiclab.fit([ADVERT] * 500 + [f"{post}, prize" for post in subject("flu")], model="lda", topics=1, sweeps=1)
    assert (run.dataset.texts.iloc[typical_rows(run, 0)[:5]] == ADVERT).sum() <= 1


@pytest.mark.parametrize("code", ["{}", "q{}z"])
def test_a_short_advert_does_not_shatter_the_other_topics(code):
    run = topiclab.fit(ordinary() + [f"Win a prize, {code.format(number)}" for number in range(1000, 4600)])
    assert run.result.sizes.tolist() == [3600, 100, 100, 100, 100]
