import stat
import tempfile
from pathlib import Path

import kombu
import psutil
import pytest
import redis

from castmark.errors import SetupError
from orchestrator.stack.redis import embedded_redis
from tests.orchestrator.stack.processes import descendants, eventually, running, said


def socket_of(url):
    return Path(url.removeprefix("redis+socket://"))


def client(url):
    return redis.Redis(unix_socket_path=str(socket_of(url)), decode_responses=True)


def test_celery_can_use_the_url_and_runs_do_not_share():
    with embedded_redis() as one, embedded_redis() as other:
        with kombu.Connection(one) as connection:
            connection.SimpleQueue("work").put("shot")
        assert (client(one).llen("work"), client(other).llen("work")) == (1, 0)


def test_it_is_private_stores_nothing_and_leaves_nothing():
    with embedded_redis() as url:
        settings = client(url).config_get()
        server = psutil.Process(client(url).info()["process_id"])
        assert server.net_connections("inet") == []
        assert stat.S_IMODE(socket_of(url).parent.stat().st_mode) == 0o700
    assert (settings["save"], settings["appendonly"]) == ("", "no")
    assert settings["maxmemory-policy"] == "noeviction"
    assert not server.is_running()
    assert not socket_of(url).parent.exists()


@pytest.mark.parametrize("name", ["long" * 30, "a b,c?"])
def test_it_starts_with_an_awkward_temporary_folder(tmp_path, monkeypatch, name):
    (tmp_path / name).mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / name))
    with embedded_redis() as url:
        assert client(url).ping()


def test_the_server_and_its_folder_go_when_the_run_is_killed(hold):
    run = hold("embedded_redis()")
    url = said(run)
    started = descendants(run)
    run.kill()
    eventually(lambda: not running(started))
    assert not socket_of(url).parent.exists()


def test_a_server_that_fails_is_reported_in_its_own_words(on_path):
    on_path("redis-server", '[ "$1" = --version ] && echo v=7.0.0 || echo out of memory')
    with pytest.raises(SetupError, match=r"did not start \(out of memory\)"), embedded_redis():
        pass
