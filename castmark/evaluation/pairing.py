"""Finds the track that each truth face lies on."""

from collections.abc import Iterator, Sequence

import numpy as np

from castmark.evaluation.truth import Truth
from castmark.exports.result import Track
from castmark.perception.track import overlap

MIN_OVERLAP = 0.3
"""Intersection over union; low, since detectors frame a face differently and tracks are sampled."""

HALF_A_FRAME = 0.021
"""A face this near a track's ends may lie on it, unless a track that spans its time takes it."""

ROUNDING = 0.002
"""Times are written to the millisecond, so a shot's first frame may seem to precede its cut."""


def pair(truth: Truth, tracks: Sequence[Track]) -> list[int | None]:
    """For each truth face, the index of its track or None. In a frame, a track serves one face."""
    offers = [
        (spans, share, face, index)
        for index, track in enumerate(tracks)
        for spans, share, face in _faces_on(track, truth)
    ]
    times = truth.times.tolist()
    paired: list[int | None] = [None] * len(times)
    taken = set()
    for _, _, face, index in sorted(offers, reverse=True):
        if paired[face] is None and (index, times[face]) not in taken:
            paired[face] = index
            taken.add((index, times[face]))
    return paired


def _faces_on(track: Track, truth: Truth) -> Iterator[tuple[bool, float, int]]:
    """Whether the track spans the face's time, how far they overlap, and the face's row."""
    first, last = truth.times.searchsorted([track.start - HALF_A_FRAME, track.end + HALF_A_FRAME])
    if first >= last or not track.boxes:
        return
    times = truth.times[first:last]
    sample_times, *edges = np.array(track.boxes).T
    boxes = np.column_stack([np.interp(times, sample_times, edge) for edge in edges])
    overlaps = overlap(boxes, truth.boxes[first:last])
    spans = (track.start - ROUNDING <= times) & (times < track.end - ROUNDING)
    near = np.flatnonzero(overlaps >= MIN_OVERLAP)
    yield from zip(
        spans[near].tolist(), overlaps[near].tolist(), (first + near).tolist(), strict=True
    )
