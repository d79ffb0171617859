from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from benchmarks.synthetic import LOOK
from castmark.perception.portraits import cut_portrait
from castmark.perception.track import Portrait
from castmark.snapfilm.framing import frame_headshot
from castmark.snapfilm.headshots import select_headshot

GOOD = Portrait(1, (0, 0, 1, 1), LOOK, quality=0.8, crowded=False)
PICTURE = np.full((360, 640, 3), 120, np.uint8)
FACE = (0.45, 0.3, 0.55, 0.52)


@pytest.mark.parametrize(
    "flaw",
    [
        {"size": 40},
        {"sharpness": 0.03},
        {"turn": 0.8},
        {"brightness": 0.1},
        {"brightness": 0.97},
        {"eyes": 0.1},
    ],
    ids=str,
)
def test_a_flawed_face_loses_even_with_higher_quality(flaw):
    assert select_headshot([replace(GOOD, look=replace(LOOK, **flaw), quality=0.9), GOOD]) == 1


def test_a_portrait_with_another_face_loses():
    assert select_headshot([replace(GOOD, crowded=True, quality=0.9), GOOD]) == 1


def test_quality_ranks_what_is_left_even_if_all_are_flawed():
    profile = replace(GOOD, look=replace(LOOK, turn=0.9))
    assert select_headshot([profile, replace(profile, quality=0.9), profile]) == 1


def test_a_headshot_has_room_for_hair_and_shoulders():
    (_, top, _, bottom), crowded = frame_headshot(PICTURE, FACE, [])
    tall = FACE[3] - FACE[1]
    assert FACE[1] - top > 0.4 * tall
    assert bottom - FACE[3] > 0.6 * tall
    assert not crowded


@given(st.floats(0, 0.95), st.floats(0, 0.95), st.floats(0.02, 1), st.booleans())
def test_a_headshot_is_inside_the_picture_and_never_stretched(x, y, size, upright):
    picture = PICTURE.transpose(1, 0, 2) if upright else PICTURE
    frame, _ = frame_headshot(picture, (x, y, min(1, x + size), min(1, y + size)), [])
    left, top, right, bottom = np.multiply(frame, picture.shape[1::-1] * 2)
    assert -1e-9 <= min(frame) <= max(frame) <= 1 + 1e-9
    assert (right - left) / (bottom - top) == pytest.approx(0.8)
    width, height = Image.open(BytesIO(cut_portrait(picture, frame))).size
    assert width * 5 == height * 4


@pytest.mark.parametrize("face", [(0.11, 0.14, 0.2, 0.36), (0.3, 0.2, 0.7, 0.85)])
def test_a_headshot_holds_no_bars(face):
    boxed = np.full_like(PICTURE, 16)
    boxed[45:-45, 64:-64] = 120
    portrait = cut_portrait(boxed, frame_headshot(boxed, face, [])[0])
    assert np.asarray(Image.open(BytesIO(portrait))).min() > 100


def test_a_headshot_moves_aside_from_a_neighbour():
    neighbour = (0.58, 0.3, 0.68, 0.52)
    assert frame_headshot(PICTURE, FACE, [])[0][2] > 0.6
    (left, _, right, _), crowded = frame_headshot(PICTURE, FACE, [neighbour])
    assert left < FACE[0] < FACE[2] < right < 0.59
    assert not crowded


def test_a_neighbour_who_cannot_be_kept_out_is_reported():
    assert frame_headshot(PICTURE, FACE, [(0.52, 0.3, 0.62, 0.52)])[1]
