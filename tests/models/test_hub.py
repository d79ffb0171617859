"""With no route to the hub, `locate` gives up after one try and says what to do."""

import os
import socket
import subprocess
import sys
import threading

import pytest
from huggingface_hub import constants

from castmark.errors import SetupError
from castmark.models.files import locate


def failure():
    with pytest.raises(SetupError, match="castmark models fetch DIR") as error:
        locate("tiny", None)
    assert "\n" not in str(error.value)
    return str(error.value)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("castmark.models.hub.ANSWER_SECONDS", 0.5)


@pytest.fixture
def silent_url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


@pytest.mark.parametrize("status", [401, 403, 404, 429, 503])
def test_a_refusal_is_not_retried(hub, status):
    hub.refusal = status
    assert f"HTTP {status}" in failure()
    assert len(hub.requests) == 1


def test_storage_that_refuses_connections(hub):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub.storage_url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        assert "refused" in failure()


def test_storage_that_never_answers(hub, silent_url, impatient):
    hub.storage_url = silent_url
    assert "no answer" in failure()


def test_a_name_that_does_not_resolve(hub, monkeypatch):
    def unknown(*_, **__):
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")

    monkeypatch.setattr(socket, "getaddrinfo", unknown)
    assert "not known" in failure()


def test_a_name_server_that_never_answers(hub, monkeypatch, impatient):
    test_over = threading.Event()

    def hang(*_, **__):
        test_over.wait()
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", hang)
    assert "no answer" in failure()
    test_over.set()


def test_offline_mode_is_obeyed(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "HF_HUB_OFFLINE" in failure()
    assert not hub.requests


def test_a_process_ends_whatever_the_clients_timeouts_say(silent_url, tmp_path):
    environment = os.environ | {
        "HF_ENDPOINT": silent_url,
        "HF_HOME": str(tmp_path),
        "HF_HUB_CACHE": str(tmp_path),
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1",
        "HF_HUB_ETAG_TIMEOUT": "86400",
        "HF_HUB_DOWNLOAD_TIMEOUT": "86400",
        "no_proxy": "*",
    }
    code = "from castmark.models.files import locate; locate('buffalo_s', None)"
    process = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, text=True, timeout=120
    )
    last_line = process.stderr.splitlines()[-1]
    assert "SetupError" in last_line
    assert "no answer" in last_line
