"""A title's faces laid out on a plane by t-SNE, as in SnapFilm's Figure 4.

The t-SNE is written here because every title gets a map. On one thread, scikit-learn's takes 1 s
to import and 0.09 s more for 100 tracks; this one needs only NumPy and takes about 0.02 s.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats, Indices

MAX_FITTED = 1000
"""A step costs the square of this, and more dots than this only hide each other."""

PERPLEXITY = 20.0
"""Roughly how many neighbours a track keeps near; low, since most people have few tracks."""

BISECTIONS = 20
LOG_SHARPNESS_RANGE = (-4.0, 12.0)
"""From all tracks being equal neighbours to only near copies, for unit vectors."""

PHASES = ((60, 6.0, 0.5), (240, 1.0, 0.8))
"""Steps, exaggeration, momentum: groups first gather, and then spread out."""


@dataclass(frozen=True)
class MapPoint:
    """One track. Only nearness has meaning: `x` and `y` have no unit and no fixed range."""

    x: float
    y: float
    person: str | None
    start: float


def map_faces(
    embeddings: Floats, people: Sequence[str | None], starts: Sequence[float]
) -> list[MapPoint]:
    """Maps a bounded sample of the tracks that holds every person, the same on every call.

    `embeddings` is (n, d), a unit vector for each track; `people` and `starts` go with its rows.
    """
    if len(people) == 0:
        return []
    shown = _sample(people)
    fitted, others = embeddings[shown[:MAX_FITTED]], embeddings[shown[MAX_FITTED:]]
    places = _t_sne(fitted)
    # Only a cast of more than MAX_FITTED leaves others; each goes where its likest track is.
    places = np.concatenate([places, places[(others @ fitted.T).argmax(axis=1)]])
    return [
        MapPoint(x, y, people[track], float(starts[track]))
        for track, (x, y) in sorted(zip(shown.tolist(), places.tolist(), strict=True))
    ]


def _sample(people: Sequence[str | None]) -> Indices:
    """One track of everybody, then more by the root of their number, so leads crowd nobody out."""
    totals = Counter(people)
    taken: Counter[str | None] = Counter()
    turns = np.empty(len(people))
    for track in np.random.default_rng(0).permutation(len(people)).tolist():
        person = people[track]
        turns[track] = taken[person] / totals[person] ** 0.5
        taken[person] += 1
    return np.argsort(turns, kind="stable")[: max(MAX_FITTED, len(totals))]


def _t_sne(embeddings: Floats) -> Floats:
    count = len(embeddings)
    if count == 1:
        return np.zeros((1, 2), np.float32)
    affinities = _affinities(embeddings)
    places = np.random.default_rng(0).standard_normal((count, 2), np.float32) * 0.01
    velocity = np.zeros_like(places)
    for steps, exaggeration, momentum in PHASES:
        attraction = affinities * exaggeration
        # Attraction on a track sums to about 1 / count, so a longer step would overshoot.
        rate = count / exaggeration
        for _ in range(steps):
            velocity = momentum * velocity - rate * _gradient(places, attraction)
            places += velocity
    return places


def _affinities(embeddings: Floats) -> Floats:
    """(n, n), symmetric, with sum 1: how much each two tracks are neighbours."""
    count = len(embeddings)
    likeness = embeddings @ embeddings.T
    np.fill_diagonal(likeness, -1)
    distances = likeness.max(axis=1, keepdims=True) - likeness
    entropy = np.log(min(PERPLEXITY, max(count / 4, 1)))
    low, high = (np.full((count, 1), end, np.float32) for end in LOG_SHARPNESS_RANGE)
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        # The cap keeps weights out of the subnormal range, where arithmetic is many times slower.
        costs = np.minimum(distances * np.exp(middle), 30)
        weights = np.exp(-costs)
        np.fill_diagonal(weights, 0)
        total = weights.sum(axis=1, keepdims=True)
        weights /= total
        too_wide = np.log(total) + (weights * costs).sum(axis=1, keepdims=True) > entropy
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    affinities: Floats = (weights + weights.T) / (2 * count)
    return affinities


def _gradient(places: Floats, attraction: Floats) -> Floats:
    """Of the Kullback-Leibler divergence, without its constant factor."""
    squares = (places**2).sum(axis=1)
    ones = np.ones_like(squares)
    # One product gives 1 + |a - b|² for every pair.
    kernel = np.column_stack([-2 * places, squares + 1, ones]) @ np.vstack(
        [*places.T, ones, squares]
    )
    np.reciprocal(kernel, out=kernel)
    np.fill_diagonal(kernel, 0)
    forces = kernel * (-1 / kernel.sum())
    forces += attraction
    forces *= kernel
    gradient: Floats = (forces @ ones)[:, None] * places - forces @ places
    return gradient
