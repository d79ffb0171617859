"""A title's sound as one channel on its timeline: raw little-endian int16, RATE a second."""

from pathlib import Path
from typing import BinaryIO

import numpy as np

from castmark.arrays import Floats
from castmark.media.container import open_video
from castmark.media.mixing import FULL_SCALE, RATE, SAMPLE, Mixer
from castmark.media.probe import Probe, check_unchanged
from castmark.media.reader import Reader
from castmark.media.soundtracks import programme_sound, sounds

__all__ = ["RATE", "extract_audio", "samples"]


def extract_audio(path: Path, probe: Probe, out: BinaryIO) -> bool:
    """Writes the title's whole length, from its first picture; nothing if it has no sound."""
    check_unchanged(path, probe)
    mixer = Mixer(out, round(probe.duration * RATE))
    with open_video(path) as (container, video):
        for sound in sounds(Reader(container, video), programme_sound(container), probe):
            mixer.add(sound)
    check_unchanged(path, probe)
    return mixer.finish()


def samples(data: bytes) -> Floats:
    """From -1 to 1."""
    return np.frombuffer(data, SAMPLE).astype(np.float32) / np.float32(FULL_SCALE)
