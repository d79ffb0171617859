"""Sounds with no words in them, at the speech models' rate."""

import numpy as np

from castmark.arrays import Floats
from castmark.media.audio import RATE

BEAT = RATE // 2
SCALE = (0, 2, 4, 7, 9, 12)


def silence(seconds: int) -> Floats:
    return np.zeros(seconds * RATE, np.float32)


def noise(seconds: int) -> Floats:
    """Swells and ebbs, like surf or applause."""
    times = np.arange(seconds * RATE) / RATE
    hiss = np.random.default_rng(seconds).normal(0, 0.06, len(times))
    return np.asarray(hiss * (1.2 + np.sin(2 * times)), np.float32)


def music(seconds: int) -> Floats:
    """A tune with vibrato in a voice's range, over chords and a drum."""
    random = np.random.default_rng(seconds)
    times = np.arange(BEAT) / RATE
    wavering = times + 0.0003 * np.sin(2 * np.pi * 5.5 * times)
    beats = []
    for beat in range(seconds * RATE // BEAT):
        root = (0, 5, 7, 0)[beat // 4 % 4]
        notes = [(root + step - 12, times, 0.4) for step in (0, 4, 7)]
        notes.append((root + int(random.choice(SCALE)), wavering, 1.0))
        tones = sum(
            level / overtone * np.sin(2 * np.pi * overtone * 220 * 2 ** (note / 12) * clock)
            for note, clock, level in notes
            for overtone in range(1, 9)
        )
        drum = random.normal(0, 1, BEAT) * np.exp(-30 * times)
        beats.append(0.08 * (tones * np.minimum(60 * times, np.exp(-3 * times)) + drum))
    return np.concatenate(beats).astype(np.float32)


WORDLESS = (silence, noise, music)
