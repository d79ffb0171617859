from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from pydantic import TypeAdapter

from castmark.media.probe import probe
from castmark.perception.speaking.activity import find_speaking
from castmark.perception.speaking.mouths import film_mouths
from castmark.perception.speaking.records import (
    IN_STEP,
    Speaking,
    Stretch,
    mouths_from_bytes,
    mouths_to_bytes,
)
from tests.narration import SAMPLE, narration
from tests.perception.speaking.puppets import (
    BOX,
    SECONDS,
    TRUTH,
    nodding,
    smiling,
    speech,
    talking,
)
from tests.videos import write_video

QUIET, UNJUDGED = Speaking([], judged=True), Speaking([], judged=False)


def stretch(start=0, end=SECONDS, box=BOX):
    return Stretch(start, end, np.array([[start, *box]]))


def film(folder, act, stretches=None, rate=25, seconds=SECONDS, **options):
    pictures = (act(index / rate) for index in range(int(seconds * rate)))
    path = write_video(folder / "a.mp4", pictures, rate=rate, **options)
    return film_mouths(path, probe(path), [stretch()] if stretches is None else stretches)


def spoken(speaking):
    return sum(end - start for start, end in speaking.intervals)


@pytest.fixture(scope="module")
def talker(tmp_path_factory):
    return film(tmp_path_factory.mktemp("talker"), talking)[0]


@pytest.mark.parametrize(
    ("act", "options"),
    [
        (talking, {}),
        (talking, {"rate": 15}),
        (talking, {"rate": 50}),
        (lambda time: np.rot90(talking(time), -1), {"rotation": 90}),
        (lambda time: talking(time)[:, ::2], {"pixel_aspect": Fraction(2)}),
        (lambda time: talking(time).repeat(3, 0).repeat(3, 1), {}),
        (lambda time: talking(time) // 4, {}),
    ],
    ids=["plain", "slow", "fast", "rotated", "anamorphic", "large", "dark"],
)
def test_a_talker_speaks_in_any_form_of_video(tmp_path, act, options):
    [mouth] = film(tmp_path, act, **options)
    speaking = find_speaking(mouth, speech())
    assert spoken(speaking) > 0.8 * SECONDS
    assert speaking.synchrony > IN_STEP


@pytest.mark.parametrize("act", [nodding, smiling])
def test_a_listener_is_quiet(tmp_path, act):
    assert find_speaking(film(tmp_path, act)[0], speech()) == QUIET


def test_a_photo_under_a_narrator_is_quiet():
    boxes = np.column_stack([TRUTH.times, TRUTH.boxes])
    photo = Stretch(3, 9, boxes[(TRUTH.times >= 3) & (TRUTH.times < 9)][::4])
    [mouth] = film_mouths(SAMPLE, probe(SAMPLE), [photo])
    assert find_speaking(mouth, narration(3, 9)) == QUIET


def test_a_mouth_that_moves_under_no_voice_is_quiet(talker):
    hiss = np.random.default_rng(0).normal(0, 0.05, len(speech())).astype(np.float32)
    for sound in (hiss, 0 * hiss, hiss[:0]):
        assert find_speaking(talker, sound) == QUIET


def test_a_talker_under_other_words_is_out_of_step(talker):
    assert find_speaking(talker, narration(14, 14 + SECONDS)).synchrony < IN_STEP


def test_of_two_faces_the_talker_speaks_and_on_the_titles_timeline(tmp_path):
    def pair(time):
        return np.hstack([nodding(time), talking(max(0, time - 3))])

    left, right = (0.125, 0.25, 0.375, 0.75), (0.625, 0.25, 0.875, 0.75)
    stretches = [stretch(3, 7, right), stretch(0, 3, right), stretch(3, 7, left)]
    now, earlier, beside = film(tmp_path, pair, stretches, seconds=7)
    intervals = find_speaking(now, speech()).intervals
    assert (intervals[0][0], intervals[-1][1]) == pytest.approx((3.2, 6.8), abs=0.21)
    assert find_speaking(earlier, speech()) == find_speaking(beside, speech()) == QUIET


def test_what_cannot_be_told_is_not_judged(tmp_path, talker):
    stretches = [stretch(1, 1.5), stretch(2, 2), stretch(9, 12), replace(stretch(), turn=1.0)]
    shaken = np.random.default_rng(0).normal(0, 0.05, len(talker.times)).astype(np.float32)
    for mouth in (
        *film(tmp_path, talking, stretches),
        *film(tmp_path, lambda time: talking(time)[::4, ::4]),
        *film(tmp_path, talking, rate=5),
        replace(talker, stirring=shaken),
    ):
        assert find_speaking(mouth, speech()) == UNJUDGED


def test_a_mouth_out_of_the_picture_or_an_empty_box_is_not_judged(tmp_path):
    boxes = [(0.8, 0.8, 1.3, 1.3), (2, 2, 3, 3), (0.5, 0.5, 0.5, 0.5)]
    for mouth in film(tmp_path, nodding, [stretch(box=box) for box in boxes]):
        assert np.isfinite(mouth.opening).all()
        assert find_speaking(mouth, speech()) == UNJUDGED


def test_records_survive_storage(tmp_path, talker):
    mouths = [talker, *film(tmp_path, talking, [stretch(9, 12), replace(stretch(1, 2), turn=0.5)])]
    data = mouths_to_bytes(mouths)
    assert len(data) < 5000
    np.testing.assert_equal([vars(m) for m in mouths_from_bytes(data)], [vars(m) for m in mouths])
    assert mouths_from_bytes(mouths_to_bytes(film(tmp_path, talking, []))) == []
    adapter, speaking = TypeAdapter(Speaking), find_speaking(talker, speech())
    assert adapter.validate_json(adapter.dump_json(speaking)) == speaking
