"""Gathers what is worded and laid out like a name with its role, be it a caption or not."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile

from castmark.naming.captions.joining import Writing
from castmark.naming.captions.layout import SAME_SIZE, Layout, around, block
from castmark.naming.captions.vocabulary import PARTICLES, is_a_job, names_a_job
from castmark.naming.captions.wording import PARTY, Wording, parse, role_in
from castmark.naming.spelling import name_key
from castmark.perception.track import Box

# Nobody could read a name in less. Moving tickers and passing signs last about this long.
MIN_SECONDS = 0.7
# Posters set the surname larger than the given names, by at least this ratio.
LARGER_SURNAME = 1.3
MAX_ROLE_LINES = 2


@dataclass(frozen=True, slots=True, eq=False)
class Label:
    lines: tuple[Writing, ...]
    """The one or two that hold the name."""
    wording: Wording
    role_lines: tuple[Writing, ...]

    @property
    def start(self) -> float:
        return max(line.start for line in self.lines)

    @property
    def end(self) -> float:
        return min(line.end for line in self.lines)

    @property
    def box(self) -> Box:
        return around(line.box for line in self.lines)

    @property
    def role(self) -> str:
        return self.wording.role or role_in(" ".join(line.text for line in self.role_lines))

    @property
    def bare(self) -> bool:
        """Nothing but a name, with or without a title."""
        return not self.wording.role and not self.role_lines

    @property
    def introduced(self) -> bool:
        """A job or a party says that this is a person, shown for who they are."""
        texts = [line.text for line in (*self.lines, *self.role_lines)]
        return names_a_job(self.role) or any(map(PARTY.search, texts))


def find_labels(
    writings: Sequence[Writing], layout: Layout, known: Mapping[str, str]
) -> list[Label]:
    """A name over two lines comes before either line alone."""
    steady = [line for line in writings if line.seconds >= MIN_SECONDS]
    pairs = [pair for line in steady for pair in _pairs(line, layout, known)]
    labels = []
    for lines in (*pairs, *((line,) for line in steady)):
        text = " ".join(line.text for line in lines)
        wording = parse(text.replace("- ", "-", 1) if lines[0].text.endswith("-") else text, known)
        if wording and _is_whole(wording.name, known):
            labels.append(Label(lines, wording, () if wording.role else _role(lines, layout)))
    return labels


def _is_whole(name: str, known: Mapping[str, str]) -> bool:
    words = name.split()
    has_surname = len(words[-1].replace(".", "")) > 1 and not words[-1].islower()
    # A letter with no full stop is what remains of a word that is partly hidden.
    has_given_name = any(len(word) > 1 for word in words[:-1])
    return name_key(name) in known or (has_given_name and has_surname)


def _pairs(
    line: Writing, layout: Layout, known: Mapping[str, str]
) -> Iterator[tuple[Writing, Writing]]:
    """The line with each neighbour that may hold the rest of its name."""
    head = parse(line.text.removesuffix("-"), known)
    if not head or head.role or PARTY.search(line.text):
        return
    for other in (layout.below(line), layout.after(line)):
        tail = other and parse(other.text, known)
        if not other or not tail:
            continue
        surname = " " not in tail.name or tail.name.split()[0].lower() in PARTICLES
        unfinished = not _is_whole(head.name, known) or other.height >= LARGER_SURNAME * line.height
        if line.text.endswith("-") or (surname and unfinished and not tail.role):
            yield line, other


def _role(lines: tuple[Writing, ...], layout: Layout) -> tuple[Writing, ...]:
    box, name = around(line.box for line in lines), max(lines, key=lambda line: line.height)

    def comes_with_name(line: Writing) -> bool:
        """A headline is larger than the name, and a logo or a ticker outlasts it."""
        fits = line.height <= SAME_SIZE * name.height or len(line.text) < len(name.text)
        return fits and line.seconds <= 2 * name.seconds + 2

    def is_role(line: Writing) -> bool:
        return comes_with_name(line) and layout.aligned(line.box, box)

    rows = list(takewhile(is_role, block(lines[-1], layout.below)))[:MAX_ROLE_LINES]
    under = [part for row in rows for part in (row, *block(row, layout.after))]
    beside = [line for line in (layout.after(lines[-1]),) if line and comes_with_name(line)]
    # Only a known job is taken from before the name, where logos and headlines stand.
    ahead = [
        [line]
        for line in (layout.above(lines[0]), layout.before(lines[0]))
        if line and comes_with_name(line) and is_a_job(line.text)
    ]
    choices = [under, beside, *ahead]
    best = max(choices, key=lambda role: (any(names_a_job(r.text) for r in role), bool(role)))
    return tuple(best)
