"""Three measures, at each step of a stretch, that tell talking from listening."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from castmark.arrays import Floats, Times
from castmark.media.audio import RATE
from castmark.perception.speaking.records import Mouth

STEP_SECONDS = 0.04
STEP_SAMPLES = round(STEP_SECONDS * RATE)
# The rest are in steps. Between these two blurs lie syllables; smiles and turns are slower.
JITTER_BLUR, DRIFT_BLUR = 0.6, 2.5
MOTION_WINDOW = 31
# A correlation needs several syllables.
SYNCHRONY_WINDOW = 73
# How far the sound may be behind the picture (positive) or ahead of it. Lips lead the voice.
LAGS = range(-2, 4)
# In hertz: the band that gets louder as the mouth opens.
VOWELS = (500, 3000)
# A share of the mean energy. Without it, digital silence would outweigh every syllable.
SILENCE = 1e-3
# In face heights a second: about what a compressed still picture shows.
NOISE = 0.002


@dataclass(frozen=True, eq=False)
class Cues:
    """Each is (steps,)."""

    times: Times
    """The middle of each step."""
    mouth: Times
    """How fast the mouth opens and closes at the pace of syllables, in face heights a second."""
    face: Times
    """The same for the upper face: what `mouth` would be with the lips at rest."""
    synchrony: Times
    """The correlation of the mouth's opening with the sound's loudness, from -1 to 1."""


def measure_cues(mouth: Mouth, audio: Floats) -> Cues:
    steps = int((mouth.end - mouth.start) / STEP_SECONDS + 1e-6)
    times = mouth.start + (np.arange(steps, dtype=np.float64) + 0.5) * STEP_SECONDS
    opening, stirring = (
        np.interp(times, mouth.times, changes.cumsum())
        for changes in (mouth.opening, mouth.stirring)
    )
    synchrony = _synchrony(_syllables(opening), _syllables(_loudness(audio, steps)))
    return Cues(times, _motion(opening), _motion(stirring), synchrony)


def _syllables(signal: Times) -> Times:
    fine, coarse = (gaussian_filter1d(signal, blur) for blur in (JITTER_BLUR, DRIFT_BLUR))
    return np.asarray(fine - coarse)


def _motion(positions: Times) -> Times:
    speeds = _syllables(np.diff(positions)) / STEP_SECONDS
    # A mean of roots heeds steady motion more than one jolt.
    usual = uniform_filter1d(np.sqrt(np.abs(speeds)), MOTION_WINDOW) ** 2
    return np.asarray(np.pad(usual, (1, 0), "edge") + NOISE)


def _loudness(audio: Floats, steps: int) -> Times:
    """The log energy of vowels around the middle of each step. Missing sound is silence."""
    half, length = STEP_SAMPLES // 2, steps * STEP_SAMPLES
    padded = np.pad(audio[:length], (half, half + max(0, length - len(audio))))
    frames = sliding_window_view(padded, 2 * STEP_SAMPLES)[::STEP_SAMPLES]
    hertz = np.fft.rfftfreq(2 * STEP_SAMPLES, 1 / RATE)
    spectra = np.fft.rfft(frames * np.hanning(2 * STEP_SAMPLES))
    energy = (np.abs(spectra[:, (hertz > VOWELS[0]) & (hertz < VOWELS[1])]) ** 2).sum(axis=1)
    return np.asarray(np.log(energy + SILENCE * energy.mean() + np.finfo(float).tiny))


def _synchrony(opening: Times, loudness: Times) -> Times:
    """At the one lag that suits the whole stretch best, and nearer 0 the shorter the stretch is."""

    def local(signal: Times) -> Times:
        return np.asarray(uniform_filter1d(signal, SYNCHRONY_WINDOW, mode="constant"))

    reach = max(map(abs, LAGS))
    padded = np.pad(loudness, reach)
    correlations = [
        local(opening * heard) / np.sqrt(np.abs(local(opening**2) * local(heard**2)) + 1e-18)
        for heard in (padded[reach + lag :][: len(opening)] for lag in LAGS)
    ]
    best: Times = max(correlations, key=np.sum) * np.sqrt(local(np.ones(len(opening))))
    return best
