"""What each face pack's raw numbers mean."""

from dataclasses import dataclass

import numpy as np

from castmark.arrays import Floats
from castmark.perception.track import Look

# That of a smear, and of a face in focus.
SHARPNESS = (0.02, 0.1)


@dataclass(frozen=True)
class Calibration:
    faint: float
    """The detector's confidence that continues a track. Lower keeps faces through turns, and
    lets tracks run on over the backs of heads."""
    sure: float
    """The confidence that a track must reach once. Lower finds more faces, and more hands."""
    norms: tuple[float, float]
    """The lengths of a raw embedding at which its quality is 0, and 1."""
    scores: tuple[float, float]
    """The same for the detector's confidence."""
    changed: float
    """Two good faces of a track that are less alike than this are two people."""
    unchanged: float
    """Across a doubtful link, faces must be this alike to stay one track."""

    def quality(self, embedding: Floats, look: Look) -> float:
        """How far a raw embedding can be trusted, from 0 to 1. Its length says most."""
        length = _ramp(float(np.linalg.norm(embedding)), *self.norms)
        score = _ramp(look.score, *self.scores)
        sharpness = _ramp(look.sharpness, *SHARPNESS)
        return float(length**0.5 * score**0.25 * sharpness**0.25)


def _ramp(value: float, low: float, high: float) -> float:
    return min(1.0, max(0.02, (value - low) / (high - low)))


_ARCFACE = Calibration(
    faint=0.35, sure=0.5, norms=(11, 24), scores=(0.5, 0.85), changed=0.3, unchanged=0.2
)
CALIBRATIONS = {
    "buffalo_s": _ARCFACE,
    "buffalo_l": _ARCFACE,
    "open": Calibration(
        faint=0.5, sure=0.7, norms=(4.5, 12), scores=(0.7, 0.93), changed=0.4, unchanged=0.28
    ),
}
