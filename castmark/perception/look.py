"""Measures of one face that need no network: pose, sharpness, brightness, eyes."""

import numpy as np

from castmark.arrays import Floats, Picture, unit
from castmark.perception.opencv import cv2
from castmark.perception.track import Look

# Places in an aligned 112 x 112 crop, as (rows, columns).
_INNER_FACE = np.s_[32:104, 24:88]
_EYES = (np.s_[49:55, 29:48], np.s_[49:55, 64:83])
# In levels of 255; it keeps a flat, dark patch from seeming full of detail.
_NOISE = 4
# In full profile the nose stands this far from the line between the eyes and the mouth, in
# lengths of that line.
_PROFILE_NOSE = 0.6


def measure_look(crop: Picture, landmarks: Floats, size: float, score: float) -> Look:
    """Measures an aligned crop. `landmarks` are the five points that it was aligned by."""
    grey = np.asarray(cv2.cvtColor(crop, cv2.COLOR_BGR2GRAY), np.float32)
    smooth = np.asarray(cv2.GaussianBlur(grey, (3, 3), 0), np.float32)
    inner = smooth[_INNER_FACE]
    contrast = inner.std() + _NOISE
    return Look(
        score=score,
        size=size,
        turn=_turn(landmarks),
        sharpness=float(np.abs(cv2.Laplacian(inner, cv2.CV_32F)).mean() / contrast),
        brightness=float(inner.mean() / 255),
        eyes=float(np.mean([_openness(smooth[eye]) for eye in _EYES]) / contrast),
    )


def glimpse(crop: Picture) -> Floats:
    """A coarse view of an aligned crop; that of one face changes little from sample to sample."""
    small = np.asarray(cv2.resize(crop, (14, 14), interpolation=cv2.INTER_AREA), np.float32)
    return unit((small - small.mean(axis=(0, 1))).ravel())


def _turn(landmarks: Floats) -> float:
    eyes, nose, mouth = landmarks[:2].mean(axis=0), landmarks[2], landmarks[3:].mean(axis=0)
    down, aside = mouth - eyes, nose - eyes
    offset = abs(down[0] * aside[1] - down[1] * aside[0]) / max(down @ down, 1e-6)
    return min(1.0, float(offset) / _PROFILE_NOSE)


def _openness(eye: Floats) -> float:
    """Along an open eye, white and iris alternate; a closed lid is one smooth line."""
    return float(np.abs(np.diff(eye, 2, axis=1)).mean())
