"""Cuts shots into pieces of bounded length, and deals the pieces out to tasks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

from castmark.media.shots import Sample, Shot

# Fixed, not a setting, so that tracks do not depend on how work is dealt out.
MAX_PIECE_SECONDS = 20


@dataclass(frozen=True, slots=True)
class Piece:
    """A shot, or a part of a long one."""

    shot: int
    start: float
    end: float
    samples: Sequence[Sample]

    def interval(self, sample: int) -> tuple[float, float]:
        """The time that a sample stands for: halfway to its neighbours, or to the piece's ends."""
        samples = self.samples
        start = _halfway(samples, sample) if sample else self.start
        return start, _halfway(samples, sample + 1) if sample + 1 < len(samples) else self.end


def cut_pieces(shots: Iterable[tuple[int, Shot]]) -> Iterator[Piece]:
    """Takes shots with their numbers."""
    for number, shot in shots:
        samples = shot.samples
        count = max(1, min(len(samples), ceil((shot.end - shot.start) / MAX_PIECE_SECONDS)))
        places = [len(samples) * part // count for part in range(count + 1)]
        borders = [shot.start, *(_halfway(samples, place) for place in places[1:-1]), shot.end]
        for (first, stop), (start, end) in zip(pairwise(places), pairwise(borders), strict=True):
            yield Piece(number, start, end, samples[first:stop])


def deal(pieces: Iterable[Piece], seconds: float) -> list[list[float]]:
    """The start and end of runs of neighbouring pieces, each just over `seconds` long."""
    runs: list[list[float]] = []
    for piece in pieces:
        if runs and runs[-1][1] - runs[-1][0] < seconds:
            runs[-1][1] = piece.end
        else:
            runs.append([piece.start, piece.end])
    return runs


def _halfway(samples: Sequence[Sample], place: int) -> float:
    return (samples[place - 1].time + samples[place].time) / 2
