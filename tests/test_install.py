"""topiclab as a wheel outside the checkout, on a computer that lacks the neural libraries."""

import os
import subprocess
import sys

import pandas as pd
import pytest
from packaging.requirements import Requirement

import topiclab
from topiclab.bundled import APP_FOLDER
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import make_bundle
from topiclab.workflow.demo import demo_dataset

WITHOUT_NEURAL_LIBRARIES = """
import sys
sys.modules.update(dict.fromkeys("torch transformers sentence_transformers bertopic umap onnx onnxruntime".split()))
"""
OPEN_THE_APP = """
import sys
from streamlit.testing.v1 import AppTest
from topiclab import bundled

assert bundled.APP_FOLDER.is_relative_to(sys.argv[1]) and (bundled.APP_FOLDER / ".streamlit/config.toml").exists()
sys.path.insert(0, str(bundled.APP_FOLDER))
app = AppTest.from_string("import app; app.main()", default_timeout=100).run()
assert not app.exception and app.title[0].value == "topiclab"
app.switch_page(str(bundled.APP_FOLDER / "pages/model.py")).run()
assert not app.exception and not app.error
place = [title.split(":")[0] for title in app.selectbox[0].options].index("ps-wetm")
print(app.selectbox[0].set_value(place).run().error[0].value)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, APP_FOLDER]
    subprocess.run(build, check=True, capture_output=True)
    install = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder / "site"]
    subprocess.run([*install, *folder.glob("*.whl")], check=True)
    (folder / "site" / "sitecustomize.py").write_text(WITHOUT_NEURAL_LIBRARIES)
    return folder / "site"


@pytest.fixture
def python(site, tmp_path):
    def python(*arguments, exit_code=0):
        elsewhere = os.environ | {"PYTHONPATH": str(site), "PYTHONHASHSEED": "7"}
        done = subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=elsewhere, capture_output=True)
        assert done.returncode == exit_code, done.stderr.decode()
        return (done.stdout + done.stderr).decode()

    return python


def test_the_app_opens_and_says_why_a_model_is_missing(python, site):
    workspace = Workspace.open()
    workspace.remember(dataset=workspace.add_dataset(demo_dataset("english")))
    assert "This needs torch" in python("-c", OPEN_THE_APP, site)


def test_the_command_fits_repeats_a_bundle_and_writes_a_report(python, site, tmp_path):
    run, demo = (
        topiclab.fit(demo_dataset("chinese"), topics=6),
        site / "topiclab/_app/assets/demo/synthetic_chinese.csv",
    )
    (tmp_path / "b.zip").write_bytes(make_bundle(run, Workspace(tmp_path)))
    python("-m", "topiclab", "fit", demo, "--topics", "6", "--out", "run")
    assert "labels are the same" in python("-m", "topiclab", "repeat", "b.zip", "--out", "again")
    for folder in ("run", "again"):
        assert pd.read_csv(tmp_path / folder / "posts.csv")["topic"].fillna(0).tolist() == (run.row_labels + 1).tolist()
    python("-m", "topiclab", "report", "again", "--out", "report.html")
    assert next(iter(run.topic_words(0))) in (tmp_path / "report.html").read_text("utf-8")
    said = python("-m", "topiclab", "fit", demo, "--model", "bertopic", "--out", "no", exit_code=2)
    assert "This needs onnx, onnxruntime, bertopic, umap" in said


@pytest.mark.parametrize(
    ("system", "machine", "release", "has_torch"),
    [
        ("linux", "x86_64", "6.8.0-22.generic", True),
        ("win32", "AMD64", "11", True),
        ("win32", "ARM64", "11", False),
        ("darwin", "arm64", "23.6.0", True),
        ("darwin", "arm64", "22.6.0", False),
        ("darwin", "x86_64", "24.1.0", False),
    ],
)
def test_torch_and_what_needs_it_are_asked_for_only_where_it_has_a_build(system, machine, release, has_torch):
    lines = [line for line in (APP_FOLDER / "requirements.txt").read_text().splitlines() if line[:1].isalpha()]
    there = {"sys_platform": system, "platform_machine": machine, "platform_release": release}
    asked = {wanted.name for wanted in map(Requirement, lines) if not wanted.marker or wanted.marker.evaluate(there)}
    assert {name in asked for name in ("torch", "sentence-transformers", "bertopic")} == {has_torch}
    assert {"numba", "llvmlite"} <= asked
