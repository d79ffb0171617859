import hashlib
import shutil
import subprocess
import sys

import pytest

from castmark.errors import SetupError
from castmark.models.files import fetch, locate
from tests.models.conftest import CONTENTS


def contents(files):
    return {"detector": files.detector.read_bytes(), "recognizer": files.recognizer.read_bytes()}


def test_files_in_a_folder_are_used_as_they_are_and_hashed(hub, tmp_path):
    (tmp_path / "tiny").mkdir()
    for role in CONTENTS:
        (tmp_path / "tiny" / f"{role}.onnx").write_text(f"my {role}")
    files = locate("tiny", tmp_path)
    assert contents(files) == {"detector": b"my detector", "recognizer": b"my recognizer"}
    assert files.hashes == {
        role: hashlib.sha256(content).hexdigest() for role, content in contents(files).items()
    }
    assert not hub.requests


def test_a_file_missing_from_a_folder_is_named_with_the_ways_to_get_it(hub, tmp_path):
    folder = tmp_path / "my models"
    with pytest.raises(SetupError) as error:
        locate("tiny", folder)
    message = str(error.value)
    assert message.startswith(f"{folder}/tiny/detector.onnx: ")
    assert f"castmark models fetch '{folder}' --pack tiny" in message
    assert "detection/model.onnx of immich-app/buffalo_s" in message
    assert "\n" not in message
    assert not hub.requests


def test_an_unknown_pack_lists_the_known_ones(tmp_path):
    with pytest.raises(SetupError, match="buffalo_s, buffalo_l, open"):
        locate("buffalo", tmp_path)


def test_locating_in_a_folder_imports_nothing_heavy(models):
    code = (
        "import sys, pathlib, castmark.models.devices, castmark.models.files as files;"
        "files.locate('open', pathlib.Path(sys.argv[1])); print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", code, models], text=True).split()
    assert not {"huggingface_hub", "numpy", "onnxruntime"} & set(imported)


def test_the_first_download_gives_notice_and_later_calls_use_no_network(hub, pack, caplog):
    first = locate("tiny", None)
    assert contents(first) == CONTENTS
    assert first.hashes == {role: file.sha256 for role, file in pack.roles.items()}
    [notice] = [record for record in caplog.records if record.name.startswith("castmark")]
    assert notice.levelname == "WARNING"
    assert "non-commercial" in notice.message

    hub.requests.clear()
    caplog.clear()
    assert locate("tiny", None) == first
    assert not hub.requests
    assert not caplog.records


def test_a_damaged_copy_in_the_cache_is_downloaded_again(hub):
    locate("tiny", None).detector.write_bytes(b"damaged")
    assert contents(locate("tiny", None)) == CONTENTS


@pytest.mark.parametrize("role", CONTENTS)
def test_other_bytes_than_the_pinned_are_refused_until_the_hub_is_right(hub, pack, role):
    hub.publish(pack.roles[role], b"other weights")
    for _ in range(2):
        with pytest.raises(SetupError, match=f"not the pinned {pack.roles[role].sha256}"):
            locate("tiny", None)
    hub.publish(pack.roles[role], CONTENTS[role])
    assert contents(locate("tiny", None)) == CONTENTS


def test_a_fetched_folder_stands_alone(hub, tmp_path):
    folder = tmp_path / "new" / "models"
    files = fetch(folder, "tiny")
    shutil.rmtree(tmp_path / "cache")
    hub.requests.clear()
    assert contents(files) == CONTENTS
    assert fetch(folder, "tiny") == locate("tiny", folder) == files
    assert not hub.requests
    assert set((folder / "tiny").iterdir()) == {files.detector, files.recognizer}


def test_fetched_files_are_as_readable_as_any_other_of_the_users(hub, tmp_path):
    (tmp_path / "other").touch()
    assert fetch(tmp_path, "tiny").detector.stat().st_mode == (tmp_path / "other").stat().st_mode


def test_fetch_replaces_a_file_that_is_not_the_pinned_one(hub, tmp_path):
    fetch(tmp_path, "tiny").recognizer.write_bytes(b"damaged")
    assert contents(fetch(tmp_path, "tiny")) == CONTENTS


def test_a_failed_download_leaves_the_folder_untouched(hub, pack, tmp_path):
    hub.publish(pack.recognizer, None)
    with pytest.raises(SetupError, match="HTTP 404"):
        fetch(tmp_path / "models", "tiny")
    assert not (tmp_path / "models").exists()


def test_a_full_disk_leaves_no_part_of_a_file(hub, tmp_path, monkeypatch):
    def fill_up(source, draft):
        draft.write_bytes(b"half")
        raise OSError(28, "No space left on device")

    locate("tiny", None)
    monkeypatch.setattr(shutil, "copyfile", fill_up)
    with pytest.raises(SetupError, match="No space left"):
        fetch(tmp_path, "tiny")
    assert not list((tmp_path / "tiny").iterdir())


def test_fetch_into_a_file_names_it(hub, tmp_path):
    (tmp_path / "taken").touch()
    with pytest.raises(SetupError, match="taken: cannot store models here"):
        fetch(tmp_path / "taken", "tiny")
