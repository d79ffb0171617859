"""What a scene says about a doubtful face: who is in it, and in what clothes."""

from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats, Indices, unit
from castmark.snapfilm.material import Group, Material


@dataclass(frozen=True)
class Cues:
    seconds: float = 60
    """How far a scene is taken to reach on each side; clothes change between scenes."""
    neighbours: int = 100
    """The most tracks that are looked at on each side, which bounds the cost in a crowd."""
    presence: float = 0.04
    """Added to the likeness of a person who is in the scene at all."""
    outfit: float = 0.2
    """Added for the same clothes."""
    outfits: tuple[float, float] = (0.65, 0.9)
    """The likenesses of two outfits that earn none of `outfit`, and all."""


CUES = Cues()


class Scenes:
    def __init__(self, material: Material, cues: Cues) -> None:
        self._cues = cues
        outfits = [np.sum([f.outfit for f in track.faces], axis=0) for track in material.tracks]
        self._outfits = unit(np.stack(outfits))
        rows = np.arange(len(outfits))
        reach = np.maximum.accumulate(material.ends)
        first = np.searchsorted(reach, material.starts - cues.seconds)
        stop = np.searchsorted(material.starts, material.ends + cues.seconds)
        self._first = np.maximum(first, rows - cues.neighbours)
        self._stop = np.minimum(stop, rows + cues.neighbours + 1)

    def support(self, group: Group, owners: Indices, people: int) -> Floats:
        """What the scenes of a group's tracks add to its likeness to each person.

        `owners` holds a person for each track that may vouch for others, and else -1.
        """
        total = np.zeros(people, np.float32)
        for row in group:
            near = np.arange(self._first[row], self._stop[row])
            near = near[owners[near] >= 0]
            present, places = np.unique(owners[near], return_inverse=True)
            alike = np.interp(self._outfits[near] @ self._outfits[row], self._cues.outfits, (0, 1))
            dressed = np.zeros(len(present))
            np.maximum.at(dressed, places, alike)
            # Clothes count only as far as they set a person apart; a uniform says nothing.
            others = (dressed.sum() - dressed) / max(1, len(present) - 1)
            total[present] += self._cues.presence + self._cues.outfit * (dressed - others).clip(0)
        total /= len(group)
        return total
