"""Wins back what SnapFilm drops: small clusters and poor tracks join a person where it is safe."""

from collections.abc import Sequence

import numpy as np

from castmark.arrays import Floats, unit
from castmark.snapfilm.material import Group, Material, merge
from castmark.snapfilm.scene import Scenes
from castmark.snapfilm.thresholds import Thresholds

# A second pass sees people as the first one left them; a third changes next to nothing.
PASSES = 2
# The weight at which a mean embedding is half as sure as it can be.
HALF_WEIGHT = 1.0
_NOBODY = -1


def attach_leftovers(
    material: Material, clusters: Sequence[Group], thresholds: Thresholds, scenes: Scenes
) -> list[Group]:
    """From the weightiest down, each cluster joins a weightier one or stays a person of its own.

    Then each track outside all clusters may join one. It never starts a cluster, moves its
    centre or vouches for another track, so poor faces cannot bridge two people.
    """
    for _ in range(PASSES):
        people = _People(material, len(clusters), thresholds, scenes)
        for place in np.argsort(-material.weigh(clusters), kind="stable"):
            people.admit(clusters[place])
        clusters = people.groups()
    for _ in range(PASSES):
        loose = np.flatnonzero(people.owners == _NOBODY)
        for row in loose[np.argsort(-material.weights[loose], kind="stable")]:
            people.follow(row)
    return people.groups()


class _People:
    def __init__(
        self, material: Material, most: int, thresholds: Thresholds, scenes: Scenes
    ) -> None:
        self._material, self._thresholds, self._scenes = material, thresholds, scenes
        self._sums = np.zeros((most, material.embeddings.shape[1]), np.float32)
        self._centres = np.zeros_like(self._sums)
        self._weights = np.zeros(most)
        self._count = 0
        self.owners = np.full(len(material.tracks), _NOBODY)
        self._vouchers = self.owners.copy()

    def admit(self, cluster: Group) -> None:
        total = self._material.weights[cluster] @ self._material.embeddings[cluster]
        person = self._match(cluster, unit(total))
        if person == _NOBODY:
            person, self._count = self._count, self._count + 1
        self.owners[cluster] = self._vouchers[cluster] = person
        self._sums[person] += total
        self._weights[person] += self._material.weights[cluster].sum()
        self._centres[person] = unit(self._sums[person])

    def follow(self, row: np.intp) -> None:
        self.owners[row] = self._match(np.array([row]), self._material.embeddings[row])

    def groups(self) -> list[Group]:
        rows = np.flatnonzero(self.owners != _NOBODY)
        return merge(list(rows[:, None]), self.owners[rows])

    def _match(self, group: Group, centre: Floats) -> int:
        thresholds = self._thresholds
        faces = self._centres[: self._count] @ centre
        least = np.interp(self._material.qualities[group].max(), (0, 1), thresholds.least)
        if faces.max(initial=-1) < least:
            return _NOBODY
        scores = faces + self._scenes.support(group, self._vouchers, self._count)
        busy = self.owners[self._material.beside(group)]
        scores[busy[busy != _NOBODY]] = -1
        best = int(scores.argmax())
        rival = np.delete(scores, best).max(initial=-1)
        weights = np.array([self._material.weights[group].sum(), self._weights[best]])
        sureness = np.prod(weights / (weights + HALF_WEIGHT))
        safe = (
            faces[best] >= least
            and scores[best] >= np.interp(sureness, (0, 1), thresholds.attach)
            and scores[best] - rival >= thresholds.margin
        )
        return best if safe else _NOBODY
