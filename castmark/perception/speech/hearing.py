"""Has an engine hear windows, drops what it invents, and tries again where it skips."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from castmark.arrays import Indices
from castmark.perception.speech.activity import FRAME_SECONDS, Activity
from castmark.perception.speech.engines import Hearing, Transcriber
from castmark.perception.speech.windows import pack
from castmark.perception.speech.words import Word

Heard = tuple[Indices, Hearing]
"""A window, and what was heard in it."""


@dataclass(frozen=True)
class HearingRules:
    least_confidence: float = -1.0
    """Whisper's own bar for a failed window. Lower it to keep more mumbling, and more invention."""
    most_compression: float = 2.4
    """Whisper's own bar: text that compresses better holds a loop."""
    loop_words: int = 12
    """A loop runs to the end of the text, so this many last words show what it is made of."""
    most_unheard: int = 60
    """Voiced frames, 2 s, in one word or between two. With more, Whisper may have skipped."""
    least_gain: int = 4
    """Words that another try must add. Over laughter, Whisper makes up a shorter phrase."""
    late_ending: int = 8
    """Frames by which a word may outlast the end that Whisper gives it."""
    retries: int = 2
    """How deep tries may nest. Each costs a window."""


RULES = HearingRules()


@dataclass(frozen=True)
class Listener:
    activity: Activity
    transcriber: Transcriber
    language: str | None

    def hear(self, windows: list[Indices], retries: int = RULES.retries) -> Iterator[Heard]:
        sounds = [self.activity.frames[window].ravel() for window in windows]
        hearings = self.transcriber.hear(sounds, self.language)
        for window, hearing in zip(windows, hearings, strict=True):
            first = window, replace(hearing, words=_believed(hearing))
            skip = self._first_skip(*first) if retries else None
            second = [] if skip is None else self._hear_again(*first, skip, retries - 1)
            yield from second if _count(second) >= _count([first]) + RULES.least_gain else [first]

    def _first_skip(self, window: Indices, hearing: Hearing) -> int | None:
        """The place in `window` where a long stretch of voice with no words begins."""
        edges = {frame_at(time) for word in hearing.words for time in (word.start, word.end)}
        for start, end in pairwise(sorted({0, len(window), *edges})):
            if len(self.activity.voiced(window[start:end])) > RULES.most_unheard:
                return start
        return None

    def _hear_again(
        self, window: Indices, hearing: Hearing, skip: int, retries: int
    ) -> list[Heard]:
        """Another cut takes the place of Whisper's random second tries, so a result repeats."""
        kept = [word for word in hearing.words if frame_at(word.end) <= skip]
        if not kept:
            return list(self.hear(pack(self.activity, window, at_least=2), retries))
        cut = skip + self.activity.best_pause(window[skip : skip + RULES.late_ending])
        return [(window, replace(hearing, words=kept)), *self.hear([window[cut:]], retries)]


def frame_at(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


def _believed(hearing: Hearing) -> list[Word]:
    words = list(hearing.words) if hearing.confidence >= RULES.least_confidence else []
    while _loops(words):
        repeated = {word.text for word in words[-RULES.loop_words :]}
        while words and words[-1].text in repeated:
            words.pop()
    return words


def _loops(words: list[Word]) -> bool:
    text = " ".join(word.text for word in words)
    # Characters, since scripts that take three bytes for each compress that well anyway.
    return len(text) > RULES.most_compression * len(zlib.compress(text.encode()))


def _count(heard: list[Heard]) -> int:
    return sum(len(hearing.words) for _, hearing in heard)
