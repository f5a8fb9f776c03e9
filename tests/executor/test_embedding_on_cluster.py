"""Encoding and DDEO give on a cluster what they give here."""

import numpy as np
import pandas as pd

from tests.downloads import SMALL_ENCODER, downloaded
from topiclab.bundled import ASSETS
from topiclab.executor import on_cluster
from topiclab.reading import read_frame
from topiclab.text import Preparation
from topiclab.vectors import encoder
from topiclab.workflow.fit import fit_dataset


def test_bertopic_teen(cluster, monkeypatch):
    monkeypatch.setattr(encoder, "_TEXTS_PER_STEP", 64)
    dataset = read_frame(pd.read_csv(ASSETS / "demo" / "synthetic_english.csv").head(150))
    settings = {"encoder": downloaded(SMALL_ENCODER)}
    here = fit_dataset(dataset, "bertopic-teen", settings, Preparation()).result
    monkeypatch.delattr(encoder, "_load")  # so that nothing can be encoded in this process
    with on_cluster(cluster.scheduler_address):
        there = fit_dataset(dataset, "bertopic-teen", settings, Preparation()).result
    np.testing.assert_array_equal(here.labels, there.labels)
    pd.testing.assert_frame_equal(here.tables["ddeo"], there.tables["ddeo"])
