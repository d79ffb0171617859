"""Cuts a framed headshot out of a picture."""

from io import BytesIO
from math import ceil

import numpy as np
from PIL import Image

from castmark.arrays import Picture
from castmark.perception.track import Box
from castmark.snapfilm.framing import ASPECT

MAX_HEIGHT = 400


def cut_portrait(picture: Picture, frame: Box) -> bytes:
    """A JPEG of exactly the headshot's aspect, at the picture's own scale or smaller."""
    rows, columns = picture.shape[:2]
    box = np.clip(frame, 0, 1) * (columns, rows, columns, rows)
    x, y = int(box[0]), int(box[1])
    region = Image.fromarray(picture[y : ceil(box[3]), x : ceil(box[2]), ::-1])
    height = min(MAX_HEIGHT, 5 * ceil((box[3] - box[1]) / 5))
    left, top, right, bottom = box - (x, y, x, y)
    portrait = region.resize((round(height * ASPECT), height), box=(left, top, right, bottom))
    portrait.save(jpeg := BytesIO(), "JPEG", quality=88)
    return jpeg.getvalue()
