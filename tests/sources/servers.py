"""Loopback servers that stand in for outside services, and a pace that only takes notes."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

from PIL import Image

# Tests treat the first as the open internet; the second stays private.
OUTSIDE, INSIDE = "127.0.0.1", "127.0.0.2"


def picture(width=8, height=8):
    Image.new("1", (width, height)).save(data := BytesIO(), "PNG")
    return data.getvalue()


@dataclass
class Answer:
    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location):
    return Answer(status=302, headers={"Location": location})


@dataclass
class Request:
    target: str
    path: str
    query: dict
    headers: object
    connection: object


class Server(ThreadingHTTPServer):
    """`routes` maps a path to a body, an Answer, or a function from a Request to either."""

    def __init__(self, host, tls=None):
        super().__init__((host, 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.port = self.server_address[1]
        self.url = f"http://{host}:{self.port}"
        self.routes = {}
        self.requests = []
        self.first = []
        """Answers given before any route is."""
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()

    def server_bind(self):
        """The inherited one looks the address's name up."""
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def answer(self, request):
        self.requests.append(request)
        if self.first:
            return self.first.pop(0)
        route = self.routes.get(request.path, self.routes.get("*", Answer(status=404)))
        return route(request) if callable(route) else route


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        request = Request(self.path, url.path, dict(parse_qsl(url.query)), self.headers, self.wfile)
        with suppress(OSError):
            if (answer := self.server.answer(request)) is not None:
                self.send(answer if isinstance(answer, Answer) else Answer(answer))

    do_CONNECT = do_GET

    def send(self, answer):
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        for name, value in ({"Content-Length": len(body)} | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@dataclass
class NotedPace:
    turns: list = field(default_factory=list)
    pauses: list = field(default_factory=list)

    def wait(self, key, seconds):
        self.turns.append((key, seconds))

    def defer(self, key, seconds):
        self.pauses.append((key, seconds))
