import dataclasses
import sqlite3
from contextlib import closing

import pandas as pd
import pytest
from click.testing import CliRunner

from tests.features.judging.worked_case import answer_of, check_results, make_study, planted_run
from topiclab.cli import topiclab
from topiclab.errors import InputError
from topiclab.features.judging.items import GOOD, PRECISION, TASKS, TOPIC_INTRUSION, WORD_INTRUSION, Answer
from topiclab.features.judging.results import raw_answers, study_results
from topiclab.features.judging.wording import tasks
from topiclab.language.translate import CHINESE, speaking
from topiclab.reading import read_frame
from topiclab.workflow.judging import StudyDesign, create_study, open_study


def answer_all(study):
    for number, judge in enumerate(study.judges()[:3]):
        study.record(judge, {item_id: answer_of(number, item) for item_id, item in enumerate(study.items)})


def test_the_worked_case(study):
    answer_all(study)
    check_results(study_results(study))
    raw = raw_answers(study)
    assert raw["task"].value_counts().to_dict() == {
        "word_mark": 160,
        "topic_verdict": 12,
        "word_intrusion": 12,
        "topic_intrusion": 6,
    }
    assert raw.query("answer == 'unsure'")[["judge", "shown", "rank"]].to_numpy().tolist() == [["Judge 1", "<i>x1", 1]]


def test_idle_skipping_and_excluded_judges_change_nothing(workspace):
    study = make_study(workspace, judges=6)
    answer_all(study)
    _, skipper, careless = study.judges()[3:]
    study.record(skipper, dict.fromkeys(range(len(study.items)), Answer(None)))
    study.record(careless, dict.fromkeys(range(len(study.items)), Answer(0)))
    study.set_counted(careless, False)
    tables = study_results(study)
    check_results(tables | {"judges": tables["judges"][:3]})
    assert list(tables["judges"]["skipped"]) == [0, 0, 4, 0, 10, 0]


def test_the_share_of_intruders_found_is_that_of_the_answers_given(study):
    one, two, three, four = (n for n, item in enumerate(study.items) if item.task == WORD_INTRUSION)
    for judge in study.judges():
        study.record(judge, {one: Answer(0), three: Answer(0), four: Answer(0)})
    study.record(study.judges()[0], {two: Answer(study.items[two].key)})
    tables = study_results(study)
    assert tables["intrusion"].loc[0, ["found", "answers", "score"]].tolist() == [1, 4, 0.25]
    assert tables["comparison"].query("measure == 'word_intrusion'")["difference"].item() == 0.25


def test_unconfirmed_marks_are_neither_right_nor_wrong(study):
    item = next(item_id for item_id, item in enumerate(study.items) if item.task == PRECISION)
    study.record(study.judges()[0], {item: Answer(GOOD, "w" * 20, finished=False)})
    topic = study_results(study)["topics"].iloc[0]
    assert (topic["verdicts"], topic["p10_ratings"], pd.isna(topic["p10"])) == (1, 0, True)


@pytest.mark.filterwarnings("error")
def test_no_answers_give_no_numbers(workspace):
    study = make_study(workspace, emotion_posts=3, judges=1)
    tables = study_results(study)
    assert tables["summary"]["p10"].isna().all() and tables["agreement"]["alpha"].isna().all()
    assert raw_answers(study).empty


def test_each_judge_has_an_order_of_their_own_with_the_top_words_last(workspace):
    study = make_study(workspace, judges=40)
    orders = [judge.order(study.items) for judge in study.judges()]
    assert len(set(map(tuple, orders))) > 25
    for order in orders:
        tasks = [study.items[item].task for item in order]
        assert sorted(order) == list(range(10)) and tasks == sorted(tasks, key=TASKS.index)
    item_id, item = next(pair for pair in enumerate(study.items) if pair[1].task == WORD_INTRUSION)
    assert len({judge.option_order(item_id, item).index(item.key) for judge in study.judges()}) >= 4


