"""What differs on Windows, brought about here."""

import errno
import mimetypes
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import pytest
from PIL import ImageFont
from starlette.testclient import TestClient

from tests.features.judging.worked_case import make_study
from topiclab.charts import clouds, font
from topiclab.features.judging import study
from topiclab.features.judging.web.app import judges_app
from topiclab.store.workspace import Workspace


@pytest.mark.parametrize(("owner", "name"), [(os, "replace"), (Path, "read_bytes")])
def test_choices_wait_while_another_process_holds_their_file(monkeypatch, owner, name):
    workspace, real, refusals = Workspace.open(), getattr(owner, name), [1, 2, 3]
    workspace.remember(run="first")

    def held(*paths):
        if Path(paths[-1]).name == "state.json" and refusals and refusals.pop():
            raise PermissionError(errno.EACCES, "Access is denied")
        return real(*paths)

    monkeypatch.setattr(owner, name, held)
    workspace.remember(dataset="second")
    assert (workspace.recall("run"), workspace.recall("dataset"), refusals) == ("first", "second", [])


def test_a_study_on_a_network_share_has_an_address_that_sqlite_takes():
    address = study._address(PureWindowsPath(r"\\server\小组 #1\study.sqlite"))
    assert address == "file:////server/%E5%B0%8F%E7%BB%84%20%231/study.sqlite?mode=rw"
    assert study._address(PureWindowsPath(r"C:\a\study.sqlite")) == "file:///C:/a/study.sqlite?mode=rw"
    if sys.platform != "win32":  # where //tmp/a is /tmp/a, so that a folder can play the server
        file = make_study(Workspace.open()).file
        with closing(sqlite3.connect(study._address(PureWindowsPath(f"/{file}")), uri=True)) as database:
            assert database.execute("SELECT count(*) FROM judges").fetchone() == (3,)


def test_the_forms_script_and_style_have_their_types_whatever_the_registry_says(monkeypatch):
    mimetypes.init()
    for ending in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")
    client = TestClient(judges_app(Workspace.open()))
    assert client.get("/form.js").headers["content-type"].startswith("text/javascript")
    assert client.get("/form.css").headers["content-type"].startswith("text/css")


def test_under_a_chinese_user_name_the_font_is_not_read_for_each_word(monkeypatch, request, tmp_path):
    words = {"地铁": 3.0, "早高峰": 2.0, "tram": 1.0}
    usual = clouds.cloud_png(words)
    (home := tmp_path / "王小明").mkdir()
    path = Path(shutil.copy(font.cjk_font(), home))
    monkeypatch.setattr("platformdirs.user_cache_path", lambda *_: home)
    font.cjk_font.cache_clear()
    request.addfinalizer(font.cjk_font.cache_clear)
    monkeypatch.setattr(ImageFont, "sys", SimpleNamespace(platform="win32"))
    assert clouds.cloud_png(words) == usual
    path.unlink()
    assert clouds.cloud_png(words) == usual
    assert clouds.printed_cloud_png(words)
