import pytest

from tests.orchestrator.stack.processes import holder


@pytest.fixture
def hold():
    """Starts holders, and ends those that a failed test leaves."""
    started = []

    def start(context, *arguments):
        started.append(holder(context, *arguments))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


@pytest.fixture
def on_path(tmp_path, monkeypatch):
    """Puts a shell script before the machine's own program of that name."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder), prepend=":")

    def put(name, script):
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
        return folder / name

    return put
