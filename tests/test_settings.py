import pytest

from castmark.errors import SetupError
from castmark.settings import load_settings


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("CASTMARK_CONFIG", str(tmp_path / "castmark.toml"))
    return tmp_path / "castmark.toml"


def test_flags_beat_variables_which_beat_the_file(file, monkeypatch):
    file.write_text('workers = 1\ndevice = "cuda"\npack = "open"')
    monkeypatch.setenv("CASTMARK_WORKERS", "2")
    monkeypatch.setenv("CASTMARK_DEVICE", "cpu")
    settings = load_settings(workers=3, device=None)
    assert (settings.workers, settings.device, settings.pack) == (3, "cpu", "open")


@pytest.mark.parametrize(
    ("text", "cause"), [("wrokers = 1", "wrokers"), ("workers =", "not valid TOML")]
)
def test_a_mistake_in_the_file_is_named(file, text, cause):
    file.write_text(text)
    with pytest.raises(SetupError, match=cause):
        load_settings()
