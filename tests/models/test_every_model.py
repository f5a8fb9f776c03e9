"""What holds for every registered model, so that a new one inherits these checks."""

import dataclasses
import functools
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import topiclab
from tests.downloads import SMALL_ENCODER, downloaded
from topiclab import models
from topiclab.bundled import APP_FOLDER
from topiclab.export.consistency import check_consistent
from topiclab.export.pictures import picture
from topiclab.language.translate import CHINESE, speaking, t
from topiclab.models import diagnostics, model_of, registry
from topiclab.workflow.demo import demo_dataset

every_model = pytest.mark.parametrize("model", list(registry()))


def brief(model, **settings):
    """Those of the settings that the model has, with short chains and a small encoder."""
    defaults = registry()[model].defaults.as_dict()
    short = {name: min(value, 30) for name, value in defaults.items() if name.endswith("sweeps")}
    small = {"encoder": downloaded(SMALL_ENCODER)} if defaults.get("encoder") else {}
    return {name: value for name, value in {"training": 0.1, **short, **small, **settings}.items() if name in defaults}


@functools.cache
def posts():
    table = demo_dataset("english").table[["text", "time"]].iloc[::6]
    extra = pd.DataFrame({"text": ["the and of it", "https://example.com/a", table["text"].iloc[3]], "time": ""})
    return pd.concat([table, extra], ignore_index=True)


@functools.cache
def fitted(model):
    return topiclab.fit(posts(), model, **brief(model, topics=6, training=0.5))  # With less, PS-WETM finds one topic.


def check_run(run, rows):
    result, table = run.result, run.posts()
    assert len(table) == rows == sum(run.info.rows.values())
    assert (table["topic"].isna() == (table["left_out"] != "")).all()
    assert result.topic_word.shape == (result.n_topics, run.corpus.n_words)
    assert result.topic_word.sum(axis=1) == pytest.approx(1, abs=1e-3)
    assert result.post_topic.sum(axis=1) == pytest.approx((result.labels >= 0).astype(float), abs=1e-3)
    assert min(result.topic_word.min(), result.post_topic.min(), result.top_weights.min()) >= 0
    assert (np.diff(result.sizes) <= 0).all()
    assert all(score is None or np.isfinite(score) for score in run.info.scores.values())
    assert (table.groupby("text")["topic"].nunique(dropna=False) == 1).all()


@every_model
def test_result_is_whole_and_posts_without_words_keep_their_row(model):
    run = fitted(model)
    check_run(run, len(posts()))
    check_consistent(run)
    assert run.posts()["left_out"].iloc[-3:-1].str.len().min() > 0
    assert run.info.topics > 1


@every_model
def test_saved_run_labels_a_post_alone_as_in_a_batch(model, tmp_path):
    topiclab.save(fitted(model), tmp_path / "run")
    run = topiclab.load(tmp_path / "run")
    pd.testing.assert_frame_equal(run.posts(), fitted(model).posts())
    new = demo_dataset("english").table[["text"]].iloc[1::40]
    together = topiclab.label(run, new)
    pd.testing.assert_frame_equal(together, topiclab.label(fitted(model), new))
    assert together["topic"].nunique() > 1
    for row in (0, 17, 50):
        pd.testing.assert_frame_equal(topiclab.label(run, new.iloc[[row]]), together.iloc[[row]])
    assert topiclab.label(run, pd.DataFrame({"text": ["zzzqqq of the"]}))["left_out"].iloc[0]


def test_every_module_with_entries_is_registered():
    folder = Path(models.__file__).parent
    offering = [path.relative_to(folder) for path in folder.rglob("*.py") if b"\nENTRIES = " in path.read_bytes()]
    assert {".".join(path.with_suffix("").parts).removesuffix(".__init__") for path in offering} == set(models.MODULES)


def test_listing_the_models_loads_no_heavy_library():
    code = "import sys, topiclab.cli.fit; assert not {'torch', 'plotly', 'sklearn', 'streamlit'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=APP_FOLDER, check=True)


def leaves(parts):
    for part in parts:
        assert isinstance(part, diagnostics.Part)
        match part:
            case diagnostics.Section(_, inner):
                yield from leaves(inner)
            case diagnostics.Tabs(_, tabs):
                yield from leaves(inner for tab in tabs.values() for inner in tab)
            case _:
                yield part


@every_model
def test_diagnostics_can_be_made_and_offer_an_ablation_if_there_is_one(model):
    own = model_of(fitted(model).info)
    shown = list(leaves(own.diagnostics(fitted(model))))
    assert any(isinstance(part, diagnostics.AblationView) for part in shown) == (own.ablation() is not None)
    assert all(b"<path" in picture(part.figure, "svg") for part in shown if isinstance(part, diagnostics.Chart))


def spoiled(array):
    """Arrays that would lead compiled code astray in the place of this one."""
    yield array[None]
    yield np.zeros(array.shape, complex)
    if array.size and array.dtype.kind in "fi":
        wild = array.copy()
        wild.flat[-1] = np.nan if array.dtype.kind == "f" else np.iinfo(array.dtype).min
        yield wild
    if array.ndim and len(array):
        yield array[:-1]


def with_array(run, name, array):
    held = "by_topic" if name in run.result.by_topic else "arrays"
    arrays = {key: value for key, value in {**getattr(run.result, held), name: array}.items() if value is not None}
    return dataclasses.replace(run, result=dataclasses.replace(run.result, **{held: arrays}))


