"""Finds faces of every size in one picture."""

import numpy as np

from castmark.arrays import Floats, Picture
from castmark.perception.detectors import Detections, FaceDetector
from castmark.perception.opencv import cv2
from castmark.perception.track import overlaps

LONG_SIDE = 640
# A face that fills the picture is too large for the detector at LONG_SIDE. A second look at this
# size costs a twentieth as much.
CLOSE_UP_SIDE = 128
# The second look is trusted for faces above this share of the picture's short side.
CLOSE_UP_SHARE = 0.45
# Two boxes that overlap by more than this are one face.
SAME_FACE_OVERLAP = 0.3
# A closer look takes in this many face heights.
ZOOM_CONTEXT = 2.2


def find_faces(
    detector: FaceDetector, picture: Picture, min_score: float, long_side: int = LONG_SIDE
) -> Detections:
    looks = [detector.detect(picture, side, min_score) for side in (long_side, CLOSE_UP_SIDE)]
    boxes = np.concatenate([found.boxes for found in looks])
    landmarks = np.concatenate([found.landmarks for found in looks])
    scores = np.concatenate([found.scores for found in looks])
    usual = np.arange(len(boxes)) < len(looks[0].boxes)
    close = boxes[:, 3] - boxes[:, 1] >= CLOSE_UP_SHARE * min(picture.shape[:2])
    same = overlaps(boxes.astype(float), boxes.astype(float)) > SAME_FACE_OVERLAP
    same &= usual[:, None] != usual[None]
    kept: list[int] = []
    for index in np.argsort(-scores, kind="stable"):
        if (usual[index] or close[index]) and not same[index, kept].any():
            kept.append(int(index))
    return Detections(boxes[kept], landmarks[kept], scores[kept])


def look_closer(
    detector: FaceDetector, picture: Picture, box: Floats, landmarks: Floats, min_score: float
) -> tuple[Floats, float]:
    """A face's landmarks and score, found again at the size that suits the detector best.

    Better landmarks give small faces surer embeddings, and a hand seldom passes twice: what is
    not found again keeps its landmarks and gets the lowest score.
    """
    centre = (box[:2] + box[2:]) / 2
    scale = CLOSE_UP_SIDE / (ZOOM_CONTEXT * max(float(box[3] - box[1]), 1))
    shift = CLOSE_UP_SIDE / 2 - scale * centre
    matrix = np.array([[scale, 0, shift[0]], [0, scale, shift[1]]])
    zoomed = np.asarray(cv2.warpAffine(picture, matrix, (CLOSE_UP_SIDE, CLOSE_UP_SIDE)), np.uint8)
    found = detector.detect(zoomed, CLOSE_UP_SIDE, min_score)
    expected = box * scale + np.tile(shift, 2)
    same = overlaps(expected[None].astype(float), found.boxes.astype(float))[0]
    if same.max(initial=0) <= SAME_FACE_OVERLAP:
        return landmarks, min_score
    return (found.landmarks[same.argmax()] - shift) / scale, float(found.scores[same.argmax()])
