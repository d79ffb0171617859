"""Pictures to and from JPEG."""

import numpy as np

from castmark.arrays import Picture
from castmark.perception.opencv import cv2


def to_jpeg(picture: Picture, quality: int) -> bytes:
    return cv2.imencode(".jpg", picture, (cv2.IMWRITE_JPEG_QUALITY, quality))[1].tobytes()


def from_jpeg(data: bytes) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR), np.uint8)
