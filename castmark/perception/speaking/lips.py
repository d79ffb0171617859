"""Finds the lips in a run of face crops, and measures how they part."""

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from castmark.arrays import Floats, Times
from castmark.perception.opencv import cv2

Grey = NDArray[np.uint8]

CROP_SIDE = 64
# The crop is this many face heights across, so that a dropped jaw stays in it.
CROP_CONTEXT = 1.2
CELLS = np.arange(CROP_SIDE // 2)
SURVEY_SHAPE = (2, len(CELLS), len(CELLS))
# All places below are in cells of 2 x 2 pixels; each is a middle and a spread.
# Where the lips tend to be: a turned face has them far to one side.
USUAL_ROW, USUAL_COLUMN = (22.5, 2), (15.5, 6)
# Rows, from the lips. Differences between them are blind to a head that moves as a whole.
EYES, NOSE, LOWER_LIP = (-11.5, 1), (-5, 1.2), (2.5, 1)
LIPS_SPREAD = 2
# In frames, rows and columns. A mouth moves across the crop slowly.
PLACE_BLUR = (8, 0, 1.5)
# The higher, the more the darkest line alone decides where the lips are.
PLACE_POWER = 4


class Surveyor:
    def __init__(self) -> None:
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)

    def survey(self, before: Grey, crop: Grey) -> Floats:
        """(2, cells, cells): how far each cell went down, and how like a dark, level line it is."""
        down = self._flow.calc(before, crop, None)[..., 1]  # type: ignore[call-overload]
        smooth = cv2.GaussianBlur(crop.astype(np.float32), (0, 0), 1)
        across, along = (cv2.Sobel(smooth, -1, *order, ksize=5) for order in ((0, 2), (2, 0)))
        lines = np.maximum(across - np.abs(along), 0)
        return np.array([cv2.resize(part, SURVEY_SHAPE[1:]) for part in (down, lines)], np.float32)


def measure_lips(surveys: Floats) -> tuple[Floats, Floats]:
    """A `Mouth`'s opening and stirring."""
    down, lines = surveys.swapaxes(0, 1)
    rows, columns = _place(lines)
    through_lips = np.einsum("frc,fc->fr", down, _bell(columns, LIPS_SPREAD))
    eyes, nose, lip = (
        (through_lips * _bell(rows + offset, spread)).sum(axis=1) * CROP_CONTEXT / CROP_SIDE
        for offset, spread in (EYES, NOSE, LOWER_LIP)
    )
    return (lip - nose).astype(np.float32), (nose - eyes).astype(np.float32)


def _place(lines: Floats) -> tuple[Times, Times]:
    """The lips' row and column in each frame; the usual ones where no line shows."""
    usual = np.outer(_bell(*USUAL_ROW), _bell(*USUAL_COLUMN))
    likely = ((gaussian_filter(lines, PLACE_BLUR) + 1e-3) * usual) ** PLACE_POWER
    likely /= likely.sum(axis=(1, 2), keepdims=True)
    return likely.sum(axis=2) @ CELLS, likely.sum(axis=1) @ CELLS


def _bell(middles: Times | float, spread: float) -> Times:
    """Weights of the cells that sum to 1, around each of `middles`."""
    weights = np.exp(-0.5 * (np.subtract.outer(middles, CELLS) / spread) ** 2)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
