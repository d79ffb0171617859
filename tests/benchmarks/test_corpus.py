import av
import numpy as np
import pytest

from benchmarks import corpus
from benchmarks.measuring import video_seconds
from castmark.errors import InputError

MIRRORED, REVERSED, FULL_HD = corpus.VARIANTS


def write_clip(path, frames, width=64):
    """The left half brightens with each frame; the right half stays black."""
    with av.open(path, "w") as output:
        stream = output.add_stream("libx264", 25, {"g": "25"}, width=width, height=36)
        for index in range(frames):
            picture = np.zeros((36, width, 3), np.uint8)
            picture[:, : width // 2] = 2 * index
            output.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        output.mux(stream.encode())
    return path


def pictures(path):
    with av.open(path) as container:
        return np.array([f.to_ndarray(format="gray") for f in container.decode(video=0)], float)


@pytest.mark.parametrize(("variant", "axis"), [(REVERSED, 0), (MIRRORED, 2)])
def test_a_copy_is_the_clip_flipped_in_time_or_space(tmp_path, variant, axis):
    clip = write_clip(tmp_path / "clip.mp4", corpus.REVERSE_WINDOW + 20)
    corpus.write_copy(clip, tmp_path / "copy.mp4", variant)
    difference = pictures(tmp_path / "copy.mp4") - np.flip(pictures(clip), axis)
    assert np.abs(difference).mean(axis=(1, 2)).max() < 4


def test_a_short_copy_keeps_its_sound(tmp_path, examples):
    corpus.write_copy(examples / "sample.mp4", tmp_path / "copy.mp4", FULL_HD, seconds=0.4)
    with av.open(tmp_path / "copy.mp4") as copy:
        video = copy.streams.video[0]
        assert (video.width, video.height, video.frames) == (1920, 1080, 10)
        assert sum(f.samples / f.rate for f in copy.decode(audio=0)) == pytest.approx(0.4, abs=0.1)


def test_a_loop_repeats_the_pictures_exactly(tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", 50)
    corpus.write_loop([clip], tmp_path / "loop.mp4", 6)
    assert video_seconds(tmp_path / "loop.mp4") == 6
    assert np.array_equal(pictures(tmp_path / "loop.mp4"), np.tile(pictures(clip), (3, 1, 1)))


def test_clips_coded_differently_are_not_looped(tmp_path):
    clips = [write_clip(tmp_path / f"{width}.mp4", 5, width) for width in (64, 96)]
    with pytest.raises(InputError, match=r"96\.mp4"):
        corpus.write_loop(clips, tmp_path / "loop.mp4", 6)


def test_too_little_video_makes_no_set(tmp_path):
    with pytest.raises(InputError, match="too little video"):
        corpus.write_set([write_clip(tmp_path / "clip.mp4", 5)], tmp_path / "set")
