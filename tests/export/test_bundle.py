import dataclasses
import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import topiclab
from topiclab.edits import Edit
from topiclab.errors import InputError
from topiclab.export.methods import methods_of
from topiclab.export.sharing import Sharing
from topiclab.export.tables import write_run_folder
from topiclab.glossary import Glossary
from topiclab.models import registry
from topiclab.store.edits import load_glossary, save_glossary
from topiclab.workflow.bundle import make_bundle, read_bundle
from topiclab.workflow.edits import edited_run, open_run
from topiclab.workflow.repeat import repeat_run


@pytest.fixture
def files(run, workspace):
    with zipfile.ZipFile(io.BytesIO(make_bundle(run, workspace))) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, data in files.items():
            bundle.writestr(name, data)
    return file


def with_array(files, name, key, change, save=np.savez):
    arrays, file = dict(np.load(io.BytesIO(files[name]))), io.BytesIO()
    save(file, **{**arrays, key: change(arrays[key])})
    return {**files, name: file.getvalue()}


def with_json(files, name, **values):
    return {**files, name: json.dumps(json.loads(files[name]) | values)}


def test_a_bundle_is_opened_with_its_edits_and_repeated(run, cli, workspace, tmp_path):
    first, second = list(run.topic_words(0))[:2]
    edited = edited_run(run, [Edit("merge", (1, 2)), Edit("rename", (3,), "Rain")], Glossary({first: "A", second: "B"}))
    write_run_folder(edited, tmp_path / "run")
    bundle = tmp_path / "study.zip"
    assert [cli("bundle", tmp_path / "run", "--out", bundle).exit_code for _ in range(2)] == [0, 0]
    save_glossary(Glossary({first: "Mine"}), workspace.root)
    assert cli("open", bundle).exit_code == 0
    pd.testing.assert_frame_equal(open_run(workspace.folder("runs", workspace.recall("run"))).posts(), edited.posts())
    assert load_glossary(workspace.root).entries == {first: "Mine", second: "B"}
    repeated = cli("repeat", bundle)
    assert (repeated.exit_code, repeated.stdout) == (0, "The labels are the same for all 301 posts.\n")
    assert not list(workspace.cache.glob("bundle-*"))


@pytest.mark.parametrize(
    "model", [name for name, entry in registry().items() if not getattr(entry.defaults, "encoder", 0)]
)
def test_every_count_models_run_is_shared_and_repeated(run, workspace, model):
    quick = {"sweeps": 3, "pilot_sweeps": 3, "training": 0.1, "topics": 3}
    settings = {name: value for name, value in quick.items() if hasattr(registry()[model].defaults, name)}
    fitted = topiclab.fit(run.dataset, model=model, **settings)
    assert repeat_run(read_bundle(io.BytesIO(make_bundle(fitted, workspace)), workspace)).is_same
    bare = read_bundle(io.BytesIO(make_bundle(fitted, workspace, Sharing(mask_handles=True, text=False))), workspace)
    assert np.array_equal(bare.row_labels, fitted.row_labels)
    assert bare.result.tables.keys() == fitted.result.tables.keys()
    assert "The number of topics was" in methods_of(bare)[1]


def test_a_repeat_says_how_many_labels_differ(files, cli, tmp_path):
    def move_three(shares):
        return np.vstack([np.roll(shares[:3], 1, axis=1), shares[3:]])

    (tmp_path / "b.zip").write_bytes(zipped(with_array(files, "result.npz", "post_topic", move_three)).getvalue())
    repeated = cli("repeat", tmp_path / "b.zip")
    assert repeated.exit_code == 1 and "not the same" in repeated.stdout and "298 of the 301" in repeated.stdout


def test_out_leaves_another_zip_alone(run, cli, tmp_path):
    write_run_folder(run, tmp_path / "run")
    (tmp_path / "mine.zip").write_bytes(mine := zipped({"notes.txt": "mine"}).getvalue())
    assert cli("bundle", tmp_path / "run", "--out", tmp_path / "mine.zip").exit_code == 2
    assert (tmp_path / "mine.zip").read_bytes() == mine


