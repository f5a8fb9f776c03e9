"""A stand-in for an OpenAI-compatible server, on this machine. Its answers are made up."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "sk-secret-0123456789"


def send(handler, status, body, **headers):
    content = (body if isinstance(body, str) else json.dumps(body)).encode()
    handler.send_response(status)
    for name, value in {"content-type": "application/json", "content-length": len(content), **headers}.items():
        handler.send_header(name, value)
    handler.end_headers()
    handler.wfile.write(content)


def saying(text, model="tiny-1"):
    return lambda handler: send(handler, 200, {"model": model, "choices": [{"message": {"content": text}}]})


def failing(status, body="", **headers):
    return lambda handler: send(handler, status, body, **headers)


def helpful(handler):
    fields = handler.body["response_format"]["json_schema"]["schema"]["required"]
    number = len(handler.server.requests)
    saying(json.dumps({field: f"<b>{field}</b> *{number}*" for field in fields}))(handler)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.requests.append(self)
        with contextlib.suppress(ConnectionError):
            (self.server.script.pop(0) if self.server.script else helpful)(self)

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """It answers as `script` says, and then helpfully."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.requests, self.has_ended = [], [], threading.Event()
        self.address = f"http://127.0.0.1:{self.server_port}/v1"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    @property
    def texts(self):
        return [message["content"] for request in self.requests for message in request.body["messages"]]

    def server_close(self):
        self.has_ended.set()
        self.shutdown()
        super().server_close()
