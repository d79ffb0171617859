import numpy as np
import pytest
from scipy.spatial.distance import cdist

from castmark.arrays import unit
from castmark.exports import face_map
from castmark.exports.face_map import map_faces


def cast(sizes):
    rng = np.random.default_rng(0)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    vectors = rng.normal(size=(len(sizes), 128))[owners] + rng.normal(size=(len(owners), 128))
    return unit(vectors.astype(np.float32)), [f"id{n}" for n in owners], range(len(owners))


def places(points):
    return np.array([(point.x, point.y) for point in points]).reshape(-1, 2)


@pytest.mark.parametrize("sizes", [[2, 2], [3, 2, 4], [40, 30, 20, 5, 5], [150, 100, 50]])
def test_each_track_lies_nearest_to_one_of_its_own_person(sizes):
    points = map_faces(*cast(sizes))
    distances = cdist(places(points), places(points))
    np.fill_diagonal(distances, np.inf)
    assert [points[n].person for n in distances.argmin(axis=1)] == [p.person for p in points]


def test_the_same_tracks_give_the_same_map():
    assert map_faces(*cast([10, 20])) == map_faces(*cast([10, 20]))


@pytest.mark.parametrize("count", [0, 1, 2, 3, 50])
def test_few_or_identical_tracks_all_get_a_place(count):
    points = map_faces(unit(np.ones((count, 8), np.float32)), [None] * count, range(count))
    assert [point.start for point in points] == list(range(count))
    assert np.isfinite(places(points)).all()


def test_a_sample_is_bounded_and_holds_everybody(monkeypatch):
    monkeypatch.setattr(face_map, "MAX_FITTED", 50)
    embeddings, people, starts = cast([2000, 300] + [1] * 20)
    people[7] = None
    points = map_faces(embeddings, people, starts)
    assert len(points) == 50
    assert {point.person for point in points} == set(people)
    assert all(people[int(point.start)] == point.person for point in points)


def test_a_cast_larger_than_the_sample_is_still_whole(monkeypatch):
    monkeypatch.setattr(face_map, "MAX_FITTED", 10)
    embeddings, people, starts = cast([3] * 25)
    assert [point.person for point in map_faces(embeddings, people, starts)] == people[::3]
