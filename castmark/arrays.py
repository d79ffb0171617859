"""Names for the kinds of array that pass between modules."""

import numpy as np
from numpy.typing import NDArray

Picture = NDArray[np.uint8]
"""(height, width, 3) in OpenCV's order: blue, green, red."""

Floats = NDArray[np.float32]
Times = NDArray[np.float64]
"""Seconds from the first picture."""

Indices = NDArray[np.intp]


def unit(vectors: Floats) -> Floats:
    """Scales each vector along the last axis to length 1; a zero vector stays zero."""
    scaled: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled
