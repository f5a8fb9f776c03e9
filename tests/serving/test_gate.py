import pytest
from click.testing import CliRunner
from starlette.responses import PlainTextResponse
from starlette.testclient import TestClient
from starlette.websockets import WebSocket, WebSocketDisconnect

from topiclab.cli import topiclab
from topiclab.serving import access, gate, policy

PATHS = ("/", "/topics", "/media/posts.csv", "/_stcore/metrics", "/_stcore/upload_file/a/b", "/_stcore/health/../x")
PAGE = {"Accept": "text/html"}


async def private_app(scope, receive, send):
    if scope["type"] == "websocket":
        await WebSocket(scope, receive, send).accept()
    else:
        await PlainTextResponse("private")(scope, receive, send)


@pytest.fixture
def visit(monkeypatch):
    """A browser in front of the gate. No socket is opened: the addresses are only what the gate is told."""

    def visit(listening="0.0.0.0", reached="127.0.0.1", password="", classroom=""):
        monkeypatch.setenv(access.PASSWORD, password)
        monkeypatch.setenv(access.CLASSROOM, classroom)
        return TestClient(gate.Gate(private_app, lambda: listening), f"http://{reached}:8501", follow_redirects=False)

    return visit


def connects(client, **headers):
    try:
        with client.websocket_connect(f"ws://{client.base_url.host}:8501/_stcore/stream", headers=headers):
            return True
    except WebSocketDisconnect:
        return False


def sees_anything(client):
    replies = [client.request(method, path) for path in PATHS for method in ("GET", "POST", "PUT", "DELETE")]
    return connects(client) or any("private" in reply.text for reply in replies)


@pytest.mark.parametrize(
    ("listening", "reached", "is_open"),
    [
        ("127.0.0.1", "127.0.0.1", True),
        ("localhost", "127.0.0.1", True),
        ("0.0.0.0", "127.0.0.1", False),
        (None, "127.0.0.1", False),
        ("127.0.0.1", "192.0.2.1", False),
    ],
)
def test_without_a_password_only_a_loopback_server_shows_anything(visit, listening, reached, is_open):
    assert sees_anything(visit(listening, reached)) == is_open


@pytest.mark.parametrize("classroom", ["", "1"])
def test_the_password_guards_every_way_in(visit, classroom):
    client = visit(password="口令 & more", classroom=classroom)
    assert not sees_anything(client)
    for guess in ("", "口令", access.PASS):
        assert client.post("/sign-in", data={"password": guess}).status_code == 401
    client.cookies[access.PASS_COOKIE] = access.new_visitor_cookie()
    assert not sees_anything(client)
    client.cookies.clear()
    assert client.post("/sign-in", data={"password": "口令 & more"}).status_code == 303
    assert client.get("/", headers=PAGE).text == "private" and connects(client)
    assert not connects(client, origin="http://127.0.0.1:9")


def test_guessing_is_slowed(visit):
    client = visit(password="right")
    codes = [client.post("/sign-in", data={"password": guess}).status_code for guess in ["wrong"] * 10 + ["right"]]
    assert codes == [401] * 10 + [429]


def test_a_visitor_gets_a_name_of_their_own_and_the_teacher_needs_the_key(visit):
    first, second = visit(classroom="1"), visit(classroom="1")
    assert not connects(first)
    for client in (first, second):
        client.get("/", headers=PAGE)
    name = access.visitor_name(first.cookies)
    first.get("/topics", headers=PAGE)
    assert name == access.visitor_name(first.cookies) != access.visitor_name(second.cookies) and connects(first)
    assert [first.get(path).status_code for path in ("/teacher", "/teacher?key=1", "/_stcore/metrics")] == [403] * 3
    assert not access.is_teacher(first.cookies)
    second.get(f"/teacher?key={access.TEACHER_KEY}")
    assert access.is_teacher(second.cookies)
    assert access.visitor_name({access.VISITOR_COOKIE: "../../runs"}) is None
    assert first.get("/", headers={"Host": "rebound.example"}).status_code == 403


def test_after_a_restart_the_teacher_is_no_visitor_unless_they_ask_to_be(visit, monkeypatch):
    client = visit(classroom="1")
    client.get("/", headers=PAGE)
    client.get(f"/teacher?key={access.TEACHER_KEY}")
    monkeypatch.setattr(access, "TEACHER_KEY", "second")
    assert not sees_anything(client) and "restarted" in client.get("/topics", headers=PAGE).text
    client.get("/teacher?key=second")
    assert access.is_teacher(client.cookies) and connects(client)
    monkeypatch.setattr(access, "TEACHER_KEY", "third")
    client.get("/visitor")
    assert not access.is_teacher(client.cookies) and connects(client)


def test_a_visitor_cannot_upload_without_end(visit, monkeypatch):
    monkeypatch.setattr(policy, "UPLOAD_MEGABYTES", 1)
    client = visit(classroom="1")
    client.get("/", headers=PAGE)
    assert [client.put(PATHS[4], content=bytes(2**20)).status_code for _ in range(6)] == [200] * 5 + [413]
    assert client.put(PATHS[4], content=iter([b"of no stated length"])).status_code == 413


def test_the_command_refuses_an_open_host(monkeypatch):
    monkeypatch.delenv(access.PASSWORD, raising=False)
    result = CliRunner().invoke(topiclab, ["app", "--host", "0.0.0.0"])
    assert result.exit_code == 2 and "TOPICLAB_PASSWORD" in result.stderr
