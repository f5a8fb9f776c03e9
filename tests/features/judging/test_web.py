import contextlib
import http.client
import random
import re
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlencode

import pytest
from starlette.testclient import TestClient

from tests.features.judging.worked_case import planted_run
from topiclab.errors import InputError
from topiclab.features.judging.items import BAD, GOOD, PRECISION, Answer, marks_of
from topiclab.features.judging.study import KIND
from topiclab.features.judging.web import serving
from topiclab.features.judging.web.app import judges_app
from topiclab.features.judging.web.serving import BackgroundServer
from topiclab.workflow.judging import StudyDesign, create_study, open_study


@pytest.fixture
def client(workspace):
    return TestClient(judges_app(workspace))


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def test_without_a_good_token_every_address_shows_the_same_nothing(study, client, workspace):
    revoked, renewed, kept = study.judges()
    assert all(client.get(f"/j/{judge.token}/1").status_code == 200 for judge in study.judges())
    study.revoke(revoked)
    study.renew(renewed)
    tokens = ["", "None", "0" * 32, kept.token[:-1], "' OR ''='", "%25", "%00", revoked.token, renewed.token]
    paths = [f"/j/{token}{page}" for token in tokens for page in ("", "/1", "/1/help", "/9/words", "/language")]
    paths += ["/", "/judges", "/topics", "/data", "/export", "/_stcore/stream", "/media/a.csv", "/study.sqlite"]
    paths += [f"/j/{kept.token}/{page}" for page in ("0", "11", "results", "..%2f..%2fstudy.sqlite")]
    replies = [client.request(method, path, data={"choice": "0"}) for path in paths for method in ("GET", "POST")]
    assert {(reply.status_code, reply.text) for reply in replies} == {(404, client.get("/").text)}
    assert study.answers() == []
    workspace.delete(KIND, study.folder.name)
    assert client.get(f"/j/{kept.token}").status_code == 404


def test_pages_show_no_model_and_no_other_judge_and_keep_words_as_text(study, client):
    judge, other, _ = study.judges()
    places = [f"/j/{judge.token}/{place}{page}" for place in range(1, 11) for page in ("", "/help", "/words")]
    before = [client.get(path).text for path in places]
    study.record(other, dict.fromkeys(range(10), Answer(0)))
    assert [client.get(path).text for path in places] == before
    pages = " ".join(before)
    assert not re.search(f"alpha|beta|DataFrame|{other.token}|{judge.seed}|<i>", pages) and "&lt;i&gt;x1" in pages


def test_taps_are_kept_and_a_judge_goes_on_where_they_were(study, client):
    judge = study.judges()[0]
    home, item = f"/j/{judge.token}", judge.order(study.items)[6]
    for place in range(1, 7):
        client.post(f"{home}/{place}", data={"skip": 1})
    assert client.post(f"{home}/7", data={"choice": GOOD}).url.path == f"{home}/7/words"
    client.post(f"{home}/7/words", data={"wrong": [2]})
    assert study.answers_of(judge)[item] == Answer(GOOD, marks_of(20, [2], []), finished=False)
    assert f'class="primary" href="{home}/7"' in client.get(home).text
    assert 'value="2" checked' in client.post(f"{home}/7", data={"choice": GOOD}).text
    client.post(f"{home}/7/words", data={"wrong": [2, 3], "confirm": 1})
    assert study.answers_of(judge)[item] == Answer(GOOD, marks_of(20, [2, 3], []))
    client.post(f"{home}/7", data={"choice": BAD})
    client.post(f"{home}/7/words", data={"wrong": [4]})
    assert study.answers_of(judge)[item] == Answer(BAD)


def test_the_language_follows_the_browser_until_the_judge_picks(study, client):
    home, chinese = f"/j/{study.judges()[0].token}", {"Accept-Language": "zh-CN,zh"}
    assert "感谢" in client.get(home, headers=chinese).text
    assert "Which word" in client.post(f"{home}/language", data={"language": "en", "here": "/1"}, headers=chinese).text


@pytest.mark.parametrize(
    ("page", "form"),
    [
        ("1", {}),
        ("1", {"choice": 6}),
        ("1", {"choice": -1}),
        ("1", {"choice": [0, 1]}),
        ("1", {"choice": 0, "more": "x" * 5000}),
        ("1/words", {"confirm": 1}),
        ("7", {"choice": 2}),
        ("7/words", {"confirm": 1, "wrong": 20}),
        ("language", {"language": "../en"}),
        ("language", {"language": "en", "here": "/../../x"}),
    ],
)
def test_a_malformed_answer_is_refused(study, client, page, form):
    reply = client.post(f"/j/{study.judges()[0].token}/{page}", data=form, follow_redirects=False)
    assert 400 <= reply.status_code < 500 and study.answers() == []


def test_the_app_starts_and_stops_the_server_and_a_busy_port_is_explained(workspace, port):
    server = BackgroundServer()
    with socket.create_server(("127.0.0.1", port)), pytest.raises(InputError, match="cannot listen"):
        server.start(workspace, "127.0.0.1", port)
    server.start(workspace, "127.0.0.1", port)
    try:
        assert serving.addresses(workspace) == [f"http://127.0.0.1:{port}"]
        with pytest.raises(InputError, match="running already"):
            BackgroundServer().start(workspace, "127.0.0.1", port)
        server._process.stdin.close()  # as when the app is killed
        server._process.wait(60)
    finally:
        server.stop()
    assert not serving.is_serving(workspace)


def test_thirty_judges_lose_no_answer_though_the_server_is_killed(workspace, port):
    sources = [planted_run(name, list("abcdef")) for name in "AB"]
    study = open_study(workspace, create_study(workspace, sources, StudyDesign(judges=30, intrusion_posts=3)))
    acknowledged, interrupted, stop = {}, set(), threading.Event()

    def post(judge, page, form):
        """As the form's script does: again and again until the server has taken it."""
        while not stop.is_set():
            with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=300)) as connection:
                try:
                    connection.request("POST", f"/j/{judge.token}/{page}", urlencode(form, doseq=True))
                    assert connection.getresponse().status == 303
                    return
                except OSError:
                    interrupted.add(judge.id)
                    time.sleep(0.2)
        raise AssertionError("the server did not come back")

    def sit(judge):
        rng = random.Random(judge.id)
        for place, item_id in enumerate(judge.order(study.items), 1):
            item = study.items[item_id]
            if item.task == PRECISION:
                wrong = rng.sample(range(20), 3)
                post(judge, place, {"choice": GOOD})
                post(judge, f"{place}/words", {"wrong": wrong, "confirm": 1})
                acknowledged[judge.id, item_id] = Answer(GOOD, marks_of(20, wrong, []))
            else:
                choice = rng.randrange(len(item.options))
                post(judge, place, {"choice": choice})
                acknowledged[judge.id, item_id] = Answer(judge.option_order(item_id, item)[choice])

    def stored():
        return {(given.judge, given.item): given.answer for given in study.answers()}

    with ThreadPoolExecutor(30) as pool, contextlib.ExitStack() as ending:
        ending.callback(stop.set)
        sittings = [pool.submit(sit, judge) for judge in study.judges()]
        for kill_at in (300, 650, 900):
            with subprocess.Popen([sys.executable, "-m", "topiclab", "judge", "serve", f"--port={port}"]) as server:
                while len(acknowledged) < kill_at and server.poll() is None and not all(s.done() for s in sittings):
                    time.sleep(0.01)
                    if kill_at == 300:
                        interrupted.clear()
                server.kill()
            assert dict(acknowledged).items() <= stored().items()
    assert [sitting.exception() for sitting in sittings] == [None] * 30
    assert len(interrupted) > 20
    assert len(acknowledged) == 30 * len(study.items) == 900 and stored() == acknowledged
