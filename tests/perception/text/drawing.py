"""Frames with text on them."""

import io

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from castmark.media.shots import Sample
from castmark.perception.pieces import Piece

SIZE = (1280, 720)
RATE = 4


def scene(time=0.0, size=SIZE):
    """Soft shapes that move."""
    coarse = np.random.default_rng(0).integers(20, 130, (18, 32, 3), np.uint8)
    return Image.fromarray(np.roll(coarse, round(time * RATE), 1)).resize(size, Image.BICUBIC)


def write(image, text, at=(100, 560), size=44, colour="white", plate="navy"):
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(size)
    if plate:
        left, top, right, bottom = pen.textbbox(at, text, font)
        pen.rectangle((left - 20, top - 12, right + 20, bottom + 12), plate)
    pen.text(at, text, colour, font)
    return image


def ink(text, at=(100, 560), size=44):
    """The box that `write` fills with letters."""
    return np.add(ImageFont.load_default(size).getbbox(text), at * 2)


def bgr(image):
    return np.ascontiguousarray(np.asarray(image)[..., ::-1])


def film(seconds, draw, size=SIZE):
    """A piece and its JPEGs. `draw` takes a frame and its time, and may return another."""
    times = np.arange(0, seconds, 1 / RATE).tolist()
    frames = []
    for time in times:
        image, jpeg = scene(time, size), io.BytesIO()
        (draw(image, time) or image).save(jpeg, "JPEG", quality=90)
        frames.append(jpeg.getvalue())
    return Piece(0, 0, seconds, [Sample(time, 0, 0, 0) for time in times]), frames
