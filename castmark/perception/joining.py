"""Joins tracks of one shot that are one face: cut with a long shot, or lost to a neighbour."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castmark.perception.calibration import Calibration
from castmark.perception.identity import same_identity
from castmark.perception.track import Track, mean_embedding, overlaps
from castmark.snapfilm.headshots import select_headshot

# Boxes on the two sides of a border that overlap less are not one face.
_MIN_OVERLAP = 0.2


@dataclass
class Whole:
    track: Track
    portrait_from: int
    """The place of the part whose portrait it keeps."""


def join_tracks(tracks: Sequence[Track], calibration: Calibration) -> list[Whole]:
    """Takes tracks in order of their start."""
    wholes: list[Whole] = []
    live: list[Whole] = []
    for place, track in enumerate(tracks):
        live = [w for w in live if w.track.shot == track.shot and w.track.end >= track.start]
        fits = [_fit(whole.track, track, calibration) for whole in live]
        if max(fits, default=0) > 0:
            _extend(live[int(np.argmax(fits))], track, place)
        else:
            wholes.append(Whole(track, place))
            live.append(wholes[-1])
    return wholes


def _fit(before: Track, after: Track, calibration: Calibration) -> float:
    if before.end == after.start:
        overlap = float(overlaps(before.boxes[-1:, 1:], after.boxes[:1, 1:])[0, 0])
        same = same_identity(before.faces, after.faces[0], True, calibration)
        return overlap if overlap >= _MIN_OVERLAP and same else 0
    # Left apart, tracks that overlap in time would split their actor into two people. They are
    # one face if they were never seen in the same frame, and are very alike.
    if not set(after.boxes[:, 0]).isdisjoint(before.boxes[::-1, 0]):
        return 0
    likeness = float(mean_embedding(before.faces) @ mean_embedding(after.faces))
    return likeness if likeness >= 2 * calibration.unchanged else 0


def _extend(whole: Whole, part: Track, place: int) -> None:
    track = whole.track
    boxes = np.concatenate([track.boxes, part.boxes])
    portraits = (track.portrait, part.portrait)
    best = select_headshot(portraits)
    whole.portrait_from = (whole.portrait_from, place)[best]
    whole.track = Track(
        shot=track.shot,
        start=track.start,
        end=max(track.end, part.end),
        boxes=boxes[boxes[:, 0].argsort()],
        faces=tuple(sorted(track.faces + part.faces, key=lambda face: face.time)),
        portrait=portraits[best],
    )
