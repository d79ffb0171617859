"""SnapFilm from end to end: a title's tracks in, its people out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats
from castmark.perception.track import Track
from castmark.snapfilm import steps
from castmark.snapfilm.attaching import attach_leftovers
from castmark.snapfilm.headshots import select_headshot
from castmark.snapfilm.material import Group, Material
from castmark.snapfilm.scene import CUES, Cues, Scenes
from castmark.snapfilm.thresholds import Thresholds

Observer = Callable[[str, Sequence[Group]], None]


@dataclass(frozen=True, eq=False)
class Cluster:
    tracks: list[int]
    """Places in the list of tracks that was clustered, in order of time."""
    confidences: list[float]
    """Each track's likeness to `embedding`."""
    embedding: Floats
    quality: float
    """Of the faces that `embedding` mostly rests on."""
    seconds: float
    prominent: bool
    """Worth listing even with no name."""
    poor: bool
    """One track that joined nobody, and could not found a person."""
    headshot: int
    """The track with the best portrait."""


def cluster(tracks: Sequence[Track], thresholds: Thresholds) -> list[Cluster]:
    """The same clusters whatever the order of the tracks. Each track is in exactly one."""
    if not tracks:
        return []
    order = sorted(range(len(tracks)), key=lambda place: tracks[place].position)
    material = Material.of([tracks[place] for place in order])
    prominent, brief = group_tracks(material, thresholds)
    groups = prominent + brief
    founded = len(groups)
    groups += list(np.setdiff1d(np.arange(len(tracks)), material.members(groups).indices)[:, None])
    measures = material.centres(groups), material.seconds(groups)
    return [
        Cluster(
            tracks=[order[row] for row in group],
            confidences=(material.embeddings[group] @ centre).tolist(),
            embedding=centre,
            quality=float(np.average(material.qualities[group], weights=material.weights[group])),
            seconds=float(seconds),
            prominent=place < len(prominent),
            poor=place >= founded,
            headshot=order[group[select_headshot([material.tracks[r].portrait for r in group])]],
        )
        for place, (group, centre, seconds) in enumerate(zip(groups, *measures, strict=True))
    ]


def group_tracks(
    material: Material,
    thresholds: Thresholds,
    cues: Cues = CUES,
    after: Observer = lambda step, groups: None,
) -> tuple[list[Group], list[Group]]:
    """The prominent groups and the brief ones. `after` sees the groups that each step leaves."""
    founders = np.flatnonzero(material.qualities >= thresholds.founder)
    groups = steps.coarse_clustering(material, founders, thresholds.coarse)
    after("coarse clustering", groups)
    timed = [steps.temporal_groups(material, group) for group in groups]
    after("temporal groups", [group for own in timed for group in own])
    timed = steps.filter_temporal_groups(material, timed)
    after("filter", [group for own in timed for group in own])
    groups = steps.merge_within_clusters(material, timed, thresholds.within)
    after("merging within clusters", groups)
    groups = steps.complete_linkage(material, groups, thresholds.complete)
    after("complete linkage", groups)
    groups, small = steps.static_thresholding(material, groups)
    after("85% cut", groups)
    groups = steps.single_linkage(material, groups, thresholds.single)
    after("single linkage", groups)
    groups = attach_leftovers(material, groups + small, thresholds, Scenes(material, cues))
    after("attaching leftovers", groups)
    prominent, brief = steps.dynamic_thresholding(material, groups)
    after("dynamic thresholding", prominent)
    return prominent, brief
