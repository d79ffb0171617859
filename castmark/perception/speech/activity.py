"""Voice activity in frames of 32 ms: where there is speech, and where it is best broken."""

from dataclasses import dataclass

import numpy as np
from faster_whisper.vad import get_vad_model
from scipy import ndimage

from castmark.arrays import Floats, Indices
from castmark.media.audio import RATE

FRAME = 512
"""Samples. Silero takes no other number."""
FRAME_SECONDS = FRAME / RATE


@dataclass(frozen=True)
class ActivityRules:
    onset: float = 0.5
    """A run is speech if it reaches this. Lower it for speech under music, and more inventions."""
    sustain: float = 0.25
    """A run lasts while it stays above this."""
    shortest: int = 4
    """Frames. Less is a click or a drum, and no syllable."""
    padding: int = 12
    """Frames kept on each side: Silero misses soft beginnings, and Whisper punctuates by pauses."""
    pause_scales: tuple[float, ...] = (1.5, 5.0)
    """Frames of smoothing: to land between two words, and to prefer the gap between two phrases."""


RULES = ActivityRules()


@dataclass(frozen=True, eq=False)
class Activity:
    frames: Floats
    """(frames, FRAME)"""
    voice: Floats
    """(frames,): the probability of speech."""

    @classmethod
    def of(cls, audio: Floats) -> "Activity":
        frames = np.pad(audio, (0, -len(audio) % FRAME)).reshape(-1, FRAME)
        # The model writes into what it is given.
        voice = get_vad_model()(frames.flatten()) if len(frames) else np.zeros(0, np.float32)
        return cls(frames, voice.ravel())

    def voiced(self, frames: Indices, rules: ActivityRules = RULES) -> Indices:
        return frames[self.voice[frames] >= rules.sustain]

    def speech(self, rules: ActivityRules = RULES) -> Indices:
        """The frames worth hearing, in rising order."""
        kept = np.zeros(len(self.voice), bool)
        for run in runs(self.voiced(np.arange(len(kept)), rules)):
            if len(run) >= rules.shortest and self.voice[run].max() >= rules.onset:
                kept[max(0, run[0] - rules.padding) : run[-1] + 1 + rules.padding] = True
        return np.flatnonzero(kept)

    def best_pause(self, among: Indices, rules: ActivityRules = RULES) -> int:
        """The place in `among` of the frame with the least voice and sound around it."""
        loudness = self.frames.std(axis=1)
        busy = self.voice + loudness / max(float(loudness[among].max()), 1e-9)
        around = sum(ndimage.gaussian_filter1d(busy, scale) for scale in rules.pause_scales)
        return int(np.asarray(around)[among].argmin())


def runs(frames: Indices, bridge: int = 0) -> list[Indices]:
    """Splits rising frame numbers wherever more than `bridge` are skipped."""
    gaps = np.flatnonzero(np.diff(frames) > 1 + bridge)
    return np.split(frames, gaps + 1) if len(frames) else []
