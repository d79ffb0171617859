"""Reads the text of a piece of a shot: each line once, in the frame that shows it best."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np

from castmark.arrays import Picture
from castmark.perception.jpeg import from_jpeg, to_jpeg
from castmark.perception.opencv import cv2
from castmark.perception.pieces import Piece
from castmark.perception.text.engines import TextReader
from castmark.perception.text.lines import TextLine
from castmark.perception.text.locating import locate_lines, search_size
from castmark.perception.track import Box

# Foliage and brickwork read as text too, but with less confidence.
MIN_CONFIDENCE = 0.6
# Line heights around the line, so that the evidence also shows a role or the name's other half.
EVIDENCE_MARGIN = 1.3
EVIDENCE_WIDTH = 480
EVIDENCE_QUALITY = 75


def read_piece(
    piece: Piece, frames: Sequence[bytes], reader: TextReader
) -> list[tuple[TextLine, bytes]]:
    """Takes a JPEG for each sample. Gives each line with a JPEG that shows it, in order of time."""
    stays = locate_lines([sample.time for sample in piece.samples], frames, reader)
    lines = []
    clearest = attrgetter("clearest")
    for sample, shown in groupby(sorted(stays, key=clearest), clearest):
        picture = from_jpeg(frames[sample])
        width, height = search_size(picture)
        for stay in shown:
            left, top, right, bottom = stay.place
            box = left / width, top / height, min(1, right / width), min(1, bottom / height)
            text, confidence = reader.recognize(_crop(picture, box, 0))
            if confidence >= MIN_CONFIDENCE and any(map(str.isalnum, text)):
                start, end = piece.interval(stay.samples[0])[0], piece.interval(stay.samples[-1])[1]
                line = TextLine(start, end, box, text.strip(), confidence)
                lines.append((line, _evidence(picture, box)))
    return sorted(lines, key=lambda found: (found[0].start, found[0].box[1], found[0].box[0]))


def _crop(picture: Picture, box: Box, margin: float) -> Picture:
    height, width = picture.shape[:2]
    room = margin * (box[3] - box[1]) * height
    left, top = np.floor(np.maximum(0, np.multiply(box[:2], (width, height)) - room)).astype(int)
    right, bottom = np.ceil(np.multiply(box[2:], (width, height)) + room).astype(int)
    return picture[top:bottom, left:right]


def _evidence(picture: Picture, box: Box) -> bytes:
    crop = _crop(picture, box, EVIDENCE_MARGIN)
    scale = min(1.0, EVIDENCE_WIDTH / crop.shape[1])
    small = cv2.resize(crop, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return to_jpeg(np.asarray(small, np.uint8), EVIDENCE_QUALITY)
