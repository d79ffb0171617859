"""The detect stage: from a piece of a shot to chains of faces and the few crops worth embedding."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np

from castmark.arrays import Picture
from castmark.perception.calibration import Calibration
from castmark.perception.chain import Chain, Pick
from castmark.perception.detectors import Detections, FaceDetector
from castmark.perception.finding import find_faces, look_closer
from castmark.perception.jpeg import from_jpeg, to_jpeg
from castmark.perception.linking import Sighting, doubt, link
from castmark.perception.look import glimpse, measure_look
from castmark.perception.outfit import describe_outfit
from castmark.perception.pieces import Piece
from castmark.perception.portraits import cut_portrait
from castmark.perception.recognizers import align
from castmark.perception.searching import search_sparingly
from castmark.perception.track import Box
from castmark.snapfilm.framing import frame_headshot
from castmark.snapfilm.optimal_face import optimal_face


@dataclass(frozen=True)
class Picking:
    stretch: float = 2.5
    """One face is embedded for each stretch of this many seconds. Longer is cheaper, and finds a
    slow change of identity, as in a dissolve, later."""
    second_after: float = 0.7
    """A run of this many seconds gets two faces at least: their mean is much surer than one."""


PICKING = Picking()


def detect_piece(
    piece: Piece, frames: Sequence[bytes], detector: FaceDetector, calibration: Calibration
) -> list[Chain]:
    """Follows the faces in a piece's sampled frames, given as JPEG."""
    faint, sure = calibration.faint, calibration.sure

    def search(place: int, long_side: int) -> list[Sighting]:
        picture = from_jpeg(frames[place])
        found = find_faces(detector, picture, faint, long_side)
        return _sightings(found, picture, place, piece.samples[place].time)

    samples = search_sparingly(len(frames), search)
    chains = [chain for chain in link(samples) if max(s.look.score for s in chain) >= sure]
    doubts = [[doubt(*pair) for pair in pairwise(chain)] for chain in chains]
    chosen = [_choose(*pair) for pair in zip(chains, doubts, strict=True)]

    picks: list[list[Pick]] = [[] for _ in chains]
    wanted: dict[int, list[tuple[int, int]]] = {}
    for number, places in enumerate(chosen):
        for place in places:
            wanted.setdefault(chains[number][place].sample, []).append((number, place))
    for sample in sorted(wanted):
        picture = from_jpeg(frames[sample])
        faces = [face for face in samples[sample] if face.look.score >= sure]
        for number, place in wanted[sample]:
            face = chains[number][place]
            others = [other.box for other in faces if other is not face]
            picks[number].append(_pick(detector, picture, face, place, others, faint))

    return [
        Chain(
            shot=piece.shot,
            boxes=[(sighting.time, *sighting.box) for sighting in chain],
            intervals=[piece.interval(sighting.sample) for sighting in chain],
            doubts=doubts[number],
            picks=picks[number],
        )
        for number, chain in enumerate(chains)
    ]


def _sightings(found: Detections, picture: Picture, sample: int, time: float) -> list[Sighting]:
    height, width = picture.shape[:2]
    sightings = []
    for box, landmarks, score in zip(found.boxes, found.landmarks, found.scores, strict=True):
        left, top, right, bottom = np.clip(box / (width, height, width, height), 0, 1).tolist()
        if right <= left or bottom <= top:
            continue
        crop = align(picture, landmarks)
        sightings.append(
            Sighting(
                sample=sample,
                time=time,
                box=(left, top, right, bottom),
                pixels=box,
                landmarks=landmarks,
                look=measure_look(crop, landmarks, float(box[3] - box[1]), float(score)),
                glimpse=glimpse(crop),
            )
        )
    return sightings


def _choose(chain: Sequence[Sighting], doubts: Sequence[float]) -> list[int]:
    """The places of the faces to embed: the best of each stretch, on both sides of each doubt."""
    breaks = [0, *(place + 1 for place, value in enumerate(doubts) if value > 1), len(chain)]
    chosen = []
    for first, stop in pairwise(breaks):
        seconds = chain[stop - 1].time - chain[first].time
        least = 2 if seconds >= PICKING.second_after else 1
        count = min(stop - first, max(least, ceil(seconds / PICKING.stretch)))
        for stretch in np.array_split(np.arange(first, stop), count):
            chosen.append(int(stretch[optimal_face([chain[place].look for place in stretch])]))
    return chosen


def _pick(
    detector: FaceDetector,
    picture: Picture,
    face: Sighting,
    place: int,
    others: Sequence[Box],
    min_score: float,
) -> Pick:
    landmarks, score = look_closer(detector, picture, face.pixels, face.landmarks, min_score)
    crop = align(picture, landmarks)
    frame, crowded = frame_headshot(picture, face.box, others)
    return Pick(
        place=place,
        look=measure_look(crop, landmarks, face.look.size, score),
        crop=to_jpeg(crop, quality=97),
        outfit=describe_outfit(picture, face.box).tolist(),
        portrait=cut_portrait(picture, frame),
        frame=frame,
        crowded=crowded,
    )
