import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import close_session, constants

from castmark.models.packs import BUFFALO_S, PACKS

CONTENTS = {"detector": b"a detector's weights", "recognizer": b"a recogniser's weights"}


class Hub(ThreadingHTTPServer):
    """Answers as the hub does for a large file: its metadata, and a redirect to its storage."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.storage_url = f"http://localhost:{self.server_port}"
        self.files = {}
        self.refusal = None
        self.requests = []

    def publish(self, file, content):
        self.files[f"/{file.repository}/resolve/{file.revision}/{file.path}"] = content


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        hub.requests.append(self.path)
        content = hub.files.get(self.path.removeprefix("/storage"))
        if hub.refusal or content is None:
            return self.reply(hub.refusal or 404, {})
        if self.path.startswith("/storage"):
            return self.reply(200, {}, content)
        headers = {
            "Location": f"{hub.storage_url}/storage{self.path}",
            "X-Repo-Commit": BUFFALO_S.detector.revision,
            "X-Linked-ETag": f'"{hashlib.sha256(content).hexdigest()}"',
            "X-Linked-Size": len(content),
        }
        return self.reply(302, headers)

    do_GET = do_HEAD

    def reply(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "user cache"))


@pytest.fixture
def pack(monkeypatch):
    """A pack of two tiny files: one pinned by revision, one by its sha256 alone."""
    hashes = {role: hashlib.sha256(content).hexdigest() for role, content in CONTENTS.items()}
    tiny = replace(
        BUFFALO_S,
        name="tiny",
        detector=replace(BUFFALO_S.detector, sha256=hashes["detector"]),
        recognizer=replace(BUFFALO_S.recognizer, sha256=hashes["recognizer"], revision="main"),
    )
    monkeypatch.setitem(PACKS, "tiny", tiny)
    return tiny


@pytest.fixture
def hub(monkeypatch, tmp_path, pack):
    with Hub() as server:
        for role, file in pack.roles.items():
            server.publish(file, CONTENTS[role])
        # The client reads its variables once, at import.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, server.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", server.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setenv("no_proxy", "*")
        close_session()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()
        close_session()
