"""Programs that follow the released manual keep working: its commands and Python examples, word for word."""

import gzip
import importlib
import os
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import pytest
import uvicorn
from click.testing import CliRunner

import topiclab
from tests.downloads import downloaded
from topiclab import cli
from topiclab.bundled import ASSETS
from topiclab.serving import access
from topiclab.vectors.encoder import DEFAULT_ENCODER

# Each script runs in a folder of its own. After the # stand the files that the line must leave.
SCRIPTS = {
    "fit and share": """
        topiclab fit posts.csv --out run  # run/posts.csv run/words.csv run/run.json
        topiclab report run --out report.html  # report.html
        topiclab label run posts.csv --out new.csv  # new.csv
        topiclab bundle run --out study.zip  # study.zip
        topiclab open study.zip
        topiclab repeat study.zip""",
    "models": """
        topiclab models ps-wetm
        topiclab fit posts.csv --out run --model weighted-lda --weighting bdc
        topiclab fit posts.csv --out run --model gpu-dmm --word-vectors vectors.txt.gz
        topiclab fit posts.csv --out run --model ps-wetm --topics 20
        topiclab fit posts.csv --out run --model lda --added-words 3
        topiclab fit assets/demo/synthetic_chinese.csv --model ps-wetm --out run""",
    "many topics": "topiclab fit posts.csv --out run --model dmm --topics 500  # run/words.csv",
    "encoder": """
        topiclab fit posts.csv --model bertopic-teen --domain-words terms.txt --out run
        topiclab ablation posts.csv --out ablation  # ablation/ablation.csv""",
    "reading": """
        topiclab read posts.xlsx
        topiclab read may.csv june.csv --text-column 微博正文 --time-zone Asia/Shanghai
        topiclab fit posts.csv --out run --stop-words stop.txt --dictionary "深港通,type 2 diabetes" --from-date 2020-02
        topiclab emotions posts.csv --out emotions --period month  # emotions/periods.csv emotions/totals.csv""",
    "time": """
        topiclab fit posts.csv --model psolda --slice-length week --window-slices 2 --out run
        topiclab windows posts.csv --out scores  # scores/perplexity.csv
        topiclab periods posts.csv --period two-months --model lda --topics 5,10,20 --out periods  # periods/periods.csv
        """,
    "compare": """
        topiclab compare posts.csv --models fusion,lda --topics 5,10,20,30 --seeds 3 --out compared  # compared/scores.csv
        topiclab compare posts.csv --models lda --topics 20 --vary alpha=0.05,0.1,0.5 --vary stemming=yes,no --out priors
        topiclab compare posts.csv --preset weighting --judges 10 --out by-year  # by-year/summary.csv
        topiclab compare posts.csv --preset ps-wetm --out comparison  # comparison/summary.tex""",
    "cluster": """
        topiclab compare posts.csv --models fusion,lda --topics 10-50:10 --out compared --scheduler tcp://127.0.0.1:8786""",
    "judges": """
        topiclab fit posts.csv --out run-a --topics 5
        topiclab fit posts.csv --out run-b --topics 6
        topiclab judge create run-a run-b --judges 10
        topiclab judge serve --host 0.0.0.0
        topiclab judge links --out cards  # cards/cards.html
        topiclab judge results --out results  # results/answers.csv""",
    "app": """
        topiclab app
        topiclab app --classroom""",
}
POSTS = {"many topics": 520, "time": 600, "judges": 300}

