import pytest

from tests.features.judging.worked_case import make_study
from topiclab.store.workspace import Workspace


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setenv("TOPICLAB_HOME", str(tmp_path / "home"))
    return Workspace.open()


@pytest.fixture
def study(workspace):
    return make_study(workspace)
