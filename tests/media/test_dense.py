import numpy as np
import pytest

from castmark.errors import InputError
from castmark.media.dense import frames_within
from castmark.media.probe import probe
from castmark.media.reader import Reader
from tests.videos import RATE, pan, scenery, write_video

INTERVALS = [(8.5, 9.0), (1.3, 2.1), (1.5, 1.7), (2.0, 2.3), (2.6, 2.9), (9.9, 20.0), (30.0, 31.0)]


def numbered(count):
    return [np.full((32, 48, 3), index, np.uint8) for index in range(count)]


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.ts", "a.avi", "a.h264"])
def test_each_wanted_frame_comes_once_in_order(tmp_path, name):
    path = write_video(tmp_path / name, numbered(250))
    found = list(frames_within(path, probe(path), INTERVALS, 30))
    wanted = [i for i in range(250) if any(a <= i / RATE < b for a, b in INTERVALS)]
    assert [time for time, _ in found] == pytest.approx([index / RATE for index in wanted])
    assert [image.getpixel((9, 9))[1] for _, image in found] == pytest.approx(wanted, abs=3)


def test_gaps_are_not_decoded_and_nothing_is_decoded_twice(tmp_path, monkeypatch):
    path = write_video(tmp_path / "a.mp4", pan(0, 250))
    probed, frames, passes = probe(path), Reader.frames, []

    def noting(reader, packets):
        passes.append(times := [])
        for tick, frame in frames(reader, packets):
            times.append(probed.seconds(tick))
            yield tick, frame

    monkeypatch.setattr(Reader, "frames", noting)
    list(frames_within(path, probed, INTERVALS[:5], 30))
    # Trying a keyframe decodes it alone.
    decoded = [time for times in passes if len(times) > 1 for time in times]
    assert len(decoded) == len(set(decoded))
    assert all(1 <= time <= 3 or 8 <= time <= 9 for time in decoded)


def test_a_fast_video_is_thinned(tmp_path):
    path = write_video(tmp_path / "a.mp4", numbered(120), rate=60)
    times = [time for time, _ in frames_within(path, probe(path), [(0, 2)], 30)]
    assert times == pytest.approx(np.arange(60) / 30)


def test_pictures_have_a_bounded_size(tmp_path):
    path = write_video(tmp_path / "a.mp4", [scenery(0, 3840, 64)] * 2)
    assert {image.size for _, image in frames_within(path, probe(path), [(0, 1)], 30)} == {
        (1920, 32)
    }


def test_a_changed_source_is_refused(tmp_path):
    path = write_video(tmp_path / "a.mp4", pan(0, 10))
    probed = probe(path)
    write_video(path, pan(1, 20))
    with pytest.raises(InputError, match="changed"):
        list(frames_within(path, probed, [(0, 1)], 30))
