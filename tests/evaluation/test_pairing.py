import numpy as np

from castmark.evaluation.pairing import pair
from castmark.evaluation.truth import Truth
from castmark.exports.result import Track


def box(left):
    return (left, 0.1, left + 0.2, 0.5)


def truth(*faces):
    times = np.array([time for time, _ in faces], float)
    boxes = np.array([box(left) for _, left in faces]).reshape(-1, 4)
    return Truth(times, boxes, ["p1"] * len(faces), [0.1] * len(faces))


def track(start, end, *samples):
    return Track(start=start, end=end, person=None, boxes=[(t, *box(x)) for t, x in samples])


def test_a_box_moves_between_samples_and_rests_beyond_them():
    faces = truth((0, 0), (2, 0.4), (2.1, 0), (3.9, 0.8), (4.1, 0.8))
    assert pair(faces, [track(0, 4, (1, 0), (3, 0.8))]) == [0, 0, None, 0, None]


def test_a_track_serves_only_its_nearest_face_in_a_frame():
    assert pair(truth((1, 0.05), (1, 0.01), (2, 0.05)), [track(0, 4, (0, 0))]) == [None, 0, 0]


def test_a_face_at_a_cut_goes_to_the_new_shot_though_the_old_box_fits_better():
    tracks = [track(0, 2.0004, (0, 0)), track(2.0004, 4, (2, 0.05))]
    assert pair(truth((2, 0)), tracks) == [1]


def test_a_face_within_half_a_frame_of_a_track_lies_on_it():
    assert pair(truth((0.9, 0), (0.99, 0), (2.01, 0)), [track(1, 2, (1, 0))]) == [None, 0, 0]


def test_nothing_pairs_with_nothing():
    assert pair(truth(), [track(0, 1, (0, 0))]) == []
    assert pair(truth((0, 0)), []) == [None]
    assert pair(truth((0, 0)), [track(0, 1)]) == [None]
