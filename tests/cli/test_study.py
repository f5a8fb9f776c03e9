import re
import shutil
import tomllib

import pandas as pd
import pytest
from click.testing import CliRunner

import topiclab
from topiclab.cli import topiclab as commands
from topiclab.export.surroundings import Surroundings
from topiclab.models import make_model, registry
from topiclab.workflow.study import fingerprint
from topiclab.workflow.study_file import StudyFile, read_study, study_text

AWKWARD = 'a "b" \\ \x1b 话题 = [x]'
BY_HAND = """\
posts = "posts.csv"
model = "lda"
period = "month"

[preparation]
from_date = 2024-01-15

[settings]
topics = 4
sweeps = 20
"""


@pytest.fixture(autouse=True)
def without_drawing(monkeypatch):
    """It takes most of the time. The browser's test of a study draws."""
    monkeypatch.setattr("topiclab.workflow.study.word_file", lambda *_: b"")
    monkeypatch.setattr("topiclab.export.study_folder.picture", lambda *_: b"")
    monkeypatch.setattr("topiclab.export.study_folder.printed_cloud_png", lambda *_: b"")


@pytest.fixture
def study(tmp_path, planted_posts):
    """Runs a study's text in a folder that holds posts.csv."""
    (folder := tmp_path / "study").mkdir()
    planted_posts(300).to_csv(folder / "posts.csv", index=False)

    def run(text, *flags):
        (folder / "study.toml").write_text(text, "utf-8-sig")
        return CliRunner().invoke(
            commands, ["study", str(folder / "study.toml"), "--out", str(tmp_path / "out"), *flags]
        )

    return run


@pytest.fixture
def exported(tmp_path, planted_posts, study):
    """The text of the study that Python wrote to `first`, with its bundle put where `study` looks."""
    run = topiclab.fit(planted_posts(300), "lda", topics=4, sweeps=20).at_level(5)
    first, second, third, fourth, _ = run.numbers
    run = run.split(first).merge(second, third).hide(fourth).rename({first: AWKWARD})
    run = run.group({"both": [first, second]}).with_glossary({run.words()["word"][0]: AWKWARD})
    run.save_study(tmp_path / "first", by=["planted"], title=AWKWARD)
    shutil.copy(tmp_path / "first" / "run.zip", tmp_path / "study")
    return (tmp_path / "first" / "study.toml").read_text("utf-8")