def test_intruders_come_from_elsewhere_also_when_each_post_has_one_topic(workspace):
    source = planted_run("hard", list("abcdefgh"))
    hard = dataclasses.replace(source.result, post_topic=source.result.post_topic.round())
    study = open_study(workspace, create_study(workspace, [dataclasses.replace(source, result=hard)]))
    words = [item for item in study.items if item.task == WORD_INTRUSION]
    posts = [item for item in study.items if item.task == TOPIC_INTRUSION]
    assert (len(words), len(posts)) == (8, 10)
    for item in words:
        assert len({word[0] for word in item.options[:5]}) == 1 and item.options[item.key][0] != item.options[0][0]
    for item in posts:
        assert item.options[0][0] == item.text[0] and len(set(item.options)) == 4


def test_samples_names_and_shortfalls(workspace):
    sources = [planted_run("m", list("abcdef")), planted_run("m", ["z"])]
    study = open_study(workspace, create_study(workspace, sources, StudyDesign(topics_per_run=2), names=["m", "m"]))
    assert [item.model for item in study.items if item.task == PRECISION] == ["m", "m", "m (2)"]
    assert [note.split(",")[0] for note in study.facts["notes"]] == [
        "m (2) gives 0 word intrusions",
        "m (2) gives 0 topic intrusions",
    ]
    with pytest.raises(InputError, match="nothing to judge"):
        create_study(workspace, [])
    with pytest.raises(InputError, match="several studies"):
        open_study(workspace, make_study(workspace) and None)


def test_the_lexicons_emotions_are_frozen_and_handles_are_hidden(workspace):
    posts = read_frame(pd.DataFrame({"text": ["@ann I am so happy today", "太生气了", "https://example.com/a"]}))
    study = open_study(workspace, create_study(workspace, [], StudyDesign(emotion_posts=9), posts=posts))
    assert [item.options[item.key] for item in study.items] == ["joy", "anger"]
    assert "ann" not in study.items[0].text


def test_a_newer_or_damaged_study_is_refused(study):
    with closing(sqlite3.connect(study.file)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="Update topiclab"):
        study.judges()
    study.file.write_text("not a database" * 99)
    with pytest.raises(InputError, match="cannot be read"):
        study.judges()


def test_both_languages_have_the_same_examples():
    english = tasks()
    with speaking(CHINESE):
        for name, task in tasks().items():
            assert len(task.options) == len(english[name].options) > max(task.picked)
            assert not any(map(str.isascii, (task.name, task.question, task.how, task.why, *task.options)))


def test_the_commands_from_runs_to_results(workspace, tmp_path):
    def run(*arguments, code=0):
        result = CliRunner().invoke(topiclab, list(map(str, arguments)))
        assert result.exit_code == code, result.output
        return result.stdout

    posts = planted_run("", ["sea", "sky", "hill"]).dataset.table
    posts.to_csv(tmp_path / "posts.csv", index=False)
    for topics in (2, 3):
        run("fit", tmp_path / "posts.csv", "--model=lda", f"--topics={topics}", "--out", tmp_path / str(topics))
    run("judge", "results", code=2)
    study = open_study(workspace, run("judge", "create", tmp_path / "2", tmp_path / "3", "--judges=2").strip())
    assert list(study.facts["models"]) == ["lda, K=2", "lda, K=3"]
    run("judge", "exclude", "1")
    assert [judge.counted for judge in study.judges()] == [False, True]
    run("judge", "revoke", "2")
    run("judge", "revoke", "nobody", code=2)
    links = run("judge", "links", "--out", tmp_path / "cards").splitlines()
    assert links == [f"Judge 1\thttp://127.0.0.1:8600/j/{study.judges()[0].token}", "Judge 2\trevoked"]
    assert (tmp_path / "cards" / "cards.html").read_text().count("<img") == 1
    run("judge", "forms", "--out", tmp_path / "forms")
    run("judge", "import", tmp_path / "forms" / "judge-1.xlsx")
    run("judge", "import", tmp_path / "posts.csv", code=2)
    assert "lda, K=3" in run("judge", "results", "--out", tmp_path / "results")
    assert {"summary.csv", "answers.csv"} <= {path.name for path in (tmp_path / "results").iterdir()}
