"""Finds the people whom speech names, and whether the speaker names themself."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from castmark.naming.introductions import is_introduction
from castmark.naming.name_index import NameIndex
from castmark.naming.spelling import name_key, parse_name, same_spelling, sound_of
from castmark.perception.speech.words import Utterance

Span = tuple[int, int]
FindPeople = Callable[[Sequence[str]], list[list[Span]]]

MAX_NAME_WORDS = 5

SENTENCE_REACH = 200
"""Characters kept on either side of a name, where the engine wrote no full stop."""

SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|Jr|Sr))(?<!\b(?:Mrs|Sen|Rep|Gov))\.+[\"\u201d]?(?= |$)"
    r"|[!?\u3002\uff01\uff1f]+[\"\u201d]?"
)
PUNCTUATION = r"!-/:-@\u00bb\u2010-\u206f\u3000-\u303f\uff01-\uff20"
# A word less its possessive and the punctuation around it.
BARE_WORD = re.compile(rf"\w\S*?(?=(?:['\u2019]s)?[{PUNCTUATION}]*(?: |$))")
GENERATION = re.compile(r",? (?:[JS]r\b|Junior\b|Senior\b(?! [A-Z])|I{2,3}\b|IV\b)")


@dataclass(frozen=True)
class Mention:
    name: str
    """The known spelling if it sounds like one known name, else as the engine wrote it."""
    start: float
    end: float
    words: str
    """The sentence around it."""
    introduction: bool
    """Whether the speaker gives it as their own."""


def find_mentions(
    utterances: Sequence[Utterance], find_people: FindPeople, known: Collection[str]
) -> list[Mention]:
    """In the order of `utterances`. `start` and `end` are the name's own."""
    names = _KnownNames(known)
    texts = [utterance.text for utterance in utterances]
    return [
        _mention(utterance, text, span, name)
        for utterance, text, tagged in zip(utterances, texts, find_people(texts), strict=True)
        for span, name in _names_in(text, tagged, names)
    ]


class _KnownNames:
    def __init__(self, known: Collection[str]) -> None:
        self._index = NameIndex(sorted(known))
        self.sounding_like = cache(self._sounding_like)

    def equal(self, heard: str) -> str | None:
        return next(iter(self._index.equal(heard)), None)

    def _sounding_like(self, heard: str) -> str | None:
        alike = self._index.equal(heard) or self._index.sounding_like(heard)
        return alike[0] if alike and all(_one(a, b) for a in alike for b in alike) else None


def _one(a: str, b: str) -> bool:
    return name_key(a) == name_key(b) or same_spelling(a, b)


def _names_in(text: str, tagged: list[Span], known: _KnownNames) -> list[tuple[Span, str]]:
    """Known names come first, the best fitting first; then the tagger's other full names."""
    tagged = [_with_generation(text, span) for span in tagged]
    found = {span: known.sounding_like(text[slice(*span)]) for span in tagged}
    for run in _runs(text):
        start, end = span = _with_generation(text, run)
        # `Ada Example` within `Mary Ada Example` is someone else.
        if not any(left <= start and end <= right for left, right in tagged):
            found[span] = _known_run(text, span, known)
    matches = [(span, name) for span, name in found.items() if name]
    matches.sort(key=lambda match: _misfit(text[slice(*match[0])], match[1]))
    others = [(span, text[slice(*span)]) for span in tagged if _is_full(text[slice(*span)])]
    kept: list[tuple[Span, str]] = []
    for (start, end), name in matches + others:
        if all(end <= left or right <= start for (left, right), _ in kept):
            kept.append(((start, end), name))
    return sorted(kept)


def _runs(text: str) -> Iterator[Span]:
    """Two words or more, with no punctuation between them but an initial's dot."""
    words = list(BARE_WORD.finditer(text))
    for place, first in enumerate(words):
        previous = first
        for word in words[place + 1 : place + MAX_NAME_WORDS]:
            gap = text[previous.end() : word.start()]
            if gap not in (" ", " -", " .", ". ") or SENTENCE_END.match(text, previous.end()):
                break
            yield first.start(), word.end()
            previous = word


def _known_run(text: str, span: Span, known: _KnownNames) -> str | None:
    """Plain words sound like names (`will be`, Will Bee), so the engine's capitals must agree."""
    heard = text[slice(*span)]
    if heard[0].isupper() and not heard.rpartition(" ")[2].islower():
        return known.sounding_like(heard)
    return known.equal(heard) if text.islower() or heard.upper() == heard.lower() else None


def _misfit(heard: str, name: str) -> tuple[float, int]:
    return sound_of(heard).distance(sound_of(name)), -len(heard)


def _is_full(name: str) -> bool:
    words = parse_name(name).words
    return len(words) > 1 and len(words[-1]) > 1


def _with_generation(text: str, span: Span) -> Span:
    generation = GENERATION.match(text, span[1])
    return (span[0], generation.end()) if generation else span


def _mention(utterance: Utterance, text: str, span: Span, name: str) -> Mention:
    start, end = span
    word_starts = [0, *accumulate(len(word.text) + 1 for word in utterance.words)]
    first = utterance.words[bisect_right(word_starts, start) - 1]
    last = utterance.words[bisect_left(word_starts, end) - 1]
    left = word_starts[bisect_left(word_starts, start - SENTENCE_REACH)]
    right = word_starts[bisect_right(word_starts, end + SENTENCE_REACH) - 1]
    left = max([left, *(stop.end() for stop in SENTENCE_END.finditer(text, left, start))])
    stop = SENTENCE_END.search(text, end, right)
    before, after = text[left:start].lstrip(), text[end : stop.end() if stop else right].rstrip()
    heard = text[start:end]
    introduction = is_introduction(before, heard, after, utterance.language)
    return Mention(name, first.start, last.end, before + heard + after, introduction)
