from dataclasses import replace

import numpy as np

from benchmarks.synthetic import LOOK, make_track
from castmark.snapfilm import steps
from castmark.snapfilm.material import Material
from castmark.snapfilm.optimal_face import optimal_face

FACE = np.array([1, 0], np.float32)


def alone(material):
    return list(np.arange(len(material.tracks))[:, None])


def rows(groups):
    return sorted(group.tolist() for group in groups)


def lasting(*seconds, quality=0.9):
    return Material.of(
        [make_track(FACE, 100 * n, seconds=s, quality=quality) for n, s in enumerate(seconds)]
    )


def in_a_row(*shots):
    """Faces that each resemble the next (0.77), and no other."""
    angles = np.radians(40) * np.arange(len(shots))
    faces = np.column_stack([np.cos(angles), np.sin(angles)])
    return Material.of(
        [
            make_track(face, shot, seat=n)
            for n, (face, shot) in enumerate(zip(faces, shots, strict=True))
        ]
    )


def test_temporal_groups_break_where_the_face_is_away():
    material = Material.of([make_track(FACE, shot) for shot in (0, 1, 3, 10, 11)])
    assert rows(steps.temporal_groups(material, np.arange(5))) == [[0, 1, 2], [3, 4]]


def test_the_optimal_face_is_frontal_and_large():
    assert optimal_face([replace(LOOK, turn=0.9), LOOK, replace(LOOK, size=30)]) == 1


def test_the_filter_removes_at_most_five_percent():
    material = lasting(*[0.5] * 50, quality=0.3)
    [kept] = steps.filter_temporal_groups(material, [alone(material)])
    assert len(kept) == 48


def test_the_filter_spares_good_faces():
    material = lasting(*[0.5] * 50)
    assert len(steps.filter_temporal_groups(material, [alone(material)])[0]) == 50


def test_complete_linkage_does_not_chain_and_single_linkage_does():
    material = in_a_row(0, 1, 2)
    assert len(steps.complete_linkage(material, alone(material), 0.7)) == 2
    assert len(steps.coarse_clustering(material, np.arange(3), 0.7)) == 2
    assert rows(steps.single_linkage(material, alone(material), 0.7)) == [[0, 1, 2]]


def test_single_linkage_does_not_chain_two_who_share_the_screen():
    material = in_a_row(0, 1, 2, 2)
    assert not any(
        {2, 3} <= set(group) for group in rows(steps.single_linkage(material, alone(material), 0.1))
    )


def test_merging_stays_within_each_coarse_cluster():
    material = lasting(1, 1, 1, 1)
    groups = alone(material)
    assert rows(steps.merge_within_clusters(material, [groups[:2], groups[2:]], 0.9)) == [
        [0, 1],
        [2, 3],
    ]


def test_the_static_threshold_keeps_85_percent():
    material = lasting(8, 50, 30, 7, 5)
    large, small = steps.static_thresholding(material, alone(material))
    assert (rows(large), rows(small)) == ([[0], [1], [2]], [[3], [4]])


def test_dynamic_thresholding_drops_those_under_five_seconds():
    material = lasting(60, 4.8, 4.7)
    assert rows(steps.dynamic_thresholding(material, alone(material))[0]) == [[0], [1]]


def test_dynamic_thresholding_keeps_70_percent_covered():
    material = lasting(4, 3.5, 2, 0.5)
    assert rows(steps.dynamic_thresholding(material, alone(material))[0]) == [[0], [1]]
