"""The user's lexicon and marks, from the workspace to a fit and on into a bundle."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from topiclab.cli import topiclab
from topiclab.errors import InputError
from topiclab.export.sharing import Sharing
from topiclab.features.emotions import saved_lexicons as saved
from topiclab.features.emotions.lexicon_files import read_lexicon
from topiclab.features.experiments.comparison import plan_comparison
from topiclab.features.experiments.grid import cross
from topiclab.reading import Upload, read_frame
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.workflow.bundle import make_bundle, read_bundle
from topiclab.workflow.fit import fit_dataset
from topiclab.workflow.periods import fit_periods
from topiclab.workflow.polarity import change_marks, lexicon_for, marks_for
from topiclab.workflow.repeat import repeat_run

QUICK = {"topics": 2, "sweeps": 20, "nearest_for_sentiment": 0}
AS_THEY_ARE = Preparation(duplicates="keep", phrases=False)
LEXICON = "word,emotion\n稀土,joy\n钢铁,anger\n凤毛麟角,love\n"


def frame():
    days = pd.date_range("2020-01-01", periods=80).astype(str)
    return pd.DataFrame({"text": ["稀土，涨，开心", "钢铁，跌，煤炭"] * 40, "time": days})


@pytest.fixture
def posts():
    return read_frame(frame())


def fit(posts, **settings):
    return fit_dataset(posts, "psolda", QUICK | lexicon_for(Workspace.open(), posts) | settings, AS_THEY_ARE)


def signs(run):
    return {word: sign for word, sign in zip(run.corpus.vocabulary, run.result.arrays["polarity"], strict=True) if sign}


def import_lexicon(name):
    own = Workspace.open()
    own.remember(lexicon=saved.add_lexicon(own, read_lexicon(Upload(name, LEXICON.encode()))[0]))
    return own


def test_marks_for_words_that_preparation_would_drop_count(posts):
    marks = {"positive_words": ["涨", "没见过"], "negative_words": ["跌"], "built_in_polarity": False}
    run = fit(posts, **marks)
    assert signs(run) == {"涨": 1, "跌": -1} and "1 (没见过)" in run.info.notes[-1]
    assert (run.result.tables["windows"][["positive", "negative"]] == 1).all(axis=None)
    assert fit(posts, positive_words=["稀土"]).info.preparation["dictionary"] == ()
    [year] = fit_periods(posts, "psolda", QUICK | marks, AS_THEY_ARE, "year", [2])
    assert signs(year.run) == signs(run)
    trials = cross(["psolda", "lda"], settings={"psolda": marks})
    assert {"涨", "跌"} <= set(plan_comparison(Workspace.open(), posts, trials).plan["preparation"]["dictionary"])


def test_changes_to_the_lexicon_steer_the_fit_and_are_kept_with_it(posts):
    own = Workspace.open()
    assert signs(fit(posts)) == {"开心": 1}
    saved.change_lexicon(own, "built-in", lambda lexicon: lexicon.muting(["开心"]))
    run = fit(posts)
    saved.undo_edits(own, "built-in")
    assert signs(run) == signs(repeat_run(run).second) == {}


def test_an_imported_lexicon_travels_as_far_as_the_posts_use_it(posts):
    own = import_lexicon("mine.csv")
    run = fit(posts)
    assert signs(run) == {"稀土": 1, "钢铁": -1} and run.info.settings["lexicon_words"] == ("+稀土", "-钢铁")
    assert signs(repeat_run(read_bundle(io.BytesIO(make_bundle(run, own)), own)).second) == signs(run)


def test_an_imported_lexicon_can_be_held_back_and_its_name_masked(posts):
    own = import_lexicon("ada's.csv")
    sharing = Sharing(mask_handles=True, imported_lexicon=False)
    sent = read_bundle(io.BytesIO(make_bundle(fit(posts), own, sharing)), own)
    assert not signs(sent) and (sent.info.settings["lexicon_name"], sent.info.settings["lexicon_words"]) == (
        "imported",
        None,
    )


def test_dutir_is_only_named_and_ones_own_copy_repeats_the_run(posts, tmp_path):
    own = import_lexicon("dutir.csv")
    run, bundle, copy = fit(posts), tmp_path / "run.zip", tmp_path / "copy.csv"
    bundle.write_bytes(make_bundle(run, own))
    sent = read_bundle(bundle, own)
    assert not signs(sent) and sent.info.settings["lexicon_words"] is None
    assert b"dutir.csv" in zipfile.ZipFile(bundle).read("run.json")
    assert np.array_equal(*(each.result.tables["window_topics"]["sentiment"] for each in (run, sent)))
    with pytest.raises(InputError, match=r"dutir\.csv', which did not come"):
        repeat_run(sent)
    copy.write_text(LEXICON, encoding="utf-8")
    done = CliRunner().invoke(topiclab, ["repeat", str(bundle), "--lexicon", str(copy)])
    assert done.exit_code == 0, done.output


def test_the_commands_take_a_lexicon_for_the_models_that_read_one(tmp_path):
    frame().to_csv(tmp_path / "posts.csv", index=False)
    (tmp_path / "mine.csv").write_text(LEXICON, encoding="utf-8")
    flags = [str(tmp_path / "posts.csv"), "--lexicon", str(tmp_path / "mine.csv"), "--out", str(tmp_path / "out")]
    flags += ["--topics", "2", "--sweeps", "5", "--duplicates", "keep", "--no-phrases"]
    assert "not a setting of lda" in CliRunner().invoke(topiclab, ["fit", *flags, "--model", "lda"]).output
    assert CliRunner().invoke(topiclab, ["fit", *flags, "--model", "olda"]).exit_code == 0
    assert "+稀土" in (tmp_path / "out" / "run.json").read_text(encoding="utf-8")


def test_marks_start_from_those_of_the_runs_and_have_one_spelling(posts):
    own = Workspace.open()
    item = own.add_run(fit(posts, positive_words=["涨"]))
    own.remember(**{f"marks.{item}": {"開心": 0}})
    assert marks_for(own, posts) == {"涨": 1, "开心": 0} and not marks_for(own, read_frame(frame()[:50]))
    change_marks(own, posts, lambda marks: marks | {"漲": -1})
    own.delete("runs", item)
    assert marks_for(own, posts) == {"涨": -1, "开心": 0}
