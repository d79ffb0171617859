"""Turns decoded frames into pictures as a viewer sees them."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import ColorPrimaries, ColorTrc, Interpolation, VideoReformatter
from PIL import Image


@dataclass(frozen=True)
class Orientation:
    """What makes a stored frame upright: swap its axes, then mirror."""

    transpose: bool = False
    mirror_x: bool = False
    mirror_y: bool = False

    @classmethod
    def of(cls, frame: VideoFrame) -> "Orientation":
        matrix = frame.side_data.get("DISPLAYMATRIX")
        if matrix is None:
            return cls()
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        return cls(True, c < 0, b < 0) if abs(b) > abs(a) else cls(False, a < 0, d < 0)

    def turn(self, width: int, height: int) -> tuple[int, int]:
        return (height, width) if self.transpose else (width, height)


def viewed_size(frame: VideoFrame, pixel_aspect: Fraction | None) -> tuple[int, int]:
    width = max(1, round(frame.width * (pixel_aspect or 1)))
    return Orientation.of(frame).turn(width, frame.height)


class Renderer:
    """Makes upright RGB images of one size, whatever the frames' own size and format."""

    def __init__(self, width: int, height: int, orientation: Orientation) -> None:
        self._size = orientation.turn(width, height)
        steps = {
            Image.Transpose.TRANSPOSE: orientation.transpose,
            Image.Transpose.FLIP_LEFT_RIGHT: orientation.mirror_x,
            Image.Transpose.FLIP_TOP_BOTTOM: orientation.mirror_y,
        }
        self._steps = [step for step, needed in steps.items() if needed]
        self._reformatter = VideoReformatter()

    def render(self, frame: VideoFrame) -> Image.Image:
        # HDR10 looks grey unless it is mapped to ordinary range.
        hdr = frame.color_trc == ColorTrc.SMPTE2084
        # Four bytes a pixel is Pillow's own layout, so it uses the buffer without a copy.
        plane = self._reformatter.reformat(
            frame,
            *self._size,
            "rgb0",
            src_color_range=frame.color_range,
            dst_color_trc=ColorTrc.BT709 if hdr else None,
            dst_color_primaries=ColorPrimaries.BT709 if hdr else None,
            interpolation=Interpolation.BILINEAR,
            threads=1,
        ).planes[0]
        pixels = np.frombuffer(memoryview(plane), np.uint8)
        image = Image.frombuffer("RGBX", self._size, pixels, "raw", "RGBX", plane.line_size, 1)
        for step in self._steps:
            image = image.transpose(step)
        return image
