"""One model of a person's face, from photos of which some show others too, or instead."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats, Indices, unit

# Two faces this alike are copies of one photo.
COPY = 0.9
# A face under this share of the area of a photo's largest is a bystander's.
BYSTANDER = 0.4
# The person must have this many times the votes of anybody else in their photos.
MAJORITY = 1.5


@dataclass(frozen=True, eq=False)
class PhotoFaces:
    embeddings: Floats
    """(faces, dimensions), each of length 1."""
    sizes: Floats
    qualities: Floats


NO_FACES = PhotoFaces(*[np.empty(0, np.float32)] * 3)


@dataclass(frozen=True, eq=False)
class Reference:
    embedding: Floats
    photos: list[int]
    """The places of the photos that it was made from."""


def build_reference(photos: Sequence[PhotoFaces], same_person: float) -> Reference | None:
    """The face that the photos agree on, or None if they leave it open who is meant."""
    places = _without_copies(photos)
    if not places:
        return None
    faces = np.concatenate([photos[place].embeddings for place in places])
    qualities = np.concatenate([photos[place].qualities for place in places])
    votes = np.concatenate([_votes(photos[place].sizes) for place in places])
    sources = np.repeat(places, [len(photos[place].sizes) for place in places])

    person = _most_voted(faces, votes, sources, same_person)
    others = np.setdiff1d(np.arange(len(faces)), person)
    if len(others):
        rival = others[_most_voted(faces[others], votes[others], sources[others], same_person)]
        if votes[person].sum() < MAJORITY * votes[rival].sum():
            return None
    return Reference(unit(qualities[person] @ faces[person]), sorted(sources[person].tolist()))


def subject_of(photo: PhotoFaces) -> int | None:
    """The place of the one face that a photo is of, if there is just one."""
    subjects = np.flatnonzero(_votes(photo.sizes)) if len(photo.sizes) else np.empty(0)
    return int(subjects[0]) if len(subjects) == 1 else None


def _without_copies(photos: Sequence[PhotoFaces]) -> list[int]:
    """The photos with a face. Of those whose largest face is one picture, that with least else."""
    kept: dict[int, Floats] = {}
    shown = [place for place, photo in enumerate(photos) if len(photo.sizes)]
    for place in sorted(shown, key=lambda p: (len(photos[p].sizes), -photos[p].qualities.max())):
        largest = photos[place].embeddings[photos[place].sizes.argmax()]
        if all(face @ largest < COPY for face in kept.values()):
            kept[place] = largest
    return list(kept)


def _votes(sizes: Floats) -> Floats:
    """A photo has one vote, shared between the faces that it is of."""
    subjects = (sizes**2 >= BYSTANDER * sizes.max() ** 2).astype(np.float32)
    shares: Floats = subjects / subjects.sum()
    return shares


def _most_voted(faces: Floats, votes: Floats, sources: Indices, same_person: float) -> Indices:
    """The faces of the person with most votes, at most one from each photo."""
    centre = faces[np.argmax((faces @ faces.T >= same_person) @ votes)]
    # The second round finds photos that match the person, though not the first face.
    for _ in range(2):
        likeness = faces @ centre
        ranked = np.argsort(-likeness, kind="stable")
        ranked = ranked[likeness[ranked] >= same_person]
        person: Indices = ranked[np.unique(sources[ranked], return_index=True)[1]]
        centre = unit(faces[person].sum(axis=0))
    return person
