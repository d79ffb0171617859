import hashlib
import os

import pytest

from castmark.disk import sha256
from castmark.models import hashes


@pytest.fixture
def reads(monkeypatch):
    paths = []
    monkeypatch.setattr(hashes, "sha256", lambda path: paths.append(path) or sha256(path))
    monkeypatch.setattr(hashes, "SETTLED_SECONDS", -1)
    return paths


@pytest.fixture
def model(tmp_path):
    (tmp_path / "model").write_bytes(b"weights")
    return tmp_path / "model"


def test_a_file_is_read_once_until_it_is_replaced_even_with_its_size_and_date(model, reads):
    assert hashes.file_hash(model) == hashes.file_hash(model) == sha256(model)
    assert len(reads) == 1
    other = model.with_name("other")
    other.write_bytes(b"WEIGHTS")
    os.utime(other, ns=(0, model.stat().st_mtime_ns))
    other.replace(model)
    assert hashes.file_hash(model) == hashlib.sha256(b"WEIGHTS").hexdigest()


def test_a_file_just_written_is_not_remembered(model, reads, monkeypatch):
    monkeypatch.setattr(hashes, "SETTLED_SECONDS", 3600)
    assert hashes.file_hash(model) == hashes.file_hash(model)
    assert len(reads) == 2


def test_the_cache_may_be_damaged_or_unwritable(model, reads, tmp_path, monkeypatch):
    hashes.file_hash(model)
    [note] = (tmp_path / "user cache" / "castmark" / "hashes").iterdir()
    for damaged in note.read_bytes()[:-1], b"\xff":
        note.write_bytes(damaged)
        assert hashes.file_hash(model) == sha256(model)
    monkeypatch.setenv("XDG_CACHE_HOME", str(model))
    assert hashes.file_hash(model) == sha256(model)
