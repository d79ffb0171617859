"""A portrait of the sample programme, bent so that it talks, nods or smiles."""

from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from castmark.evaluation.truth_file import read_truth
from castmark.media.audio import RATE
from castmark.media.probe import probe
from castmark.media.stills import frames_at
from castmark.perception.opencv import cv2
from tests.narration import SAMPLE, narration

SECONDS = 4
SIDE = 160
BOX = (0.25, 0.25, 0.75, 0.75)
TRUTH = read_truth(SAMPLE.with_suffix(".truth.csv"))


def speech():
    return narration(3.5, 3.5 + SECONDS)


def talking(time):
    """A jaw that follows the loudness of `speech`."""
    return bend(jaw=0.07 * _loudness()[int(time * 100)])


def nodding(time):
    return bend(nod=0.08 * np.sin(2 * np.pi * 2 * time))


def smiling(time):
    return bend(jaw=0.06 * np.clip(min(time - 1, 3.5 - time) / 0.4, 0, 1))


def bend(jaw=0.0, nod=0.0):
    """Lowers the jaw, and the whole picture, by shares of the face's height."""
    rows, columns = np.mgrid[:SIDE, :SIDE].astype(np.float32)
    below_lips = np.clip((rows / SIDE - 0.61) / 0.03, 0, 1)
    drop = np.float32(SIDE / 2 * (nod + jaw * below_lips))
    return cv2.remap(_face(), columns, rows - drop, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)


@cache
def _face():
    row = TRUTH.times.searchsorted(5)
    [picture] = frames_at(SAMPLE, probe(SAMPLE), [TRUTH.times[row]])
    left, top, right, bottom = TRUTH.boxes[row] * np.tile(picture.shape[1::-1], 2)
    side = round(2 * (bottom - top))
    square = cv2.getRectSubPix(picture, (side, side), ((left + right) / 2, (top + bottom) / 2))
    return cv2.resize(square, (SIDE, SIDE), interpolation=cv2.INTER_AREA)


@cache
def _loudness():
    levels = gaussian_filter1d(speech().reshape(-1, RATE // 100).std(axis=1), 2)
    return levels / levels.max()