def check_refuses_wrong_arrays(run):
    wrong = [("unknown", np.zeros(3))]
    for name, array in {**run.result.arrays, **run.result.by_topic}.items():
        wrong += [(name, other) for other in spoiled(array)]
        wrong += [] if name in ("prefixed", "seed_words") else [(name, None)]
        if array.size and array.dtype.kind == "i" and not name.endswith(("counts", "sizes")):
            wrong.append((name, np.full_like(array, np.iinfo(array.dtype).max)))
    for name, array in wrong:
        with pytest.raises(ValueError, match="model's array"):
            check_consistent(with_array(run, name, array))
        with pytest.raises(topiclab.InputError, match="damaged"):
            topiclab.label(with_array(run, name, array), ["tram"])


@every_model
def test_no_wrong_array_of_a_saved_run_reaches_the_model(model):
    check_refuses_wrong_arrays(fitted(model))


@pytest.mark.parametrize("model", ["dmm", "fusion"])
def test_nor_does_one_of_extension_seed_words_or_an_encoder(model):
    extras = {"added_words": 2} if model == "dmm" else {"seed_words": ["tram"], "encoder": downloaded(SMALL_ENCODER)}
    check_run(run := topiclab.fit(posts(), model, topics=6, **extras), len(posts()))
    check_consistent(run)
    check_refuses_wrong_arrays(run)


AWKWARD = {
    "five posts": lambda: (posts().head(5), {}),
    "five posts in two topics": lambda: (posts().head(5), {"topics": 2}),
    "copies of one post": lambda: (posts().iloc[[0] * 51], {"topics": 2}),
    "copies in one topic": lambda: (posts().iloc[[0] * 51], {"topics": 1}),
    "copies at the defaults": lambda: (posts().iloc[[0] * 51], {}),
    "one word": lambda: (pd.DataFrame({"text": ["tomato", "tomato!"], "time": "2024-01-01"}), {"topics": 1}),
    "only stop words": lambda: (pd.DataFrame({"text": ["the and of", "的了吗"] * 10}), {}),
    "one topic": lambda: (posts().head(120), {"topics": 1}),
    "more topics than posts": lambda: (posts().head(20), {"topics": 50}),
    "no time column": lambda: (posts()[["text"]].head(120), {"topics": 3}),
    "an empty month": lambda: (posts()[~posts()["time"].str.startswith("2024-02")].head(150), {"topics": 3}),
}


def expected_refusal(model, case):
    """Words of the message, or None where there must be a result."""
    settings = registry()[model].defaults.as_dict()
    is_tiny = case.startswith(("five posts", "copies", "one word", "more topics"))
    if case == "only stop words":
        return "No words are left"
    if "slice_length" in settings and (is_tiny or case == "no time column"):
        return "A window needs" if is_tiny else "none of the posts has a date"
    has_usual_count = settings["topics"] and case in ("five posts", "copies at the defaults")
    if has_usual_count or case in ("copies of one post", "more topics than posts"):
        return "fewer distinct posts with words"
    return "Clustering needs at least" if is_tiny and "min_cluster_size" in settings else None


@every_model
@pytest.mark.parametrize("case", AWKWARD)
def test_awkward_input_gives_a_result_or_the_right_message(model, case, tmp_path):
    frame, settings = AWKWARD[case]()
    if refusal := expected_refusal(model, case):
        with pytest.raises(topiclab.InputError, match=rf"{refusal}.*\. [A-Z].*\.$"):
            topiclab.fit(frame, model, **brief(model, **settings))
    else:
        check_run(run := topiclab.fit(frame, model, **brief(model, **settings)), len(frame))
        topiclab.save(run, tmp_path / "run")
        check_consistent(topiclab.load(tmp_path / "run"))


FIT_ALL = """
import json, sys, topiclab, topiclab.vectors.words as words
assert words._MOST_EPOCHS > 2
words._MOST_EPOCHS = 2  # as with the sweeps, further passes would run no other code
for model, settings in json.loads(sys.argv[3]).items():
    topiclab.save(topiclab.fit(sys.argv[1], model, **settings), f"{sys.argv[2]}/{model}")
"""


def test_one_seed_gives_one_result_in_fresh_processes_with_any_threads(planted_posts, tmp_path):
    planted_posts(7000, 8, length=24, words=120).to_csv(tmp_path / "posts.csv", index=False)
    # The encoder models have a test of their own on fewer posts.
    plain = [name for name, entry in registry().items() if not entry.defaults.as_dict().get("encoder")]
    models = {name: brief(name, topics=8, seed=5) for name in plain}
    for threads in "12":
        names = "TOPICLAB_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONHASHSEED"
        command = [sys.executable, "-c", FIT_ALL, tmp_path / "posts.csv", tmp_path / threads, json.dumps(models)]
        subprocess.run(command, env=os.environ | dict.fromkeys(names, threads), cwd=APP_FOLDER, check=True)
    assert len(topiclab.load(tmp_path / "1" / "lda").corpus.distinct.counts.data) > 100_000, "too small to be sharded"
    differing = [
        (model, name)
        for model in models
        for name in ("posts.csv", "words.csv")
        if (tmp_path / "1" / model / name).read_bytes() != (tmp_path / "2" / model / name).read_bytes()
    ]
    assert not differing


@every_model
def test_a_saved_runs_notes_can_be_shown_in_chinese(model, tmp_path):
    topiclab.save(fitted(model), tmp_path)
    run = topiclab.load(tmp_path)
    with speaking(CHINESE):
        for note in (*run.info.notes, *run.info.rows, *run.dataset.notes):
            assert not re.search(r"[a-z]{2,} [a-z]{2,} [a-z]{2,}", t(note)) and t(note) != note
