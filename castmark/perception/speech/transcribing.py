"""Transcribes a stretch of a title: finds its speech, packs it into windows, times the words."""

import math
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from castmark.arrays import Indices
from castmark.perception.speech.activity import FRAME_SECONDS, Activity, runs
from castmark.perception.speech.borders import Read, border
from castmark.perception.speech.engines import WINDOW_SECONDS, Hearing, Transcriber
from castmark.perception.speech.words import Utterance, Word

WINDOW_FRAMES = int(WINDOW_SECONDS / FRAME_SECONDS)


@dataclass(frozen=True)
class HearingRules:
    cut_range: int = 250
    """Frames, 8 s, on each side of an even cut between windows in which a pause is sought."""
    least_confidence: float = -1.0
    """Whisper's own bar for a failed window. Lower it to keep more mumbling, and more invention."""
    most_compression: float = 2.4
    """Whisper's own bar: text that compresses better is a loop."""
    most_unheard: int = 60
    """Voiced frames, 2 s, before, between or after words. With more, Whisper skipped a part."""
    shortest_retry: int = 250
    """A failed window of this many frames is heard again in halves, once."""
    word_gap: int = 6
    """Unvoiced frames that a word may hold, as at a stop."""
    utterance_pause: float = 0.7
    """Seconds between words that begin a new utterance."""


RULES = HearingRules()


def transcribe(
    read: Read, start: float, end: float, transcriber: Transcriber, language: str | None
) -> list[Utterance]:
    """Both ends move to a pause, so stretches that tile a title give each of its words once."""
    start, end = border(read, start), border(read, end)
    if end <= start:
        return []
    activity = Activity.of(read(start, end))
    speech = activity.speech()
    windows = _windows(activity, speech, math.ceil(len(speech) / WINDOW_FRAMES))
    utterances = []
    for window, hearing in _hear(activity, windows, transcriber, language):
        words = [_on_timeline(word, activity, window, start, end) for word in hearing.words]
        utterances += _utterances(words, hearing.language)
    return utterances


def _windows(activity: Activity, frames: Indices, count: int) -> list[Indices]:
    """Cuts at pauses into about even parts, since a short one is heard badly at the same cost."""
    if count <= 1:
        return [frames][:count]
    even = len(frames) // count
    reach = min(RULES.cut_range, even // 2)
    first = max(even - reach, len(frames) - (count - 1) * WINDOW_FRAMES)
    last = min(even + reach, WINDOW_FRAMES)
    if last - first < reach // 2:
        # So tight a fit may offer no pause.
        return _windows(activity, frames, count + 1)
    cut = first + activity.best_pause(frames[first : last + 1])
    rest = frames[cut:]
    return [frames[:cut], *_windows(activity, rest, math.ceil(len(rest) / WINDOW_FRAMES))]


def _hear(
    activity: Activity,
    windows: list[Indices],
    transcriber: Transcriber,
    language: str | None,
    retry: bool = True,
) -> Iterator[tuple[Indices, Hearing]]:
    """Halving takes the place of Whisper's random second tries, so that a result repeats."""
    sounds = [activity.frames[window].ravel() for window in windows]
    for window, hearing in zip(windows, transcriber.hear(sounds, language), strict=True):
        invented = _is_invented(hearing)
        failed = invented or _unheard(activity, window, hearing) > RULES.most_unheard
        if failed and retry and len(window) >= RULES.shortest_retry:
            halves = _windows(activity, window, 2)
            yield from _hear(activity, halves, transcriber, language, retry=False)
        elif not invented:
            yield window, hearing


def _is_invented(hearing: Hearing) -> bool:
    text = " ".join(word.text for word in hearing.words)
    # Characters, since scripts that take three bytes for each compress that well anyway.
    loops = len(text) > RULES.most_compression * len(zlib.compress(text.encode()))
    return loops or hearing.confidence < RULES.least_confidence


def _unheard(activity: Activity, window: Indices, hearing: Hearing) -> int:
    """The most voiced frames that lie between the start of one word and the next, or an edge."""
    starts = sorted(round(word.start / FRAME_SECONDS) for word in hearing.words)
    return max(len(activity.voiced(part)) for part in np.split(window, starts))


def _on_timeline(word: Word, activity: Activity, window: Indices, start: float, end: float) -> Word:
    """Whisper begins a word where the last ended, which may be before a long silence."""
    first = min(round(word.start / FRAME_SECONDS), len(window) - 1)
    frames = window[first : max(first + 1, round(word.end / FRAME_SECONDS))]
    voiced = activity.voiced(frames)
    frames = runs(voiced if len(voiced) else frames, RULES.word_gap)[-1]
    begins, ends = (start + int(frame) * FRAME_SECONDS for frame in (frames[0], frames[-1] + 1))
    return Word(round(begins, 3), round(min(ends, end), 3), word.text)


def _utterances(words: list[Word], language: str) -> list[Utterance]:
    groups: list[list[Word]] = []
    for word in words:
        if not groups or word.start - groups[-1][-1].end >= RULES.utterance_pause:
            groups.append([])
        groups[-1].append(word)
    return [Utterance(group[0].start, group[-1].end, language, group) for group in groups]
