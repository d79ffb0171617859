"""Measures, frame by frame, how faces' mouths open and close. It needs no network."""

from array import array
from collections import deque
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from castmark.arrays import Floats, Times
from castmark.media.dense import frames_within
from castmark.media.probe import Probe
from castmark.perception.opencv import cv2
from castmark.perception.speaking.records import STRIPS, Mouth, Stretch

__all__ = ["Mouth", "Stretch", "film_mouths"]

Grey = NDArray[np.uint8]

# Syllables come at up to 8 a second; more frames than this add only cost.
MOST_PER_SECOND = 30
CROP_SIDE = 64
# The crop is this many face heights across, so that a dropped jaw stays in it.
CROP_CONTEXT = 1.2
# Places in the crop. Differences between rows are blind to a head that moves as a whole.
EYES, NOSE, LOWER_LIP = slice(20, 26), slice(34, 40), slice(48, 54)
MIDDLE = slice(18, 46)


def film_mouths(path: Path, probe: Probe, stretches: Sequence[Stretch]) -> list[Mouth]:
    """A mouth for each stretch, in their order. A frame is decoded once for all that share it."""
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    flow.setFinestScale(0)
    takes = [_Take(stretch, flow) for stretch in stretches]
    waiting = deque(sorted(takes, key=lambda take: take.stretch.start))
    running: list[_Take] = []
    intervals = [(stretch.start, stretch.end) for stretch in stretches]
    for time, image in frames_within(path, probe, intervals, MOST_PER_SECOND):
        while waiting and waiting[0].stretch.start <= time:
            running.append(waiting.popleft())
        running = [take for take in running if time < take.stretch.end]
        for take in running:
            take.add(time, image)
    return [take.mouth() for take in takes]


class _Take:
    """One stretch while it is filmed. It keeps numbers, and the last crop alone."""

    def __init__(self, stretch: Stretch, flow: cv2.DISOpticalFlow) -> None:
        self.stretch = stretch
        self._flow = flow
        self._last: Grey | None = None
        self._times, self._sizes, self._drops = array("d"), array("d"), array("f")

    def add(self, time: float, image: Image.Image) -> None:
        when, *sides = self.stretch.boxes.T
        box = np.array([np.interp(time, when, side) for side in sides]) * np.tile(image.size, 2)
        crop = _crop(image, box)
        self._times.append(time)
        self._sizes.append(box[3] - box[1])
        before = crop if self._last is None else self._last
        self._drops.frombytes(self._drop(before, crop).tobytes())
        self._last = crop

    def mouth(self) -> Mouth:
        eyes, nose, lip = np.asarray(self._drops).reshape(-1, 3, STRIPS).swapaxes(0, 1)
        return Mouth(
            start=self.stretch.start,
            end=self.stretch.end,
            size=float(np.median(self._sizes)) if self._sizes else 0.0,
            turn=self.stretch.turn,
            times=np.array(self._times),
            opening=lip - nose,
            stirring=nose - eyes,
        )

    def _drop(self, before: Grey, after: Grey) -> Floats:
        """(3, STRIPS): how far the eyes, the nose and the lower lip went down, in face heights."""
        down = self._flow.calc(before, after, None)[:, MIDDLE, 1]  # type: ignore[call-overload]
        rows = np.array([down[part].mean(axis=0) for part in (EYES, NOSE, LOWER_LIP)], np.float32)
        drop: Floats = rows.reshape(3, STRIPS, -1).mean(axis=-1) * (CROP_CONTEXT / CROP_SIDE)
        return drop


def _crop(image: Image.Image, box: Times) -> Grey:
    """The square around a box in pixels, at full contrast; black where it leaves the picture."""
    centre, reach = (box[:2] + box[2:]) / 2, max(box[3] - box[1], 1) * CROP_CONTEXT / 2
    corner = np.floor(centre - reach)
    region = image.crop((*corner, *np.ceil(centre + reach))).convert("L")
    # A fraction of a pixel matters: rounding would make a slowly moving face tremble.
    exact = (*(centre - reach - corner), *(centre + reach - corner))
    small = region.resize((CROP_SIDE, CROP_SIDE), Image.Resampling.BILINEAR, exact, reducing_gap=2)
    crop = np.array(small)
    cv2.normalize(crop, crop, 0, 255, cv2.NORM_MINMAX)
    return crop
