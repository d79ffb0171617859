from pathlib import Path

import pytest

from orchestrator.stack import servers


@pytest.fixture(autouse=True)
def bare_machine(tmp_path, monkeypatch):
    """No Debian servers, and an install yields a path that spells what was asked for."""
    monkeypatch.setattr(servers, "DEBIAN_POSTGRES", tmp_path / "debian")
    monkeypatch.setattr(servers, "installed", lambda name, specs, instead: Path(name, *specs))


def postgres_on_path(on_path, version):
    on_path("initdb", "")
    return on_path("postgres", f"echo 'postgres (PostgreSQL) {version}'").parent


def test_the_machines_postgres_serves_new_libraries_and_its_own(on_path):
    folder = postgres_on_path(on_path, "14.2")
    assert servers.postgres_folder(None) == servers.postgres_folder(14) == folder


def test_a_library_gets_the_major_version_that_made_it(on_path):
    postgres_on_path(on_path, "17.1")
    assert servers.postgres_folder(16) == Path("postgresql-16/postgresql 16.*/bin")


def test_a_new_library_installs_the_postgres_that_it_will_ask_for_later(on_path):
    postgres_on_path(on_path, "13.9")
    assert servers.postgres_folder(None) == servers.postgres_folder(servers.DEFAULT_POSTGRES)


def test_debians_servers_are_found_off_the_path(on_path, tmp_path):
    debian = tmp_path / "debian" / "16" / "bin"
    debian.parent.mkdir(parents=True)
    postgres_on_path(on_path, "16.4").rename(debian)
    assert servers.postgres_folder(16) == debian


@pytest.mark.parametrize(("version", "used"), [("6.0.16", False), ("6.2.0", True), ("10.0", True)])
def test_the_machines_redis_is_used_if_new_enough(on_path, version, used):
    program = on_path("redis-server", f"echo Redis server v={version} malloc=jemalloc-5.3.0")
    assert (servers.redis_server() == program) is used
