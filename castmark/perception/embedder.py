"""Embeddings that are ready to compare, each with its quality."""

from collections.abc import Sequence

import numpy as np

from castmark.arrays import Floats, Picture, unit
from castmark.perception.calibration import Calibration
from castmark.perception.opencv import cv2
from castmark.perception.recognizers import CROP_SIDE, FaceRecognizer
from castmark.perception.track import Look

_SMEARS = 32
_POOR_DIRECTIONS = 4
_SKIN = (70, 90, 130)


class Embedder:
    """Blurred faces and non-faces all lean the same few ways, and so resemble each other.

    Those directions are found by embedding smears that show nobody, and taken out of every face.
    They belong to the network, not to a title, where they might be some actor's own.
    """

    def __init__(self, recognizer: FaceRecognizer, calibration: Calibration) -> None:
        self.calibration = calibration
        self._recognizer = recognizer
        _, _, directions = np.linalg.svd(unit(recognizer.embed(_smears())), full_matrices=False)
        self._poor = directions[:_POOR_DIRECTIONS]

    def embed(self, crops: Sequence[Picture], looks: Sequence[Look]) -> list[tuple[Floats, float]]:
        """For each aligned crop, an embedding of length 1 and its quality."""
        return [
            (unit(raw - self._poor @ raw @ self._poor), self.calibration.quality(raw, look))
            for raw, look in zip(self._recognizer.embed(crops), looks, strict=True)
        ]


def _smears() -> list[Picture]:
    # Unlike NumPy's newer generators, this one promises the same numbers in every release.
    random = np.random.RandomState(0)
    smears = []
    for side in random.randint(3, 10, _SMEARS):
        cells = random.normal(0, 35, (side, side, 1)) + random.normal(0, 5, (side, side, 3))
        cells += np.multiply(_SKIN, random.uniform(0.5, 1.3))
        smear = cv2.resize(cells, (CROP_SIDE, CROP_SIDE), interpolation=cv2.INTER_CUBIC)
        smears.append(np.clip(smear, 0, 255).astype(np.uint8))
    return smears
