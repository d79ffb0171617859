"""Joins the readings of one line, over time and across cuts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from castmark.naming.spelling import name_key, shape
from castmark.perception.text.lines import SURE, TextLine
from castmark.perception.track import Box

# A line may be lost for this long, to a flash or a dissolve.
GAP_SECONDS = 1.0
# Readings this alike, of 100, are one line if either was unsure. Sure ones may be Joan and John.
ALIKE = 80
# A part of a line that is seen alone for no longer is the line arriving or leaving.
PASSING_SECONDS = 1.0


@dataclass(frozen=True, slots=True, eq=False)
class Writing:
    """A line for as long as it stayed, in its best reading."""

    start: float
    end: float
    box: Box
    text: str
    line: int

    @property
    def seconds(self) -> float:
        return self.end - self.start

    @property
    def height(self) -> float:
        return self.box[3] - self.box[1]


@dataclass(slots=True)
class _Run:
    end: float
    last: TextLine
    members: list[int] = field(default_factory=list)


def join_readings(lines: Sequence[TextLine]) -> list[Writing]:
    """In order of time, whatever the order of the lines."""
    runs: list[_Run] = []
    live: list[_Run] = []
    order = sorted(range(len(lines)), key=lambda index: _position(lines[index]))
    for index in order:
        line = lines[index]
        live = [run for run in live if line.start - run.end <= GAP_SECONDS]
        run = next((run for run in live if _same_line(run.last, line)), None)
        if run is None:
            run = _Run(line.end, line)
            runs.append(run)
            live.append(run)
        run.members.append(index)
        run.end = max(run.end, line.end)
        if line.confidence >= min(SURE, run.last.confidence) and not _part_of(line, run.last):
            run.last = line
    return [_best_reading(run, lines) for run in runs]


def same_place(a: Box, b: Box) -> bool:
    """They share over half of the lower one's height, and of the narrower one's width."""
    return all(
        min(a[axis + 2], b[axis + 2]) - max(a[axis], b[axis])
        > min(a[axis + 2] - a[axis], b[axis + 2] - b[axis]) / 2
        for axis in (0, 1)
    )


def _same_line(a: TextLine, b: TextLine) -> bool:
    if not same_place(a.box, b.box):
        return False
    first, second = _letters(a), _letters(b)
    unsure = min(a.confidence, b.confidence) < SURE
    misread = unsure and fuzz.ratio(first, second) >= ALIKE
    return first == second or misread or _part_of(a, b) or _part_of(b, a)


def _part_of(part: TextLine, whole: TextLine) -> bool:
    some, every = _letters(part), _letters(whole)
    alone = max(0, whole.start - part.start) + max(0, part.end - whole.end)
    passing = min(alone, part.end - part.start) <= PASSING_SECONDS
    return passing and some != every and some in every


def _letters(line: TextLine) -> str:
    return shape(name_key(line.text))


def _best_reading(run: _Run, lines: Sequence[TextLine]) -> Writing:
    whole = [index for index in run.members if not _part_of(lines[index], run.last)]
    votes: Counter[str] = Counter()
    for index in whole:
        line = lines[index]
        # Odds, because 0.99 is far surer than 0.9.
        votes[line.text] += round(1000 * (line.end - line.start) / (1.01 - line.confidence))
    best = max(whole, key=lambda index: (votes[lines[index].text], lines[index].confidence))
    return Writing(lines[run.members[0]].start, run.end, lines[best].box, lines[best].text, best)


def _position(line: TextLine) -> tuple[float, Box, str, float, float]:
    return line.start, line.box, line.text, line.end, line.confidence
