import importlib
import os
import re
import sys

import numpy as np
import pandas as pd
import pytest

from tests.language_model import StandIn
from topiclab import limits

# The longest first, so that no process is left to finish one alone.
SLOW_FILES = (
    "test_inputs",
    "test_every_model",
    "test_study",
    "test_judges",
    "test_install",
    "test_classroom",
    "test_export",
)


def uses_umap(item):
    return "umap_learn" in item.name or "bertopic]" in item.name or "the_librarys" in item.name


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests share a process, and so its fixtures. So do all that run umap-learn, which compiles in each."""
    for item in items:
        group = "umap" if uses_umap(item) else "one_seed" if "fresh_processes" in item.name else item.path.stem
        item.add_marker(pytest.mark.xdist_group(group))
    items.sort(key=lambda item: (*SLOW_FILES, item.path.stem).index(item.path.stem))


def pytest_runtest_setup(item):
    """On import, umap-learn spends most of a minute on kernels that we never call. Leave them until they are called."""
    if not uses_umap(item) or "umap" in sys.modules:
        return
    from numba.core import decorators

    jit, unused = decorators._jit, re.compile(r"pynndescent|umap\.label_prop|umap\.layouts.*epoch")

    def jit_later(signatures, *arguments, **options):
        def decorate(kernel):
            is_unused = unused.match(f"{kernel.__module__}.{kernel.__name__}")
            return jit(None if is_unused else signatures, *arguments, **options)(kernel)

        return decorate

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decorators, "_jit", jit_later)
        importlib.import_module("umap")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"In CI a skip is a failure. {report.longrepr[2]}"
    return report


pytest_make_collect_report = pytest_runtest_makereport


@pytest.fixture(autouse=True)
def own_workspace(tmp_path_factory, monkeypatch):
    """No test touches the workspace of whoever runs it."""
    monkeypatch.setenv("TOPICLAB_HOME", str(tmp_path_factory.mktemp("workspace")))


@pytest.fixture
def impose():
    """Tightens these limits for the length of the test."""
    yield lambda **tighter: limits.impose(limits.Limits(**tighter))
    limits.impose(limits.Limits())


@pytest.fixture
def stand_in():
    with StandIn() as server:
        yield server


@pytest.fixture(scope="session")
def planted_posts():
    """Makes synthetic dated posts, each drawing most of its words from one of several vocabularies."""

    def spell(number):
        return "".join(
            "bcdfghjklmnpqrtvwxz"[int(digit)] + "ao"[place % 2] for place, digit in enumerate(f"{number:04}")
        )

    def make(posts=600, topics=4, length=9, words=30, seed=0):
        rng = np.random.default_rng(seed)
        labels = rng.integers(topics, size=posts)
        commonness = 1 / np.arange(3, words + 3)
        ranks = rng.choice(words, (posts, length), p=commonness / commonness.sum())
        sources = np.where(rng.random((posts, length)) < 0.85, labels[:, None], topics)
        vocabulary = np.array([spell(number) for number in range((topics + 1) * words)])
        times = np.datetime64("2024-01-01") + np.sort(rng.integers(120 * 86400, size=posts)).astype("timedelta64[s]")
        texts = [" ".join(post) for post in vocabulary[sources * words + ranks]]
        return pd.DataFrame({"text": texts, "time": times.astype(str), "planted": labels.astype(str)})

    return make
