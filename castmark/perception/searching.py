"""Spends the detector's time where a shot needs it."""

from collections.abc import Callable, Sequence

from castmark.perception.finding import LONG_SIDE
from castmark.perception.linking import Sighting, doubt, link

# Every this many samples, and at a piece's end, the whole picture is searched at full size.
ANCHOR_STEP = 4
# Between samples whose faces all take this share of the picture's width and height, half the size
# finds them as well, for a quarter of the time.
LARGE_SHARE = 0.07

Search = Callable[[int, int], list[Sighting]]
"""Takes a sample's place, and the long side to search it at."""


def search_sparingly(count: int, search: Search) -> list[list[Sighting]]:
    """The sightings of each sample. One between two that show the same faces is passed over."""
    samples: list[list[Sighting]] = [[] for _ in range(count)]

    def fill(first: int, last: int) -> None:
        if last - first < 2 or (last - first == 2 and _is_steady(samples[first], samples[last])):
            return
        middle = (first + last) // 2
        large = all(map(_is_large, samples[first] + samples[last]))
        samples[middle] = search(middle, LONG_SIDE // 2 if large else LONG_SIDE)
        fill(first, middle)
        fill(middle, last)

    samples[0] = search(0, LONG_SIDE)
    for first in range(0, count - 1, ANCHOR_STEP):
        last = min(first + ANCHOR_STEP, count - 1)
        samples[last] = search(last, LONG_SIDE)
        fill(first, last)
    return samples


def _is_steady(before: Sequence[Sighting], after: Sequence[Sighting]) -> bool:
    return all(len(chain) == 2 and doubt(*chain) <= 1 for chain in link([before, after]))


def _is_large(sighting: Sighting) -> bool:
    left, top, right, bottom = sighting.box
    return min(right - left, bottom - top) >= LARGE_SHARE
