"""Made-up tracks whose people are known, at any size."""

import numpy as np

from castmark.arrays import Floats, unit
from castmark.perception.track import Face, Look, Portrait, Track

LOOK = Look(score=0.8, size=100, turn=0.1, sharpness=0.1, brightness=0.5, eyes=0.4)
DIMENSIONS = 512
OUTFIT_COLOURS = 125
SHOT_SECONDS = 3.0
SHOTS_A_SCENE = 25
PEOPLE_A_SCENE = 5


def make_track(
    embedding: Floats,
    shot: int,
    *,
    seat: int = 0,
    quality: float = 0.9,
    seconds: float = SHOT_SECONDS,
    outfit: Floats | None = None,
) -> Track:
    """A track from the start of a shot; `seat` is its place across the picture."""
    start, box = shot * SHOT_SECONDS, (0.1 * seat, 0.2, 0.1 * seat + 0.08, 0.4)
    clothes = np.zeros(OUTFIT_COLOURS, np.float32) if outfit is None else outfit
    return Track(
        shot=shot,
        start=start,
        end=start + seconds,
        boxes=np.array([(start, *box)]),
        faces=(Face(start, LOOK, unit(embedding).astype(np.float32), quality, clothes),),
        portrait=Portrait(start, box, LOOK, quality, crowded=False),
    )


def make_title(count: int, people: int, seed: int = 0) -> tuple[list[Track], list[int]]:
    """Tracks in scenes, with a few leads and many small parts, and each track's person.

    As in real footage, a face is the less like its owner the poorer it is: from 0.3 to 0.7.
    """
    random = np.random.default_rng(seed)
    faces = unit(random.standard_normal((people, DIMENSIONS), np.float32))
    fame = 1 / np.arange(1, people + 1) ** 0.7
    tracks: list[Track] = []
    owners: list[int] = []
    shot = 0
    while len(tracks) < count:
        cast = random.choice(
            people, min(people, PEOPLE_A_SCENE), replace=False, p=fame / fame.sum()
        )
        outfits = unit(random.random((people, OUTFIT_COLOURS), np.float32) ** 8)
        for _ in range(SHOTS_A_SCENE):
            for seat, person in enumerate(random.permutation(cast)[: random.integers(1, 4)]):
                quality = float(random.uniform(0.15, 1))
                likeness = 0.23 + 0.47 * quality
                noise = unit(random.standard_normal(DIMENSIONS, np.float32))
                embedding = likeness * faces[person] + (1 - likeness**2) ** 0.5 * noise
                clothes = outfits[person]
                tracks.append(
                    make_track(embedding, shot, seat=seat, quality=quality, outfit=clothes)
                )
                owners.append(int(person))
            shot += 1
    return tracks[:count], owners[:count]
