"""The steps of SnapFilm (section 3.2 of the paper), in their order.

Each takes groups of tracks and gives groups. None ever joins tracks that share the screen.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from castmark.arrays import Indices, Times
from castmark.snapfilm.material import Group, Material, merge

# Linkage costs the square of its input, so a long title is clustered in blocks of this many
# neighbouring tracks, and only the weightiest groups are linked across blocks.
BLOCK = 1000
MAX_LINKED = 2000
# Tracks of one coarse cluster that are further apart in time are separate temporal groups.
TEMPORAL_GAP = 3.0
# The filter takes groups shorter than this, in seconds, whose best face is of lower quality.
FILTER_SECONDS = 1.0
FILTER_QUALITY = 0.5
FILTER_SHARE = 0.05
STATIC_COVERAGE = 0.85
SMALL_SECONDS = 5.0
# A face may stay this much longer than its track, between the samples at its two ends.
UNSEEN_SECONDS = 0.25
MIN_COVERAGE = 0.7
# Further than any two unit vectors can be.
_APART = 3.0


def coarse_clustering(material: Material, rows: Indices, likeness: float) -> list[Group]:
    """Homogeneous clusters, several to a person.

    The paper stops at 256 clusters. Stopping at a likeness suits a clip and a film alike.
    """
    blocks = np.array_split(rows, max(1, -(-len(rows) // BLOCK)))
    return [
        cluster
        for block in blocks
        for cluster in _link_completely(material, list(block[:, None]), likeness)
    ]


def temporal_groups(material: Material, cluster: Group) -> list[Group]:
    """Breaks a coarse cluster wherever its face leaves the screen for a while."""
    gaps = material.starts[cluster[1:]] - material.ends[cluster[:-1]]
    return np.split(cluster, np.flatnonzero(gaps > TEMPORAL_GAP) + 1)


def filter_temporal_groups(
    material: Material, clusters: Sequence[Sequence[Group]]
) -> list[list[Group]]:
    """Drops brief groups with a bad optimal face, the worst first, up to 5% of all faces."""
    groups = [group for cluster in clusters for group in cluster]
    seconds = material.seconds(groups)
    qualities = np.array([material.qualities[group].max() for group in groups])
    bad = np.flatnonzero((seconds < FILTER_SECONDS) & (qualities < FILTER_QUALITY))
    bad = bad[np.argsort(qualities[bad], kind="stable")]
    bad = bad[seconds[bad].cumsum() <= FILTER_SHARE * seconds.sum()]
    dropped = {groups[place][0] for place in bad}
    return [[group for group in cluster if group[0] not in dropped] for cluster in clusters]


def merge_within_clusters(
    material: Material, clusters: Sequence[Sequence[Group]], likeness: float
) -> list[Group]:
    """Joins those temporal groups of each coarse cluster that match with high confidence."""
    return [group for groups in clusters for group in _link_completely(material, groups, likeness)]


def complete_linkage(material: Material, groups: Sequence[Group], likeness: float) -> list[Group]:
    """Joins groups across coarse clusters, where every one matches every other."""
    linked, rest = _weightiest(material, groups)
    return _link_completely(material, linked, likeness) + rest


def static_thresholding(
    material: Material, clusters: Sequence[Group]
) -> tuple[list[Group], list[Group]]:
    """The largest clusters that cover 85% of the screen time, and the rest."""
    ordered, seconds = _largest_first(material, clusters)
    count = int(np.sum(seconds.cumsum() - seconds < STATIC_COVERAGE * seconds.sum()))
    return ordered[:count], ordered[count:]


def single_linkage(material: Material, clusters: Sequence[Group], likeness: float) -> list[Group]:
    """Joins clusters where any one matches any other, the surest links first."""
    linked, rest = _weightiest(material, clusters)
    centres = material.centres(linked)
    likenesses = np.triu(centres @ centres.T, 1)
    pairs = np.argwhere(likenesses >= likeness)
    clashes = material.clashes(linked).astype(bool).toarray()
    labels = np.arange(len(linked))
    for pair in pairs[np.argsort(-likenesses[*pairs.T], kind="stable")]:
        kept, joined = labels[pair]
        if kept != joined and not clashes[kept, labels == joined].any():
            clashes[kept] |= clashes[joined]
            labels[labels == joined] = kept
    return merge(linked, labels) + rest


def dynamic_thresholding(
    material: Material, clusters: Sequence[Group]
) -> tuple[list[Group], list[Group]]:
    """Those worth listing, and the rest: any under 5 s go, while 70% of the time stays covered."""
    ordered, seconds = _largest_first(material, clusters)
    needed = seconds.cumsum() - seconds < MIN_COVERAGE * seconds.sum()
    potential = seconds + UNSEEN_SECONDS * np.array([len(group) for group in ordered])
    listed = needed | (potential >= SMALL_SECONDS)
    return list(compress(ordered, listed)), list(compress(ordered, ~listed))


def _link_completely(material: Material, groups: Sequence[Group], likeness: float) -> list[Group]:
    if len(groups) < 2:
        return list(groups)
    centres = material.centres(groups)
    distances = np.maximum(1 - centres @ centres.T, 0)
    distances[material.clashes(groups).nonzero()] = _APART
    tree = linkage(squareform(distances, checks=False), "complete")
    return merge(groups, fcluster(tree, 1 - likeness, "distance"))


def _weightiest(material: Material, groups: Sequence[Group]) -> tuple[list[Group], list[Group]]:
    ordered = [groups[place] for place in np.argsort(-material.weigh(groups), kind="stable")]
    return ordered[:MAX_LINKED], ordered[MAX_LINKED:]


def _largest_first(material: Material, groups: Sequence[Group]) -> tuple[list[Group], Times]:
    seconds = material.seconds(groups)
    order = np.argsort(-seconds, kind="stable")
    return [groups[place] for place in order], seconds[order]
