import numpy as np

from benchmarks.stock_people import Photo, Sample, list_people
from castmark.exports.result import Interval

ADA, BEA, CAT = np.eye(3, dtype=np.float32)
LEFT, RIGHT = np.float32([[0.1, 0.1, 0.3, 0.4], [0.6, 0.1, 0.8, 0.4]])


def shot(start, end, faces):
    return Interval(start=start, end=end), [Sample(t, faces) for t in np.arange(start, end, 0.25)]


def test_tracks_end_at_cuts_and_only_a_near_photo_names_a_person():
    shots = [shot(0, 2, [(LEFT, ADA), (RIGHT, BEA)]), shot(2, 3, [(RIGHT, ADA)])]
    people, tracks = list_people(shots, [Photo("Ada", ADA), Photo("Cat", CAT)])
    names = {person.id: person.name for person in people}
    assert {person.name: person.screen_time for person in people} == {"Ada": 3, None: 2}
    assert [(names[track.person], track.start, track.end) for track in tracks] == [
        ("Ada", 0, 2),
        (None, 0, 2),
        ("Ada", 2, 3),
    ]


def test_shots_without_faces_or_samples_list_nobody():
    assert list_people([shot(0, 2, []), (Interval(start=2, end=2.04), [])], []) == ([], [])
