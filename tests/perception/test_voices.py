import numpy as np
import pytest
from scipy.signal import resample_poly

from castmark.errors import SetupError
from castmark.media.audio import RATE
from castmark.models.extras import locate_extra
from castmark.perception.speaking.records import SAME_VOICE
from castmark.perception.voices import LONGEST_SECONDS, VoiceEmbedder, load_voices
from tests.narration import narration


@pytest.fixture(scope="module")
def voices(models):
    return load_voices(locate_extra("voice", models).folder, "cpu")


def test_a_voice_matches_itself_in_other_words_and_not_a_deeper_one(voices):
    known, later = voices.embed(narration(3, 8)), narration(14, 18)
    assert np.linalg.norm(known) == pytest.approx(1, abs=1e-5)
    assert known @ voices.embed(later) > SAME_VOICE
    assert known @ voices.embed(resample_poly(later, 3, 2)) < SAME_VOICE


def test_loudness_does_not_change_a_voice(voices):
    assert voices.embed(narration(4, 7)) @ voices.embed(narration(4, 7) / 4) > 0.95


def test_silence_and_a_single_word_have_no_voice(voices):
    for sound in (np.zeros(3 * RATE, np.float32), narration(4, 4.9), narration(4, 4)):
        assert voices.embed(sound) is None


def test_long_speech_reaches_the_network_in_bounded_parts(voices, monkeypatch):
    known, forward, lengths = voices.embed(narration(3, 8)), VoiceEmbedder._forward, []

    def noting(self, audio):
        lengths.append(len(audio))
        return forward(self, audio)

    monkeypatch.setattr(VoiceEmbedder, "_forward", noting)
    assert known @ voices.embed(narration(9, 29)) > SAME_VOICE
    assert sum(lengths) == 20 * RATE
    assert max(lengths) <= LONGEST_SECONDS * RATE


def test_a_wrong_file_is_named(tmp_path):
    (tmp_path / "model.onnx").write_bytes(b"not a network")
    with pytest.raises(SetupError, match=r"model\.onnx: cannot load"):
        load_voices(tmp_path, "cpu")
