"""Decides when a filmed mouth is the one that is heard."""

from dataclasses import dataclass

import numpy as np
from faster_whisper.vad import get_vad_model
from numpy.typing import NDArray
from scipy.ndimage import label

from castmark.arrays import Floats, Times
from castmark.media.audio import RATE
from castmark.perception.speaking.cues import STEP_SECONDS, Cues, measure_cues
from castmark.perception.speaking.records import Mouth, Speaking

__all__ = ["Speaking", "find_speaking"]

VOICE_SAMPLES = 512


@dataclass(frozen=True)
class Bars:
    smallest: float = 40
    """Pixels of face height. The lips of a smaller face move by less than compression does."""
    most_turned: float = 0.9
    """In full profile, the lips leave the part of the face that is measured."""
    shortest: float = 0.8
    """Seconds; less holds too few syllables."""
    fewest_per_second: float = 10
    """Fewer frames miss syllables."""
    unsteady: float = 0.1
    """An upper face that changes faster is blurred, covered or lost by its track."""
    still: float = 0.015
    """A slower mouth is at rest, however well its noise happens to match the sound."""
    weights: tuple[float, float, float, float] = (5.0, -3.5, 10.3, 0.5)
    """Of `terms`, and a constant: a logistic fit, which `benchmarks.speaking --fit` repeats."""
    sure: float = 1.0
    """Log odds that a turn must reach. Raise it for fewer false speakers and more misses."""
    likely: float = -1.0
    """Log odds above which such a turn goes on."""
    voice: float = 0.5
    """The voice detector's probability above which speech is heard."""
    pause: float = 0.4
    """Seconds. A shorter gap is a breath within one turn."""
    briefest: float = 0.3
    """Seconds. A shorter turn is a slip of the measures."""


BARS = Bars()


def find_speaking(mouth: Mouth, audio: Floats, bars: Bars = BARS) -> Speaking:
    """`audio` is 16 kHz mono from `mouth.start` to `mouth.end`; what it lacks counts as silence."""
    seconds = mouth.end - mouth.start
    if (
        mouth.size < bars.smallest
        or mouth.turn > bars.most_turned
        or seconds < bars.shortest
        or len(mouth.times) < bars.fewest_per_second * seconds
    ):
        return Speaking([], judged=False)
    cues = measure_cues(mouth, audio)
    if np.median(cues.face) > bars.unsteady:
        return Speaking([], judged=False)
    odds = terms(cues) @ bars.weights[:-1] + bars.weights[-1]
    heard = hear_voice(audio, cues.times - mouth.start) > bars.voice
    runs, _ = label((odds > bars.likely) & (cues.mouth > bars.still))
    talking = np.isin(runs, runs[(runs > 0) & (odds > bars.sure) & heard]) & heard
    turns = _turns(talking, bars)
    intervals = [(mouth.start + start, min(mouth.start + end, mouth.end)) for start, end in turns]
    return Speaking(intervals, True, float(cues.synchrony[talking].mean()) if turns else 0.0)


def terms(cues: Cues) -> Times:
    """(steps, 3)"""
    return np.stack([np.log(cues.mouth), np.log(cues.face), cues.synchrony], axis=1)


def hear_voice(audio: Floats, times: Times) -> Times:
    """The probability that anyone speaks, at each of `times` from the audio's start."""
    padded = np.pad(audio, (0, VOICE_SAMPLES - len(audio) % VOICE_SAMPLES)).astype(np.float32)
    voice = get_vad_model()(padded).ravel()
    middles = (np.arange(len(voice)) + 0.5) * VOICE_SAMPLES / RATE
    return np.asarray(np.interp(times, middles, voice, right=0))


def _turns(talking: NDArray[np.bool_], bars: Bars) -> list[tuple[float, float]]:
    edges = np.flatnonzero(np.diff(talking, prepend=False, append=False)) * STEP_SECONDS
    turns: list[tuple[float, float]] = []
    for start, end in edges.reshape(-1, 2).tolist():
        if turns and start - turns[-1][1] < bars.pause:
            start = turns.pop()[0]
        turns.append((start, end))
    return [(start, end) for start, end in turns if end - start >= bars.briefest]
