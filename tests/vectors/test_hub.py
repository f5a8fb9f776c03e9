"""Downloads from a stand-in for the hub on this machine. Each is a process: the library reads its settings once."""

import contextlib
import json
import os
import select
import socket
import socketserver
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

FILES = {"config.json": b"{}", "modules.json": b"[]", "model.safetensors": b"weights" * 100}
DOWNLOAD = """
from topiclab import InputError
from topiclab.progress import SILENT
from topiclab.vectors.encoder.files import model_folder
try:
    print(len((model_folder("owner/tiny", SILENT) / "model.safetensors").read_bytes()), "bytes")
except InputError as error:
    print(error)
"""


class Hub(BaseHTTPRequestHandler):
    """The server's `trouble` is what it does to paths that hold its `where`."""

    def do_GET(self):
        trouble = self.server.trouble if self.server.where in self.path else None
        name, headers = self.path.rpartition("/")[2], {}
        if trouble == "silence":
            self.rfile.read()
            return
        if isinstance(trouble, int) or "xet" in self.path:
            status, body = trouble or 403, b"No."
        elif trouble == "login":
            status, body = 200, b"<html>Please log in</html>"
        elif self.path.startswith("/api/"):
            status, body = 200, json.dumps({"id": "owner/tiny", "siblings": [{"rfilename": f} for f in FILES]}).encode()
        else:
            status, body = 200, FILES[name]
            headers = {"X-Repo-Commit": "a" * 40, "ETag": f'"{len(body):040}{len(name)}"'}
            if name == "model.safetensors":
                headers |= {"X-Xet-Hash": "b" * 64, "X-Xet-Refresh-Route": f"http://{self.headers['Host']}/xet"}
        self.send_response(status)
        for header, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(header, value)
        self.end_headers()
        self.wfile.write(body * (self.command == "GET"))

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class Socks(socketserver.BaseRequestHandler):
    """A SOCKS5 proxy that leads to the stand-in, whatever is asked for."""

    def handle(self):
        for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
            self.request.recv(300)
            self.request.sendall(answer)
        self.server.was_used = True
        with socket.create_connection(self.server.target) as hub:
            other = {hub: self.request, self.request: hub}
            while data := (ready := select.select(list(other), [], [])[0][0]).recv(65536):
                other[ready].sendall(data)


@contextlib.contextmanager
def serving(handler, **facts):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        vars(server).update(facts)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def download(tmp_path):
    def download(address, **settings):
        kept = {k: v for k, v in os.environ.items() if not (k.startswith("HF_") or k.lower().endswith("_proxy"))}
        settings |= {"HF_ENDPOINT": "http://{}:{}".format(*address), "HF_HOME": tmp_path, "XDG_CACHE_HOME": tmp_path}
        done = subprocess.run([sys.executable, "-c", DOWNLOAD], env=kept | settings, capture_output=True, timeout=100)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout.decode()

    return download


@pytest.fixture
def closed_port():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and never listening
        yield closed.getsockname()


def test_a_mirror_whose_xet_storage_refuses_works_also_through_a_socks_proxy(download):
    with serving(Hub, trouble=None, where="") as hub, serving(Socks, target=hub.server_address) as proxy:
        assert download(hub.server_address, ALL_PROXY=f"socks5://127.0.0.1:{proxy.server_port}").strip() == "700 bytes"
    assert proxy.was_used


@pytest.mark.parametrize(
    ("trouble", "where", "cause"),
    [
        ("login", "", "a network's login page"),
        ("login", "resolve", "a network's login page"),
        (403, "", "refused access (HTTP 403)"),
        (429, "resolve", "too many requests (HTTP 429)"),
        (503, "", "out of service (HTTP 503)"),
        (404, "", "does not offer a model of that name"),
        ("silence", "safetensors", "timed out"),
    ],
)
def test_the_cause_is_named(download, trouble, where, cause):
    with serving(Hub, trouble=trouble, where=where) as hub:
        said = download(hub.server_address, HF_HUB_DOWNLOAD_TIMEOUT="1" if trouble == "silence" else "30")
    assert cause in said and f"127.0.0.1:{hub.server_port}" in said


def test_a_proxy_of_an_unknown_kind_is_named(download, closed_port):
    assert "The proxy cannot be used" in download(closed_port, ALL_PROXY="socks://{}:{}".format(*closed_port))


@pytest.mark.parametrize("offline", ["0", "1"])
def test_no_connection(download, closed_port, offline):
    said = download(closed_port, HF_HUB_OFFLINE=offline)
    assert "Check the internet connection" in said and "HF_ENDPOINT" in said
