"""The stock pipeline's second half: from the faces of sampled frames to tracks and people."""

from dataclasses import dataclass, field

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from castmark.arrays import Floats, unit
from castmark.exports.result import Interval, Person, Track

MIN_OVERLAP = 0.3  # the customary bar for matching boxes
MAX_CLUSTER_DISTANCE = 0.6  # the customary cosine of 0.4 for one person under ArcFace
MIN_PHOTO_COSINE = 0.4  # the same
MIN_SCREEN_TIME = 1.0  # briefer clusters are mostly false detections


@dataclass(frozen=True)
class Photo:
    name: str
    embedding: Floats


@dataclass(frozen=True)
class Sample:
    time: float
    faces: list[tuple[Floats, Floats]]
    """Each face's box, as fractions of the picture, and its embedding."""


@dataclass(eq=False)
class Chain:
    """A track and the embeddings of its faces."""

    track: Track
    embeddings: list[Floats] = field(default_factory=list)

    def overlap(self, box: Floats) -> float:
        last = np.array(self.track.boxes[-1][1:])
        shared = (np.minimum(last[2:], box[2:]) - np.maximum(last[:2], box[:2])).clip(0).prod()
        areas = (last[2:] - last[:2]).prod() + (box[2:] - box[:2]).prod()
        return float(shared / (areas - shared)) if shared else 0.0


def follow(shot: Interval, samples: list[Sample]) -> list[Chain]:
    chains: list[Chain] = []
    live: list[Chain] = []
    ends = [*(sample.time for sample in samples), shot.end][1:]
    for sample, end in zip(samples, ends, strict=True):
        free, live = live, []
        for box, embedding in sample.faces:
            chain = max(free, key=lambda chain: chain.overlap(box), default=None)
            if chain and chain.overlap(box) >= MIN_OVERLAP:
                free.remove(chain)
            else:
                chain = Chain(Track(start=sample.time, end=end, person=None, boxes=[]))
                chains.append(chain)
            chain.track.end = end
            left, top, right, bottom = box.tolist()
            chain.track.boxes.append((sample.time, left, top, right, bottom))
            chain.embeddings.append(embedding)
            live.append(chain)
    return chains


def centre(chains: list[Chain]) -> Floats:
    return unit(np.concatenate([chain.embeddings for chain in chains]).mean(axis=0))


def cluster(chains: list[Chain]) -> list[list[Chain]]:
    if len(chains) < 2:
        return [[chain] for chain in chains]
    centres = [centre([chain]) for chain in chains]
    labels = fclusterdata(centres, MAX_CLUSTER_DISTANCE, "distance", "cosine", method="average")
    return [[chains[i] for i in np.flatnonzero(labels == label)] for label in np.unique(labels)]


def nearest_name(embedding: Floats, photos: list[Photo]) -> str | None:
    best = max(photos, key=lambda photo: float(photo.embedding @ embedding), default=None)
    return best.name if best and best.embedding @ embedding >= MIN_PHOTO_COSINE else None


def list_people(
    shots: list[tuple[Interval, list[Sample]]], photos: list[Photo]
) -> tuple[list[Person], list[Track]]:
    chains = [chain for shot, samples in shots for chain in follow(shot, samples)]
    people: list[Person] = []
    for members in cluster(chains):
        tracks = [chain.track for chain in members]
        screen_time = sum(track.end - track.start for track in tracks)
        if screen_time < MIN_SCREEN_TIME:
            continue
        name = nearest_name(centre(members), photos)
        person = Person(
            id=f"p{len(people)}",
            name=name,
            status="identified" if name else "unnamed",
            screen_time=screen_time,
            headshot="",
            appearances=[Interval(start=track.start, end=track.end) for track in tracks],
            evidence=[],
        )
        people.append(person)
        for track in tracks:
            track.person = person.id
    return people, [chain.track for chain in chains]
