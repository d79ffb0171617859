"""Whether an image search shows a famous person, and what is kept of its results."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats
from castmark.extent import Extent
from castmark.naming.references import PhotoFaces, build_reference, subject_of

# The paper's bar is more than 30 of the top 100. With fewer results it is that share of them,
# but never so few that one event's pictures of a namesake or a companion could pass.
FAMOUS_SHARE = 0.3
FAMOUS_AT_LEAST = 8
TOP = 20


@dataclass(frozen=True)
class Hit:
    """One picture among the results."""

    rank: int
    origin: str
    licence: str | None = None
    picture: Extent | None = None


@dataclass(frozen=True, eq=False)
class Results:
    """What a name's search came to."""

    count: int
    agreeing: int
    """The pictures in the largest cluster, copies counting once; 0 if no face stands out."""
    model: Floats | None
    """That cluster's mean."""
    best: Hit | None
    """Its highest picture."""
    top: list[Hit]
    """Those of the top 20 that are of one person."""
    faces: Floats
    """(top, dimensions)"""

    @property
    def famous(self) -> bool:
        return self.agreeing >= FAMOUS_AT_LEAST and self.agreeing > FAMOUS_SHARE * self.count


def classify_fame(found: Sequence[tuple[Hit, PhotoFaces]], same_person: float) -> Results:
    """Takes every result in rank order, also those with no face."""
    reference = build_reference([faces for _, faces in found], same_person)
    # In a picture of several people, the name may be any one's.
    top = [
        (hit, faces.embeddings[place])
        for hit, faces in found
        if hit.rank < TOP and (place := subject_of(faces)) is not None
    ]
    return Results(
        count=len(found),
        agreeing=len(reference.photos) if reference else 0,
        model=reference.embedding if reference else None,
        best=found[reference.photos[0]][0] if reference else None,
        top=[hit for hit, _ in top],
        faces=np.array([face for _, face in top], np.float32),
    )
