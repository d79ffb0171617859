"""Which lines stand next to which, in the picture and in time."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from castmark.naming.captions.joining import Writing
from castmark.perception.track import Box

SLOT_SECONDS = 5
# Lines of one block are at most this many line heights apart; words of one row, this many.
LINE_GAP = 1.0
WORD_GAP = 0.8
# The detector's boxes for one size of type differ by up to this ratio.
SAME_SIZE = 1.2
MAX_BLOCK_LINES = 4


class Layout:
    """A title's lines, indexed by time. `aspect` is the picture's width over its height."""

    def __init__(self, writings: Sequence[Writing], aspect: float) -> None:
        self._aspect = aspect
        # A logo neighbours every caption of a title, and its own neighbours are costly to find.
        self.companions = cache(self._companions)
        self._slots: defaultdict[int, list[Writing]] = defaultdict(list)
        for writing in writings:
            for slot in _slots(writing.start, writing.end):
                self._slots[slot].append(writing)

    def during(self, start: float, end: float) -> list[Writing]:
        near = (writing for slot in _slots(start, end) for writing in self._slots.get(slot, ()))
        return [other for other in dict.fromkeys(near) if other.start < end and start < other.end]

    def _companions(self, line: Writing) -> list[Writing]:
        """The lines that are shown for at least half of this one's time."""
        return [
            other
            for other in self.during(line.start, line.end)
            if other is not line
            and min(line.end, other.end) - max(line.start, other.start) >= line.seconds / 2
        ]

    def above(self, line: Writing) -> Writing | None:
        over = (other for other in self.companions(line) if _stacked(other, line))
        return max(over, key=lambda other: _closeness(other, line), default=None)

    def below(self, line: Writing) -> Writing | None:
        under = (other for other in self.companions(line) if _stacked(line, other))
        return max(under, key=lambda other: _closeness(other, line), default=None)

    def before(self, line: Writing) -> Writing | None:
        return next((other for other in self.companions(line) if self._in_row(other, line)), None)

    def after(self, line: Writing) -> Writing | None:
        return next((other for other in self.companions(line) if self._in_row(line, other)), None)

    def aligned(self, a: Box, b: Box) -> bool:
        """Flush left, centred or flush right, to within the taller one's height."""
        left, right = a[0] - b[0], a[2] - b[2]
        apart = min(abs(left), abs(right), abs(left + right) / 2)
        return apart * self._aspect <= max(a[3] - a[1], b[3] - b[1])

    def _in_row(self, left: Writing, right: Writing) -> bool:
        height = min(left.height, right.height)
        gap = (right.box[0] - left.box[2]) * self._aspect
        return abs(_middle(left) - _middle(right)) < height / 3 and abs(gap) <= WORD_GAP * height


def block(line: Writing, step: Callable[[Writing], Writing | None]) -> list[Writing]:
    """The lines that are reached from this one, step by step."""
    lines = [line]
    while len(lines) <= MAX_BLOCK_LINES and (following := step(lines[-1])):
        lines.append(following)
    return lines[1:]


def same_type(a: Writing, b: Writing) -> bool:
    """Of one size, and both in capitals or neither."""
    alike = max(a.height, b.height) <= SAME_SIZE * min(a.height, b.height)
    return alike and a.text.isupper() == b.text.isupper()


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _slots(start: float, end: float) -> range:
    return range(int(start // SLOT_SECONDS), int(end // SLOT_SECONDS) + 1)


def _middle(line: Writing) -> float:
    return (line.box[1] + line.box[3]) / 2


def _shared_width(a: Writing, b: Writing) -> float:
    return min(a.box[2], b.box[2]) - max(a.box[0], b.box[0])


def _stacked(upper: Writing, lower: Writing) -> bool:
    height = (upper.height + lower.height) / 2
    gap = lower.box[1] - upper.box[3]
    return -height / 2 < gap <= LINE_GAP * height and _shared_width(upper, lower) > 0


def _closeness(other: Writing, line: Writing) -> tuple[int, float]:
    """The nearest row, and in it the line that shares most width."""
    rows = abs(_middle(other) - _middle(line)) / ((other.height + line.height) / 2)
    return -round(rows), _shared_width(other, line)
