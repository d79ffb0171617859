from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.synthetic import make_title, make_track
from castmark.snapfilm import steps
from castmark.snapfilm.clustering import cluster
from castmark.snapfilm.thresholds import THRESHOLDS

BARS = THRESHOLDS["buffalo_s"]
AXES = np.eye(512, dtype=np.float32)
ADA, BOB, BLUR = AXES[:3]
RED, BLUE = np.eye(125, dtype=np.float32)[:2]


def groups(tracks):
    return sorted(sorted(found.tracks) for found in cluster(tracks, BARS) if not found.poor)


def like(face, likeness, noise):
    return likeness * face + (1 - likeness**2) ** 0.5 * AXES[100 + noise]


@st.composite
def confusing_titles(draw):
    """Few faces, all somewhat alike, often several in a shot."""
    seats = draw(st.sets(st.tuples(st.integers(0, 8), st.integers(0, 3)), min_size=1, max_size=24))
    shares, qualities = st.sampled_from([0, 0.5, 1]), st.sampled_from([0.2, 0.5, 0.9])
    return [
        make_track(
            ADA + draw(shares) * 2 * BOB + draw(shares) * AXES[100 + number],
            shot,
            seat=seat,
            quality=draw(qualities),
            seconds=draw(st.sampled_from([0.5, 3])),
        )
        for number, (shot, seat) in enumerate(sorted(seats))
    ]


@given(confusing_titles(), st.randoms())
def test_the_order_of_tracks_does_not_matter(tracks, random):
    order = random.sample(range(len(tracks)), len(tracks))
    shuffled = groups([tracks[place] for place in order])
    assert sorted(sorted(order[place] for place in group) for group in shuffled) == groups(tracks)


@given(confusing_titles())
def test_tracks_on_screen_together_never_share_a_person(tracks):
    found = groups(tracks)
    for group in found:
        assert all(tracks[a].shot != tracks[b].shot for a, b in combinations(group, 2))
    placed = [place for group in found for place in group]
    assert len(placed) == len(set(placed))


def test_no_faces_give_no_people():
    assert cluster([], BARS) == []


def test_one_brief_face_is_one_listed_person():
    [only] = cluster([make_track(ADA, 0, seconds=1)], BARS)
    assert (only.tracks, only.headshot, only.prominent, only.seconds) == ([0], 0, True, 1)


@given(st.integers(2, 60))
def test_identical_faces_are_one_person(count):
    assert groups([make_track(ADA, shot) for shot in range(count)]) == [list(range(count))]


def test_twins_side_by_side_are_two_people():
    found = groups([make_track(ADA, shot, seat=seat) for shot in range(5) for seat in (0, 5)])
    assert [len(group) for group in found] == [5, 5]


def test_poor_faces_never_found_a_person():
    assert groups([make_track(BLUR, shot, quality=0.2) for shot in range(20)]) == []


def test_poor_faces_do_not_bridge_two_people():
    tracks = [make_track(face, shot) for shot, face in enumerate([ADA, ADA, BOB, BOB])]
    between = [
        make_track(ADA * w + BOB * (1 - w), 4 + n, quality=0.3)
        for n, w in enumerate([0.8, 0.5, 0.2])
    ]
    assert groups(tracks + between) == [[0, 1, 4], [2, 3, 6]]


@pytest.mark.parametrize(
    ("bobs_outfit", "shot", "quality", "joins"),
    [(BLUE, 2, 0.25, True), (RED, 2, 0.25, False), (BLUE, 500, 0.25, False), (BLUE, 2, 1, False)],
    ids=["own clothes", "uniforms", "another scene", "a sharp stranger"],
)
def test_clothes_place_a_poor_face_within_its_scene(bobs_outfit, shot, quality, joins):
    tracks = [make_track(ADA, 0, outfit=RED), make_track(BOB, 1, outfit=bobs_outfit)]
    tracks.append(make_track(like(ADA, 0.27, 0), shot, quality=quality, outfit=RED))
    assert ([0, 2] in groups(tracks)) == joins


def test_two_sharp_look_alikes_in_the_same_suit_stay_apart():
    pair = [
        make_track(face, shot, quality=0.85, outfit=RED)
        for shot, face in enumerate([ADA, like(ADA, 0.32, 0)])
    ]
    assert groups(pair) == [[0], [1]]


def test_an_extra_is_kept_but_not_listed():
    tracks = [make_track(ADA, shot) for shot in range(10)] + [make_track(BOB, 10)]
    assert [found.prominent for found in cluster(tracks, BARS)] == [True, False]


def test_a_small_part_outside_the_85_percent_is_still_listed():
    tracks = [make_track(ADA if shot < 98 else BOB, shot) for shot in range(100)]
    assert [found.prominent for found in cluster(tracks, BARS)] == [True, True]


def test_a_title_longer_than_a_block_has_one_cluster_a_person(monkeypatch):
    monkeypatch.setattr(steps, "BLOCK", 100)
    monkeypatch.setattr(steps, "MAX_LINKED", 150)
    tracks, owners = make_title(900, 12)
    listed = [found for found in cluster(tracks, BARS) if found.prominent]
    assert sorted(tuple({owners[p] for p in found.tracks}) for found in listed) == [
        (person,) for person in sorted(set(owners))
    ]
    assert sum(len(found.tracks) for found in listed) > 0.9 * len(tracks)
