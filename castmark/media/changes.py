"""Measures how each frame differs from those just before it."""

from collections import deque
from collections.abc import Iterable

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange, Interpolation, VideoReformatter
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from castmark.arrays import Floats

Thumbnail = NDArray[np.uint8]
"""(27, 32): 18 rows of luma, then the two chroma planes at half size."""

WIDTH, HEIGHT = 32, 18
# Points read along each side of a thumbnail's pixel. Reading all costs a tenth of the decoding.
POINTS = 4
LONGEST_FLASH = 3
REACH = 2 * (LONGEST_FLASH + 1)
"""A frame's measures depend on at most this many frames before it."""

# Added to a picture's contrast, in levels of 255, so that noise in a flat picture stays small.
NOISE = 2.0
# Less change than this is never a cut, and is not looked into.
LEAST_CHANGE = 0.12
# A cut changes more than the calmest of the frames before it, by this factor at least.
LEAST_RISE = 1.3
# A picture with less contrast than this, in levels of 255, shows nothing.
BLANK_CONTRAST = 1.5
# Motion is followed in blocks, up to 16% of the width and height in a frame.
BLOCK_HEIGHT, BLOCK_WIDTH = 6, 8
SEARCH_Y, SEARCH_X = 3, 5

BRIGHTNESS, CONTRAST, CHANGE, OPENING, RESIDUAL = range(5)
COLUMNS = RESIDUAL + 1 + LONGEST_FLASH
"""A frame's measures, in order:

BRIGHTNESS, CONTRAST  mean luma, and the mean distance from it
CHANGE                difference from the previous frame, over their contrast
OPENING               1 if a shot could begin here, judging by the past alone
RESIDUAL + n          the change from n + 1 frames back that motion does not explain
"""


class Thumbnailer:
    def __init__(self) -> None:
        self._reformatter = VideoReformatter()

    def shrink(self, frame: VideoFrame) -> Thumbnail:
        width, height = WIDTH * POINTS, HEIGHT * POINTS
        planes = self._reformatter.reformat(
            frame,
            width,
            height,
            "yuv420p",
            interpolation=Interpolation.FAST_BILINEAR,
            src_color_range=frame.color_range,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        ).to_ndarray()
        # Each row of this array's chroma part holds two rows of a plane.
        chroma = planes[height:].reshape(height, width // 2)
        parts = [
            Image.fromarray(part).reduce(POINTS).tobytes() for part in (planes[:height], chroma)
        ]
        return np.frombuffer(b"".join(parts), np.uint8).reshape(-1, WIDTH)


class Meter:
    """Takes thumbnails in order. `before` are those of the frames that precede the first."""

    def __init__(self, before: Iterable[Thumbnail] = ()) -> None:
        self._past: deque[tuple[Floats, float]] = deque(maxlen=LONGEST_FLASH + 1)
        self._changes: deque[float] = deque([0.0], maxlen=LONGEST_FLASH)
        for thumbnail in before:
            self.measure(thumbnail)

    def measure(self, thumbnail: Thumbnail) -> list[float]:
        """One row of COLUMNS. With less of the past, OPENING errs towards 1."""
        picture = thumbnail.astype(np.float32)
        luma = picture[:HEIGHT]
        brightness = float(luma.sum()) / luma.size
        contrast = float(np.abs(luma - brightness).sum()) / luma.size
        row = [brightness, contrast, 0.0, 1.0] + [0.0] * (COLUMNS - RESIDUAL)
        if self._past:
            previous, previous_contrast = self._past[-1]
            difference = float(np.abs(picture - previous).sum()) / luma.size
            change = row[CHANGE] = difference / _scale(contrast, previous_contrast)
            jumps = change >= max(LEAST_CHANGE, LEAST_RISE * min(self._changes))
            row[OPENING] = jumps or previous_contrast < BLANK_CONTRAST <= contrast
            if change >= LEAST_CHANGE:
                # Only a frame that darkens can end a flash, so only it looks further back.
                darkens = brightness < float(previous[:HEIGHT].sum()) / luma.size
                for lag in range(len(self._past) if jumps and darkens else 1):
                    other, other_contrast = self._past[-1 - lag]
                    row[RESIDUAL + lag] = residual(picture, other) / _scale(
                        contrast, other_contrast
                    )
            self._changes.append(change)
        self._past.append((picture, contrast))
        return row


def residual(picture: Floats, other: Floats) -> float:
    """Mean difference in levels once each block of `picture` has found its best match nearby."""
    rows = np.arange(-SEARCH_Y, HEIGHT + SEARCH_Y).clip(0, HEIGHT - 1)
    columns = np.arange(-SEARCH_X, WIDTH + SEARCH_X).clip(0, WIDTH - 1)
    shifted = sliding_window_view(other[rows][:, columns], (HEIGHT, WIDTH))
    errors = np.abs(shifted - picture[:HEIGHT]).reshape(-1, BLOCK_HEIGHT, WIDTH).sum(axis=1)
    blocks = errors.reshape(-1, HEIGHT // BLOCK_HEIGHT, WIDTH // BLOCK_WIDTH, BLOCK_WIDTH).sum(-1)
    colour = np.abs((picture[HEIGHT:] - other[HEIGHT:]).reshape(2, -1).sum(axis=1)).sum()
    return max(float(blocks.min(axis=0).sum() + colour) / (HEIGHT * WIDTH), 1e-3)


def _scale(contrast: float, other: float) -> float:
    return (contrast + other) / 2 + NOISE