PYTHON = """
import pandas, topiclab

run = topiclab.fit(pandas.read_csv("posts.csv"))  # or fit(frame, "lda", topics=20)
run.words()  # each topic's ranked words
run.posts()  # your table, with each post's topic

from topiclab.edits import Edit
from topiclab.workflow.edits import edited_run, split_edit

run = edited_run(run, [Edit("merge", (2, 5)), Edit("rename", (2,), "Vaccines"), Edit("theme", (1, 2), "Health")])
run = edited_run(run, [*run.edits, split_edit(run, 1)])
topiclab.save(run, "run")

from topiclab.api import read
from topiclab.workflow.emotions import find_emotions

emotions = find_emotions(read("posts.csv"))
emotions.posts(), emotions.periods("week"), emotions.shares("week"), emotions.totals(), emotions.words()
"""
PYTHON_ON_A_SAVED_RUN = """
from pathlib import Path
from topiclab.workflow.edits import open_run
from topiclab.workflow.report import labelled_table, make_report

run = open_run(Path("my-run"))
table = labelled_table(run)
Path("report.html").write_bytes(make_report(run, title="Health news"))
"""
PYTHON_WITH_THE_ENCODER = """
from topiclab.vectors.encoder import DEFAULT_ENCODER, encode
vectors = encode(pyarrow.array(["Flu season starts early", "流感来得早"]), DEFAULT_ENCODER)
"""
NAMES = {
    "": "read fit label emotions save load InputError",
    ".api": "read",
    ".text": "Preparation",
    ".reading": "read_files read_pasted read_frame ReadOptions",
    ".edits": "Edit",
    ".executor": "on_cluster",
    ".vectors.encoder": "encode",
    ".workflow.edits": "open_run edited_run split_edit",
    ".workflow.emotions": "find_emotions",
    ".workflow.report": "labelled_table make_report",
    ".workflow.judging": "create_study open_study study_results",
    ".workflow.periods": "fit_periods",
    ".workflow.online": "perplexity_by_window",
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TOPICLAB_THREADS", "1")  # so that a grid starts no pool
    monkeypatch.setenv(access.CLASSROOM, "")
    # Servers are started elsewhere in the suite. Here their commands run up to that point.
    monkeypatch.setattr(os, "execv", lambda *_: None)
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)


def lay_out_files(posts):
    posts.to_csv("posts.csv", index=False)
    posts.to_excel("posts.xlsx", index=False)
    for month in ("may", "june"):
        posts.rename(columns={"text": "微博正文"}).to_csv(f"{month}.csv", index=False)
    words = sorted(set(" ".join(posts["text"]).split()))
    for name in ("terms.txt", "stop.txt"):
        Path(name).write_text("\n".join(words[:2]), "utf-8")
    vectors = np.random.default_rng(0).normal(size=(len(words), 8)).round(3)
    lines = [f"{word} {' '.join(map(str, vector))}" for word, vector in zip(words, vectors, strict=True)]
    Path("vectors.txt.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
    Path("assets/demo").mkdir(parents=True)
    pd.read_csv(ASSETS / "demo/synthetic_chinese.csv").iloc[::50].to_csv("assets/demo/synthetic_chinese.csv")


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    where = {"host": "127.0.0.1", "scheduler_port": 8786, "protocol": "tcp", "dashboard_address": None}
    with distributed.LocalCluster(n_workers=1, processes=False, **where):
        yield


@pytest.mark.parametrize("name", SCRIPTS)
def test_commands(name, planted_posts, request):
    posts = planted_posts(POSTS.get(name, 70), topics=6, length=6)
    if name == "encoder":
        downloaded(DEFAULT_ENCODER)
        posts = pd.read_csv(ASSETS / "demo/synthetic_english.csv").iloc[::30]
    if name == "cluster":
        request.getfixturevalue("cluster")
    lay_out_files(posts)
    for line in SCRIPTS[name].strip().splitlines():
        command, _, files = line.partition("#")
        done = CliRunner().invoke(cli.topiclab, shlex.split(command)[1:], catch_exceptions=False)
        assert done.exit_code == 0 and " failed: " not in done.output, (command, done.output)
        assert all(Path(file).stat().st_size for file in files.split())


def test_python_examples():
    shutil.copy(ASSETS / "demo/synthetic_english.csv", "posts.csv")
    exec(PYTHON, names := {})
    assert "2. Vaccines" in topiclab.load("run").topic_names
    assert len(names["emotions"].posts()) == len(names["run"].posts())
    Path("run").rename("my-run")
    exec(PYTHON_ON_A_SAVED_RUN, names)
    assert "Health" in set(names["table"]["topiclab_theme"]) and "Health news" in Path("report.html").read_text("utf-8")


def test_the_encoders_example():
    downloaded(DEFAULT_ENCODER)
    exec(PYTHON_WITH_THE_ENCODER, names := {"pyarrow": pyarrow})
    assert names["vectors"][0] @ names["vectors"][1] > 0.5


@pytest.mark.parametrize("module", NAMES)
def test_names(module):
    assert all(callable(getattr(importlib.import_module(f"topiclab{module}"), name)) for name in NAMES[module].split())


def test_every_released_flag_is_still_taken():
    for line in Path(__file__).with_name("released_flags.txt").read_text().splitlines():
        command, _, flags = line.partition(": ")
        help = CliRunner().invoke(cli.topiclab, [*command.split(), "--help"], terminal_width=500).output
        assert set(flags.split()) <= set(re.findall(r"--[\w-]+", help)), command
