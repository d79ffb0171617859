"""Finds faces in a picture, with SCRFD or YuNet."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from onnxruntime import InferenceSession

from castmark.arrays import Floats, Indices, Picture
from castmark.models.files import PackFiles
from castmark.perception.networks import free_axes, loading
from castmark.perception.opencv import cv2
from castmark.perception.runtime import Device, open_session, resolve_device

# Both networks predict on grids of these cell sizes, so an input is a multiple of the last.
STRIDES = (8, 16, 32)
# Boxes that overlap by more than this are one face; it is the value that YuNet's authors use.
YUNET_MAX_OVERLAP = 0.3


@dataclass(frozen=True)
class Detections:
    """The faces of one picture, in its pixels, best first. They may reach past its edges."""

    boxes: Floats
    """(n, 4): x0, y0, x1, y1."""
    landmarks: Floats
    """(n, 5, 2): eyes, nose, mouth corners; of each pair, the one on the viewer's left first."""
    scores: Floats
    """(n,), from 0 to 1. The two networks' scores are not comparable."""

    def __len__(self) -> int:
        return len(self.scores)

    def take(self, rows: Indices) -> "Detections":
        return Detections(self.boxes[rows], self.landmarks[rows], self.scores[rows])


class FaceDetector(Protocol):
    def detect(self, picture: Picture, long_side: int, min_score: float) -> Detections:
        """Looks at the picture scaled, up or down, so that its long side is `long_side`."""


def load_detector(files: PackFiles, device: Device) -> FaceDetector:
    resolved = resolve_device(device)
    kind = {"scrfd": Scrfd, "yunet": YuNet}[files.pack.detector.network]
    with loading(files.detector) as network:
        free_axes(network, 2, 3)
        detector: FaceDetector = kind(open_session(network, resolved))
        # A wrong file should fail here, not in the middle of a title.
        detector.detect(np.zeros((1, 1, 3), np.uint8), 2 * STRIDES[-1], 0.5)
    return detector


class GridDetector(ABC):
    """Fits a picture to the networks' grid, and brings what they find back to its pixels."""

    def detect(self, picture: Picture, long_side: int, min_score: float) -> Detections:
        size = np.array(picture.shape[1::-1])
        width, height = np.maximum(np.rint(size * long_side / size.max()), 1).astype(int).tolist()
        grid = STRIDES[-1]
        canvas = np.zeros((height + -height % grid, width + -width % grid, 3), np.uint8)
        canvas[:height, :width] = cv2.resize(picture, (width, height))
        faces = self._find(canvas, min_score)
        back = (size / (width, height)).astype(np.float32)
        return Detections(faces.boxes * np.tile(back, 2), faces.landmarks * back, faces.scores)

    @abstractmethod
    def _find(self, canvas: Picture, min_score: float) -> Detections: ...


class Scrfd(GridDetector):
    def __init__(self, session: InferenceSession) -> None:
        # Slow to import, and the open pack does without it.
        from insightface.model_zoo import SCRFD

        # Given no file, it uses this session for every size instead of opening one for each.
        self._scrfd = SCRFD(session=session)

    def _find(self, canvas: Picture, min_score: float) -> Detections:
        # Not `SCRFD.detect`, which would scale the canvas again to fill an input size.
        scores, boxes, landmarks = map(np.concatenate, self._scrfd.forward(canvas, min_score))
        kept = self._scrfd.nms(np.hstack([boxes, scores]))
        return Detections(boxes, landmarks, scores[:, 0]).take(np.array(kept, np.intp))


class YuNet(GridDetector):
    def __init__(self, session: InferenceSession) -> None:
        self._session = session

    def _find(self, canvas: Picture, min_score: float) -> Detections:
        heads = ("cls", "obj", "bbox", "kps")
        names = [f"{head}_{stride}" for stride in STRIDES for head in heads]
        blob = canvas.transpose(2, 0, 1)[None].astype(np.float32, order="C")
        outputs = dict(zip(names, self._session.run(names, {"input": blob}), strict=True))

        levels = []
        for stride in STRIDES:
            face, thing, box, points = (outputs[f"{head}_{stride}"][0] for head in heads)
            score = np.sqrt(face * thing)[:, 0]
            hits = np.flatnonzero(score >= min_score)
            row, column = np.divmod(hits, canvas.shape[1] // stride)
            cell = np.column_stack([column, row]).astype(np.float32)
            size = np.exp(box[hits, 2:]) * stride
            corner = (cell + box[hits, :2]) * stride - size / 2
            landmarks = (cell[:, None] + points[hits].reshape(-1, 5, 2)) * stride
            levels.append((corner, size, landmarks, score[hits]))

        corners, sizes, landmarks, scores = map(np.concatenate, zip(*levels, strict=True))
        rectangles = np.hstack([corners, sizes]).tolist()
        kept = cv2.dnn.NMSBoxes(rectangles, scores.tolist(), 0, YUNET_MAX_OVERLAP)
        faces = Detections(np.hstack([corners, corners + sizes]), landmarks, scores)
        return faces.take(np.array(kept, np.intp))