def tables(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.csv")}


def test_a_saved_study_is_made_again_and_refuses_other_topics(study, exported, tmp_path):
    first, out = tmp_path / "first", tmp_path / "out"
    other = re.sub(r"seed = \d+", "seed = 77", exported).replace("topics = 4", "topics = 5")
    refused = study(other)
    assert refused.exit_code == 2 and "made on other topics" in refused.output and not out.exists()
    assert re.search(r"\d+ of the 300 posts agree", refused.output)

    assert study(other, "--no-edits").exit_code == 0
    assert AWKWARD not in set(pd.read_csv(out / "posts.csv")["topic_name"])
    for text, *flags in [exported], [other, "--saved-fit"]:
        assert study(text, *flags).exit_code == 0
        assert tables(out) == tables(first) and (out / "study.toml").read_text("utf-8") == exported
    assert AWKWARD in set(pd.read_csv(out / "posts.csv")["topic_name"])


def test_a_study_written_by_hand_takes_edits_once_it_names_its_fit(study, tmp_path):
    edits = '[[edits]]\naction = "split"\ntopics = [1]\n[[edits]]\naction = "rename"\ntopics = [5]\ntext = "New"\n'
    assert "must say which fit" in study(BY_HAND + edits).output
    assert study(BY_HAND + edits, "--no-edits").exit_code == 0
    fit = tomllib.loads((tmp_path / "out" / "study.toml").read_text("utf-8"))["fit"]
    named = f'fit = "{fit}"\nhold_mix = false\n{BY_HAND}'
    assert "Edit 2: There is no topic 6" in study(named + edits.replace("[5]", "[6]")).output
    assert study(named + edits + '[checks]\ncodes = ["planted"]').exit_code == 0

    run = topiclab.fit(tmp_path / "study" / "posts.csv", "lda", topics=4, sweeps=20, from_date="2024-01-15")
    posts = pd.read_csv(tmp_path / "out" / "posts.csv", keep_default_na=False)
    assert Surroundings.of(topiclab.load(tmp_path / "out" / "run.zip")).holds_mix == [False, False]
    assert read_study(tmp_path / "out" / "study.toml").hold_mix is False
    assert fingerprint(run) == fit and "code_planted" in posts
    assert posts["topic_name"].tolist() == run.split(1).rename({5: "New"}).posts()["topic_name"].tolist()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BY_HAND.replace("sweeps", "swepes"), "settings: There is no key 'swepes'. The nearest is 'sweeps'"),
        (BY_HAND.replace("[preparation]", "[preperation]"), "The nearest is 'preparation'"),
        (BY_HAND + "stop_words = []", "'stop_words' belongs under [preparation]"),
        (BY_HAND + 'title = "x"', "'title' belongs at the top"),
        (BY_HAND + "[[edits]]\ntopic = 1", "The nearest is 'topics'"),
        (BY_HAND + "[[edits]]\naction = 'join'", "'join' is not one of rename"),
        (BY_HAND + "[[edits]]\naction = 'hide'\ntopics = 1", "edits: A value is of the wrong kind"),
        (BY_HAND + "[[differences]]\noutcom = 'x'", "The nearest is 'outcome'"),
        (BY_HAND + "[[events]]\nday = 'soon'", "An event needs a day"),
        (BY_HAND + "[glossary]\nentries = 3", "glossary: A value is of the wrong kind"),
        (BY_HAND.replace("= 4", "= 0"), "must be between"),
        (BY_HAND.replace("month", "moon"), "moon"),
        (BY_HAND.replace("lda", "lad"), "There is no model 'lad'"),
        ("language = 'fr'\n" + BY_HAND, "languages: en, zh"),
        (BY_HAND + "[[differences]]\nreference = '1'", "with all other posts"),
        ("posts = [", "not valid TOML"),
        ("", "Give either `posts`"),
        ("posts = 'none.csv'", "There is no file 'none.csv'"),
    ],
)
def test_a_fault_in_the_file_is_named(study, text, message):
    result = study(text)
    assert result.exit_code == 2 and message in result.output


@pytest.mark.parametrize("line", ["posts = '{}'", "bundle = '{}'", "posts = 'posts.csv'\n[emotions]\nlexicon = '{}'"])
def test_nothing_outside_the_folder_is_read(study, tmp_path, line):
    folder = tmp_path / "study"
    private = shutil.copy(folder / "posts.csv", tmp_path / "private.csv")
    shutil.copy(private, folder / ".hidden")
    (folder / "link.csv").symlink_to(private)
    (folder / "near.csv").symlink_to(folder / ".hidden")
    for name in (private, "../private.csv", "..\\private.csv", "link.csv", "near.csv", ".hidden", "C:private.csv"):
        assert "only files in its own folder" in study(line.format(name)).output
    assert not (tmp_path / "out").exists()


def test_every_file_and_encoder_of_a_model_needs_the_user_s_say(study):
    named = [(name, s) for name, entry in registry().items() for s in entry.defaults.describe() if s.source]
    assert named
    for model, setting in named:
        result = study(f"posts = 'posts.csv'\nmodel = '{model}'\n[settings]\n{setting.name} = 'theirs'")
        assert result.exit_code == 2 and "needs your say" in result.output


@pytest.mark.parametrize("model", registry())
def test_every_model_s_settings_come_back_from_the_file(model, tmp_path):
    usual = make_model(model, {})
    for chosen in usual, usual.changed({s.name: None for s in usual.describe() if s.optional}):
        study = StudyFile(bundle="run.zip", model=model, settings=chosen.as_dict())
        (tmp_path / "study.toml").write_text(study_text(study), "utf-8")
        assert make_model(model, read_study(tmp_path / "study.toml").settings) == chosen
