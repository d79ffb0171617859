"""A track: one face followed through one shot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats, Times, unit

Box = tuple[float, float, float, float]
"""Left, top, right and bottom, as fractions of the picture."""


@dataclass(frozen=True, slots=True)
class Look:
    """What can be told of a face without recognising it."""

    score: float
    """The detector's confidence."""
    size: float
    """The face's height in pixels."""
    turn: float
    """0 faces the camera; 1 is a full profile."""
    sharpness: float
    """Fine detail as a share of all contrast; blur and enlargement lower it."""
    brightness: float
    """From 0 to 1."""
    eyes: float
    """Higher with open eyes; comparable only between faces of one person."""


@dataclass(frozen=True, slots=True)
class Face:
    """One of the few faces of a track that were embedded."""

    time: float
    look: Look
    embedding: Floats
    """Of length 1."""
    quality: float
    """How far the embedding can be trusted, from 0 to 1."""
    outfit: Floats
    """Colours of the clothes under the face, of length 1; zeros where they are out of frame."""


@dataclass(frozen=True, slots=True)
class Portrait:
    """A track's best picture, framed as a headshot."""

    time: float
    frame: Box
    look: Look
    quality: float
    crowded: bool
    """Another face is in the frame."""


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    shot: int
    start: float
    end: float
    boxes: Times
    """(samples, 5): the time, then a `Box`."""
    faces: tuple[Face, ...]
    """In order of time; at least one."""
    portrait: Portrait

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def position(self) -> tuple[float, ...]:
        """Orders a title's tracks by when, and then where, they begin."""
        return self.start, *self.boxes[0].tolist(), self.end


def mean_embedding(faces: Sequence[Face]) -> Floats:
    """Of length 1; good faces count for much more than poor ones."""
    weights = np.array([face.quality for face in faces], np.float32)
    return unit(weights @ np.stack([face.embedding for face in faces]))


def overlap(first: Times, second: Times) -> Times:
    """Intersection over union of (…, 4) boxes, pair by pair."""
    low = np.maximum(first[..., :2], second[..., :2])
    high = np.minimum(first[..., 2:], second[..., 2:])
    shared = np.clip(high - low, 0, None).prod(axis=-1)
    areas = [(boxes[..., 2:] - boxes[..., :2]).prod(axis=-1) for boxes in (first, second)]
    ratio: Times = shared / np.maximum(areas[0] + areas[1] - shared, 1e-12)
    return ratio


def overlaps(first: Times, second: Times) -> Times:
    """That of each of (n, 4) boxes with each of (m, 4): (n, m)."""
    return overlap(first[:, None], second[None])
