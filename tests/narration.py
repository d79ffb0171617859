"""The sample programme's narrator."""

import io
from functools import cache
from pathlib import Path

from castmark.media.audio import RATE, extract_audio, samples
from castmark.media.probe import probe

SAMPLE = Path(__file__).parent.parent / "examples" / "sample.mp4"


def narration(start, end):
    return _sound()[round(start * RATE) : round(end * RATE)]


@cache
def _sound():
    sound = io.BytesIO()
    extract_audio(SAMPLE, probe(SAMPLE), sound)
    return samples(sound.getvalue())
