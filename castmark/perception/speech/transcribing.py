"""Transcribes a stretch of a title: finds its speech, has it heard, and times the words."""

from castmark.arrays import Indices
from castmark.perception.speech.activity import FRAME_SECONDS, Activity, runs
from castmark.perception.speech.borders import Read, border
from castmark.perception.speech.engines import Transcriber
from castmark.perception.speech.hearing import Listener, frame_at
from castmark.perception.speech.windows import pack
from castmark.perception.speech.words import Utterance, Word

# Unvoiced frames that a word may hold, as at a stop.
WORD_GAP = 6
# Seconds between words that begin a new utterance: more than a breath.
UTTERANCE_PAUSE = 0.7


def transcribe(
    read: Read, start: float, end: float, transcriber: Transcriber, language: str | None
) -> list[Utterance]:
    """Both ends move to a pause, so stretches that tile a title give each of its words once."""
    start, end = border(read, start), border(read, end)
    if end <= start:
        return []
    activity = Activity.of(read(start, end))
    windows = pack(activity, activity.speech())
    utterances = []
    for window, hearing in Listener(activity, transcriber, language).hear(windows):
        words = [_on_timeline(word, activity, window, start, end) for word in hearing.words]
        utterances += _utterances(words, hearing.language)
    return utterances


def _on_timeline(word: Word, activity: Activity, window: Indices, start: float, end: float) -> Word:
    """Whisper begins a word where the last ended, which may be before a long silence."""
    first = min(frame_at(word.start), len(window) - 1)
    frames = window[first : max(first + 1, frame_at(word.end))]
    voiced = activity.voiced(frames)
    frames = runs(voiced if len(voiced) else frames, WORD_GAP)[-1]
    begins, ends = (start + int(frame) * FRAME_SECONDS for frame in (frames[0], frames[-1] + 1))
    return Word(round(begins, 3), round(min(ends, end), 3), word.text)


def _utterances(words: list[Word], language: str) -> list[Utterance]:
    groups: list[list[Word]] = []
    for word in words:
        if not groups or word.start - groups[-1][-1].end >= UTTERANCE_PAUSE:
            groups.append([])
        groups[-1].append(word)
    return [Utterance(group[0].start, group[-1].end, language, group) for group in groups]
