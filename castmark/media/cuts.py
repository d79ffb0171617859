"""Finds hard cuts and fades in the frames' measures. No files, no state."""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from castmark.arrays import Floats, Indices
from castmark.media.changes import (
    BLANK_CONTRAST,
    BRIGHTNESS,
    CHANGE,
    CONTRAST,
    LONGEST_FLASH,
    OPENING,
    RESIDUAL,
)


@dataclass(frozen=True)
class CutRules:
    neighbours: int = 5
    """Frames on each side that set the level of motion: enough to span repeated frames."""
    peak: float = 2.5
    """A cut's change over that level. Lower it to find more jump cuts, and more jerks."""
    least_residual: float = 0.1
    """Less is a knock to the camera or a skipped frame."""
    sure_residual: float = 0.45
    """More is a new picture, however restless its neighbours."""
    picture_contrast: float = 3 * BLANK_CONTRAST
    """A fade runs between pictures with this much contrast; a murky shot never gets there."""


RULES = CutRules()


def find_cuts(measures: Floats, rules: CutRules = RULES) -> Indices:
    """The frames, past the first, that begin a shot. `measures` is (frames, COLUMNS)."""
    flashes = _flashes(measures, rules)
    hard = _hard_cuts(measures, flashes, rules)
    return np.flatnonzero(hard | _fades(measures, hard | flashes, rules))


def _level(change: Floats, rules: CutRules) -> Floats:
    """The second largest change around each frame: the largest may be another cut."""
    windows = sliding_window_view(np.pad(change, rules.neighbours), 2 * rules.neighbours + 1)
    level: Floats = np.sort(np.delete(windows, rules.neighbours, axis=1))[:, -2]
    return level


def _flashes(measures: Floats, rules: CutRules) -> NDArray[np.bool_]:
    """Marks brief brightenings, and the frame with which the earlier picture returns."""
    flashes = np.zeros(len(measures), bool)
    brightness = measures[:, BRIGHTNESS]
    for length in range(1, LONGEST_FLASH + 1):
        across = measures[:, RESIDUAL + length]
        for end in np.flatnonzero((across > 0) & (across < 0.3)):
            start = end - length
            brighter = brightness[start:end].min() > max(brightness[start - 1], brightness[end])
            if brighter and across[end] < measures[start, RESIDUAL] / 2:
                flashes[start : end + 1] = True
    return flashes


def _hard_cuts(measures: Floats, flashes: NDArray[np.bool_], rules: CutRules) -> NDArray[np.bool_]:
    change, residual = measures[:, CHANGE] * ~flashes, measures[:, RESIDUAL] * ~flashes
    peaks = (change >= rules.peak * _level(change, rules)) & (residual >= rules.least_residual)
    cuts: NDArray[np.bool_] = peaks & (measures[:, OPENING] > 0)
    return cuts


def _fades(measures: Floats, taken: NDArray[np.bool_], rules: CutRules) -> NDArray[np.bool_]:
    """Marks where the picture returns after it has faded to one flat colour."""
    fades = np.zeros(len(measures), bool)
    contrast = measures[:, CONTRAST]
    pictures = np.flatnonzero(contrast >= rules.picture_contrast)
    for gap in np.flatnonzero(np.diff(pictures) > 1):
        start, end = pictures[gap] + 1, pictures[gap + 1]
        blank = start + np.flatnonzero(contrast[start:end] < BLANK_CONTRAST)
        if len(blank) and not taken[blank[-1] + 1 : end + 1].any():
            fades[blank[-1] + 1] = True
    return fades
