"""A title's tracks as arrays, and groups of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from castmark.arrays import Floats, Indices, Times, unit
from castmark.perception.track import Track, mean_embedding

Group = Indices
"""Rows of `Material`, in rising order."""

# Further faces of one track add less and less, as they share its pose and light.
_MAX_TRACK_GAIN = 2.0


@dataclass(frozen=True)
class Material:
    """One row a track, in order of time."""

    tracks: Sequence[Track]
    embeddings: Floats
    """(tracks, dimensions), each of length 1."""
    qualities: Floats
    """Of each track's best face."""
    weights: Floats
    """How much each track says about its person; one good face gives about 1."""
    starts: Times
    ends: Times
    together: sparse.csr_array
    """(tracks, tracks): which are on screen at once, and so are two people."""

    @classmethod
    def of(cls, tracks: Sequence[Track]) -> "Material":
        """Takes at least one track, in order of their start."""
        qualities = np.array([max(f.quality for f in track.faces) for track in tracks], np.float32)
        counts = np.array([sum(f.quality for f in track.faces) for track in tracks]) / qualities
        starts, ends = np.array([(track.start, track.end) for track in tracks]).T
        return cls(
            tracks=tracks,
            embeddings=np.stack([mean_embedding(track.faces) for track in tracks]),
            qualities=qualities,
            weights=(qualities**2 * np.minimum(counts**0.5, _MAX_TRACK_GAIN)).astype(np.float32),
            starts=starts,
            ends=ends,
            together=_together(starts, ends),
        )

    def members(self, groups: Sequence[Group]) -> sparse.csr_array:
        """(groups, tracks): 1 where a track is in a group."""
        rows = np.concatenate([np.empty(0, np.intp), *groups])
        edges = np.cumsum([0, *map(len, groups)])
        shape = (len(groups), len(self.tracks))
        return sparse.csr_array((np.ones(len(rows), np.float32), rows, edges), shape=shape)

    def centres(self, groups: Sequence[Group]) -> Floats:
        """Each group's mean embedding, in which poor tracks count for little."""
        return unit((self.members(groups) * self.weights).tocsr() @ self.embeddings)

    def weigh(self, groups: Sequence[Group]) -> Floats:
        weights: Floats = self.members(groups) @ self.weights
        return weights

    def seconds(self, groups: Sequence[Group]) -> Times:
        seconds: Times = self.members(groups) @ (self.ends - self.starts)
        return seconds

    def beside(self, group: Group) -> Indices:
        """The tracks that share the screen with a group's."""
        rows, edges = self.together.indices, self.together.indptr
        return np.concatenate([rows[edges[row] : edges[row + 1]] for row in group])

    def clashes(self, groups: Sequence[Group]) -> sparse.csr_array:
        """(groups, groups): not 0 where two are on screen at once."""
        members = self.members(groups)
        return (members @ self.together @ members.T).tocsr()


def merge(groups: Sequence[Group], labels: Sequence[int] | Indices) -> list[Group]:
    """Joins the groups that share a label."""
    parts: dict[int, list[Group]] = {}
    for group, label in zip(groups, labels, strict=True):
        parts.setdefault(int(label), []).append(group)
    return [np.sort(np.concatenate(same)) for same in parts.values()]


def _together(starts: Times, ends: Times) -> sparse.csr_array:
    rows = np.arange(len(starts))
    counts = np.maximum(np.searchsorted(starts, ends) - rows - 1, 0)
    earlier = np.repeat(rows, counts)
    later = earlier + 1 + np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    pairs = sparse.coo_array(
        (np.ones(len(earlier), np.float32), (earlier, later)), shape=(len(rows), len(rows))
    )
    return (pairs + pairs.T).tocsr()