DAMAGE = {
    "a path that climbs": lambda f: {**f, "../../../outside.json": "{}"},
    "a program": lambda f: {**f, "sitecustomize.py": "pass"},
    "a missing file": lambda f: {name: data for name, data in f.items() if name != "corpus.npz"},
    "a cut table": lambda f: {**f, "dataset.parquet": f["dataset.parquet"][:-99]},
    "a pickle": lambda f: with_array(f, "corpus.npz", "rows", lambda rows: rows.astype(object)),
    "packed arrays": lambda f: with_array(f, "corpus.npz", "rows", np.copy, np.savez_compressed),
    "a word past the vocabulary": lambda f: with_array(f, "corpus.npz", "words", lambda words: words + 5),
    "posts out of order": lambda f: with_array(f, "corpus.npz", "starts", lambda starts: starts[::-1]),
    "a post past the table": lambda f: with_array(f, "corpus.npz", "rows", lambda rows: rows + 9),
    "too few shares": lambda f: with_array(f, "result.npz", "post_topic", lambda shares: shares[1:]),
    "shares that are no numbers": lambda f: with_array(f, "result.npz", "post_topic", lambda shares: shares * np.nan),
    "a wrong count": lambda f: with_json(f, "run.json", posts=7),
    "a wrong date": lambda f: with_json(f, "run.json", created="soon"),
    "an unknown model": lambda f: with_json(f, "run.json", model="os.system"),
    "a bad setting": lambda f: with_json(f, "run.json", settings={"seed": 0, "topics": -1}),
    "an unknown column": lambda f: with_json(f, "dataset.json", text_column="gone"),
    "a table elsewhere": lambda f: with_json(f, "result.json", tables=["../../other"]),
    "an edit of no topic": lambda f: {**f, "edits.json": json.dumps([dataclasses.asdict(Edit("hide", (9,)))])},
    "a choice that names an address": lambda f: with_json(f, "surroundings.json", choices={"scheduler.POSTS": "x"}),
    "a mark that is no number": lambda f: with_json(f, "surroundings.json", choices={"marks.of-POSTS": {"a": "b"}}),
    "an event without a day": lambda f: with_json(f, "surroundings.json", events=[["soon", "Storm"]]),
    "a series without points": lambda f: with_json(f, "surroundings.json", series=["Rain", "{}"]),
    "an unknown emotion": lambda f: with_json(f, "surroundings.json", lexicon={"entries": [["a", "b", 5, 1, False]]}),
    "deep JSON": lambda f: {**f, "corpus.json": "[" * 100_000},
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_bundle_gets_a_plain_message_and_leaves_nothing(files, workspace, damage):
    before = set(workspace.root.parent.rglob("*"))
    with pytest.raises(InputError, match=r"^This bundle is damaged \(.+\)\. Ask for it again\.$"):
        read_bundle(zipped(DAMAGE[damage](files)), workspace)
    assert set(workspace.root.parent.rglob("*")) == before


def test_changed_bytes_are_refused_or_harmless(run, workspace):
    whole, rng = make_bundle(run, workspace), np.random.default_rng(0)
    for place in [*rng.integers(len(whole), size=15), *rng.integers(len(whole) - 800, len(whole), size=60)]:
        changed = bytearray(whole)
        changed[place] ^= 0xFF
        try:
            opened = read_bundle(io.BytesIO(changed), workspace)
        except InputError:
            continue
        pd.testing.assert_frame_equal(opened.posts(), run.posts())
    with pytest.raises(InputError, match="only a part"):
        read_bundle(io.BytesIO(whole[:-40]), workspace)


def test_a_bundle_past_the_limit_is_refused(files, workspace, impose):
    impose(size=2**20)
    with pytest.raises(InputError, match="may hold 1 MB"):
        read_bundle(zipped({**files, "README.txt": bytes(2**21)}), workspace)
    repeats = pd.DataFrame({"text": ["x" * 1000] * 5000}).to_parquet()
    with pytest.raises(InputError, match="encoded in a way"):
        read_bundle(zipped({**files, "dataset.parquet": repeats}), workspace)


def test_a_named_file_is_read_only_on_the_users_word(run, cli, workspace, tmp_path):
    vectors, words = tmp_path / "vectors.txt", run.corpus.vocabulary
    rows = np.random.default_rng(0).normal(size=(len(words), 4))
    lines = [f"{word} {' '.join(map(str, row))}" for word, row in zip(words, rows, strict=True) if " " not in word]
    vectors.write_text("\n".join([f"{len(lines)} 4", *lines]))
    fitted = topiclab.fit(run.dataset, model="wetm-like", topics=3, sweeps=10, word_vectors=str(vectors))
    (bundle := tmp_path / "b.zip").write_bytes(make_bundle(fitted, workspace))
    for command in ("open", "repeat"):
        refused = cli(command, bundle)
        assert refused.exit_code == 2 and "vectors.txt" in refused.stderr and "--word-vectors" in refused.stderr
    assert not workspace.items("runs")
    assert cli("repeat", bundle, "--word-vectors", vectors.rename(tmp_path / "my copy.txt")).exit_code == 0
