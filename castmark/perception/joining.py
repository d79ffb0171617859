"""Joins the tracks that meet inside a shot and show one person, as where a long shot was cut."""

from collections.abc import Sequence

import numpy as np

from castmark.perception.calibration import Calibration
from castmark.perception.identity import same_identity
from castmark.perception.track import Track, overlaps
from castmark.snapfilm.headshots import select_headshot

# Boxes on the two sides of a border that overlap less are not one face.
_MIN_OVERLAP = 0.2


def find_joins(tracks: Sequence[Track], calibration: Calibration) -> list[list[int]]:
    """The places of the parts of each whole track, given tracks in order of their start."""
    wholes: list[list[int]] = []
    waiting: dict[tuple[int, float], list[list[int]]] = {}
    for place, track in enumerate(tracks):
        before = waiting.get((track.shot, track.start), [])
        fits = [_fit(tracks[parts[-1]], track, calibration) for parts in before]
        if max(fits, default=0) > 0:
            parts = before.pop(int(np.argmax(fits)))
        else:
            wholes.append(parts := [])
        parts.append(place)
        waiting.setdefault((track.shot, track.end), []).append(parts)
    return wholes


def join(parts: Sequence[Track]) -> tuple[Track, int]:
    """The whole track, and the place of the part whose portrait it keeps."""
    best = select_headshot([part.portrait for part in parts])
    whole = Track(
        shot=parts[0].shot,
        start=parts[0].start,
        end=parts[-1].end,
        boxes=np.concatenate([part.boxes for part in parts]),
        faces=tuple(face for part in parts for face in part.faces),
        portrait=parts[best].portrait,
    )
    return whole, best


def _fit(before: Track, after: Track, calibration: Calibration) -> float:
    overlap = float(overlaps(before.boxes[-1:, 1:], after.boxes[:1, 1:])[0, 0])
    same = same_identity(before.faces, after.faces[0], True, calibration)
    return overlap if overlap >= _MIN_OVERLAP and same else 0
