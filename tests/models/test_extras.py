import hashlib
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from castmark.errors import SetupError
from castmark.models.extras import EXTRAS, fetch_extra, locate_extra
from castmark.models.roles import copy
from tests.models.copies import build

PUBLISHED = {name: f"the hub's {name}".encode() for name in EXTRAS["speech"].origin.files}
SKIPS = {"speech": "speech", "names": "speech,text", "voice": "voice"}


@pytest.fixture
def prepared(hub, monkeypatch):
    """Publishes a tiny model of speech, and lists the times that it is prepared."""
    calls = []

    def prepare(published, folder):
        calls.append(folder)
        copy(published, folder)

    speech = EXTRAS["speech"]
    files = {
        name: replace(file, sha256=hashlib.sha256(PUBLISHED[name]).hexdigest())
        for name, file in speech.origin.files.items()
    }
    for name, file in files.items():
        hub.publish(file, PUBLISHED[name])
    tiny = replace(speech, origin=replace(speech.origin, files=files), prepare=prepare)
    monkeypatch.setitem(EXTRAS, "speech", tiny)
    return calls


def contents(files):
    return {path.name: path.read_bytes() for path in files.folder.glob("[!.]*")}


def own_whisper(folder):
    (folder / "speech").mkdir(parents=True)
    for name in "model.bin", "config.json", "tokenizer.json", "vocabulary.json":
        (folder / "speech" / name).write_text(f"my {name}")
    return folder


def test_a_folder_is_used_as_it_is_and_its_digest_follows_the_bytes(hub, tmp_path):
    here, there = (locate_extra("speech", own_whisper(tmp_path / name)) for name in "ab")
    assert here.folder == tmp_path / "a" / "speech"
    assert here.digest == there.digest
    (there.folder / "config.json").write_text("my config.JSON")
    assert locate_extra("speech", tmp_path / "b").digest != here.digest
    assert not hub.requests


@pytest.mark.parametrize("role", SKIPS)
def test_a_missing_model_lists_the_ways_out(hub, tmp_path, role):
    with pytest.raises(SetupError) as in_folder:
        locate_extra(role, tmp_path / "my models")
    assert str(in_folder.value).startswith(f"{tmp_path}/my models/{role}: ")
    assert f"`castmark models fetch '{tmp_path}/my models'`" in str(in_folder.value)
    assert not hub.requests

    with pytest.raises(SetupError, match=r"HTTP 404.*castmark models fetch DIR") as on_hub:
        locate_extra(role, None)
    assert len(hub.requests) == 1
    for error in in_folder, on_hub:
        assert str(error.value).endswith(f"--skip {SKIPS[role]}")
        assert "\n" not in str(error.value)


def test_an_unknown_role_lists_the_known_ones():
    with pytest.raises(SetupError, match="speech, names, voice"):
        locate_extra("music", None)


def test_workers_that_start_together_prepare_once_and_later_need_no_hub(hub, prepared, tmp_path):
    with ThreadPoolExecutor() as workers:
        [files] = set(workers.map(locate_extra, ["speech"] * 4, [None] * 4))
    assert contents(files) == PUBLISHED
    shutil.rmtree(tmp_path / "cache")
    hub.requests.clear()
    assert locate_extra("speech", None) == files
    assert len(prepared) == 1
    assert not hub.requests


@pytest.mark.parametrize("name", ["model.bin", ".sha256"])
def test_damage_in_the_cache_is_mended(prepared, name):
    files = locate_extra("speech", None)
    (files.folder / name).write_bytes(b"\xff")
    assert locate_extra("speech", None) == files
    assert contents(files) == PUBLISHED


def test_a_new_edition_is_prepared_anew(prepared, monkeypatch):
    locate_extra("speech", None)
    monkeypatch.setitem(EXTRAS, "speech", replace(EXTRAS["speech"], edition=2))
    locate_extra("speech", None)
    assert len(prepared) == 2


def test_a_cache_that_cannot_be_written_is_named(prepared, tmp_path):
    (tmp_path / "user cache").touch()
    with pytest.raises(SetupError, match=r"user cache.*XDG_CACHE_HOME"):
        locate_extra("speech", None)


def test_a_fetched_folder_stands_alone_with_the_digest_of_the_hubs(prepared, tmp_path):
    digest = locate_extra("speech", None).digest
    files = fetch_extra(tmp_path / "new" / "models", "speech")
    shutil.rmtree(tmp_path / "cache")
    assert contents(files) == PUBLISHED
    assert files.digest == digest
    assert files.folder.stat().st_mode == files.folder.parent.stat().st_mode


def test_fetch_keeps_the_users_own_model_whole_or_not(hub, prepared, tmp_path):
    own = locate_extra("speech", own_whisper(tmp_path))
    assert fetch_extra(tmp_path, "speech") == own
    (own.folder / "tokenizer.json").unlink()
    with pytest.raises(SetupError, match=r"speech/tokenizer\.json: cannot read"):
        locate_extra("speech", tmp_path)
    with pytest.raises(SetupError, match=r"no tokenizer\.json; add that"):
        fetch_extra(tmp_path, "speech")
    assert contents(own)["model.bin"] == b"my model.bin"
    assert not hub.requests


def test_a_full_disk_leaves_no_part_of_a_model(prepared, tmp_path, monkeypatch):
    def fill_up(_, folder):
        (folder / "model.bin").write_bytes(b"half")
        raise OSError(28, "No space left on device")

    monkeypatch.setitem(EXTRAS, "speech", replace(EXTRAS["speech"], prepare=fill_up))
    with pytest.raises(SetupError, match="No space left"):
        fetch_extra(tmp_path / "models", "speech")
    assert not any(path.is_dir() for path in (tmp_path / "models").iterdir())


def test_test_copies_that_the_hub_refuses_do_not_stop_the_others(prepared, tmp_path, caplog):
    build(tmp_path, (), {role: EXTRAS[role] for role in ("names", "speech")})
    assert contents(locate_extra("speech", tmp_path)) == PUBLISHED
    assert "--skip speech,text" in caplog.text


def test_locating_in_a_folder_imports_nothing_heavy(tmp_path):
    code = (
        "import sys, pathlib, castmark.models.extras as extras;"
        "extras.locate_extra('speech', pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code, own_whisper(tmp_path)], text=True)
    assert not {"huggingface_hub", "numpy", "onnx"} & set(output.split())
